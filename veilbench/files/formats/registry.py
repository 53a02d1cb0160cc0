"""The list of formats. Each is the module of that name beside this one, loaded on first use."""

from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from veilbench.files.formats.base import Format

SUFFIXES = {
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx",),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
    "lines": (".txt",),
}
FORMATS = tuple(SUFFIXES)
COMPRESSED = (".gz", ".bz2", ".zst")


def load_format(name: str) -> "Format":
    return cast("Format", import_module(f"veilbench.files.formats.{name}").FORMAT)


def uncompressed(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix in COMPRESSED else path


def format_of(path: PurePath) -> str | None:
    suffix = uncompressed(path).suffix.lower()
    return next((name for name, suffixes in SUFFIXES.items() if suffix in suffixes), None)
