"""Check that a release is what its manifest says, and what this toolkit builds from it."""

from dataclasses import dataclass
from pathlib import Path

from veilbench.builders.registry import corpus_of
from veilbench.release.build import generate_release
from veilbench.release.diff import ReleaseDiff, diff_releases
from veilbench.release.integrity import read_checked
from veilbench.release.location import release_folder
from veilbench.storage.manifest import Manifest
from veilbench.validation.failure import Failure


@dataclass(frozen=True)
class Verification:
    """`damage` is where the files contradict their own manifest.

    `rebuild` goes from the stored rows to the rebuilt ones. It is None when this toolkit builds
    another data version, `current_version`.
    """

    manifest: Manifest
    damage: list[Failure]
    current_version: str
    rebuild: ReleaseDiff | None

    @property
    def passed(self) -> bool:
        reproduced = self.rebuild is None or (self.rebuild.same_rows and not self.rebuild.inputs)
        return reproduced and not self.damage


def verify(location: str | Path, *, sources: Path | None = None, workers: int = 1) -> Verification:
    """`location` is a folder or `org/name@tag`."""
    with release_folder(location) as folder:
        stored, damage = read_checked(folder)
        manifest = stored.manifest
        corpus = corpus_of(manifest)
        if not corpus.builds(manifest):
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
