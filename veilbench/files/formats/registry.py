"""The file formats, and the options that say how to read one."""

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


def uncompressed(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix in COMPRESSED else path


def format_of(path: PurePath) -> str | None:
    suffix = uncompressed(path).suffix.lower()
    return next((name for name, suffixes in SUFFIXES.items() if suffix in suffixes), None)
