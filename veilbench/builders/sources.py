"""The pinned source files: downloaded once and cached, or read from a mirror."""

import csv
import os
import tomllib
from pathlib import Path

import pooch

from veilbench.errors import VeilbenchError
from veilbench.storage.manifest import InputFile

SOURCES = {
    name: InputFile(name=name, **pin)
    for name, pin in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def sha256_of(path: Path) -> str:
    return str(pooch.file_hash(path))


def fetch(name: str, mirror: Path | None = None) -> Path:
    """The checked file. `mirror` defaults to $VEILBENCH_SOURCES, and rules out any download."""
    source = SOURCES[name]
    folder = mirror or os.environ.get("VEILBENCH_SOURCES")
    return _from_mirror(source, Path(folder)) if folder else _download(source)


def _from_mirror(source: InputFile, mirror: Path) -> Path:
    path = mirror / source.name
    if not path.is_file():
        raise VeilbenchError(
            f"The sources mirror has no {path}. Save {source.url} there, or leave out --sources "
            "and VEILBENCH_SOURCES to have it downloaded."
        )
    if (found := sha256_of(path)) != source.sha256:
        raise VeilbenchError(
            f"{path} has the wrong checksum: SHA-256 {found}, expected {source.sha256}. "
            f"Replace it with an unchanged copy of {source.url}"
        )
    return path


def _download(source: InputFile) -> Path:
    target = Path(pooch.os_cache("veilbench"), "sources", source.name)
    remedy = f"Or put a copy at DIR/{source.name} and pass --sources DIR."
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            source.url, f"sha256:{source.sha256}", target.name, target.parent, progressbar=True
        )
    except OSError as error:
        raise VeilbenchError(
            f"Could not download {source.url} ({type(error).__name__}). "
            f"Check the network and try again. {remedy}"
        ) from error
    except ValueError as error:
        raise VeilbenchError(
            f"The download of {source.url} has the wrong checksum (expected SHA-256 "
            f"{source.sha256}) and was discarded. Check for a proxy and try again. {remedy}"
        ) from error
    return target


def read_rows(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))
