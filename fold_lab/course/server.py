"""All that `fold-lab` adds to JupyterLab's server: a lesson opens once its pictures are live."""

from pathlib import Path
from typing import Any, ClassVar

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from .preparing import Preparer


class LessonFiles(AsyncLargeFileManager):
    preparer: ClassVar[Preparer]

    async def get(self, path: str, content: bool = True, *more: Any, **options: Any) -> Any:
        if content and path.endswith(".ipynb"):
            await self.preparer.until_ready(Path(self.root_dir, path.strip("/")))
        return await super().get(path, content, *more, **options)
