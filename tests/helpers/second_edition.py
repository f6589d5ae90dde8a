"""Lessons as the second edition's own JupyterLab left them. Never make this archive again.

00 is as it was prepared. 06 was run and saved. 01 was given a note and a held-out 60, and then run
and saved.
"""

import tarfile
from pathlib import Path


def write_folder(folder):
    with tarfile.open(Path(__file__).with_suffix(".tar.xz")) as archive:
        archive.extractall(folder, filter="data")
