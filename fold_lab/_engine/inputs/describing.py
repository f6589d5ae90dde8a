"""Lets a result display itself without knowing how: `show` registers a sheet for each kind."""

import io
from functools import singledispatch
from typing import Any


@singledispatch
def describe(result: object) -> Any:
    raise TypeError(f"There is no working to show for {type(result).__name__}.")


class Displayed:
    """Typeset in a notebook, and plain text anywhere else."""

    def __repr__(self) -> str:
        return describe(self).text()

    def _repr_markdown_(self) -> str:
        return describe(self).markdown()


class Pictured(Displayed):
    """In a notebook, a picture comes before the words."""

    def plot(self) -> Any:
        """The picture, as a matplotlib figure."""
        return describe(self).figure()

    def _ipython_display_(self) -> None:
        from IPython.display import Image, Markdown, display

        picture = io.BytesIO()
        self.plot().savefig(picture, format="png", dpi=100, metadata={"Software": None})
        image = Image(picture.getvalue(), alt=describe(self).sentence())
        display(image, metadata={"needs_background": "light"})  # see theme.css
        display(Markdown(self._repr_markdown_()))
