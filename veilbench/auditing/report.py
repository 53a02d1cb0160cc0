"""Write an audit as cells.csv and one self-contained page."""

from pathlib import Path

from veilbench.atomic import write_text
from veilbench.auditing.highlighting import pieces
from veilbench.auditing.plan import CLEAN, LANGUAGES, Condition, korean_share
from veilbench.auditing.result import TABLE, Audit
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


def by_harm(audit: Audit) -> list[str]:
    """The recipes, from the lowest recall to the highest."""
    return sorted(audit.plan.recipes, key=lambda recipe: audit.value("recall", recipe) or 0)


def write_report(audit: Audit, folder: Path) -> None:
    korean = korean_share(audit.rows.texts)
    page = render_page(
        "veilbench.auditing",
        "audit.html",
        audit=audit,
        clean=audit.figures[Condition(CLEAN)],
        recipes=by_harm(audit),
        most_alarming=max(
            audit.plan.recipes, key=lambda recipe: audit.value("false_alarm_rate", recipe) or 0
        ),
        figures=lambda recipe, rate=None: audit.figures[Condition(recipe, rate)],
        pieces=pieces,
        language=LANGUAGES[audit.plan.language],
        other_language=1 - korean if audit.plan.language == "ko" else korean,
    )
    write_cells(folder / CELLS_FILE, audit.cells)
    write_text(folder / REPORT_FILE, page)
