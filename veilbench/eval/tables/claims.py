"""A paper's claim, and the verdict that our cells give on it for each model."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from veilbench.models.baselines import TRIVIAL
from veilbench.results.cells import Cell

Figures: TypeAlias = dict[tuple[str, str], float]
"""One column's values, by row and metric."""


class Claim(NamedTuple):
    """`judge` says whether the claim holds for one column, and gives the figures that decide it."""

    statement: str
    test: str
    judge: Callable[[Figures], tuple[bool, str]]


class Verdict(NamedTuple):
    column: str
    holds: bool
    evidence: str
    stand_in: bool


def verdicts(claim: Claim, cells: Sequence[Cell]) -> Iterator[Verdict]:
    """One verdict for each classifier that reads words and has the figures."""
    scored = [cell for cell in cells if cell.column not in TRIVIAL]
    for column in dict.fromkeys(cell.column for cell in scored):
        own = [cell for cell in scored if cell.column == column]
        figures = {(cell.row, cell.metric): cell.value for cell in own if cell.value is not None}
        try:
            holds, evidence = claim.judge(figures)
        except KeyError:
            continue
        yield Verdict(column, holds, evidence, any(cell.status == "stand-in" for cell in own))
