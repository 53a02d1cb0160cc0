"""All the tables of a folder as one HTML page."""

from collections.abc import Sequence
from functools import lru_cache, partial
from importlib.util import find_spec

from veilbench.eval.report.page import figure_uri, render_page
from veilbench.eval.report.sections import PAIRED_TEST, STORED, Section
from veilbench.eval.tables.table import Table
from veilbench.results.cells import Cell
from veilbench.results.coverage import coverage_sentence


def html_report(sections: Sequence[Section]) -> str:
    figures = {
        section.name: _figure(section.table, tuple(c for c in section.cells if c.value is not None))
        for section in sections
    }
    return render_page(
        __package__,
        "report.html",
        sections=sections,
        figures=figures,
        coverage=coverage_sentence(cell for section in sections for cell in section.cells),
        stored=STORED,
        paired_test=PAIRED_TEST,
    )


# The report is written after every table, and drawing is its slowest part.
@lru_cache(maxsize=64)
def _figure(table: Table, cells: tuple[Cell, ...]) -> str | None:
    drawable = cells and find_spec("matplotlib")
    return figure_uri(partial(table.draw, cells)) if table.draw and drawable else None
