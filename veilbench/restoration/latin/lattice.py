"""Choose among readings that overlap, and give each its probability.

Every set of readings that do not overlap is one way to read the text, with the sum of their scores
as its log odds against leaving the text alone.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import exp, log1p

Scored = tuple[int, int, float]
"""Start, end and score."""


def best_readings(readings: Sequence[Scored]) -> list[int]:
    """The places in `readings` of those that make up the likeliest way, in the text's order."""
    order, ends, totals = _totals(readings, max)
    chosen = []
    count = len(order)
    while count:
        if totals[count] > totals[count - 1]:
            chosen.append(order[count - 1])
            count = bisect_right(ends, readings[chosen[-1]][0])
        else:
            count -= 1
    return chosen[::-1]


def probabilities(readings: Sequence[Scored]) -> list[float]:
    """For each reading, the share of all ways that include it."""
    _, ends, before = _totals(readings, _add_logs)
    _, starts, after = _totals([(-end, -start, score) for start, end, score in readings], _add_logs)
    return [
        exp(before[bisect_right(ends, a)] + score + after[bisect_right(starts, -b)] - before[-1])
        for a, b, score in readings
    ]


def _totals(
    readings: Sequence[Scored], combine: Callable[[float, float], float]
) -> tuple[list[int], list[int], list[float]]:
    """The readings in the order of their ends, those ends, and the total of the first n."""
    order = sorted(range(len(readings)), key=lambda place: readings[place][1])
    ends = [readings[place][1] for place in order]
    totals = [0.0]
    for place in order:
        start, _, score = readings[place]
        totals.append(combine(totals[-1], totals[bisect_right(ends, start)] + score))
    return order, ends, totals


def _add_logs(first: float, second: float) -> float:
    return max(first, second) + log1p(exp(-abs(first - second)))
