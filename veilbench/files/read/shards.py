"""What a user can name as input: a file, standard input, a folder of shards or a Hub dataset."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from veilbench.errors import VeilbenchError, listed, unknown_name
from veilbench.files.batch import Batch
from veilbench.files.formats.base import Source
from veilbench.files.formats.registry import FORMATS, format_of, load_format
from veilbench.files.options import ReadOptions

STANDARD_STREAM = "-"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SPREADSHEETS = (".xls", ".xlsb", ".xlsm", ".ods", ".numbers")
_ARCHIVES = (".zip", ".xz", ".lz4", ".7z", ".tar", ".tgz")

log = logging.getLogger(__name__)


class Shard(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def path(self) -> Path | None: ...

    def batches(self) -> Iterator[Batch]:
        """At least one batch."""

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
    format: str

    def row_count(self) -> int | None:
        return load_format(self.format).row_count(self.path) if self.path else None

    def batches(self) -> Iterator[Batch]:
        format = load_format(self.format)
        if format.binary and not (self.path and self.path.is_file()):
            raise VeilbenchError(f"{self.format} cannot be read from a pipe. Name the file.")
        for option in ("delimiter", "quotes", "sheet"):
            if getattr(self.options, option) is not None and option not in format.options:
                raise VeilbenchError(
                    f"It is read as {self.format}, to which --{option} does not apply. "
                    "Leave that out, or pass --format."
                )
        return format.read(Source(self.name, self.path, self.options))


@dataclass(frozen=True)
class MemoryShard:
    name: str
    batch: Batch
    path: None = None

    def row_count(self) -> int:
        return len(self.batch)

    def batches(self) -> Iterator[Batch]:
        yield self.batch


def find_shards(source: str | Path, options: ReadOptions, piped: str = "csv") -> list[Shard]:
    """`piped` is the format of a pipe, which has no name to tell it, unless `options` gives one."""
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
        piped = options.format or piped
        return [FileShard(f"standard input, read as {piped}", None, options, piped)]
    if path.is_dir():
        return _folder_shards(path, options)
    format = options.format or format_of(path) or (None if path.is_file() else piped)
    if format is None:
        raise VeilbenchError(
            f'{name} is a spreadsheet that cannot be read. Save it as .xlsx or "CSV UTF-8" first.'
            if path.suffix.lower() in _SPREADSHEETS
            else f"The name {name} does not tell its format. Pass --format: {', '.join(FORMATS)}."
        )
    return [FileShard(name, path.absolute(), options, format)]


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
    if format is None or format not in by_format:
        raise VeilbenchError(f"{folder} holds no {format or ', '.join(FORMATS)} files.")
    if others:
        log.warning("%s: left out %s, whose names tell no format.", folder, listed(others))
    return [FileShard(str(path), path.absolute(), options, format) for path in by_format[format]]


def _visible_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Unlike `rglob`, this follows links to folders, and fails on a folder that it cannot read."""
    if (real := folder.resolve()) in above:
        return
    for path in folder.iterdir():
        if not path.name.startswith((".", "_", "~$")):  # Excel marks an open workbook with ~$.
            yield from _visible_files(path, (*above, real)) if path.is_dir() else [path]


def _natural_order(path: Path) -> list[str | int]:
    """part-2 comes before part-10."""
    parts = re.split(r"(\d+)", path.as_posix())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
