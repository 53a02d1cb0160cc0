"""Arcs for Hangul that stands for other Hangul: translations, look-alikes and rotations."""

import re
from collections.abc import Iterator, Mapping
from math import inf
from operator import ne

from veilbench.obfuscation.korean.shapes import rotate
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.rules import LOOKALIKE, ROTATION, SEMANTIC, SOUND_ALIKE, Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import skeleton
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import LETTERS_OF

_WORD = re.compile("[가-힣]+")
_HOPELESS = 16.0
_LETTER_COST = 4.0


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

    def shapes(self, text: str, prices: Prices) -> Iterator[Arc]:
        for start, end, (meant, rule, cost) in self._shapes.find_all(text):
            # People swap one word for its look-alike, whatever the rest of the sentence is like.
            price = min(prices[rule], prices[SOUND_ALIKE]) if rule == LOOKALIKE else prices[rule]
            yield Arc(start, end, cost + price, meant, (rule,), True)
        # Turning a word again restores it. Upside down it reads backwards, so no table will do.
        for word in _WORD.finditer(text):
            if (turned := rotate(word[0])) != word[0]:
                yield Arc(*word.span(), prices[ROTATION], turned, (ROTATION,))

    def translations(self, text: str, prices: Prices) -> Iterator[Arc]:
        """A translation may have been respelled afterwards, so it is found by its skeleton."""
        cheapest: dict[tuple[int, int, str], float] = {}
        for start, end, (spelling, meanings) in self._translations.find_all(skeleton(text)):
            price = prices[SEMANTIC] + _respelling_cost(spelling, text[start:end])
            for meant, _, cost in meanings:
                if price + cost < cheapest.get((start, end, meant), _HOPELESS):
                    cheapest[start, end, meant] = price + cost
        for (start, end, meant), cost in cheapest.items():
            yield Arc(start, end, cost, meant, (SEMANTIC,))


def _respelling_cost(usual: str, seen: str) -> float:
    """What it costs to take `seen` as `usual` with some of its letters changed."""
    if len(usual) == 1:
        return 0.0 if usual == seen else inf
    pairs = zip(usual, seen, strict=True)
    return _LETTER_COST * sum(
        sum(map(ne, LETTERS_OF[a], LETTERS_OF[b])) for a, b in pairs if a != b
    )
