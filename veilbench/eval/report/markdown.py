"""One table of results as Markdown."""

from veilbench.cards.markdown import Markdown, code, plain, prose, table
from veilbench.eval.report.sections import PAIRED_TEST, STORED, Section
from veilbench.eval.tables.claims import Verdict
from veilbench.results.grids import Grid, Shown


def markdown_table(section: Section) -> str:
    legend = "Each cell is ours (95% interval), then the paper's figure and the difference."
    if any(cell.seed_sd is not None for cell in section.cells):
        legend += " SD is the standard deviation between training seeds."
    if section.table.ranking:
        legend += " The best is in bold."
    if any(cell.origin == "stored" for cell in section.cells):
        legend += f" A figure marked “stored” is {STORED}."
    blocks = [
        f"# {section.name}: {plain(section.record.title)}",
        prose(section.table.description),
        legend,
    ]
    for grid in section.headline + section.further:
        rows = ([row, *map(_cell, cells)] for row, cells in grid.rows.items())
        blocks += [f"## {plain(grid.metric)}", table(["", *grid.columns], rows)]
        if grid.comparisons:
            blocks += [PAIRED_TEST, _paired_tests(section, grid)]
    for claim, verdicts in section.claims:
        found = "\n".join(map(_verdict, verdicts)) or "Not run."
        blocks += [f"## Claim: {plain(claim.statement)}", plain(claim.test), found]
    if section.notes:
        notes = (f"{number}. {plain(note)}" for number, note in enumerate(section.notes, 1))
        blocks += ["## Notes", "\n".join(notes)]
    blocks += ["## Commands", "\n".join(f"- {code(line)}" for line in section.record.commands)]
    return "\n\n".join(blocks) + "\n"


def _paired_tests(section: Section, grid: Grid) -> str:
    rows = (
        [
            test.row,
            f"{test.column}: {test.value}",
            f"{test.versus}: {test.rival_value}",
            Markdown(f"{test.difference} ({test.interval})"),
            test.p_value,
            section.outcome(grid.metric, test),
        ]
        for test in grid.comparisons
    )
    return table(["", "Yours", "Best reference", "Difference", "p", "Verdict"], rows)


def _cell(shown: Shown | None) -> Markdown:
    if shown is None:
        return Markdown()
    parts = [
        f"**{shown.value}**" if shown.best else shown.value or "not run",
        shown.interval and f" ({shown.interval})",
        ", stand-in" * shown.stand_in,
        ", stored" * shown.stored,
        shown.paper and f"; paper {shown.paper}",
        shown.difference and f", {shown.difference}",
        f" <sup>{shown.note}</sup>" if shown.note else "",
    ]
    return Markdown("".join(parts))


def _verdict(verdict: Verdict) -> str:
    outcome = "holds" if verdict.holds else "does not hold"
    name = plain(verdict.column) + " (stand-in)" * verdict.stand_in
    return f"- {name}: **{outcome}**, {plain(verdict.evidence)}"
