"""What a corpus declares, and the inputs that one build of it gets."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from veilbench.builders.sources import SOURCES, fetch, sha256_of
from veilbench.cards.content import CardContent
from veilbench.errors import VeilbenchError
from veilbench.files.run.workers import local_workers
from veilbench.storage.content_hash import content_hash
from veilbench.storage.layout import Config
from veilbench.storage.locks import lock_sha256
from veilbench.storage.manifest import InputFile, Lock, Manifest
from veilbench.storage.release import Release, Tables
from veilbench.validation.failure import Check

Job = TypeVar("Job")
Result = TypeVar("Result")
PathName = str | PathLike[str]

SAMPLES = Path(__file__).parent / "samples"
LOCK_FILE = "lock.json"
PINS_FILE = "hashes.json"


def content_hashes(tables: Tables) -> dict[str, str]:
    return {
        f"{config}/{split}": content_hash(table)
        for config, splits in tables.items()
        for split, table in splits.items()
    }


def with_mark(version: str, mark: str) -> str:
    """`1.0.0` becomes `1.0.0+seed7`, and that becomes `1.0.0+seed7.lock1a2b3c4d`."""
    return f"{version}{'.' if '+' in version else '+'}{mark}"


@dataclass(frozen=True)
class Inputs:
    """All that decides a build's rows, and `workers`, which must not."""

    files: Mapping[str, Path]
    seed: int
    sample: bool
    lock: Path | None
    workers: int = 1

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
        tasks = [partial(function, job) for job in jobs]
        # The platform's own start method, which on Linux needs no `__main__` guard in a script.
        with local_workers(min(self.workers, len(tasks)), None) as team:
            return list(team.in_order(map(team.start, tasks)))


@dataclass(frozen=True)
class Corpus:
    """`version` must rise whenever the rows change. The first config is the default.

    `pins` is the file of content hashes that each version stands for; a user's corpus has none.
    `lock_sha256` pins the lock that `version` stands for, since `veilbench lock` rewrites `lock`.
    """

    name: str
    version: str
    configs: tuple[Config, ...]
    sources: tuple[str, ...]
    parameters: Mapping[str, Any]
    generate: Callable[[Inputs], Tables]
    checks: tuple[Check, ...]
    card: Callable[[Release], CardContent]
    pins: Path | None = None
    lock: Path | None = None
    lock_sha256: str | None = None
    takes_lock: bool = False
    has_sample: bool = True
    find_source: Callable[[str, Path | None], Path] = fetch

    def inputs(
        self,
        *,
        sources: PathName | None = None,
        sample: bool = False,
        seed: int = 0,
        lock: PathName | None = None,
        workers: int = 1,
    ) -> Inputs:
        sources = Path(sources) if sources else None
        lock = Path(lock) if lock else None
        if lock and not self.takes_lock:
            raise VeilbenchError(f"{self.name} uses no lock file. Build it without --lock.")
        if lock and not lock.is_file():
            raise VeilbenchError(f"There is no lock file {lock}. `veilbench lock` writes one.")
        if not isinstance(seed, Integral):
            raise VeilbenchError(f"seed must be a whole number, not {seed!r}.")
        if sample and not self.has_sample:
            raise VeilbenchError(f"{self.name} has no sample. Build it without --sample.")
        if workers < 1:
            raise VeilbenchError(f"--workers must be 1 or more, not {workers}.")
        files = {
            name: SAMPLES / name if sample else self.find_source(name, sources)
            for name in self.sources
        }
        return Inputs(files, int(seed), sample, lock or self.own_lock(sample), workers)

    def builds(self, manifest: Manifest) -> bool:
        """Whether the release has today's data version, with whatever seed or lock."""
        return manifest.base_version == self.version

    def pinned_hashes(self) -> dict[str, dict[str, str]]:
        """By data version, earlier ones included, and then by `config/split`."""
        return json.loads(self.pins.read_bytes()) if self.pins and self.pins.exists() else {}

    def own_lock(self, sample: bool) -> Path | None:
        return SAMPLES / f"{self.name}.{LOCK_FILE}" if self.lock and sample else self.lock

    def source_records(self, inputs: Inputs) -> tuple[InputFile, ...]:
        found = (InputFile(name=name, sha256=sha256_of(p)) for name, p in inputs.files.items())
        pinned = {source.sha256: source for source in SOURCES.values()}
        return tuple(pinned.get(file.sha256, file) for file in found)

    def lock_record(self, inputs: Inputs) -> Lock | None:
        if inputs.lock is None:
            return None
        checksum, own = lock_sha256(inputs.lock), self.own_lock(inputs.sample)
        pinned = lock_sha256(own) if own and inputs.sample else self.lock_sha256
        return Lock(name=LOCK_FILE, sha256=checksum, file=None if checksum == pinned else LOCK_FILE)

    def data_version(self, inputs: Inputs, lock: Lock | None = None) -> str:
        """Other inputs give other rows, so they get a version of their own: `1.0.0+seed7`."""
        lock = lock or self.lock_record(inputs)
        marks = [
            "sample" if inputs.sample else "",
            f"seed{inputs.seed}" if inputs.seed else "",
            f"lock{lock.sha256[:8]}" if lock and lock.file else "",
        ]
        return reduce(with_mark, filter(None, marks), self.version)
