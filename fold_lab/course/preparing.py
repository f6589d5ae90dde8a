"""Making the lessons' pictures live while JupyterLab runs, the one that is asked for first."""

import asyncio
import sys
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

from . import copies
from .lessons import kernel

HEAD_START_SECONDS = 8  # the first lesson has the processor to itself while it opens


class Preparer(Thread):
    """Runs the waiting lessons in turn, in the background."""

    def __init__(self, waiting: dict[Path, Any]) -> None:
        super().__init__()
        self._lessons = {path.resolve(): lesson for path, lesson in waiting.items()}
        self._ready: dict[Path, Future[None]] = {path: Future() for path in self._lessons}
        self._wanted = list(self._lessons)[:1]
        self._hurry = Event()
        self._loop = asyncio.new_event_loop()
        self._work = self._loop.create_task(self._prepare_all())

    async def until_ready(self, path: Path) -> None:
        """Let this lesson go next, and return when it is as ready as it can be."""
        if (ready := self._ready.get(path.resolve())) and not ready.done():
            if path.resolve() not in self._wanted:
                self._wanted.append(path.resolve())
                self._hurry.set()
            await asyncio.shield(asyncio.wrap_future(ready))

    def run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._work)

    def stop(self) -> None:
        """The next start will prepare what is left."""
        self._hurry.set()
        self._loop.call_soon_threadsafe(self._work.cancel)
        self.join()

    def _left(self) -> list[Path]:
        return [path for path in (*self._wanted, *self._ready) if not self._ready[path].done()]

    async def _prepare_all(self) -> None:
        try:
            if self._left():
                await self._in_one_kernel()
        except (OSError, RuntimeError, ValueError) as error:
            print(f"Some lessons keep their still pictures. {error}", file=sys.stderr)
        finally:
            for path in set(self._left()):
                self._ready[path].set_result(None)

    async def _in_one_kernel(self) -> None:
        async with kernel("saved") as run:
            while self._left():
                path = self._left()[0]
                await run(self._lessons[path], path.name)
                copies.write_live(path, self._lessons[path])
                self._ready[path].set_result(None)
                if self._left():
                    await asyncio.to_thread(self._hurry.wait, HEAD_START_SECONDS)
                    self._hurry.set()
