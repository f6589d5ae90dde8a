"""Making the lessons' pictures live while JupyterLab runs, the one that is asked for first."""

import asyncio
import sys
from pathlib import Path
from time import monotonic

from . import copies
from .folder import WorkingCopy
from .lessons import kernel

HEAD_START_SECONDS = 10  # the first lesson has the processor to itself while it opens
PAUSE_SECONDS = 0.02


class Preparer:
    """Runs the waiting lessons in turn. JupyterLab, in another thread, says which is `wanted`."""

    def __init__(self, course: WorkingCopy) -> None:
        self.waiting = {path.resolve(): notebook for path, notebook in course.waiting.items()}
        self.wanted = course.places[0].resolve()
        self.head_start_ends = monotonic() + HEAD_START_SECONDS

    async def until_ready(self, path: Path) -> None:
        """Let this lesson go next, and return when it is as ready as it can be."""
        while path.resolve() in self.waiting:
            self.wanted = path.resolve()
            await asyncio.sleep(PAUSE_SECONDS)

    async def prepare_all(self) -> None:
        try:
            if await self._next():
                async with kernel("saved") as run:
                    while path := await self._next():
                        await run(self.waiting[path], path.name)
                        copies.write_live(path, self.waiting[path])
                        del self.waiting[path]
        except (OSError, RuntimeError, ValueError) as error:
            print(f"Some lessons keep their still pictures. {error}", file=sys.stderr)
        finally:
            self.waiting.clear()

    async def _next(self) -> Path | None:
        while (
            self.waiting and self.wanted not in self.waiting and monotonic() < self.head_start_ends
        ):
            await asyncio.sleep(PAUSE_SECONDS)
        return self.wanted if self.wanted in self.waiting else next(iter(self.waiting), None)
