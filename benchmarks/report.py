"""The readings as CSV and as a Markdown table."""

import csv
import os
import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.bench import Cell
from benchmarks.meter import Reading
from veilbench import __version__
from veilbench.atomic import replacing_file, write_text

_COLUMNS = (
    *("Work", "Interface", "Input", "Done", "Per CPU-second", "Per second", "Seconds", "Peak MB"),
    *("Against", "Ratio by CPU", "Ratio by clock"),
)


def write_report(
    folder: Path, cells: Sequence[Cell], readings: Mapping[str, Reading], command: str
) -> None:
    rows = list(_rows(cells, readings))
    with (
        replacing_file(folder / "benchmarks.csv") as path,
        path.open("w", encoding="utf-8", newline="") as file,
    ):
        csv.writer(file).writerows([(*_COLUMNS, "Hardware"), *((*r, _hardware()) for r in rows)])
    lines = (_COLUMNS, ["--"] * len(_COLUMNS), *(map(_shown, row) for row in rows))
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    write_text(folder / "benchmarks.md", f"`{command}` on {_hardware()}.\n\n{table}")


def _rows(cells: Sequence[Cell], readings: Mapping[str, Reading]) -> Iterator[list[object]]:
    by_name = {cell.name: cell for cell in cells}
    for cell in cells:
        if (reading := readings.get(cell.name)) is None:
            continue
        rates = _rates(reading)
        row = [cell.work, cell.interface, cell.input, reading.items, *rates]
        row += [reading.clock_seconds, round(reading.peak_mb)]
        if rivals := [name for name in cell.against if name in readings]:
            rival = by_name[max(rivals, key=lambda name: _rates(readings[name]))]
            theirs = _rates(readings[rival.name])
            label = f"our {rival.interface}" if rival.work == cell.work else rival.work
            yield [*row, label, rates[0] / theirs[0], rates[1] / theirs[1]]
        else:
            yield [*row, "", "", ""]


def _rates(reading: Reading) -> tuple[float, float]:
    return reading.items / reading.cpu_seconds, reading.items / reading.clock_seconds


def _shown(value: object) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.3g}"


def _hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{named[1] if named else platform.machine()}, {cores} cores, {platform.system()}, "
        f"Python {platform.python_version()}, veilbench {__version__}"
    )
