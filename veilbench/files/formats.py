"""The file formats, and the options that say how to read one."""

from dataclasses import dataclass
from pathlib import PurePath

SUFFIXES = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "lines": (".txt",),
}
FORMATS = tuple(SUFFIXES)
COMPRESSED = (".gz", ".bz2", ".zst")
DELIMITERS = {"csv": ",", "tsv": "\t"}


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves the choice to the file's name or first line."""

    format: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    skip_lines: int = 0
    config: str | None = None
    split: str | None = None


def uncompressed(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix in COMPRESSED else path


def format_of(path: PurePath) -> str | None:
    suffix = uncompressed(path).suffix.lower()
    return next((name for name, suffixes in SUFFIXES.items() if suffix in suffixes), None)
