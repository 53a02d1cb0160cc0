"""Write under a temporary name, then rename, so that a failure or a kill loses nothing."""

import glob
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_name(path)
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """A private folder beside `path` for long work. `clear_scratch` removes it after a kill."""
    folder = _temporary_name(path)
    folder.mkdir(0o700, parents=True)
    try:
        with (folder / "lock").open("wb") as lock:
            with suppress(OSError):  # Some network file systems have no locks.
                _take(lock)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_scratch(path: Path) -> None:
    """Remove what killed runs left beside `path`. A run that is still alive holds its lock."""
    for left in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):
            if left.is_dir():
                with (left / "lock").open("ab") as lock:
                    _take(lock)
                shutil.rmtree(left)
            else:
                left.unlink()


def _take(lock: IO[bytes]) -> None:
    """Windows needs no lock, since it removes no file that is open."""
    if sys.platform != "win32":
        import fcntl  # Importing filelock would add a third to a short command's time.

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _temporary_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")


def write_text(path: Path, text: str) -> None:
    with replacing_file(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
