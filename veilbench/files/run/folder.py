"""Write one output shard for each input shard. Workers read and write the files themselves."""

import logging
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import SUFFIXES, uncompressed
from veilbench.files.read.shards import Shard
from veilbench.files.run import resuming
from veilbench.files.run.job import Chunk, Counts, Job
from veilbench.files.run.one_file import write_file
from veilbench.files.run.workers import Workers

_SAME_PATHS = "Every worker must see the input and the output under the same paths."

log = logging.getLogger(__name__)


def write_folder(
    source: Path,
    shards: Sequence[Shard],
    job: Job,
    out: Path,
    format: str | None,
    workers: Workers,
    advance: Callable[[int], object],
) -> Counts:
    """`out` appears only when every shard is done."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise VeilbenchError(f"{out} already exists. Remove it, or choose a new folder for --out.")
    paths = [shard.path for shard in shards if shard.path]
    names = [_output_name(path.relative_to(source.absolute()), format) for path in paths]
    if clashing := [name for name, count in Counter(names).items() if count > 1]:
        raise VeilbenchError(f"Two shards would both be written to {clashing[0]}. Rename one.")
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    kept = resuming.Checkpoint.beside(out, job, format, shards, stamps)
    staging = kept.folder / "shards"
    total, to_do = Counts(), []
    for name, shard in zip(names, shards, strict=True):
        entry = kept.entry(bytes(name))
        if (staging / name).exists() and (done := resuming.load(entry)):
            total = total.plus(done.counts)
        else:
            to_do.append(partial(_write_shard, shard, job, staging, name, format, entry))
    if resumed := len(shards) - len(to_do):
        log.warning("Resuming: %d of %d shards are already written.", resumed, len(shards))
        advance(total.rows // job.variants)

    staging.mkdir(parents=True, exist_ok=True)
    try:
        if workers.submit and (workers.remote or len(to_do) >= workers.count):
            for future in [workers.start(partial(task, Workers(), int)) for task in to_do]:
                total = total.plus(counts := future.result())
                advance(counts.rows // job.variants)
        else:
            for task in to_do:
                total = total.plus(task(workers, advance))
    finally:
        if not any(staging.iterdir()):
            shutil.rmtree(kept.folder)
    for left_by_killed_worker in list(staging.rglob(".*.tmp")):
        shutil.rmtree(left_by_killed_worker, ignore_errors=True)
    staging.replace(out)
    return total


def _output_name(relative: Path, format: str | None) -> Path:
    if format is None:
        return relative
    return Path(uncompressed(relative).with_suffix(SUFFIXES[format][0]))


def _write_shard(
    shard: Shard,
    job: Job,
    staging: Path,
    name: Path,
    format: str | None,
    entry: Path,
    workers: Workers,
    advance: Callable[[int], object],
) -> Counts:
    for needed in (shard.path, staging):
        if needed and not needed.exists():
            raise VeilbenchError(f"A worker cannot see {needed}. {_SAME_PATHS}")
    counts = write_file([shard], job, staging / name, format, workers, advance)
    resuming.save(entry, Chunk(b"", counts))
    return counts
