"""Making the lessons' pictures live while JupyterLab runs, the one that is asked for first."""

import asyncio
import sys
from pathlib import Path
from time import monotonic
from typing import Any

from . import copies
from .lessons import kernel

HEAD_START_SECONDS = 10  # the first lesson has the processor to itself while it opens
PAUSE_SECONDS = 0.02


class Preparer:
    """Runs the waiting lessons in turn. JupyterLab, in another thread, says which is `wanted`."""

    def __init__(self, waiting: dict[Path, Any]) -> None:
        self.waiting = {path.resolve(): notebook for path, notebook in waiting.items()}
        self.wanted = next(iter(self.waiting), Path())

    async def until_ready(self, path: Path) -> None:
        """Let this lesson go next, and return when it is as ready as it can be."""
        while path.resolve() in self.waiting:
            self.wanted = path.resolve()
            await asyncio.sleep(PAUSE_SECONDS)

    async def prepare_all(self) -> None:
        try:
            if self.waiting:
                await self._take_turns()
        except (OSError, RuntimeError, ValueError) as error:
            print(f"Some lessons keep their still pictures. {error}", file=sys.stderr)
        finally:
            self.waiting.clear()

    async def _take_turns(self) -> None:
        opened = monotonic() + HEAD_START_SECONDS
        async with kernel("saved") as run:
            while self.waiting:
                while self.wanted not in self.waiting and monotonic() < opened:
                    await asyncio.sleep(PAUSE_SECONDS)
                path = self.wanted if self.wanted in self.waiting else next(iter(self.waiting))
                await run(self.waiting[path], path.name)
                copies.write_live(path, self.waiting[path])
                del self.waiting[path]
