"""Write an audit as cells.csv and one self-contained page."""

from pathlib import Path

from veilbench.atomic import write_text
from veilbench.auditing.charts import budget_chart, threshold_chart
from veilbench.auditing.comparison import Comparison
from veilbench.auditing.highlighting import stretches
from veilbench.auditing.languages import language_name
from veilbench.auditing.plan import Condition
from veilbench.auditing.result import TABLE
from veilbench.errors import VeilbenchError
from veilbench.eval.report.page import render_page
from veilbench.results.cells import CELLS_FILE, read_cells, write_cells

REPORT_FILE = "report.html"


def prepare_folder(folder: Path) -> None:
    """Fail before the slow work. Only an earlier audit may be replaced."""
    cells = folder / CELLS_FILE
    if cells.exists():
        is_free = {line.table for line in read_cells(cells)} == {TABLE}
    else:
        is_free = not (folder / REPORT_FILE).exists()
    if not is_free:
        raise VeilbenchError(
            f"{folder} holds a {CELLS_FILE} or {REPORT_FILE} that is not an audit's. "
            "Choose another folder for --out."
        )
    folder.mkdir(parents=True, exist_ok=True)


def write_report(comparison: Comparison, folder: Path) -> None:
    page = render_page(
        "veilbench.auditing",
        "audit.html",
        comparison=comparison,
        Condition=Condition,
        budget_chart=budget_chart,
        threshold_chart=threshold_chart,
        language_name=language_name,
        stretches=stretches,
    )
    write_cells(folder / CELLS_FILE, comparison.cells)
    write_text(folder / REPORT_FILE, page)
