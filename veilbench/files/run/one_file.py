"""Stream any number of shards, batch by batch and in order, into one output file."""

import math
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from veilbench.files.batch import Batch
from veilbench.files.formats.base import Header
from veilbench.files.formats.registry import load_format
from veilbench.files.json_batch import JsonBatch, common_schema
from veilbench.files.read.shards import Shard, naming
from veilbench.files.run import resuming
from veilbench.files.run.job import Chunk, Counts, Job
from veilbench.files.run.resuming import Checkpoint
from veilbench.files.run.workers import Workers, finished
from veilbench.files.write.output import check_row_count, write_chunks


class _Task(NamedTuple):
    shard_name: str
    first_row: int
    batch: Batch
    job: Job

    def run(self, format: str, header: Header) -> Chunk:
        with naming(self.shard_name):
            return self.job.run(self.batch, self.first_row, format, header)


def write_file(
    shards: Sequence[Shard],
    job: Job,
    out: Path | None,
    format: str | None,
    workers: Workers,
    advance: Callable[[int], object] = int,
) -> Counts:
    """No `out` means standard output. No `format` means the input's, or JSON Lines on a screen."""
    tasks = _tasks(shards, job)
    first = next(tasks)
    tasks = chain([first], tasks)
    reader = load_format(first.batch.format)
    format = format or ("jsonl" if reader.binary and not out else first.batch.format)
    writer = load_format(format)
    total = Counts()

    def counted(chunks: Iterable[Chunk]) -> Iterator[bytes]:
        nonlocal total
        for chunk in chunks:
            total = total.plus(chunk.counts)
            advance(chunk.counts.rows // job.variants)
            yield chunk.data

    with ExitStack() as stack:
        # A first pass finds every key of JSON rows, and refuses too many rows before any work.
        varying = writer.fixed_columns and isinstance(first.batch, JsonBatch)
        seen: Iterable[_Task] = [first]
        if writer.max_rows or (varying and not all(s.path and s.path.is_file() for s in shards)):
            spool = stack.enter_context(TemporaryFile())
            seen, tasks = _recorded(tasks, spool), _replayed(spool)
        elif varying:
            seen, tasks = tasks, _tasks(shards, job)
        header = _header(seen, job, format, varying)
        kept = Checkpoint.beside(out, job, format, header) if out and workers.remote else None
        write_chunks(out, format, header, counted(_chunks(tasks, format, header, workers, kept)))
    return total


def _tasks(shards: Sequence[Shard], job: Job) -> Iterator[_Task]:
    for shard in shards:
        with naming(shard.name):
            row, fitted = 1, job
            for batch in shard.batches():
                # An empty JSON file has no columns to choose from.
                if row == 1 and (batch.names or len(batch)):
                    job.refuse_taken(batch.names)
                    ids = job.id_column and batch.find(job.id_column, option="--id-column")
                    fitted = replace(job, column=batch.find(job.column), id_column=ids)
                # Each task writes about a batch's worth of rows, however many variants there are.
                size = max(1, math.ceil(len(batch) / job.variants))
                size = min(size, getattr(job.transform, "task_rows", None) or size)
                for start in range(0, max(1, len(batch)), size):
                    yield _Task(shard.name, row + start, batch.part(start, start + size), fitted)
                row += len(batch)


def _header(tasks: Iterable[_Task], job: Job, format: str, varying: bool) -> Header:
    names: list[str] = []
    schema, rows = None, 0
    for task in tasks:
        check_row_count(format, rows := rows + len(task.batch) * job.variants)
        own = task.batch.names
        names = list(dict.fromkeys(names + own)) if varying else names or own
        if load_format(format).typed:
            with naming(task.shard_name):
                schema = common_schema(schema, task.batch) if varying else task.batch.table().schema
    return Header(names + job.added, job.output_column, schema)


def _recorded(tasks: Iterable[_Task], spool: IO[bytes]) -> Iterator[_Task]:
    """A pipe cannot be read twice, and a workbook only slowly."""
    for task in tasks:
        pickle.dump(task, spool)
        yield task


def _replayed(spool: IO[bytes]) -> Iterator[_Task]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)


def _chunks(
    tasks: Iterable[_Task], format: str, header: Header, workers: Workers, kept: Checkpoint | None
) -> Iterator[Chunk]:
    """Each chunk is kept under a hash of its rows, so even a pipe or a Hub dataset resumes."""
    entries: deque[Path] = deque()

    def start(task: _Task) -> Future[Chunk]:
        if kept:
            entries.append(kept.entry(pickle.dumps(task.batch)))
            if chunk := resuming.load(entries[-1]):
                return finished(chunk)
        return workers.start(partial(task.run, format, header))

    for chunk in workers.in_order(map(start, tasks)):
        if kept:
            resuming.save(entries.popleft(), chunk)
        yield chunk
