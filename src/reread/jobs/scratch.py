"""Temporary folders in which a job's files lie for as long as it works on them."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from reread.formats.io.file_names import portable
from reread.store import Database, job_files

_PREFIX = "reread-job-"
_ABANDONED_SECONDS = 600


def new_path() -> Path:
    return Path(tempfile.gettempdir(), _PREFIX + token_hex(16))


@contextmanager
def using(folder: Path) -> Iterator[Path]:
    """Make a folder that only this user can read, and delete it afterwards."""
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        remove(folder)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned() -> None:
    """Delete the folders that a power cut left. One that is in use is touched all the time."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.lstat().st_mtime > _ABANDONED_SECONDS:
                remove(folder)


def unpack(database: Database, job: int, folder: Path) -> list[Path]:
    """Write out a job's files. Each has a folder to itself, so no book can include another."""
    paths = []
    for place, file in enumerate(job_files.listed(database, job)):
        path = folder / str(place) / portable(file.name)
        path.parent.mkdir()
        with path.open("wb") as copy:
            copy.writelines(job_files.pieces(database, file))
        paths.append(path)
    return paths
