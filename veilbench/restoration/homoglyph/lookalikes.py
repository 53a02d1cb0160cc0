"""The Latin letters that other characters stand for, and the likeliest reading of a word."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import islice, product
from math import inf
from pathlib import Path
from string import ascii_lowercase, printable
from typing import NamedTuple

from veilbench.restoration.word_costs import english_costs

FOLDER = Path(__file__).parent
# Ranges for a character class: combining marks, and characters of no width.
MARKS = (
    "\u0300-\u034e\u0350-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20e2\u20e4-\u20f0"
)
STYLED_DIGITS = "\u2460-\u2468\u24ea\uff10-\uff19\U0001d7ce-\U0001d7ff"
INVISIBLE = (
    "\xad\u034f\u061c\u17b4\u17b5\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e002f\U000e0100-\U000e01ef"  # other tags spell flags
)

_RAREST_WORD = 17.0
_OBVIOUS_WORD = 11.0  # no second reading of a letter would beat it
_MOST_READINGS = 64
_ANY_LETTER = tuple((letter, 4.0) for letter in ascii_lowercase)
_OWN_WORD = 9.0
_GUESS_COST = 7.0
_APOSTROPHE_COST = 1.5
_CONTRACTIONS = 5000  # among this many of the commonest words


class Kind(StrEnum):
    PLAIN = "plain"  # ASCII, or the curly apostrophe
    STYLED = "styled"  # a Latin letter in another typeface: 𝐚, ａ, ⓐ, ᴀ
    ACCENT = "accent"  # a letter of the extended Latin alphabet: é, ł
    SCRIPT = "script"  # a letter of another alphabet: α, я
    SYMBOL = "symbol"  # anything else: €, †, 山


class Reading(NamedTuple):
    """`letters` is in lower case. `cost` is infinite unless it is an English word."""

    letters: str
    cost: float

    @property
    def is_english(self) -> bool:
        return self.cost < inf


class Lookalikes:
    def __init__(self, entries: Mapping[str, str], words: Iterable[str] = ()) -> None:
        """`words` are a community's own terms, which count as common English words."""
        self.kinds = dict.fromkeys(printable + "’", Kind.PLAIN)
        self.readings: dict[str, tuple[tuple[str, float], ...]] = {}
        for character, entry in entries.items():
            kind, *fields = entry.split()
            self.kinds[character] = Kind(kind)
            self.readings[character] = tuple(
                zip(fields[::2], map(float, fields[1::2]), strict=True)
            )
        self.symbols = "".join(character for character in entries if not character.isalnum())
        self._first_costs = {character: found[0][1] for character, found in self.readings.items()}
        self._first = {ord(character): found[0][0] for character, found in self.readings.items()}
        self._first[ord("’")] = "'"
        self._costs: Mapping[str, float] = english_costs()
        self._contractions = {
            word.replace("'", ""): word
            for word in islice(self._costs, _CONTRACTIONS)
            if "'" in word
        }
        if own := [word for term in words for word in term.lower().split()]:
            cheaper = {word: min(_OWN_WORD, self._costs.get(word, inf)) for word in own}
            self._costs = ChainMap(cheaper, english_costs())

    def read(self, word: str) -> Reading:
        """The likeliest English word or, failing that, the usual reading of each character."""
        usual = word.translate(self._first).lower()
        cost = self._costs.get(usual, inf)
        best = Reading(usual, inf)
        if cost < _RAREST_WORD and usual.isascii():
            best = Reading(usual, cost + sum(filter(None, map(self._first_costs.get, word))))
        if best.cost > _OBVIOUS_WORD and len(word) <= 24:
            best = self._search(word, best)
        # Tools that swap letters tend to drop the apostrophe as well.
        if contraction := self._contractions.get(best.letters):
            saving = self._costs.get(best.letters, inf) - self._costs[contraction]
            if _APOSTROPHE_COST < saving < inf:
                return Reading(contraction, best.cost - saving + _APOSTROPHE_COST)
        return best

    def twin_of(self, character: str) -> str:
        """The Latin letter that this one is in another typeface or script, or else itself."""
        if self.kinds.get(character) not in (Kind.SCRIPT, Kind.STYLED):
            return character
        letter, cost = self.readings[character][0]
        if cost or len(letter) > 1:
            return character
        return letter.upper() if character.isupper() else letter

    def are_twins(self, word: str) -> bool:
        """Whether each look-alike in `word` is indistinguishable from a Latin letter."""
        return not any(map(self._first_costs.get, word))

    def guess(self, word: str, best: Reading) -> Reading:
        """A common word, if some look-alike is being used in a way that the table does not know."""
        if len(word) == len(best.letters):
            usual = best.letters
            for at, character in enumerate(word):
                if self._first_costs.get(character):
                    for letter in ascii_lowercase:
                        letters = usual[:at] + letter + usual[at + 1 :]
                        if (cost := self._costs.get(letters, inf) + _GUESS_COST) < best.cost:
                            best = Reading(letters, cost)
        return best

    def _search(self, word: str, best: Reading) -> Reading:
        options = [
            ((character, 0.0),) if character.isascii() else self.readings.get(character)
            for character in word.replace("’", "'")
        ]
        if options.count(None) > (len(word) > 3):
            return best
        for choice in islice(product(*(found or _ANY_LETTER for found in options)), _MOST_READINGS):
            parts, costs = zip(*choice, strict=True)
            letters = "".join(parts).lower()
            cost = self._costs.get(letters, inf)
            if cost < _RAREST_WORD and (total := cost + sum(costs)) < best.cost:
                best = Reading(letters, total)
        return best
