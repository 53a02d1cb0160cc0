"""The eval results that a card may quote: those measured on the release's very rows."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from veilbench.cards.content import BaselineTable
from veilbench.errors import VeilbenchError
from veilbench.results.cells import Cell
from veilbench.results.folder import read_results
from veilbench.results.grids import Shown, lay_out
from veilbench.storage.manifest import Manifest

logger = logging.getLogger(__name__)

# A card has room for the main tables only, and of some for one metric only.
_CARD_TABLES = {
    "davidson-6": ("f1",),
    "davidson-7": ("f1",),
    "kotox-4": ("macro_f1",),
    "kotox-5": (),
    "homoglyph-1": (),
    "homoglyph-7": (),
}


def read_baselines(folder: Path, manifest: Manifest) -> list[BaselineTable]:
    results = read_results(folder)
    if not results.tables:
        raise VeilbenchError(
            f"{folder} holds no results. Run `veilbench eval --out {folder}`, or omit --results."
        )
    baselines: list[BaselineTable] = []
    for name, record in results.tables.items():
        if name not in _CARD_TABLES:
            continue
        # What was measured on a user's own file is not about this release, and may be private.
        if record.corpus != manifest.corpus or record.annotated or not record.content_hashes:
            continue
        if record.describes(manifest):
            baselines += _tables(name, record.title, results.of(name))
        elif manifest.sample == record.sample:
            logger.warning("%s was measured on other rows, so the card leaves it out.", name)
    return baselines


def _tables(name: str, title: str, cells: Sequence[Cell]) -> Iterator[BaselineTable]:
    headline = _CARD_TABLES[name]
    shown = [c for c in cells if c.value is not None and (not headline or c.metric in headline)]
    for grid in lay_out(shown).grids:
        own = [cell for cell in shown if cell.metric == grid.metric]
        yield BaselineTable(
            title=f"{title}: {grid.metric} ({name})",
            header=("", *grid.columns),
            rows=tuple((row, *map(_text, figures)) for row, figures in grid.rows.items()),
            notes=tuple(dict.fromkeys(c.note for c in own if c.status == "stand-in" and c.note)),
        )


def _text(shown: Shown | None) -> str:
    if shown is None:
        return "–"
    interval = shown.interval and f" ({shown.interval})"
    return f"{shown.value}{'†' * shown.stand_in}{interval}"
