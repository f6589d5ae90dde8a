"""The lessons as a static site, made from the notebooks themselves."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from ..explore.stage import Stage
from ..practice.quiz import Quiz
from ..show.assets import STATIC, style
from ..show.files import SIGNATURE, require_room, write_files
from ..show.pages import template
from .demonstration import first_ten_minutes
from .lesson_page import LessonPage
from .lessons import lessons, run_all
from .slides import slide_show

WIDGETS = (Stage, Quiz)
FRONT, DEMONSTRATION = "index.html", "demonstration.html"


def export(folder: Path) -> None:
    """Write the site. Nothing is written unless all of it can be."""
    files = _shared_files()
    require_room(folder, [*files, FRONT, DEMONSTRATION, *(f"{p.stem}.html" for p in lessons())])
    notebooks = {lesson: nbformat.read(lesson, as_version=4) for lesson in lessons()}
    pages = [LessonPage(lesson.stem, notebook) for lesson, notebook in notebooks.items()]
    page_of = dict(zip(notebooks, pages, strict=True))
    with ThreadPoolExecutor(1) as meanwhile:  # what needs no kernel is done while the kernels run
        slides = meanwhile.submit(lambda: slide_show(first_ten_minutes()))
        run_all(notebooks, "page", lambda path, _: page_of[path].body)
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        files[page.file] = template("lesson.html.j2").render(
            pages=pages, page=page, before=before, after=after
        )
    files[FRONT] = template("front.html.j2").render(pages=pages)
    files[DEMONSTRATION] = slides.result()
    write_files(folder, files)
    print(f"Open {folder / FRONT} in a browser, or put the folder on any web host.")


def _shared_files() -> dict[str, str]:
    sheets = [widget.entry.with_suffix(".css") for widget in WIDGETS]
    css = style(STATIC / "page.css", STATIC / "site.css", *sheets)
    scripts = "\n".join(widget.page_script() for widget in WIDGETS)
    return {
        "fold_lab.css": f"/* {SIGNATURE} */\n{css}",
        "fold_lab.js": f"/* {SIGNATURE} */\n{scripts}",
    }
