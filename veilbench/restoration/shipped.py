"""The fitted statistics that ship beside a restorer, as one JSON file that names its sources."""

import json
from pathlib import Path
from typing import Any

from veilbench.atomic import write_text
from veilbench.errors import VeilbenchError

FORMAT = 1
FILE_NAME = "statistics.json"


def read_statistics(folder: Path, name: str = FILE_NAME) -> dict[str, Any]:
    path = folder / name
    statistics: dict[str, Any] = json.loads(path.read_bytes())
    if statistics["format"] > FORMAT:
        raise VeilbenchError(f"{path} was written by a newer veilbench. Upgrade to read it.")
    return statistics


def write_statistics(
    folder: Path, notices: list[str], tables: dict[str, Any], name: str = FILE_NAME
) -> Path:
    """One entry a line, so that a refit gives a readable diff."""
    content = {"format": FORMAT, "notices": notices, **tables}
    path = folder / name
    write_text(path, json.dumps(content, ensure_ascii=False, indent=0) + "\n")
    return path
