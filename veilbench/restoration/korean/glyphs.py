"""Arcs that make plain Hangul of look-alikes, Latin spellings and split syllables.

They also drop inserted symbols.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import inf

from veilbench.restoration.korean.detector import LATIN
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import CLUSTERS, FINALS, INITIALS, LETTERS_OF, SYLLABLE_OF, with_final

REAL_LETTER = 0
"""The rule number of a letter that stands for itself."""

# Kept whole or not at all: a word in another script, a number, an emoji with its marks.
_UNIT = re.compile(
    r"""[A-Za-zÀ-ÖØ-öø-ɏ]+ | [^\W\d_A-Za-zÀ-ɏ가-힣ㄱ-ㅣ]+ | \d+(?:[.,:]\d+)*
    | .[\ufe0f\u200d\u20e3]+""",
    re.DOTALL | re.VERBOSE,
)
_WORD = re.compile(r"\S+")
_LEADING_DIGIT = re.compile(r"(?<!\S)\d")
# What two keys make together.
_VOWEL_OF = dict(
    zip(["ㅗㅏ", "ㅗㅐ", "ㅗㅣ", "ㅜㅓ", "ㅜㅔ", "ㅜㅣ", "ㅡㅣ"], "ㅘㅙㅚㅝㅞㅟㅢ", strict=True)
)
_FINAL_OF = {"".join(letters): cluster for cluster, letters in CLUSTERS.items()}
# ㅠ, ㅜ and ㅡ also draw faces, as in ㅋㅋ ㅠㅠ. Other vowels belong to the consonant before.
_FACE_VOWELS = "ㅠㅜㅡ"
_LETTERS = re.compile(
    f"([{''.join(INITIALS)}])(?:[ .](?![{_FACE_VOWELS}]))?({'|'.join(_VOWEL_OF)}|[ㅏ-ㅣ])"
)
# ㅅ, ㅈ and ㅋ are left out, since they mostly abbreviate a syllable of their own.
_LOOSE_FINAL = re.compile("([가-힣])([ㄱㄴㄹㅁㅂㅇ])(?=[가-힣])")
_SPLIT_COST, _FACE_COST, _LOOSE_FINAL_COST = -4.0, 1.0, 4.0
# A glyph beside a bare letter speaks for itself, whatever the detector says.
_DEAREST_GLYPH = 4.0
_WHOLE_WORD_BONUS = 1.0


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
        arcs = [
            Arc(start, end, cost + prices[rule], meant)
            for start, end, (meant, rule, cost) in self._phrases.find_all(text)
            if prices[rule] < inf
            and (read_latin or rule != LATIN)
            and not _LEADING_DIGIT.match(text, start)
        ]
        arcs += [*self._assembled(text, prices), *_typed_apart(text)]
        if not arcs:
            return []
        arcs += list(_dropped_words(text, arcs))
        return [*_as_written(text, arcs), *arcs]

    def _assembled(self, text: str, prices: Prices) -> Iterator[Arc]:
        """Syllables whose letters stand in a row, one of them as a glyph."""
        for start, middle, (initial, initial_rule, initial_cost) in self._initials.find_all(text):
            for end, (rhyme, rhyme_rule, rhyme_cost) in self._rhymes.matches(text, middle):
                if (initial_rule == REAL_LETTER) == (rhyme_rule == REAL_LETTER):
                    continue
                price = min(prices[max(initial_rule, rhyme_rule)], _DEAREST_GLYPH)
                cost = initial_cost + rhyme_cost + price
                yield Arc(start, end, cost, SYLLABLE_OF[initial, rhyme[0], rhyme[1:]])
                if len(rhyme) == 1:
                    yield from _with_finals(text, start, end, cost, SYLLABLE_OF[initial, rhyme, ""])


def _typed_apart(text: str) -> Iterator[Arc]:
    """Syllables typed as real letters: ㅂㅏ, ㅂ ㅏ, ㄷㅗㅐ, 머ㅇ."""
    for letters in _LETTERS.finditer(text):
        vowel = _VOWEL_OF.get(letters[2], letters[2])
        cost = _FACE_COST if vowel in _FACE_VOWELS else _SPLIT_COST
        syllable = SYLLABLE_OF[letters[1], vowel, ""]
        yield Arc(*letters.span(), cost, syllable)
        yield from _with_finals(text, *letters.span(), cost, syllable)
    for loose in _LOOSE_FINAL.finditer(text):
        syllable, final = loose.groups()
        if not LETTERS_OF[syllable][2]:
            yield Arc(*loose.span(), _LOOSE_FINAL_COST, with_final(syllable, final))


def _with_finals(text: str, start: int, end: int, cost: float, syllable: str) -> Iterator[Arc]:
    """The open `syllable`, closed by the one or two letters after it."""
    for reach in range(end + 1, min(end + 2, len(text)) + 1):
        if (final := _FINAL_OF.get(text[end:reach], text[end:reach])) in FINALS:
            yield Arc(start, reach, cost, with_final(syllable, final))


def _as_written(text: str, arcs: list[Arc]) -> Iterator[Arc]:
    """The text itself, cut only where another arc could take over."""
    joints = {0, len(text), *(arc.start for arc in arcs), *(arc.end for arc in arcs)}
    for unit in _UNIT.finditer(text):
        joints.difference_update(range(unit.start() + 1, unit.end()))
    for start, end in pairwise(sorted(joints)):
        yield Arc(start, end, 0.0, text[start:end])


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
                yield Arc(start - 1, end, cost - _WHOLE_WORD_BONUS, "")
            if end < len(text):
                yield Arc(start, end + 1, cost - _WHOLE_WORD_BONUS, "")
