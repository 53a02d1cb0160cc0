"""Small releases that `publish` accepts, and the fixture of a running stand-in Hub."""

import shutil

import pytest

from tests.support.hub import running_hub
from veilbench.release import validate as validation
from veilbench.storage.manifest import MANIFEST_FILE, read_manifest

_FULL_SIZE_CHECKS = ("pinned rows", "split size", "rule frequencies")


def change_manifest(folder, **fields):
    manifest = read_manifest(folder).model_copy(update=fields)
    (folder / MANIFEST_FILE).write_text(manifest.to_json(), encoding="utf-8")


def publishable(sample, folder, version="1.0.0"):
    """A copy of a sample corpus whose manifest no longer calls it one."""
    shutil.copytree(sample, folder)
    change_manifest(folder, sample=False, data_version=version)
    return folder


def files_of(folder):
    names = (*read_manifest(folder).files, MANIFEST_FILE)
    return {name: (folder / name).read_bytes() for name in names}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Every check still guards `publish`, but for those that only a full corpus can pass."""
    every_failure = validation.validate
    monkeypatch.setattr(
        validation,
        "validate",
        lambda folder: [f for f in every_failure(folder) if f.check not in _FULL_SIZE_CHECKS],
    )
    with running_hub(tmp_path / "hub-cache") as running:
        yield running
