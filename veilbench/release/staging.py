"""Swap a finished corpus folder in for the previous one."""

import logging
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import and_
from pathlib import Path

from filelock import FileLock, Timeout

from veilbench.errors import VeilbenchError
from veilbench.storage.manifest import MANIFEST_FILE, read_manifest

logger = logging.getLogger(__name__)


@contextmanager
def replacing_release(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `folder` if the block succeeds."""
    folder = folder.resolve()
    _require_writable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    work = folder.with_name(f".{folder.name}.veilbench-build")
    staged = work / "new"
    with _taking_turns(folder.with_name(f".{folder.name}.lock"), folder):
        _settle(folder, work)
        ours = _files_we_wrote(folder)
        # Nobody else may read the rows before they have the permissions of the old ones.
        work.mkdir(mode=0o700)
        staged.mkdir()
        try:
            yield staged
            if folder.exists():
                _keep_other_files(folder, staged, ours)
                _keep_permissions(folder, staged, ours)
                folder.rename(work / "old")
            staged.rename(folder)
        finally:
            _settle(folder, work)


def _require_writable(folder: Path) -> None:
    """A read-only release could be renamed out of the way, but not removed afterwards."""
    nearest = next(parent for parent in folder.parents if parent.exists())
    for path in (nearest, folder):
        if path.exists() and not (path.is_dir() and os.access(path, os.W_OK)):
            fault = "read-only" if path.is_dir() else "a file, not a folder"
            raise VeilbenchError(f"Cannot build {folder}: {path} is {fault}. Choose another --out.")


@contextmanager
def _taking_turns(guard: Path, folder: Path) -> Iterator[None]:
    lock = FileLock(guard)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        logger.warning("Waiting for another build of %s to finish.", folder)
        held = lock.acquire()
    with held:
        yield


def _settle(folder: Path, work: Path) -> None:
    """Leave one whole release under the real name, wherever a build stopped."""
    if (work / "old").exists() and not folder.exists():
        (work / "old").rename(folder)
    shutil.rmtree(work, ignore_errors=True)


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


def _keep_permissions(folder: Path, staged: Path, ours: set[str]) -> None:
    """A file under a new name, as changed rows are, is no more open than any of the old ones."""
    modes = [path.stat().st_mode for name in ours if (path := folder / name).exists()]
    for path in (*staged.rglob("*"), staged):
        old = folder / path.relative_to(staged)
        if path.is_symlink():
            continue
        if old.exists():
            _keep_group(old, path)
            shutil.copymode(old, path)
        elif path.is_file():
            _keep_group(folder, path)
            path.chmod(stat.S_IMODE(reduce(and_, modes, path.stat().st_mode)))


def _keep_group(old: Path, new: Path) -> None:
    if (group := old.stat().st_gid) != new.stat().st_gid:
        # Only a member may give a file to a group.
        with suppress(PermissionError):
            shutil.chown(new, group=group)
