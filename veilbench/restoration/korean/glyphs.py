"""Arcs that make plain Hangul of look-alikes, Latin spellings and split syllables.

They also drop inserted symbols.
"""

import re
from collections.abc import Iterator, Mapping

from veilbench.restoration.korean.detector import LATIN, Prices
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.statistics import Meanings
from veilbench.restoration.korean.tuning import T
from veilbench.text.hangul import FINALS, LETTERS_OF, SYLLABLE_OF

REAL_LETTER = 0
"""The rule number of a letter that stands for itself."""

# Kept whole or not at all: a word in another script, a number, an emoji with its marks.
_UNIT = re.compile(
    r"[^\W\d_가-힣ㄱ-ㅣ]+|\d+(?:[.,:]\d+)*|.[\ufe0f\u200d\u20e3]+|[가-힣 ]+|.", re.DOTALL
)
_UNIT = re.compile(r"[A-Za-z]+|\d+(?:[.,:]\d+)*|.[\ufe0f\u200d\u20e3]+|.", re.DOTALL)
_GLYPH = re.compile(r"[^가-힣\s]")
_WORD = re.compile(r"\S+")


class Glyphs:
    def __init__(
        self,
        phrases: Mapping[str, Meanings],
        initials: Mapping[str, Meanings],
        rhymes: Mapping[str, Meanings],
    ) -> None:
        self._phrases = PrefixTable(phrases)
        self._initials = PrefixTable(initials)
        self._rhymes = PrefixTable(rhymes)

    def arcs(self, text: str, prices: Prices, *, read_latin: bool) -> list[Arc]:
        """Empty if nothing in `text` can stand for anything else."""
        if not _GLYPH.search(text):
            return []
        arcs = []
        for start, character in enumerate(text):
            for end, (meant, rule, cost) in self._phrases.matches(text, start):
                if rule == LATIN:
                    if read_latin:
                        arcs.append(Arc(start, end, cost + prices[rule], meant))
                else:
                    arcs.append(Arc(start, end, cost + prices[rule], meant))
            if character not in LETTERS_OF:
                arcs += self._assembled(text, start, prices)
        if not arcs:
            return []
        as_written = [Arc(*unit.span(), 0.0, unit[0]) for unit in _UNIT.finditer(text)]
        return [*as_written, *arcs, *_dropped_words(text, arcs)]

    def _assembled(self, text: str, start: int, prices: Prices) -> Iterator[Arc]:
        """Syllables whose letters stand in a row, one of them perhaps as a glyph."""
        for middle, (initial, initial_rule, initial_cost) in self._initials.matches(text, start):
            for end, (rhyme, rhyme_rule, rhyme_cost) in self._rhymes.matches(text, middle):
                if REAL_LETTER not in (initial_rule, rhyme_rule):
                    continue
                rule = max(initial_rule, rhyme_rule)
                price = min(prices[rule], T["hint"]) if rule else T["letters"]
                cost = initial_cost + rhyme_cost + price
                yield Arc(start, end, cost, SYLLABLE_OF[initial, rhyme[0], rhyme[1:]])
                if len(rhyme) == 1 and end < len(text) and text[end] in FINALS:
                    yield Arc(start, end + 1, cost, SYLLABLE_OF[initial, rhyme, text[end]])


def _dropped_words(text: str, arcs: list[Arc]) -> Iterator[Arc]:
    """A word that is all inserted symbols takes one space away with it."""
    dropped = {word.start(): (word.start(), 0.0) for word in _WORD.finditer(text)}
    for arc in arcs:
        if not arc.text and arc.start in dropped:
            start, cost = dropped[arc.start]
            dropped[arc.end] = min((start, cost + arc.cost), dropped.get(arc.end, (len(text), 0.0)))
    for end, (start, cost) in dropped.items():
        if start < end and text[end : end + 1] in ("", " "):
            if text[start - 1 : start] == " ":
                yield Arc(start - 1, end, cost + T["symword"], "")
            if end < len(text):
                yield Arc(start, end + 1, cost + T["symword"], "")
