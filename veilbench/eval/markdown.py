"""One table of results as Markdown."""

from typing import TYPE_CHECKING

from veilbench.cards.markdown import Markdown, code, plain, prose, table
from veilbench.eval.claims import Verdict
from veilbench.results.grids import Shown

if TYPE_CHECKING:
    from veilbench.eval.report import Section


def markdown_table(section: "Section") -> str:
    blocks = [
        f"# {section.name}: {plain(section.record.title)}",
        prose(section.description),
        "Each cell is ours (95% interval), then the paper's figure and the difference.",
    ]
    for grid in section.headline + section.further:
        rows = ([row, *map(_cell, cells)] for row, cells in grid.rows.items())
        blocks += [f"## {plain(grid.metric)}", table(["", *grid.columns], rows)]
    for claim, verdicts in section.claims:
        found = "\n".join(map(_verdict, verdicts)) or "Not run."
        blocks += [f"## Claim: {plain(claim.statement)}", plain(claim.test), found]
    if section.notes:
        notes = (f"{number}. {plain(note)}" for number, note in enumerate(section.notes, 1))
        blocks += ["## Notes", "\n".join(notes)]
    blocks += ["## Commands", "\n".join(f"- {code(line)}" for line in section.record.commands)]
    return "\n\n".join(blocks) + "\n"


def _cell(shown: Shown | None) -> Markdown:
    if shown is None:
        return Markdown()
    parts = [
        f"**{shown.value}**" if shown.value else "not run",
        shown.interval and f" ({shown.interval})",
        ", stand-in" * shown.stand_in,
        shown.paper and f"; paper {shown.paper}",
        shown.difference and f", {shown.difference}",
        f" <sup>{shown.note}</sup>" if shown.note else "",
    ]
    return Markdown("".join(parts))


def _verdict(verdict: Verdict) -> str:
    outcome = "holds" if verdict.holds else "does not hold"
    name = plain(verdict.column) + " (stand-in)" * verdict.stand_in
    return f"- {name}: **{outcome}**, {plain(verdict.evidence)}"
