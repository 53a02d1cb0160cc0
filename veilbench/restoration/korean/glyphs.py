"""Arcs that make plain Hangul of look-alikes, Latin spellings and split syllables.

They also drop inserted symbols.
"""

import re
from collections.abc import Container, Iterator, Mapping

from veilbench.restoration.korean import rules
from veilbench.restoration.korean.keyboard import INITIAL, JOINED, VOWEL, typed_words
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.rules import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import FINALS, LETTERS_OF, SYLLABLE_OF, with_final

REAL_LETTER = 0
"""The rule number of a letter that stands for itself."""

_WORD = re.compile(r"\S+")
_LEADING_DIGIT = re.compile(r"(?<!\S)\d")
# ㅠ, ㅜ and ㅡ also draw faces, as in ㅋㅋ ㅠㅠ. Other vowels belong to the consonant before.
_LETTERS = re.compile(f"(?![ㅋㅎ][ㅠㅜㅡ]{{2}})({INITIAL})(?:[ .](?![ㅠㅜㅡ]))?({VOWEL})")
_LOOSE_LETTER = re.compile("(?<![ㄱ-ㅣ])[ㄱ-ㅊㅌㅍ](?:(?=[가-힣])|(?<=[가-힣].)(?![ㄱ-ㅣ]))")
_DRAWN = re.compile("(?<=[가-힣])77?[lIH]")  # 새77l
_GUESSES_PER_INITIAL = 24


class Glyphs:
    def __init__(
        self,
        phrases: Mapping[str, Meanings],
        initials: Mapping[str, Meanings],
        rhymes: Mapping[str, Meanings],
        model: LanguageModel,
    ) -> None:
        self._phrases = PrefixTable(phrases)
        self._initials = PrefixTable(initials)
        self._rhymes = PrefixTable(rhymes)
        self._commonest: dict[str, list[str]] = {}
        for syllable in sorted(model.common, key=model.common.__getitem__):
            self._commonest.setdefault(LETTERS_OF[syllable][0], []).append(syllable)

    def arcs(self, text: str, prices: Prices, untried: Container[int]) -> list[Arc]:
        arcs = [
            Arc(start, end, cost + prices[rule], meant, (rule,))
            for start, end, (meant, rule, cost) in self._phrases.find_all(text)
            if rule not in untried and not _LEADING_DIGIT.match(text, start)
        ]
        arcs += _dropped_words(text, [arc for arc in arcs if not arc.text])
        arcs += self._assembled(text, prices)
        for start, end, typed in typed_words(text):
            arcs.append(Arc(start, end, prices[rules.KEYBOARD], typed, (rules.KEYBOARD,)))
        for letters in _LETTERS.finditer(text):  # ㅂㅏ, ㅂ ㅏ, ㄷㅗㅐ
            syllable = SYLLABLE_OF[letters[1], JOINED.get(letters[2], letters[2]), ""]
            cost = prices[rules.SPLIT_LETTERS]
            arcs += _with_finals(text, Arc(*letters.span(), cost, syllable, (rules.SPLIT_LETTERS,)))
        return arcs

    def loose_letters(self, text: str, prices: Prices) -> Iterator[Arc]:
        """A consonant beside a syllable is its final (머ㅇ청), or has lost its vowel (ㅅ람)."""
        for letter in _LOOSE_LETTER.finditer(text):
            start, end = letter.span()
            if letter[0] in FINALS and LETTERS_OF.get(text[start - 1 : start], "---")[2] == "":
                closed = with_final(text[start - 1], letter[0])
                cost = prices[rules.SPLIT_LETTERS]
                yield Arc(start - 1, end, cost, closed, (rules.SPLIT_LETTERS,))
            for syllable in self._commonest.get(letter[0], [])[:_GUESSES_PER_INITIAL]:
                yield Arc(start, end, prices[rules.LOOSE_LETTER], syllable, (rules.LOOSE_LETTER,))

    def _assembled(self, text: str, prices: Prices) -> Iterator[Arc]:
        """Syllables whose letters stand in a row, one of them as a glyph."""
        for start, middle, (initial, initial_rule, initial_cost) in self._initials.find_all(text):
            for end, (rhyme, rhyme_rule, rhyme_cost) in self._rhymes.matches(text, middle):
                is_real = initial_rule == REAL_LETTER, rhyme_rule == REAL_LETTER
                if sum(is_real) == 1 or _DRAWN.fullmatch(text, start, end):
                    # A glyph beside a bare letter speaks for itself, whatever the detector says.
                    rule = max(initial_rule, rhyme_rule)
                    cost = initial_cost + rhyme_cost + min(prices[rule], prices[rules.MIXED_SCRIPT])
                    syllable = SYLLABLE_OF[initial, rhyme[0], rhyme[1:]]
                    yield from _with_finals(text, Arc(start, end, cost, syllable, (rule,)))


def _with_finals(text: str, arc: Arc) -> Iterator[Arc]:
    """`arc`, and if its syllable is open, that closed by the one or two letters after it."""
    yield arc
    for reach in range(arc.end + 1, min(arc.end + 2, len(text)) + 1):
        final = JOINED.get(text[arc.end : reach], text[arc.end : reach])
        if final in FINALS and not LETTERS_OF[arc.text][2]:
            yield arc._replace(end=reach, text=with_final(arc.text, final))


def _dropped_words(text: str, arcs: list[Arc]) -> Iterator[Arc]:
    """A word that is all inserted symbols takes one space away with it."""
    dropped = {word.start(): (word.start(), 0.0) for word in _WORD.finditer(text)} if arcs else {}
    for arc in arcs:
        if arc.start in dropped:
            start, cost = dropped[arc.start]
            dropped[arc.end] = min((start, cost + arc.cost), dropped.get(arc.end, (len(text), 0.0)))
    for end, (start, cost) in dropped.items():
        if start < end and text[end : end + 1] in ("", " "):
            if text[start - 1 : start] == " ":
                yield Arc(start - 1, end, cost, "", (rules.SYMBOLS,))
            if end < len(text):
                yield Arc(start, end + 1, cost, "", (rules.SYMBOLS,))
