"""Web pages: one template, and a rule that we overwrite only what we wrote."""

from functools import cache
from pathlib import Path
from typing import Any

from .assets import STATIC, style
from .widget import Widget

SIGNATURE = "Written by fold_lab, which may overwrite this file."


@cache
def _template() -> Any:
    from jinja2 import Template

    return Template((STATIC / "page.html.j2").read_text(encoding="utf-8"), autoescape=True)


def page(title: str, body: str, **parts: Any) -> str:
    """`body` is trusted HTML; the title is text."""
    return _template().render(title=title, body=body, signature=SIGNATURE, **parts)


def require_ours(path: Path) -> None:
    if path.is_symlink() or (path.exists() and SIGNATURE.encode() not in path.read_bytes()[:200]):
        raise ValueError(
            f"{path} exists, and fold_lab did not write it. Move it, or pick another name."
        )


def write_single_page(path: Path, title: str, widget: Widget) -> Path:
    require_ours(path)
    inline_style = style(STATIC / "page.css", widget.entry.with_suffix(".css"))
    html = page(title, widget.page_element() or "", style=inline_style, script=widget.page_script())
    path.write_text(html, encoding="utf-8")
    return path
