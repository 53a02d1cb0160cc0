"""Whether a release's files are what its own manifest says, which holds for every data version."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from huggingface_hub import metadata_load

from veilbench.builders.sources import sha256_of
from veilbench.cards.loading import CARD_FILE, data_files
from veilbench.errors import VeilbenchError
from veilbench.storage.content_hash import content_hash
from veilbench.storage.locks import lock_sha256
from veilbench.storage.manifest import Lock, Manifest, Split, read_manifest
from veilbench.storage.release import Release, read_split
from veilbench.validation.failure import Failure


def read_checked(folder: Path) -> tuple[Release, list[Failure]]:
    """The splits that can be read, and each place where the folder contradicts its manifest."""
    manifest = read_manifest(folder)
    failures = list(_file_failures(folder, manifest))
    tables: dict[str, dict[str, pa.Table]] = {}
    for config, name, split in manifest.splits():
        try:
            table = read_split(folder / split.file)
        except VeilbenchError as error:
            failures.append(Failure("readable", str(error), config, name))
            continue
        tables.setdefault(config, {})[name] = table
        failures += (Failure(*fault, config, name) for fault in _row_faults(table, split))
    if not _card_loads_these_rows(card_metadata(folder), manifest):
        detail = f"the YAML of {CARD_FILE} does not describe these files and rows"
        failures.append(Failure("card", detail))
    return Release(manifest, tables), failures


def card_metadata(folder: Path) -> dict[str, Any]:
    """Empty if the card cannot be read."""
    try:
        return metadata_load(folder / CARD_FILE) or {}
    except (OSError, ValueError, TypeError, yaml.YAMLError):
        return {}


def _file_failures(folder: Path, manifest: Manifest) -> Iterator[Failure]:
    lock = manifest.lock
    needed = [CARD_FILE, *(split.file for _, _, split in manifest.splits())]
    if lock and lock.file:
        needed.append(lock.file)
        if (folder / lock.file).is_file() and not _is_lock(folder / lock.file, lock):
            yield Failure("files", f"{lock.file} is not the lock that the manifest names")
    for file in needed:
        if file not in manifest.files:
            yield Failure("files", f"the manifest does not list {file}")
    for file in manifest.files:
        if not (folder / file).is_file():
            yield Failure("files", f"{file} is missing")


def _is_lock(path: Path, lock: Lock) -> bool:
    """Its very bytes, or the same content after a checkout changed its line ends."""
    try:
        return lock.sha256 == sha256_of(path) or lock.sha256 == lock_sha256(path)
    except VeilbenchError:
        return False


def _row_faults(table: pa.Table, split: Split) -> Iterator[tuple[str, str]]:
    if len(table) != split.rows or not len(table):
        yield "row count", f"{len(table)} rows; the manifest says {split.rows}; none may be empty"
    try:
        intact = content_hash(table) == split.content_hash
    except (pa.ArrowException, KeyError):  # A type or a repeated column that no build writes.
        intact = False
    if not intact:
        yield "content hash", "the rows are not those that the manifest records"


def _card_loads_these_rows(card: dict[str, Any], manifest: Manifest) -> bool:
    """`load_dataset` trusts the card over the files, so they must agree."""
    try:
        counts = [
            (info["config_name"], split["name"], split["num_examples"])
            for info in card["dataset_info"]
            for split in info["splits"]
        ]
    except (KeyError, TypeError):
        return False
    recorded = [(config, name, split.rows) for config, name, split in manifest.splits()]
    return card.get("configs") == data_files(manifest) and counts == recorded
