"""Find the words that are not plain ASCII, read each as English, and describe it for the model."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import digits
from typing import Any, NamedTuple, TypeAlias
from unicodedata import category, east_asian_width, normalize

from veilbench.languages.records import LANGUAGES
from veilbench.restoration.homoglyph.lookalikes import (
    FOLDER,
    INVISIBLE,
    MARKS,
    STYLED_DIGITS,
    Kind,
    Lookalikes,
    Reading,
)
from veilbench.restoration.shipped import read_statistics
from veilbench.text.protected import MOJIBAKE, blanked, untouchable_spans

Features: TypeAlias = tuple[str, ...]
"""What is unusual about a word, such as "accents", and then the names of its other features."""

FOREIGN: Features = ("foreign",)
"""A word with no reading. It never changes, but it tells on its neighbours."""


class Finding(NamedTuple):
    start: int
    end: int
    text: str
    features: Features


_Read: TypeAlias = tuple[str, Features] | None

_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"  # Hangul fillers, which count as letters
_HIDDEN = INVISIBLE + _BLANK_LETTERS
_MARK = re.compile(f"[{MARKS}]")
_PILE_OF_MARKS = re.compile(f"([{MARKS}]{{4}})[{MARKS}]+")
_EXTRA = re.compile(f"[{MARKS}{_HIDDEN}]")
_has_hidden_gap = re.compile(f"[^{_HIDDEN}][{_HIDDEN}]+[^{_HIDDEN}]").search
_has_blank_letter = re.compile(f"[{_BLANK_LETTERS}]").search
_is_mojibake = re.compile(MOJIBAKE).search
_is_flags = re.compile("(?:[\U0001f1e6-\U0001f1ff]{2})+").fullmatch
_is_formula = re.compile("[A-Z]{2,}[α-ω]|[κΔδλμµπΩ][A-Za-z]|[kmM]Ω|[μµ]mol").fullmatch
# Hebrew, Arabic, Indic scripts and Thai write vowels as signs, which would cut a word into pieces.
_VOWEL_SIGNS = "".join(c for c in map(chr, range(0x590, 0x10A0)) if category(c)[0] == "M")
_has_vowel_sign = re.compile(f"[\u0590-\u109f][{_VOWEL_SIGNS}]").search
_has_latin = re.compile("[A-Za-z]").search
_SIGNS = "©®¡×📧⭕💲⛎❌✝\ufe0f"  # at the edge of a word, these mean what they usually mean
_EMOJI_STYLE = "\ufe0f"

# A cost of 9 is about the 1,000th commonest word, and 13 the 20,000th.
_COST_BANDS = [f"cost under {max(7, cost + 1 + cost % 2)}" for cost in range(19)] + ["rare"]
_LENGTHS = ["", "1 letter", "2 letters", "3 letters", "4 letters", "5 letters or more"]
_UNCONVINCING_COST = {2: 12.0, 3: 15.0, 4: 15.0}  # by length; past it, a guess is worth trying
_PLAIN, _STYLED, _ACCENT, _SCRIPT, _SYMBOL = Kind


class WordReader:
    def __init__(self, tables: dict[str, Any], words: Iterable[str] = ()) -> None:
        self.lookalikes = Lookalikes(tables["letters"], words)
        self._idioms: dict[str, str] = tables["idioms"]
        self._real_words: dict[str, int] = tables["real_words"]
        self._abusive = LANGUAGES["en"].sensitive_words
        # A styled digit is a digit, and not a look-alike that the table lacks.
        part = rf"(?:[^\W_{STYLED_DIGITS}]|[{self.lookalikes.symbols}{MARKS}{_HIDDEN}])"
        self._words = re.compile(rf"{part}+(?:['’]{part}+)*").finditer

    def find(self, chunk: str) -> list[Finding]:
        """The words of `chunk`, a piece of text with no space in it, that are not plain ASCII."""
        if chunk.isalpha() and not _has_blank_letter(chunk):
            if meaning := self._idioms.get(chunk):
                return [Finding(0, len(chunk), meaning, ("idiom", _LENGTHS[min(len(chunk), 5)]))]
            found = self._read_visible(chunk)
            return [Finding(0, len(chunk), *found)] if found else []
        if _is_mojibake(chunk):
            return []
        if _has_vowel_sign(chunk) and not _has_latin(chunk):
            return [Finding(0, len(chunk), chunk, FOREIGN)]
        findings = []
        for match in self._words(blanked(chunk, untouchable_spans(chunk))):
            word = match[0]
            if word.isascii() or (len(word) == 2 and word[1] == _EMOJI_STYLE):
                continue
            found = self._read_with_extras(word)
            bare = word.strip(_SIGNS)
            if bare != word and not (found and found[0].lower() in self._abusive):
                word, found = bare, None if bare.isascii() else self._read_with_extras(bare)
            if found:
                start = match.start() + match[0].index(word)
                findings.append(Finding(start, start + len(word), *found))
        return findings

    def may_be_disguise(self, word: str) -> bool:
        """Whether `word` has Latin letters among its look-alikes, and is no real word."""
        return (
            bool(_has_latin(word)) and "ß" not in word and word.casefold() not in self._real_words
        )

    def _read_with_extras(self, word: str) -> _Read:
        """A word that may have marks over its letters, or characters of no width between them."""
        word = normalize("NFC", _PILE_OF_MARKS.sub(r"\1", word))  # sorting a pile is quadratic
        bare = _EXTRA.sub("", word)
        is_latin = bare.replace("’", "").isascii()
        if bare == word:
            return None if is_latin else self._read_visible(word)
        is_riddled = _has_hidden_gap(word.replace(_EMOJI_STYLE, "")) or len(_MARK.findall(word)) > 1
        if not is_latin:
            found = self._read_visible(bare)
            if not found or found[1] is FOREIGN:
                return None if _EMOJI_STYLE in word else found
            if _EMOJI_STYLE in word and (len(bare) < 3 or "no word" in found[1]):
                return None
            return (found[0], (*found[1], "riddled")) if is_riddled and _has_latin(bare) else found
        if not _has_latin(bare):
            return None
        kind = "riddled" if is_riddled else "accents" if _MARK.search(word) else "hidden at an end"
        reading = Reading(bare.lower(), self.lookalikes.read(bare).cost)
        return self._described(kind, word, reading, bare)

    def _read_visible(self, word: str) -> _Read:
        """None is for what is no word at all, such as a price or a row of flags."""
        reading = self.lookalikes.read(word)
        kinds = set(map(self.lookalikes.kinds.get, word))
        if _SYMBOL in kinds or None in kinds:
            return self._read_symbols(word, reading)
        if _SCRIPT not in kinds:
            is_styled = _STYLED in kinds and (reading.is_english or _ACCENT not in kinds)
            return self._described("styled" if is_styled else "accents", word, reading)
        if _is_formula(word.strip(digits)) or len(word.strip(digits)) == 1 < len(word):
            return None
        kind = (
            "mixed scripts"
            if len(kinds) > 1 and not _is_one_script(word, kinds)
            else "another script"
        )
        is_puzzling = len(word) < 5 and reading.cost > _UNCONVINCING_COST.get(len(word), 99)
        if is_puzzling and len(word) > 1 and word.casefold() not in self._real_words:
            guess = self.lookalikes.guess(word, reading)
            if guess != reading and guess.letters not in self._abusive:
                return self._described(f"{kind}, guessed", word, guess)
        return self._described(kind, word, reading)

    def _read_symbols(self, word: str, reading: Reading) -> _Read:
        """Symbols, and letters that resemble nothing, count only where they complete a word."""
        unknown = [letter for letter in word if letter not in self.lookalikes.kinds]
        if any(east_asian_width(letter) == "W" for letter in unknown):
            return None if _has_latin(word) else (word, FOREIGN)
        is_abusive = reading.letters in self._abusive
        # A letter that resembles nothing could stand for any, which is no evidence of abuse.
        if not reading.is_english or (unknown if is_abusive else _is_flags(word)):
            return (word, FOREIGN) if unknown and word.isalpha() else None
        return self._described("symbols", word, reading) if len(word) > 1 else None

    def _described(self, kind: str, word: str, reading: Reading, text: str = "") -> _Read:
        letters, cost = reading
        size = len(word)
        latin = len(word.encode("ascii", "ignore"))
        features = [kind, _LENGTHS[size if size < 5 else 5]]
        features.append(_COST_BANDS[int(min(cost, 19))] if reading.is_english else "no word")
        real_cost = self._real_words.get(word.casefold())
        if letters in self._abusive:
            if real_cost is not None:  # French râpé and Portuguese ânus are no disguises.
                return word, FOREIGN
            features.append("abusive")
        if real_cost is not None:
            features += "real word", _rivalry(cost, real_cost)
        if size - latin > 1:
            features.append("several look-alikes")
        elif kind == "symbols" and (word[:-1].isascii() or word[1:].isascii()):
            features.append("at the edge")  # ordinary text puts signs there: ten€
        if 2 * latin > size:
            features.append("mostly Latin")
        if self.lookalikes.are_twins(word):
            features.append("twins")
        if "ß" in word[1:]:  # wordfreq spells it ss, so German words with it are not listed
            features.append("sharp s")
        if word.islower():
            return text or letters, tuple(features)
        if word.istitle():
            features.append("capitalised")
        return text or self._with_case(word, letters), tuple(features)

    def _with_case(self, word: str, letters: str) -> str:
        if word.lower() == word:
            return letters
        if word.isupper():
            return letters.upper()
        if len(word) != len(letters):
            return letters.capitalize() if word[0].isupper() else letters
        # Within a word, a capital of another script was picked for its shape.
        return "".join(
            new.upper()
            if old.isupper() and not (index and self.lookalikes.kinds.get(old) is _SCRIPT)
            else new
            for index, (old, new) in enumerate(zip(word, letters, strict=True))
        )


def _is_one_script(word: str, kinds: set[Kind | None]) -> bool:
    """Greek απ'το has an ASCII character, but no Latin letter."""
    return kinds == {_SCRIPT, _PLAIN} and not _has_latin(word)


def _rivalry(cost: float, real_cost: float) -> str:
    """How the English reading compares with the real word that is written."""
    if real_cost == 0:
        return "borrowed by English"
    if cost < real_cost:
        return "reading far commoner" if cost < real_cost - 4 else "reading commoner"
    return "reading rarer" if cost < real_cost + 3 else "reading far rarer"


@cache
def load_tables(folder: Path = FOLDER) -> dict[str, Any]:
    tables = read_statistics(folder)
    by_cost = tables["real_words"].items()
    return tables | {"real_words": {word: int(cost) for cost, words in by_cost for word in words}}


@cache
def word_judge() -> WordReader:
    return WordReader(load_tables())
