"""The last statement to set a name, in the user's notebook, module, function or class."""

import ast
import inspect
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from .source import is_installed

CHANGERS = {"add", "append", "extend", "insert", "pop", "remove", "sort", "update", "set_params"}


class Parameter(NamedTuple):
    """The caller sets it. `options` are its default, and the values of `mark.parametrize`."""

    name: str
    options: list[ast.expr]


class Attribute(NamedTuple):
    """`self.cap = …` in this method."""

    method: str


Setting = ast.AST | Parameter | Attribute | None  # None if it was changed, or a branch decides
Settings = Iterator[tuple[str, Setting]]


class Scope(NamedTuple):
    """A module's variables, and the `path` of definitions that leads from it to this scope."""

    names: dict[str, Any]
    path: tuple[str, ...] = ()

    @classmethod
    def of(cls, thing: Any, names: dict[str, Any] | None = None) -> "Scope":
        """Of a module, of a class, or of a function's code with these global `names`."""
        if isinstance(thing, ModuleType):
            return cls(vars(thing))
        if names is None:
            names = getattr(sys.modules.get(thing.__module__), "__dict__", {})
        path = (thing.__qualname__ if isinstance(thing, type) else thing.co_qualname).split(".")
        return cls(names, tuple(part for part in path if part not in ("<locals>", "<module>")))

    @property
    def outer(self) -> "Scope":
        return Scope(self.names, self.path[:-1])

    def inner(self, name: str) -> "Scope":
        return Scope(self.names, (*self.path, name))

    def settings(self, name: str) -> Iterator[tuple[Setting, str]]:
        """Each statement that sets the name here, newest first; with the file's name."""
        if self.path:
            definitions = self.outer.settings(self.path[-1])
        else:
            definitions = ((_parsed_file(file), file) for file in _files(self.names))
        running = {
            frame.f_code.co_filename: frame.f_lineno
            for frame in users_frames()
            if Scope.of(frame.f_code, self.names).path == self.path
        }
        retyped: set[str] = set()  # since the statement in hand
        for node, file in definitions:
            if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
                for key, setting in _settings_in(node, running.get(file, sys.maxsize)):
                    if key == name:
                        yield None if retyped.intersection(_names_read(setting)) else setting, file
                    elif isinstance(setting, ast.expr) and not isinstance(setting, ast.Call):
                        retyped.add(key)


def _names_read(node: Any) -> Iterator[str]:
    """At once, and not when it is called."""
    if isinstance(node, ast.expr | ast.keyword) and not isinstance(node, ast.Lambda):
        yield getattr(node, "id", "")
        yield from (name for part in ast.iter_child_nodes(node) for name in _names_read(part))


