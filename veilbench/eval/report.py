"""report.html, and a Markdown file for each table, from the stored cells alone."""

from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from veilbench.atomic import write_text
from veilbench.eval.claims import Claim, Verdict, verdicts
from veilbench.eval.markdown import markdown_table
from veilbench.eval.page import figure_uri, render_page
from veilbench.eval.registry import TABLES, get_table
from veilbench.eval.table import Table
from veilbench.results.cells import Cell
from veilbench.results.folder import Results, TableRecord
from veilbench.results.grids import Grid, lay_out

REPORT_FILE = "report.html"


class Section(NamedTuple):
    name: str
    record: TableRecord
    description: str
    headline: list[Grid]
    further: list[Grid]
    notes: list[str]
    claims: list[tuple[Claim, list[Verdict]]]
    figure: str | None
    statuses: list[str]


def write_reports(folder: Path, results: Results, changed: str) -> None:
    sections = {name: _section(name, results) for name in results.tables}
    page = render_page("veilbench.eval", "report.html", sections=list(sections.values()))
    write_text(folder / REPORT_FILE, page)
    write_text(folder / "tables" / f"{changed}.md", markdown_table(sections[changed]))


def _section(name: str, results: Results) -> Section:
    record, cells = results.tables[name], results.of(name)
    # A table that another version of veilbench wrote is still shown, plainly.
    table = get_table(name) if name in TABLES else Table(record.title, "", None, lambda _: ())
    grids, notes = lay_out(cells)
    by_metric = {grid.metric: grid for grid in grids}
    headline = [by_metric[metric] for metric in table.headline if metric in by_metric] or grids
    return Section(
        name,
        record,
        table.description,
        headline,
        [grid for grid in grids if grid not in headline],
        notes,
        [(claim, list(verdicts(claim, cells))) for claim in table.claims],
        _figure(table, tuple(cell for cell in cells if cell.value is not None)),
        [cell.status for cell in cells],
    )


# The report is written after every table, and drawing is its slowest part.
@lru_cache(maxsize=64)
def _figure(table: Table, cells: tuple[Cell, ...]) -> str | None:
    return figure_uri(partial(table.draw, cells)) if table.draw and cells else None
