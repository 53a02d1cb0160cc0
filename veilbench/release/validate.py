"""Run every check on a built corpus."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from veilbench.builders.corpus import Corpus
from veilbench.builders.registry import corpus_of
from veilbench.cards.loading import CARD_FILE, card_features
from veilbench.errors import VeilbenchError
from veilbench.release.integrity import card_metadata, read_checked
from veilbench.storage.manifest import Manifest
from veilbench.storage.release import Release
from veilbench.validation.checks import ids_unique
from veilbench.validation.failure import Failure
from veilbench.validation.schemas import type_failures, value_failures

_FAILURES_IN_MESSAGE = 20


def validate(folder: Path) -> list[Failure]:
    """Another data version has schemas and rules of its own, which its rows passed when they were
    built. So it is held only to its manifest and to the hashes pinned for it."""
    stored, failures = read_checked(folder)
    corpus = corpus_of(stored.manifest)
    failures += _pin_failures(stored.manifest, corpus)
    if not corpus.builds(stored.manifest):
        return failures
    if not any(failure.check == "card" for failure in failures):
        failures += _feature_failures(folder, corpus)
    return [*failures, *_listing_failures(stored.manifest, corpus), *_row_failures(stored, corpus)]


def require_valid(folder: Path, consequence: str) -> None:
    if failures := validate(folder):
        shown = "".join(f"\n  {failure}" for failure in failures[:_FAILURES_IN_MESSAGE])
        raise VeilbenchError(f"{len(failures)} checks failed, so {consequence}:{shown}")


def _pin_failures(manifest: Manifest, corpus: Corpus) -> Iterator[Failure]:
    pinned = corpus.pinned_hashes().get(manifest.data_version)
    if pinned and pinned != manifest.content_hashes():
        detail = f"these are not the rows of version {manifest.data_version}; build them again"
        yield Failure("pinned rows", detail)


def _listing_failures(manifest: Manifest, corpus: Corpus) -> Iterator[Failure]:
    declared = {(config.name, split) for config in corpus.configs for split in config.splits}
    listed = {(config, split) for config, split, _ in manifest.splits()}
    for config, split in sorted(declared ^ listed):
        detail = "not in the manifest" if (config, split) in declared else "not in this corpus"
        yield Failure("configs and splits", detail, config, split)


def _feature_failures(folder: Path, corpus: Corpus) -> Iterator[Failure]:
    found = [info.get("features") for info in card_metadata(folder)["dataset_info"]]
    if found != [card_features(config) for config in corpus.configs]:
        yield Failure("card", f"the YAML of {CARD_FILE} has other columns or label names")


def _row_failures(stored: Release, corpus: Corpus) -> Iterator[Failure]:
    well_typed: dict[str, dict[str, pa.Table]] = {}
    for config in corpus.configs:
        for _, split, table in stored.splits(config.name):
            if wrong_types := list(type_failures(config, split, table)):
                yield from wrong_types
            else:
                yield from value_failures(config, split, table)
                well_typed.setdefault(config.name, {})[split] = table
    for check in (ids_unique, *corpus.checks):
        yield from check(Release(stored.manifest, well_typed))
