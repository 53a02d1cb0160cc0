"""Arcs for Hangul that stands for other Hangul: translations, look-alikes and rotations."""

import re
from collections.abc import Iterator, Mapping
from math import inf

from veilbench.obfuscation.korean.shapes import rotate
from veilbench.restoration.korean.detector import ROTATION, SEMANTIC
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import skeleton
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import LETTERS_OF

_WORD = re.compile("[가-힣]+")
_DEAREST_TRANSLATION = 5.5
_HOPELESS = 16.0
_LETTER_COST, _FINAL_COST, _DEAREST_LETTER = 2.0, 1.5, 4.0
_TURN_COST = 1.0


class Replacements:
    def __init__(self, phrases: Mapping[str, Meanings]) -> None:
        shapes: dict[str, Meanings] = {}
        translations: dict[str, list[tuple[str, Meanings]]] = {}
        for spelling, meanings in phrases.items():
            if drawn := [meaning for meaning in meanings if meaning[1] != SEMANTIC]:
                shapes[spelling] = drawn
            if translated := [meaning for meaning in meanings if meaning[1] == SEMANTIC]:
                translations.setdefault(skeleton(spelling), []).append((spelling, translated))
        self._shapes = PrefixTable(shapes)
        self._translations = PrefixTable(translations)

    def arcs(self, text: str, prices: Prices) -> Iterator[Arc]:
        for start, end, (meant, rule, cost) in self._shapes.find_all(text):
            yield Arc(start, end, cost + prices[rule], meant, respell=True)
        # Turning a word again restores it. Upside down it reads backwards, so no table will do.
        for word in _WORD.finditer(text):
            if (turned := rotate(word[0])) != word[0]:
                yield Arc(*word.span(), prices[ROTATION] + _TURN_COST, turned)
        if prices[SEMANTIC] < _DEAREST_TRANSLATION:
            yield from self._translated(text, prices)

    def _translated(self, text: str, prices: Prices) -> Iterator[Arc]:
        """A translation may have been respelled afterwards, so it is found by its skeleton."""
        cheapest: dict[tuple[int, int, str], float] = {}
        for start, end, (spelling, meanings) in self._translations.find_all(skeleton(text)):
            price = prices[SEMANTIC] + _respelling_cost(spelling, text[start:end], prices)
            for meant, _, cost in meanings:
                if price + cost < cheapest.get((start, end, meant), _HOPELESS):
                    cheapest[start, end, meant] = price + cost
        return (Arc(start, end, cost, meant) for (start, end, meant), cost in cheapest.items())


def _respelling_cost(usual: str, seen: str, prices: Prices) -> float:
    """What it costs to take `seen` as `usual` with some of its letters changed."""
    if usual == seen:
        return 0.0
    if len(usual) == 1:
        return inf
    letter_prices = prices[1], min(prices[2], prices[6]), _FINAL_COST + min(prices[3], prices[7])
    cost = 0.0
    for one, other in zip(usual, seen, strict=True):
        for a, b, price in zip(LETTERS_OF[one], LETTERS_OF[other], letter_prices, strict=True):
            if a != b:
                cost += _LETTER_COST + min(price, _DEAREST_LETTER)
    return cost
