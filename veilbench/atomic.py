"""Write under a temporary name, then rename, so that a failure or a kill loses nothing."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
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
    from filelock import FileLock

    folder = _temporary_name(path)
    folder.mkdir(0o700, parents=True)
    try:
        with FileLock(folder / "lock"):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def clear_scratch(path: Path) -> None:
    """Remove what killed runs left beside `path`. A run that is still alive holds its lock."""
    from filelock import FileLock

    for left in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):  # The lock's timeout is one too.
            if left.is_dir():
                with FileLock(left / "lock", timeout=0):
                    pass
                shutil.rmtree(left)
            else:
                left.unlink()


def _temporary_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")


def write_text(path: Path, text: str) -> None:
    with replacing_file(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
