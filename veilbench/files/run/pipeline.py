"""From a user's input to their output: check the paths, start the workers, show progress."""

import math
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from tqdm import tqdm

from veilbench.atomic import clear_scratch
from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import SUFFIXES, format_of, load_format
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import STANDARD_STREAM, MemoryShard, Shard, find_shards, naming
from veilbench.files.run.folder import write_folder
from veilbench.files.run.job import Counts, Job
from veilbench.files.run.one_file import write_file
from veilbench.files.run.resuming import remove_checkpoints
from veilbench.files.run.workers import Workers
from veilbench.files.write.output import check_row_count, refuse_overwriting


def transform_source(
    source: str | MemoryShard,
    out: str | None,
    job: Job,
    *,
    read: ReadOptions,
    out_format: str | None,
    workers: AbstractContextManager[Workers],
) -> Counts:
    piped = "csv" if job.column or job.id_column else "lines"
    shards = find_shards(source, read, piped) if isinstance(source, str) else [source]
    path = None if out is None or out == STANDARD_STREAM else Path(out)
    folder = None
    if path is not None:
        names_a_folder = path.is_dir() or str(out).endswith("/")
        if isinstance(source, str):
            refuse_overwriting(path, [source])
            if shards[0].path and Path(source).is_dir() and (names_a_folder or not path.suffix):
                folder = Path(source)
        if folder is None:
            out_format = _output_format(path, out_format, names_a_folder)
    on_screen = path is None and sys.stdout.isatty()
    if on_screen and out_format and load_format(out_format).binary:
        raise VeilbenchError(f"{out_format} cannot be shown on a screen. Pass --out FILE.")
    rows = _row_count(shards)
    if rows and out_format and folder is None:
        check_row_count(out_format, rows * job.variants)
    if path is not None:
        clear_scratch(path.resolve())
    # Rows on the screen are their own progress, and a bar would run through them.
    delay = math.inf if on_screen else 2
    bar = tqdm(total=rows, unit=" rows", unit_scale=True, delay=delay, mininterval=1)
    with workers as team, bar:
        if path is not None and folder is not None:
            path = path.resolve()
            counts = write_folder(folder, shards, job, path, out_format, team, bar.update)
        else:
            counts = write_file(shards, job, path, out_format, team, bar.update)
    if path is not None:
        remove_checkpoints(path)
    return counts


def _output_format(path: Path, chosen: str | None, names_a_folder: bool) -> str | None:
    if names_a_folder:
        raise VeilbenchError(f"--out {path} is a folder. For this input, name a file.")
    format = chosen or format_of(path)
    if format is None and (path.is_file() or not path.exists()):
        endings = ", ".join(suffixes[0] for suffixes in SUFFIXES.values())
        raise VeilbenchError(
            f"The name {path} does not tell its format. End it in one of {endings}, "
            "or pass --out-format. To write a folder for a folder, end it in /."
        )
    return format


def _row_count(shards: Sequence[Shard]) -> int | None:
    total = 0
    for shard in shards:
        with naming(shard.name):
            count = shard.row_count()
        if count is None:
            return None
        total += count
    return total
