"""One table of results as Markdown."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from veilbench.eval.layout import Grid, Shown

if TYPE_CHECKING:
    from veilbench.eval.report import Section


def markdown_table(section: "Section") -> str:
    lines = [f"# {section.name}: {_escaped(section.record.title)}", ""]
    lines += [_escaped(section.description), ""]
    lines += ["Each cell is ours (95% interval), then the paper's figure and the difference.", ""]
    for grid in section.headline + section.further:
        lines += [f"## {_escaped(grid.metric)}", "", *_grid(grid), ""]
    for claim, verdicts in section.claims:
        lines += [f"## Claim: {_escaped(claim.statement)}", "", _escaped(claim.test), ""]
        lines += [
            f"- {_escaped(verdict.column)}{' (stand-in)' * verdict.stand_in}: "
            f"**{'holds' if verdict.holds else 'does not hold'}**, {_escaped(verdict.evidence)}"
            for verdict in verdicts
        ] or ["Not run."]
        lines.append("")
    if section.notes:
        notes = (f"{number}. {_escaped(note)}" for number, note in enumerate(section.notes, 1))
        lines += ["## Notes", "", *notes, ""]
    commands = (f"    {' '.join(command.splitlines())}" for command in section.record.commands)
    return "\n".join([*lines, "## Commands", "", *commands, ""])


def _grid(grid: Grid) -> Iterator[str]:
    yield _line(["", *map(_escaped, grid.columns)])
    yield _line(["--", *["--:"] * len(grid.columns)])
    for row, cells in grid.rows.items():
        yield _line([_escaped(row), *map(_cell, cells)])


def _line(fields: Iterable[str]) -> str:
    return f"| {' | '.join(fields)} |"


def _cell(shown: Shown | None) -> str:
    if shown is None:
        return ""
    parts = [
        f"**{shown.value}**" if shown.value else "not run",
        shown.interval and f" ({shown.interval})",
        ", stand-in" * shown.stand_in,
        shown.paper and f"; paper {shown.paper}",
        shown.difference and f", {shown.difference}",
        f" <sup>{shown.note}</sup>" if shown.note else "",
    ]
    return "".join(parts)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]&~$]", r"\\\g<0>", " ".join(text.split()))
