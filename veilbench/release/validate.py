"""Run every check on a built corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from huggingface_hub import DatasetCard

from veilbench.builders.corpus import Corpus
from veilbench.builders.registry import corpus_of
from veilbench.builders.sources import sha256_of
from veilbench.cards.loading import CARD_FILE, loading_metadata
from veilbench.errors import VeilbenchError
from veilbench.storage.content_hash import content_hash
from veilbench.storage.layout import Config
from veilbench.storage.manifest import Manifest, read_manifest
from veilbench.storage.release import Release, read_split
from veilbench.validation.checks import ids_unique
from veilbench.validation.failure import Failure
from veilbench.validation.schemas import type_failures, value_failures

_FAILURES_IN_MESSAGE = 20


def validate(folder: Path) -> list[Failure]:
    manifest = read_manifest(folder)
    corpus = corpus_of(manifest)
    failures = list(_listing_failures(folder, manifest, corpus))
    tables: dict[str, dict[str, pa.Table]] = {}
    for config in corpus.configs:
        for split in manifest.configs.get(config.name, {}):
            table = _load_checked(folder, manifest, config, split, failures)
            if table is not None:
                tables.setdefault(config.name, {})[split] = table
    release = Release(manifest, tables)
    failures += _card_failures(folder / CARD_FILE, release, corpus)
    for check in (ids_unique, *corpus.checks):
        failures += check(release)
    return failures


def require_valid(folder: Path, consequence: str) -> None:
    if failures := validate(folder):
        shown = "".join(f"\n  {failure}" for failure in failures[:_FAILURES_IN_MESSAGE])
        raise VeilbenchError(f"{len(failures)} checks failed, so {consequence}:{shown}")


def _listing_failures(folder: Path, manifest: Manifest, corpus: Corpus) -> Iterator[Failure]:
    declared = {(config.name, split) for config in corpus.configs for split in config.splits}
    listed = {(config, split) for config, split, _ in manifest.splits()}
    for config, split in sorted(declared ^ listed):
        detail = "not in the manifest" if (config, split) in declared else "not in this corpus"
        yield Failure("configs and splits", detail, config, split)
    for config, split, stored in manifest.splits():
        if stored.file not in manifest.files:
            yield Failure("files", f"the manifest does not list {stored.file}", config, split)
    for file in manifest.files:
        if not (folder / file).is_file():
            yield Failure("files", f"{file} is missing")
    lock = manifest.lock
    path = folder / lock.file if lock and lock.file else None
    if lock and path and path.is_file() and sha256_of(path) != lock.sha256:
        yield Failure("files", f"{lock.file} is not the lock that the manifest names")


def _load_checked(
    folder: Path, manifest: Manifest, config: Config, split: str, failures: list[Failure]
) -> pa.Table | None:
    """Add one split's own failures. Return its table if further checks can rely on its types."""
    stored = manifest.configs[config.name][split]
    try:
        table = read_split(folder / stored.file)
    except VeilbenchError as error:
        failures.append(Failure("readable", str(error), config.name, split))
        return None
    if table.num_rows != stored.rows or not table.num_rows:
        detail = f"{table.num_rows} rows; the manifest says {stored.rows}, and none may be empty"
        failures.append(Failure("row count", detail, config.name, split))
    if wrong_types := list(type_failures(config, split, table)):
        failures += wrong_types
        return None
    if content_hash(table) != stored.content_hash:
        detail = "the rows are not those that the manifest records"
        failures.append(Failure("content hash", detail, config.name, split))
    failures += value_failures(config, split, table)
    return table


def _card_failures(path: Path, release: Release, corpus: Corpus) -> Iterator[Failure]:
    """`load_dataset` trusts the card over the files, so they must agree."""
    expected = loading_metadata(release, corpus.configs)
    try:
        found = DatasetCard(path.read_text("utf-8")).data.to_dict()
        agrees = _without_sizes(found) == _without_sizes(expected)
    except (OSError, ValueError, KeyError, TypeError, yaml.YAMLError):
        agrees = False
    if not agrees:
        yield Failure("card", f"the YAML of {CARD_FILE} does not describe these files and rows")


def _without_sizes(metadata: dict[str, Any]) -> object:
    """Sizes in bytes differ between Arrow versions."""
    return metadata["configs"], [
        (info["features"], [(split["name"], split["num_examples"]) for split in info["splits"]])
        for info in metadata["dataset_info"]
    ]
