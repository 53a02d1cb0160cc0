"""The eval results that a card may quote: those measured on the release's very rows."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from veilbench.cards.content import Baselines, BaselineTable
from veilbench.errors import VeilbenchError
from veilbench.results.cells import Cell
from veilbench.results.folder import read_results
from veilbench.results.grids import Shown, lay_out
from veilbench.storage.manifest import Manifest

FEWEST_ROWS = 100
"""A score on fewer rows says too little to stand on a card."""

logger = logging.getLogger(__name__)


def read_baselines(
    folder: Path, manifest: Manifest, wanted: Sequence[Baselines]
) -> list[BaselineTable]:
    results = read_results(folder)
    if not results.tables:
        raise VeilbenchError(
            f"{folder} holds no results. Run `veilbench eval --out {folder}`, or omit --results."
        )
    tables: list[BaselineTable] = []
    other_rows = []
    for baselines in wanted:
        record = results.tables.get(baselines.table)
        # What was measured on a user's own file is not about this release, and may be private.
        if record is None or record.annotated or not record.content_hashes:
            continue
        if record.describes(manifest):
            tables += _tables(baselines, results.of(baselines.table))
        elif manifest.sample == record.sample:
            other_rows.append(baselines.table)
    for name in dict.fromkeys(other_rows):
        logger.warning("%s was measured on other rows, so the card leaves it out.", name)
    return tables


def _tables(baselines: Baselines, cells: Sequence[Cell]) -> Iterator[BaselineTable]:
    quotable = (_quotable(c, baselines) for c in cells if c.metric == baselines.metric)
    shown = [cell for cell in quotable if cell.value is not None or cell.paper is not None]
    if not any(cell.value is not None for cell in shown):
        return
    stand_ins = (c.note for c in shown if c.value is not None and c.status == "stand-in")
    for grid in lay_out(shown).grids:
        yield BaselineTable(
            title=f"{baselines.title} ({baselines.table})",
            explanation=baselines.explanation,
            header=("", *grid.columns),
            rows=tuple((row, *map(_text, figures)) for row, figures in grid.rows.items()),
            notes=tuple(dict.fromkeys(filter(None, stand_ins))),
        )


def _quotable(cell: Cell, baselines: Baselines) -> Cell:
    if cell.rows is not None and cell.rows < FEWEST_ROWS:
        cell = cell._replace(value=None, low=None, high=None, seed_sd=None)
    return cell if baselines.with_paper else cell._replace(paper=None)


def _text(shown: Shown | None) -> str:
    if shown is None:
        return "–"
    interval = shown.interval and f" ({shown.interval})"
    ours = shown.value and f"{shown.value}{'†' * shown.stand_in}{interval}"
    return "; ".join(filter(None, [ours, shown.paper and f"paper {shown.paper}"]))
