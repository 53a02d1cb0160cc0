"""Check that a release is what its manifest says, and what this toolkit builds from it."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from veilbench.builders.registry import corpus_of
from veilbench.errors import VeilbenchError
from veilbench.release.build import generate_release
from veilbench.release.diff import ReleaseDiff, diff_releases
from veilbench.release.location import release_folder
from veilbench.storage.content_hash import content_hash
from veilbench.storage.manifest import Manifest, read_manifest
from veilbench.storage.release import Release, read_split


@dataclass(frozen=True)
class Verification:
    """`damage` is where the files contradict their own manifest.

    `rebuild` goes from the stored rows to the rebuilt ones. It is None when this toolkit builds
    another data version, `current_version`.
    """

    manifest: Manifest
    damage: tuple[str, ...]
    current_version: str
    rebuild: ReleaseDiff | None

    @property
    def passed(self) -> bool:
        reproduced = self.rebuild is None or (self.rebuild.same_rows and not self.rebuild.inputs)
        return reproduced and not self.damage


def verify(location: str | Path, *, sources: Path | None = None, workers: int = 1) -> Verification:
    """`location` is a folder or `org/name@tag`."""
    with release_folder(location) as folder:
        stored, damage = _read_checked(folder)
        manifest = stored.manifest
        corpus = corpus_of(manifest)
        if manifest.data_version.partition("+")[0] != corpus.version:
            return Verification(manifest, damage, corpus.version, None)
        inputs = corpus.inputs(
            sources=sources,
            sample=manifest.sample,
            seed=manifest.seed,
            lock=folder / manifest.lock.file if manifest.lock and manifest.lock.file else None,
            workers=workers,
        )
        rebuilt = generate_release(corpus, inputs)
    return Verification(manifest, damage, corpus.version, diff_releases(stored, rebuilt))


def _read_checked(folder: Path) -> tuple[Release, tuple[str, ...]]:
    """The splits that can be read. No schema is applied, since an older version has its own."""
    manifest = read_manifest(folder)
    listed = {*manifest.files, *(split.file for _, _, split in manifest.splits())}
    missing = sorted(file for file in listed if not (folder / file).is_file())
    damage = [f"{file} is missing" for file in missing]
    tables: dict[str, dict[str, pa.Table]] = {}
    for config, name, split in manifest.splits():
        if split.file in missing:
            continue
        try:
            table = tables.setdefault(config, {})[name] = read_split(folder / split.file)
            intact = (table.num_rows, content_hash(table)) == (split.rows, split.content_hash)
        except (VeilbenchError, pa.ArrowException):
            damage.append(f"{split.file} cannot be read")
            continue
        if not intact:
            damage.append(f"{config}/{name} does not hold the rows that the manifest records")
    return Release(manifest, tables), tuple(damage)
