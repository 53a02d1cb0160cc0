"""Is it better? A paired bootstrap of a user's system against the best reference system."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from veilbench.eval.labelled import RESTORED, RESTORED_BY
from veilbench.eval.metrics import ClassifierEstimate, Estimate
from veilbench.eval.ranking import Ranking
from veilbench.results.cells import Cell, Key
from veilbench.results.outcomes import Decisions, Offsets, Outcome

_OWN = ("your classifier", "your restorer")


def outcomes_of(cells: Sequence[Cell]) -> Iterator[tuple[Key, Outcome]]:
    """What a later test will need from cells that were just measured."""
    for cell in cells:
        if isinstance(cell.estimate, ClassifierEstimate):
            yield cell.key, cell.estimate.decisions
        elif isinstance(cell.estimate, Estimate):
            yield cell.key, _offsets(cell.estimate)


def worth_keeping(
    ranking: Ranking, cells: Sequence[Cell], outcomes: Mapping[Key, Outcome]
) -> dict[Key, Outcome]:
    """Decisions are small. Resampled figures are not, so only those that can be a rival stay:
    the best peer's, and those of our restorers, any of which may be measured again alone."""
    rivals = set()
    for contest in ranking.contests(cell for cell in cells if cell.origin not in _OWN):
        ours = [cell for cell in contest if "@" in cell.restorer]
        peers = ranking.best(cell for cell in contest if cell not in ours)
        rivals |= {cell.key for cell in ours + peers[:1]}
    measured = {cell.key for cell in cells if cell.value is not None}
    return {
        key: outcome
        for key, outcome in outcomes.items()
        if key in (measured if isinstance(outcome, Decisions) else rivals)
    }


def compared(
    cell: Cell, ranking: Ranking, cells: Sequence[Cell], outcomes: Mapping[Key, Outcome]
) -> Cell:
    """A cell of the user's with its test filled in. Any other cell comes back as it is."""
    own = cell.estimate
    if cell.origin not in _OWN or not isinstance(own, Estimate) or not ranking.competes(cell):
        return cell
    alike = (other for other in cells if (other.metric, other.rows) == (cell.metric, cell.rows))
    best = ranking.best(other for other in alike if _is_rival(other, cell, ranking))
    rival = next((other for other in best if other.key in outcomes), None)
    difference = rival and _difference(own, rival, outcomes[rival.key])
    if rival is None or difference is None:
        return cell
    return cell._replace(
        versus=rival.row if rival.column == cell.column else rival.column,
        difference=difference.value,
        difference_low=difference.low,
        difference_high=difference.high,
        p_value=difference.p_value,
    )


def _is_rival(other: Cell, own: Cell, ranking: Ranking) -> bool:
    if own.origin == "your classifier":
        return other.row == own.row and other.origin not in _OWN
    if other.origin == "your restorer":
        return False
    test_set, restored, _ = own.row.partition(RESTORED_BY)
    if restored:
        return other.column == own.column and other.row in (test_set, test_set + RESTORED)
    same = {"columns": other.row == own.row, "rows": other.column == own.column, "cells": True}
    return same[ranking.systems]


def _difference(own: Estimate, rival: Cell, outcome: Outcome) -> Estimate | None:
    """None if the two were not scored on the same rows."""
    if isinstance(outcome, Decisions):
        theirs = own.rescore(outcome) if isinstance(own, ClassifierEstimate) else None
        return theirs and own - theirs
    assert rival.value is not None
    # Both sides are rounded as they are when stored, so that equal systems differ by exactly 0.
    value = round(own.value, 6) - round(rival.value, 6)
    return Estimate(value, value + _offsets(own).astype(np.float64) - outcome.astype(np.float64))


def _offsets(estimate: Estimate) -> Offsets:
    return (estimate.resampled - estimate.value).astype(np.float16)
