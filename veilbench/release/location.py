"""A release named by a local folder, or by `org/name@tag` on the Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi

from veilbench.errors import VeilbenchError
from veilbench.release.hub import with_retries
from veilbench.release.repository import fetch_manifest
from veilbench.storage.manifest import MANIFEST_FILE

# The revision is required, so that a mistyped `out/kotox` is never looked up on the Hub.
_ON_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)@(\S+)")


@contextmanager
def release_folder(location: str | Path) -> Iterator[Path]:
    """Yield the folder itself, or a fresh download of the files that the manifest lists."""
    path = Path(location)
    if path.exists():
        yield path.parent if path.name == MANIFEST_FILE else path
    elif found := _ON_HUB.fullmatch(str(location)):
        name, revision = found.groups()
        with TemporaryDirectory() as folder:
            with_retries(name, lambda: _download(name, revision, folder))
            yield Path(folder)
    else:
        raise VeilbenchError(
            f"There is no folder {location}. Name a built corpus, such as out/release/kotox, or a "
            "published one with its tag, such as org/kotox@v1.0.0 or org/kotox@main."
        )


def _download(name: str, revision: str, folder: str) -> None:
    api = HfApi()
    commit = api.dataset_info(name, revision=revision).sha
    if (manifest := fetch_manifest(api, name, commit)) is None:
        raise VeilbenchError(
            f"{name}@{revision} has no {MANIFEST_FILE}, so veilbench did not publish it. "
            "Check the name and the tag."
        )
    api.snapshot_download(
        name,
        repo_type="dataset",
        revision=commit,
        allow_patterns=[MANIFEST_FILE, *manifest.files],
        local_dir=folder,
    )
