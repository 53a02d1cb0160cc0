"""Check that a release is what its manifest says, and what this toolkit builds from it."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from veilbench.builders.corpus import Corpus
from veilbench.builders.registry import corpus_of
from veilbench.release.build import generate_release
from veilbench.release.diff import ReleaseDiff, diff_releases
from veilbench.release.integrity import read_checked
from veilbench.release.location import release_folder
from veilbench.storage.manifest import Manifest
from veilbench.storage.release import Release
from veilbench.validation.failure import Failure


@dataclass(frozen=True)
class Verification:
    """`damage` is where the files contradict their own manifest.

    `rebuild` goes from the stored rows to the rebuilt ones. It is None when this toolkit, which
    builds `current_version`, cannot make the stored version. Such a release has not passed.
    """

    manifest: Manifest
    damage: list[Failure]
    current_version: str
    rebuild: ReleaseDiff | None

    @property
    def passed(self) -> bool:
        if self.rebuild is None:
            return False
        return self.rebuild.same_rows and not self.rebuild.inputs and not self.damage


def verify(location: str | Path, *, sources: Path | None = None, workers: int = 1) -> Verification:
    """`location` is a folder or `org/name@tag`."""
    with release_folder(location) as folder:
        stored, damage = read_checked(folder)
        manifest = stored.manifest
        corpus = corpus_of(manifest)
        if not (corpus.builds(manifest) or _only_grew_since(manifest.base_version, corpus)):
            return Verification(manifest, damage, corpus.version, None)
        carried = manifest.lock.file if manifest.lock else None
        inputs = corpus.inputs(
            sources=sources,
            sample=manifest.sample,
            seed=manifest.seed,
            lock=folder / carried if carried else None,
            workers=workers,
        )
        rebuilt = generate_release(corpus, inputs, manifest.lock if carried else None)
    if not corpus.builds(manifest):
        rebuilt = _as_of(manifest, rebuilt, corpus)
    return Verification(manifest, damage, corpus.version, diff_releases(stored, rebuilt))


def _only_grew_since(version: str, corpus: Corpus) -> bool:
    """Whether today's version still holds every split of an earlier one, unchanged."""
    pinned = corpus.pinned_hashes()
    return version in pinned and pinned[version].items() <= pinned.get(corpus.version, {}).items()


def _as_of(earlier: Manifest, rebuilt: Release, corpus: Corpus) -> Release:
    """The rebuild without the splits and parameters that came after the earlier version."""
    held = corpus.pinned_hashes()[earlier.base_version]
    tables: dict[str, dict[str, pa.Table]] = {}
    for config, split, table in rebuilt.splits():
        if f"{config}/{split}" in held:
            tables.setdefault(config, {})[split] = table
    now = rebuilt.manifest
    then = {
        "data_version": now.data_version.replace(corpus.version, earlier.base_version, 1),
        "parameters": {k: v for k, v in now.parameters.items() if k in earlier.parameters},
    }
    return Release(now.model_copy(update=then), tables)
