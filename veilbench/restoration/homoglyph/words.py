"""Whether one word is English in disguise, judged without its context."""

import re
from enum import IntEnum
from functools import cache
from string import digits
from typing import NamedTuple
from unicodedata import east_asian_width, normalize

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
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
from veilbench.restoration.word_costs import english_costs
from veilbench.text.protected import MOJIBAKE, blanked, untouchable_spans


class Verdict(IntEnum):
    SURE = 0
    LIKELY = 1  # unless it stands among foreign words
    DOUBTFUL = 2  # as LIKELY, and only in a text that has another disguise
    REMOTE = 3  # a real foreign word: as DOUBTFUL, but it takes two other disguises
    FOREIGN = 4


class Finding(NamedTuple):
    start: int
    end: int
    text: str
    verdict: Verdict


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
_latin_letters = re.compile("[A-Za-z]").findall
_SIGNS = "©®¡×📧⭕💲⛎❌✝\ufe0f"  # at the edge of a word, these mean what they usually mean
_EMOJI_STYLE = "\ufe0f"


class WordJudge:
    """The figures below are costs: 9 is about the 1,000th commonest word, 13 the 20,000th."""

    def __init__(self) -> None:
        tables = read_statistics(FOLDER)
        self.lookalikes = Lookalikes(tables["letters"])
        self._english = english_costs()
        self._idioms: dict[str, str] = tables["idioms"]
        self._real_words: dict[str, int] = {}
        for cost, words in tables["real_words"].items():
            self._real_words.update(dict.fromkeys(words, int(cost)))
        # A styled digit is a digit, and not a look-alike that the table lacks.
        part = rf"(?:[^\W_{STYLED_DIGITS}]|[{self.lookalikes.symbols}{MARKS}{_HIDDEN}])"
        self._words = re.compile(rf"{part}+(?:['’]{part}+)*").finditer

    def find(self, chunk: str) -> list[Finding]:
        """The words of `chunk`, a piece of text with no space in it, that are not plain ASCII."""
        if chunk.isalpha() and not _has_blank_letter(chunk):
            if meaning := self._idioms.get(chunk):
                verdict = Verdict.LIKELY if len(chunk) > 1 else Verdict.DOUBTFUL
                return [Finding(0, len(chunk), meaning, verdict)]
            found = self._judge_visible(chunk)
            return [Finding(0, len(chunk), *found)] if found else []
        if _is_mojibake(chunk):
            return []
        findings = []
        for match in self._words(blanked(chunk, untouchable_spans(chunk))):
            word = match[0]
            if len(word) == 2 and word[1] == _EMOJI_STYLE:
                continue
            found = None if word.isascii() else self._judge_with_extras(word)
            if word != (bare := word.strip(_SIGNS)) and not (
                found and found[0].lower() in TOXIC_WORDS
            ):
                word, found = bare, None if bare.isascii() else self._judge_with_extras(bare)
            if found:
                start = match.start() + match[0].index(word)
                findings.append(Finding(start, start + len(word), *found))
        return findings

    def may_be_disguise(self, word: str) -> bool:
        """Whether `word` has Latin letters among its look-alikes, and is no real word."""
        return (
            bool(_latin_letters(word))
            and "ß" not in word
            and word.casefold() not in self._real_words
        )

    def _judge_with_extras(self, word: str) -> tuple[str, Verdict] | None:
        """A word that may have marks over its letters, or characters of no width between them."""
        word = normalize("NFC", _PILE_OF_MARKS.sub(r"\1", word))  # sorting a pile is quadratic
        bare = _EXTRA.sub("", word)
        is_latin = bare.replace("’", "").isascii()
        if bare == word:
            return None if is_latin else self._judge_visible(word)
        is_riddled = _has_hidden_gap(word.replace(_EMOJI_STYLE, "")) or len(_MARK.findall(word)) > 1
        if not is_latin:
            found = self._judge_visible(bare)
            if _EMOJI_STYLE in word and not (
                found and found[0].lower() in self._english and len(bare) > 2
            ):
                return None
            if found and is_riddled and _latin_letters(bare) and found[1] > Verdict.LIKELY:
                return found[0], Verdict.LIKELY
            return found
        if not _latin_letters(bare):
            return None
        if is_riddled:
            return bare, Verdict.SURE
        if _MARK.search(word):
            return bare, self._judge_accents(word, self.lookalikes.read(bare))
        return bare, Verdict.SURE if bare.lower() in TOXIC_WORDS else Verdict.DOUBTFUL

    def _judge_visible(self, word: str) -> tuple[str, Verdict] | None:
        """None is for what is no word at all, such as a price or a row of flags."""
        reading = self.lookalikes.read(word)
        kinds = set(map(self.lookalikes.kinds.get, word))
        is_mixed = len(kinds) > 1
        kinds.discard(Kind.PLAIN)
        verdict: Verdict | None
        if Kind.SYMBOL in kinds or None in kinds:
            verdict = self._judge_symbols(word, reading)
        elif Kind.SCRIPT in kinds:
            if _is_formula(word.strip(digits)):
                return None
            verdict = (self._judge_mixture if is_mixed else self._judge_script)(word, reading)
            is_puzzling = verdict is Verdict.DOUBTFUL and reading.cost > 12
            if is_puzzling and 1 < len(word) < 5 and word.casefold() not in self._real_words:
                reading = self.lookalikes.guess(word, reading)
        elif Kind.STYLED in kinds and (reading.is_english or Kind.ACCENT not in kinds):
            verdict = Verdict.SURE if len(word) > 1 else Verdict.DOUBTFUL
        else:
            verdict = self._judge_accents(word, reading)
        return None if verdict is None else (self._with_case(word, reading.letters), verdict)

    def _judge_symbols(self, word: str, reading: Reading) -> Verdict | None:
        """Symbols, and letters that resemble nothing, count only where they complete a word."""
        unknown = [letter for letter in word if letter not in self.lookalikes.kinds]
        if any(east_asian_width(letter) == "W" for letter in unknown):
            return None if _latin_letters(word) else Verdict.FOREIGN
        is_toxic = reading.letters in TOXIC_WORDS
        if not reading.is_english or (_is_flags(word) and not is_toxic):
            return Verdict.FOREIGN if unknown and word.isalpha() else None
        # Ordinary text puts signs at the edge of a word: "ten€".
        at_edge = word[:-1].isascii() or word[1:].isascii()
        if len(word) > 2 and (is_toxic or (reading.cost < 16 and not at_edge)):
            return Verdict.LIKELY
        return Verdict.DOUBTFUL if len(word) > 1 and reading.cost < 13 else None

    def _judge_accents(self, word: str, reading: Reading) -> Verdict:
        if not reading.is_english:
            return Verdict.FOREIGN
        if (real_cost := self._real_words.get(word.casefold())) is not None:
            return Verdict.DOUBTFUL if reading.cost < real_cost else Verdict.FOREIGN
        if reading.letters in TOXIC_WORDS:
            return Verdict.SURE
        if "ß" in word[1:]:  # wordfreq spells it ss, so German words with it are not listed
            return Verdict.FOREIGN
        accents = len(word) - len(_latin_letters(word))
        could_be_name = word.istitle() or len(word) < 4
        if reading.cost < 14 and (accents > 1 or not could_be_name):
            return Verdict.LIKELY
        return Verdict.DOUBTFUL

    def _judge_mixture(self, word: str, reading: Reading) -> Verdict:
        """No language mixes alphabets within a word, but formulas and slips of the keyboard do."""
        latin = len(_latin_letters(word))
        is_convincing = reading.cost < (11 if len(word) < 3 else 15 if len(word) == 3 else 20)
        if is_convincing or (latin and self.lookalikes.are_twins(word)):
            return Verdict.SURE if 2 * latin > len(word) else Verdict.LIKELY
        return Verdict.DOUBTFUL if reading.is_english or 4 * latin >= len(word) else Verdict.FOREIGN

    def _judge_script(self, word: str, reading: Reading) -> Verdict:
        """A word with no Latin letter in it."""
        if (real_cost := self._real_words.get(word.casefold())) is not None:
            if reading.cost < real_cost + 3:
                return Verdict.DOUBTFUL
            return Verdict.REMOTE if reading.cost < 13 else Verdict.FOREIGN
        if len(word) > 1 and reading.cost < (15 if len(word) > 2 else 9):
            return Verdict.LIKELY
        is_possible = reading.is_english or self.lookalikes.are_twins(word)
        return Verdict.DOUBTFUL if is_possible else Verdict.FOREIGN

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
            if old.isupper() and not (index and self.lookalikes.kinds.get(old) is Kind.SCRIPT)
            else new
            for index, (old, new) in enumerate(zip(word, letters, strict=True))
        )


@cache
def word_judge() -> WordJudge:
    return WordJudge()