def users_frames() -> Iterator[FrameType]:
    """Those that are waiting for the audit, innermost first."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if not is_installed(frame.f_code.co_filename):
            yield frame


def running_call(frame: FrameType, parameters: tuple[str, ...]) -> list[tuple[str, ast.expr]]:
    """The arguments of the call that the frame is waiting for, by name."""
    _, line, _, column = list(frame.f_code.co_positions())[frame.f_lasti // 2]
    call = _calls(_parsed_file(frame.f_code.co_filename)).get((line, column))
    by_name = [(each.arg or "", each.value) for each in call.keywords] if call else []
    return [*zip(parameters, call.args if call else (), strict=False), *by_name]


@lru_cache(maxsize=16)
def _calls(tree: ast.Module) -> dict[tuple[Any, Any], ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {(call.end_lineno, call.end_col_offset): call for call in calls}


def _parsed_file(file: str) -> ast.Module:
    return _parsed("".join(linecache.getlines(file)))


@lru_cache(maxsize=1024)
def _parsed(source: str) -> ast.Module:
    with suppress(SyntaxError, ValueError):  # a cell that never ran
        return ast.parse(source)
    return ast.Module([], [])


def _files(names: dict[str, Any]) -> list[str]:
    """IPython keeps each cell as a file with no date, and the order of their runs in `_ih`."""
    if "_ih" not in names:
        return [names.get("__file__") or ""]
    last_run = {source.strip(): number for number, source in enumerate(names["_ih"])}
    cells = [file for file, entry in list(linecache.cache.items()) if entry[1:2] == (None,)]
    cells.sort(key=lambda file: last_run.get("".join(linecache.getlines(file)).strip(), 0))
    return cells[::-1]


@lru_cache(maxsize=1024)
def _settings_in(node: Any, running: int) -> list[tuple[str, Setting]]:
    """What a function returns counts as the name "return", if it returns in one place only."""
    settings = [*_parameters(node), *_in_block(node.body, running)]
    if [name for name, _ in settings].count("return") > 1:
        settings.append(("return", None))
    shared = (part for part in ast.walk(node) if isinstance(part, ast.Global | ast.Nonlocal))
    settings += [(name, None) for part in shared for name in part.names]  # a helper may set these
    for method in node.body if isinstance(node, ast.ClassDef) else ():
        if isinstance(method, ast.FunctionDef):
            names = (name for name, _ in _in_block(method.body, sys.maxsize))
            settings += [(n, Attribute(method.name)) for n in names if n.startswith("self.")]
    return settings[::-1]


def _parameters(node: ast.AST) -> Settings:
    match node:
        case ast.ClassDef(body=body):  # the fields of a dataclass
            for field in (part for part in body if isinstance(part, ast.AnnAssign)):
                name = ast.unparse(field.target)
                yield f"self.{name}", Parameter(name, [field.value] if field.value else [])
        case ast.FunctionDef(args=given, decorator_list=decorators):
            in_order = [*given.posonlyargs, *given.args]
            defaults = [*[None] * (len(in_order) - len(given.defaults)), *given.defaults]
            marks = [d.args[:2] for d in decorators if isinstance(d, ast.Call) and d.args[1:]]
            cases = {n: ast.Starred(v) for k, v in marks for n in re.split(r"\W", ast.unparse(k))}
            pairs = zip(in_order + given.kwonlyargs, defaults + given.kw_defaults, strict=True)
            for each, default in pairs:
                yield each.arg, Parameter(each.arg, [*filter(None, [default, cases.get(each.arg)])])


def _in_block(body: list[ast.stmt], running: int) -> Settings:
    for node in (node for node in body if node.lineno < running):
        is_running = running <= (node.end_lineno or 0)
        match node:
            case ast.Assign(targets, value) if not is_running:
                yield from (pair for target in targets for pair in _unpacked(target, value))
            case ast.AnnAssign(target, _, ast.expr() as value):
                yield from _unpacked(target, value)
            case ast.Return(value) | ast.Expr(ast.Yield(value)):
                yield "return", value
            case ast.FunctionDef(name) | ast.ClassDef(name):
                yield name, node
            case ast.ImportFrom(str(module), [ast.alias("*")], 0) if module in sys.modules:
                yield from ((name, node) for name in vars(sys.modules[module]))
            case ast.Import(names) | ast.ImportFrom(_, names):
                yield from (((a.asname or a.name).partition(".")[0], node) for a in names)
            case ast.If(body=inside) if is_running:  # such as `if __name__ == "__main__"`
                yield from _in_block(inside, running)
            case ast.With(body=inside) | ast.For(body=inside):
                yield from _changed(node)
                yield from _in_block(inside, running)
            case _:
                yield from _changed(node)


def _unpacked(target: ast.expr, value: ast.expr) -> Settings:
    yield ast.unparse(target), value
    yield from _changed(target) if isinstance(target, ast.Subscript) else ()
    items = getattr(value, "elts", ())
    for k, part in enumerate(getattr(target, "elts", ())):
        item = items[k] if k < len(items) else ast.Subscript(value, ast.Constant(k))
        yield from _unpacked(part, item)


def _changed(statement: ast.AST) -> Settings:
    """Whatever it may set, or change as `kept.append(c)` does, is not simply as it was typed."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield ast.unparse(node), None
            case ast.FunctionDef() | ast.Return():
                yield getattr(node, "name", "return"), None
            case ast.Subscript(thing, _, ast.Store() | ast.Del()):
                yield ast.unparse(thing).partition("[")[0], None
            case ast.Expr(ast.Call(ast.Attribute(thing, method))) if method in CHANGERS:
                yield ast.unparse(thing).partition("[")[0], None
