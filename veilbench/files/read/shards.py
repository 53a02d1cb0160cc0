"""What a user can name as input: a file, standard input, a folder of shards or a Hub dataset."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.files.batch import Batch, CellBatch, grouped
from veilbench.files.column_names import TEXT_NAMES, folded, listed, matching_columns
from veilbench.files.formats.csv import delimited_batches, header_delimiter
from veilbench.files.formats.decoding import read_lines
from veilbench.files.formats.jsonl import json_batches
from veilbench.files.formats.registry import FORMATS, format_of
from veilbench.files.options import ReadOptions

STANDARD_STREAM = "-"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")
_ARCHIVES = (".zip", ".xz", ".lz4", ".7z", ".tar", ".tgz")

log = logging.getLogger(__name__)


class Shard(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def path(self) -> Path | None: ...

    def batches(self, column: str | None = None) -> Iterator[Batch]:
        """At least one batch. `column` helps to tell a table from plain lines."""

    def row_count(self) -> int | None:
        """The number of rows, where that is known without reading them."""


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except VeilbenchError as error:
        raise VeilbenchError(f"{name}: {error}") from None


@dataclass(frozen=True)
class FileShard:
    name: str
    path: Path | None
    options: ReadOptions

    @property
    def format(self) -> str | None:
        return self.options.format or (format_of(self.path) if self.path else None)

    def row_count(self) -> int | None:
        if self.format != "parquet" or self.path is None:
            return None
        from veilbench.files.arrow_batch import parquet_rows

        return parquet_rows(self.path)

    def batches(self, column: str | None = None) -> Iterator[Batch]:
        format = self.format
        if format == "parquet":
            from veilbench.files.arrow_batch import parquet_batches

            if self.path is None:
                raise VeilbenchError("Parquet cannot be read from a pipe. Name the file.")
            return parquet_batches(self.path)
        skipped = self.options.skip_lines
        lines: Iterator[str] = islice(read_lines(self.path, self.options.encoding), skipped, None)
        if format is None or (format == "lines" and self.options.format is None):
            first = list(islice(lines, 1))
            format = _format_by_first_line("".join(first), column)
            lines = chain(first, lines)
        if format == "jsonl":
            return json_batches(lines, skipped)
        if format == "lines":
            rows = ([line.rstrip("\r\n")] for line in lines)
            groups = grouped(rows, lambda row: len(row[0]))
            return (CellBatch("lines", ["text"], group) for group in groups)
        return delimited_batches(lines, format, self.options, self.name)


@dataclass(frozen=True)
class MemoryShard:
    name: str
    batch: Batch
    path: None = None

    def row_count(self) -> int:
        return len(self.batch)

    def batches(self, column: str | None = None) -> Iterator[Batch]:
        yield self.batch


def _format_by_first_line(line: str, column: str | None) -> str:
    """Pipes and .txt files hold anything. A table starts with the name of its text column."""
    if re.match(r'\s*\{\s*"[^"]*"\s*:', line):
        return "jsonl"
    delimiter = header_delimiter(line, ",")
    names = [name.strip().strip('"') for name in line.split(delimiter)]
    if column is None:
        # The word "text" alone on a line may well be a comment.
        is_table = len(names) > 1 and any(folded(name) in TEXT_NAMES for name in names)
    else:
        is_table = bool(matching_columns(names, column))
    if is_table:
        return "tsv" if delimiter == "\t" else "csv"
    return "lines"


def find_shards(source: str | Path, options: ReadOptions) -> list[Shard]:
    if options.format not in (None, *FORMATS):
        raise unknown_name("format", options.format, FORMATS)
    name, path = str(source), Path(source)
    names_a_part = options.config is not None or options.split is not None
    if (path.is_dir() and names_a_part) or _is_hub_id(name):
        from veilbench.files.read.hub import HubShard

        return [HubShard(name, options.config, options.split)]
    if name != STANDARD_STREAM and not (name and path.exists()):
        raise VeilbenchError(
            f"There is no file or folder {name!r}. For a single text, use --text; "
            "a dataset on the Hub is named owner/name."
        )
    if names_a_part:
        raise VeilbenchError("--config and --split choose part of a dataset, not of a single file.")
    if name == STANDARD_STREAM:
        return [FileShard("standard input", None, options)]
    if path.is_dir():
        return _folder_shards(path, options)
    if path.suffix.lower() in _SPREADSHEETS:
        raise VeilbenchError(f'{name} is a spreadsheet. Save it as "CSV UTF-8" first.')
    shard = FileShard(name, path.absolute(), options)
    if shard.format is None and path.is_file():
        raise VeilbenchError(
            f"The name {name} does not tell its format. Pass --format: {', '.join(FORMATS)}."
        )
    return [shard]


def _is_hub_id(name: str) -> bool:
    # A mistyped local path is not sent to the Hub.
    path = Path(name)
    return bool(_HUB_ID.fullmatch(name)) and not path.parent.exists() and not format_of(path)


def _folder_shards(folder: Path, options: ReadOptions) -> list[Shard]:
    by_format: dict[str, list[Path]] = {}
    others = []
    for path in sorted(_visible_files(folder), key=_natural_order):
        if format := format_of(path):
            by_format.setdefault(format, []).append(path)
        elif options.format is None and path.suffix.lower() in _SPREADSHEETS + _ARCHIVES:
            raise VeilbenchError(
                f"{path} may hold rows, but cannot be read. Unpack it or save it as CSV, or pass "
                "--format to read only the files of that format."
            )
        else:
            others.append(path.name)
    if options.format is None and len(by_format) > 1:
        raise VeilbenchError(
            f"{folder} holds files of several formats ({', '.join(by_format)}). Choose one with "
            "--format or, in a dataset's folder, pass --config and --split."
        )
    format = options.format or next(iter(by_format), None)
    if format not in by_format:
        raise VeilbenchError(f"{folder} holds no {format or ', '.join(FORMATS)} files.")
    if others:
        log.warning("%s: left out %s, whose names tell no format.", folder, listed(others))
    return [FileShard(str(path), path.absolute(), options) for path in by_format[format]]


def _visible_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Unlike `rglob`, this follows links to folders, and fails on a folder that it cannot read."""
    if (real := folder.resolve()) in above:
        return
    for path in folder.iterdir():
        if not path.name.startswith((".", "_")):
            yield from _visible_files(path, (*above, real)) if path.is_dir() else [path]


def _natural_order(path: Path) -> list[str | int]:
    """part-2 comes before part-10."""
    pieces = re.split(r"(\d+)", path.as_posix())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
