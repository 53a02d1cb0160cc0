"""Write one output shard for each input shard. Workers read and write the files themselves."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import SUFFIXES, uncompressed
from veilbench.files.read.shards import Shard
from veilbench.files.run.job import Counts, Job
from veilbench.files.run.one_file import write_file
from veilbench.files.run.resuming import partial_folder, remove_leftovers
from veilbench.files.run.transforms import Restoration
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
    """`out` appears only when every shard is done. The counts leave out resumed shards."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise VeilbenchError(f"{out} already exists. Remove it, or choose a new folder for --out.")
    paths = [shard.path for shard in shards if shard.path]
    names = [_output_name(path.relative_to(source.absolute()), format) for path in paths]
    if clashing := [name for name, count in Counter(names).items() if count > 1]:
        raise VeilbenchError(f"Two shards would both be written to {clashing[0]}. Rename one.")
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
    staging = partial_folder(out, job, format, shards, stamps)
    targets = {staging / name: shard for name, shard in zip(names, shards, strict=True)}
    # A written shard may hold failed requests, and recorded replies make it cheap to write again.
    redo = isinstance(job.transform, Restoration) and job.transform.llm is not None
    to_do = {target: shard for target, shard in targets.items() if redo or not target.exists()}
    if done := [shard for target, shard in targets.items() if target not in to_do]:
        log.warning("Resuming: %d of %d shards are already written.", len(done), len(shards))
        advance(sum(shard.row_count() or 0 for shard in done))

    staging.mkdir(parents=True, exist_ok=True)
    total = Counts()
    try:
        if workers.submit and (workers.remote or len(to_do) >= workers.count):
            tasks = [partial(_on_worker, *pair, job, format, staging) for pair in to_do.items()]
            for future in list(map(workers.start, tasks)):
                total = total.plus(counts := future.result())
                advance(counts.rows // job.variants)
        else:
            for target, shard in to_do.items():
                total = total.plus(write_file([shard], job, target, format, workers, advance))
    finally:
        if not any(staging.iterdir()):
            staging.rmdir()
    for left_by_killed_worker in staging.rglob(".*.tmp"):
        left_by_killed_worker.unlink(missing_ok=True)
    staging.replace(out)
    remove_leftovers(out)
    return total


def _output_name(relative: Path, format: str | None) -> Path:
    if format is None:
        return relative
    return Path(uncompressed(relative).with_suffix(SUFFIXES[format][0]))


def _on_worker(target: Path, shard: Shard, job: Job, format: str | None, staging: Path) -> Counts:
    for needed in (shard.path, staging):
        if needed and not needed.exists():
            raise VeilbenchError(f"A worker cannot see {needed}. {_SAME_PATHS}")
    return write_file([shard], job, target, format, Workers())
