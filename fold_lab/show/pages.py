"""The one template of every web page: lessons, saved explorers and worksheets."""

from functools import cache
from typing import Any

from .assets import STATIC
from .files import SIGNATURE


@cache
def template(name: str) -> Any:
    """A template in static/, or any other by its path in the package."""
    from jinja2 import Environment, FileSystemLoader

    pages = Environment(
        loader=FileSystemLoader([STATIC, STATIC.parents[1]]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {}  # keep keys in their order
    pages.globals["signature"] = SIGNATURE
    return pages.get_template(name)


def page(title: str, body: str, style: str, script: str = "", replaceable: bool = True) -> str:
    """A page that needs no other file. The title is text; the rest is trusted.

    With `replaceable=False` it is not signed, so that we never overwrite it.
    """
    return template("page.html.j2").render(
        title=title, body=body, style=style, script=script, keep=not replaceable
    )
