"""A table laid out for reading, from its stored cells alone. Every format renders this."""

from typing import NamedTuple

from veilbench.eval.tables.claims import Claim, Verdict, verdicts
from veilbench.eval.tables.registry import TABLES, get_table
from veilbench.eval.tables.table import Table
from veilbench.results.cells import Cell, Key
from veilbench.results.folder import Results, TableRecord
from veilbench.results.grids import Comparison, Grid, lay_out

STORED = "stored with veilbench, from the same rows"
PAIRED_TEST = (
    "Each difference is from the best reference system on the same rows, with its 95% interval "
    "and two-sided p-value from a paired bootstrap."
)


class Section(NamedTuple):
    name: str
    table: Table
    record: TableRecord
    cells: list[Cell]
    headline: list[Grid]
    further: list[Grid]
    notes: list[str]
    claims: list[tuple[Claim, list[Verdict]]]

    def outcome(self, metric: str, test: Comparison) -> str:
        assert self.table.ranking
        gain = self.table.ranking.merit(metric, test.sign)
        return "better" if gain > 0 else "worse" if gain < 0 else "no clear difference"


def section(name: str, results: Results) -> Section:
    record, cells = results.tables[name], results.of(name)
    # A table that another version of veilbench wrote is still shown, plainly.
    table = get_table(name) if name in TABLES else Table(record.title, "", None, lambda _: ())
    grids, notes = lay_out(cells, _winners(table, cells))
    by_metric = {grid.metric: grid for grid in grids}
    headline = [by_metric[metric] for metric in table.headline if metric in by_metric] or grids
    further = [grid for grid in grids if grid not in headline]
    claims = [(claim, list(verdicts(claim, cells))) for claim in table.claims]
    return Section(name, table, record, cells, headline, further, notes, claims)


def _winners(table: Table, cells: list[Cell]) -> set[Key]:
    """The best of each contest that has a loser."""
    if table.ranking is None:
        return set()
    ranking = table.ranking
    return {
        cell.key
        for contest in ranking.contests(cells)
        if len(best := ranking.best(contest)) < len(contest)
        for cell in best
    }
