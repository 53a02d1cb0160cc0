"""Stream any number of shards, batch by batch and in order, into one output file."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from veilbench.files.batch import Batch
from veilbench.files.formats.jsonl import common_schema
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import FileShard, Shard, naming
from veilbench.files.run.job import Counts, Job, Piece
from veilbench.files.run.resuming import partial_folder, remove_leftovers, resumed_pieces
from veilbench.files.run.workers import Workers
from veilbench.files.write.output import write_pieces
from veilbench.files.write.rendering import Layout, render_header


class _Task(NamedTuple):
    shard_name: str
    first_row: int
    batch: Batch
    job: Job


def write_file(
    shards: Sequence[Shard],
    job: Job,
    out: Path | None,
    format: str | None,
    workers: Workers,
    advance: Callable[[int], object] | None = None,
) -> Counts:
    """No `out` means standard output. No `format` means the input's, or JSON Lines on a screen."""
    tasks = _tasks(shards, job)
    first = next(tasks)
    tasks = chain([first], tasks)
    if format is None:
        format = "jsonl" if first.batch.format == "parquet" and not out else first.batch.format
    total = Counts()

    def counted(pieces: Iterable[Piece]) -> Iterator[bytes]:
        nonlocal total
        for piece in pieces:
            total = total.plus(piece.counts)
            if advance:
                advance(piece.counts.rows // job.variants)
            yield piece.data

    with ExitStack() as stack:
        if first.batch.format == "jsonl" and format not in ("jsonl", "lines"):
            if not all(shard.path and shard.path.is_file() for shard in shards):
                shards = [_spooled(first.shard_name, tasks, stack)]
                tasks = _tasks(shards, job)
            layout = _layout_of_json(shards, job, format)
        else:
            with naming(first.shard_name):
                schema = first.batch.table().schema if format == "parquet" else None
            layout = Layout(format, first.batch.names, schema, job.added, job.variants)
        calls = ((task.batch, partial(_run, task, layout)) for task in tasks)
        kept = partial_folder(out, job, layout) if out and workers.remote else None
        if kept:
            pieces = resumed_pieces(calls, workers, kept)
        else:
            pieces = workers.in_order(workers.start(call) for _, call in calls)
        write_pieces(out, format, chain([render_header(layout)], counted(pieces)))
    if out and kept:
        remove_leftovers(out)
    return total


def _tasks(shards: Sequence[Shard], job: Job) -> Iterator[_Task]:
    for shard in shards:
        with naming(shard.name):
            row, fitted = 1, job
            for batch in shard.batches(job.column):
                # An empty JSON Lines file has no columns to choose from.
                if row == 1 and (batch.names or len(batch)):
                    job.refuse_taken(batch.names)
                    ids = job.id_column and batch.find(job.id_column, option="--id-column")
                    fitted = replace(job, column=batch.find(job.column), id_column=ids)
                # Each task writes about a batch's worth of rows, however many variants there are.
                size = max(1, math.ceil(len(batch) / job.variants))
                for start in range(0, max(1, len(batch)), size):
                    yield _Task(shard.name, row + start, batch.part(start, start + size), fitted)
                row += len(batch)


def _run(task: _Task, layout: Layout) -> Piece:
    with naming(task.shard_name):
        return task.job.run(task.batch, task.first_row, layout)


def _layout_of_json(shards: Sequence[Shard], job: Job, format: str) -> Layout:
    """A table needs its columns up front, which takes a first pass over JSON Lines."""
    names: dict[str, None] = {}
    schema = None
    for task in _tasks(shards, job):
        names |= dict.fromkeys(task.batch.names)
        if format == "parquet":
            with naming(task.shard_name):
                schema = common_schema(schema, task.batch)
    return Layout(format, list(names), schema, job.added, job.variants)


def _spooled(name: str, tasks: Iterable[_Task], stack: ExitStack) -> Shard:
    """A pipe cannot be read twice, so its lines wait in a temporary file."""
    path = Path(stack.enter_context(TemporaryDirectory())) / "rows.jsonl"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for task in tasks for line in task.batch.json_objects())
    return FileShard(name, path, ReadOptions())
