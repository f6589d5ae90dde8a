"""Running a notebook's cells in this process, and seeing what Jupyter would show."""

import ast


def run_cell(source, names):
    """The value of the cell's last expression, if it ends in one."""
    tree = ast.parse(source)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    if last:
        value = eval(compile(ast.Expression(last.value), "cell", "eval"), names)  # noqa: S307
        return None if source.rstrip().endswith(";") else value


def displayed(value):
    """Each form in which a value is shown. Where Jupyter would print an error, this raises it."""
    forms = {"text/plain": repr(value)}
    for kind in ("html", "markdown", "latex"):
        if hasattr(value, method := f"_repr_{kind}_"):
            forms[f"text/{kind}"] = getattr(value, method)()
    if hasattr(value, "_repr_mimebundle_"):
        bundle = value._repr_mimebundle_()
        forms |= bundle[0] if isinstance(bundle, tuple) else bundle
    return forms
