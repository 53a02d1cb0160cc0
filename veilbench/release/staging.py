"""Swap a finished corpus folder in for the previous one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from veilbench.errors import VeilbenchError
from veilbench.storage.manifest import MANIFEST_FILE, read_manifest


@contextmanager
def replacing_release(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `folder` if the block succeeds."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    staged, previous, guard = (
        folder.with_name(f".{folder.name}.{suffix}") for suffix in ("new", "old", "lock")
    )
    with FileLock(guard):
        _settle(folder, staged, previous)
        ours = _files_we_wrote(folder)
        staged.mkdir()
        try:
            yield staged
            _keep_other_files(folder, staged, ours)
            if folder.exists():
                folder.rename(previous)
            staged.rename(folder)
        finally:
            _settle(folder, staged, previous)


def _settle(folder: Path, staged: Path, previous: Path) -> None:
    """Leave one whole release under the real name, wherever a build stopped."""
    if previous.exists() and not folder.exists():
        previous.rename(folder)
    for leftover in (staged, previous):
        shutil.rmtree(leftover, ignore_errors=True)


def _files_we_wrote(folder: Path) -> set[str]:
    if not folder.exists() or not any(folder.iterdir()):
        return set()
    try:
        return {MANIFEST_FILE, *read_manifest(folder).files}
    except VeilbenchError as error:
        raise VeilbenchError(
            f"{folder} holds files but no {MANIFEST_FILE} that this veilbench can read, so it was "
            "left alone. Move or delete it, or choose another --out."
        ) from error


def _keep_other_files(folder: Path, staged: Path, ours: set[str]) -> None:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if name in ours or (path.is_dir() and not path.is_symlink() and any(path.iterdir())):
            continue
        target = staged / name
        if path.is_dir() and not path.is_symlink():
            target.mkdir(parents=True, exist_ok=True)
        elif target.exists():
            raise VeilbenchError(f"The new release would overwrite your {path}. Move it first.")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target, follow_symlinks=False)
