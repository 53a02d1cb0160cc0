"""Arcs for Hangul that stands for other Hangul: translations, look-alikes and rotations."""

import re
from collections.abc import Iterator, Mapping

from veilbench.obfuscation.korean.shapes import rotate
from veilbench.restoration.korean.detector import ROTATION, SEMANTIC
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import skeleton
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import LETTERS_OF

_WORD = re.compile("[가-힣]+")
_HOPELESS = 18.0
_DEAREST_RESPELLED = 6.0
_LETTER_COST, _FINAL_COST, _DEAREST_LETTER = 2.0, 1.5, 4.0
_TURN_COST = 1.0


class Replacements:
    """A translation may have been respelled afterwards, so entries are found by skeleton."""

    def __init__(self, phrases: Mapping[str, Meanings]) -> None:
        by_skeleton: dict[str, list[tuple[str, Meanings]]] = {}
        for spelling, meanings in phrases.items():
            by_skeleton.setdefault(skeleton(spelling), []).append((spelling, meanings))
        self._table = PrefixTable(by_skeleton)

    def arcs(self, text: str, prices: Prices) -> Iterator[Arc]:
        bare = skeleton(text)
        cheapest: dict[tuple[int, int, str, bool], float] = {}
        for start in range(len(text)):
            for end, (spelling, meanings) in self._table.matches(bare, start):
                exact = text.startswith(spelling, start)
                if not exact and (len(spelling) < 2 or prices[SEMANTIC] > _DEAREST_RESPELLED):
                    continue
                respelling = 0 if exact else _respelling_cost(spelling, text[start:end], prices)
                for meant, rule, cost in meanings:
                    if rule == SEMANTIC:
                        cost += prices[SEMANTIC] + respelling
                    elif exact:
                        cost += prices[rule]
                    else:
                        continue
                    key = start, end, meant, rule != SEMANTIC
                    if cost < cheapest.get(key, _HOPELESS):
                        cheapest[key] = cost
        for (start, end, meant, respell), cost in cheapest.items():
            yield Arc(start, end, cost, meant, respell)


def rotations(text: str, prices: Prices) -> Iterator[Arc]:
    """Turning a word again restores it. Upside down it reads backwards, so no table will do."""
    for word in _WORD.finditer(text):
        if (turned := rotate(word[0])) != word[0]:
            yield Arc(*word.span(), prices[ROTATION] + _TURN_COST, turned)


def _respelling_cost(usual: str, seen: str, prices: Prices) -> float:
    """What it costs to take `seen` as `usual` with some of its letters changed."""
    letter_prices = prices[1], min(prices[2], prices[6]), _FINAL_COST + min(prices[3], prices[7])
    return sum(
        _LETTER_COST + min(price, _DEAREST_LETTER)
        for one, other in zip(usual, seen, strict=True)
        if one != other
        for a, b, price in zip(LETTERS_OF[one], LETTERS_OF[other], letter_prices, strict=True)
        if a != b
    )
