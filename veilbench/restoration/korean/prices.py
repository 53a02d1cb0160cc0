"""What undoing each rule costs, in nats, on top of the channel's own cost.

These figures, like the other costs in this package, were tuned on KOTOX's validation split and
on comments held out of the fit.
"""

from collections.abc import Sequence
from math import inf
from typing import TypeAlias

from veilbench.restoration.korean.detector import OUTPUTS

Prices: TypeAlias = Sequence[float]
"""Indexed like the detector's outputs."""

# The detector can be wrong, so it may make a rule only so dear.
_USUAL_CAP = 7.0
_CAPS = {1: 6.0, 2: 8.0, 4: 9.0, 5: 8.0, 6: 6.0, 8: 9.0, 9: 5.0}
_OFFSETS = {1: 1.0, 4: -1.0, 8: 1.0, 12: -1.0, 14: -1.0}


def prices_from(doubts: Sequence[float]) -> Prices:
    """For a sentence that is disguised throughout: the likelier a rule, the cheaper."""
    return [
        min(doubt, _CAPS.get(rule, _USUAL_CAP)) + _OFFSETS.get(rule, 0.0)
        for rule, doubt in enumerate(doubts)
    ]


def _only(prices: dict[int, float]) -> Prices:
    return [prices.get(rule, inf) for rule in range(OUTPUTS)]


# For a sentence that looks clean. People disguise one word of such a sentence in few ways, and
# nothing is translated, reordered, respaced or stripped of its symbols.
CAUTIOUS_FOR_GLYPHS = _only({9: 11, 10: 4, 11: 11, 13: 12})
CAUTIOUS_FOR_SYLLABLES = _only({1: 7, 2: 11, 3: 10, 4: 11, 5: 10, 6: 7, 7: 10, 8: 11, 9: 3, 11: 9})
