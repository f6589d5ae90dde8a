"""Writing files for a user. We replace only what we signed, and write all of a set or none."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

SIGNATURE = "Written by fold_lab, which may overwrite this file."


def write_files(folder: Path, files: Mapping[str, str]) -> list[Path]:
    """Write each text under its name. After an error or Ctrl-C, the files are as they were.

    A file that is in the way is replaced only if it opens with SIGNATURE. So leave the signature
    off anything that cannot be made again.
    """
    require_room(folder, files)
    paths = {folder / name: text for name, text in files.items()}
    drafts = {path: draft_beside(path) for path in paths}
    with ExitStack() as undo:
        for path, text in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(drafts[path].unlink, missing_ok=True)
            drafts[path].write_text(text, encoding="utf-8")
        for path, draft in drafts.items():
            if path.exists():
                undo.callback(path.write_bytes, path.read_bytes())
            else:
                undo.callback(path.unlink, missing_ok=True)
            draft.replace(path)
        undo.pop_all()
    return list(paths)


def require_room(folder: Path, names: Iterable[str]) -> None:
    """Refuse now what `write_files` would refuse, before any slow work is done."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file. Name a folder.")
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not is_replaceable(path):
            raise ValueError(
                f"{path} exists already, and is not a file that fold_lab may replace. "
                "Move it, or write somewhere else."
            )
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ValueError(f"Cannot write in {nearest}: {error.strerror}.") from error


def is_replaceable(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(200)


def draft_beside(path: Path) -> Path:
    """A hidden name in the same folder, from which a rename puts the whole file in place."""
    return path.with_name(f".fold_lab-{secrets.token_hex(8)}")
