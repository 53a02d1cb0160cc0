"""Texts to fit the weights on, each word beside the word that was meant.

People's own disguises are few, and honest text in Cyrillic or Greek is not among the sources, so
most examples are put together here: English with disguises, foreign words, or both.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import exp
from random import Random
from string import ascii_lowercase
from typing import TypeAlias

from veilbench.languages.records import LANGUAGES
from veilbench.obfuscation.english.unicode_disguises import (
    insert_zero_width,
    use_emoji,
    use_font,
    use_homoglyphs,
)
from veilbench.restoration.homoglyph.lookalikes import Kind, Lookalikes
from veilbench.restoration.word_costs import read_word_costs
from veilbench.text.randomness import DRAW_RANGE

Example: TypeAlias = list[tuple[str, str]]
"""The pieces between spaces, as written and as meant."""

_FOREIGN_SAMPLE = 12_000
_FOREIGN_TEXTS = 700
_NOTATION = "α β γ δ ε θ λ μ π ρ σ τ φ χ ω Δ Σ Ω ℝ ℕ 𝑥 𝑦 𝑛 ℓ Ⓐ Ⓑ ⓐ 2πr sinθ 10μs α1 H₂O"
_SIGNS_AT_EDGE = "€£¢¥§†ªº²"
_MARKS = "\u0336\u0332\u0338\u0353\u0321"
_HIDDEN = "\u200b\u200e\ufeff\u2060"


def honest(text: str) -> Example:
    return [(piece, piece) for piece in text.split(" ")]


class Examples:
    def __init__(self, lookalikes: Lookalikes, spellings: Mapping[str, Sequence[str]]) -> None:
        self._random = Random(0)
        self._spellings = spellings
        self._by_kind: dict[Kind, dict[str, list[str]]] = {kind: defaultdict(list) for kind in Kind}
        for character, readings in lookalikes.readings.items():
            kind = lookalikes.kinds[character]
            is_typable = kind is Kind.SYMBOL or (character < "\u0530" and character.islower())
            for letter, cost in readings:
                if cost < 1.3 and is_typable and letter in ascii_lowercase:
                    # People mostly reach for the accents and the twins that their keyboard has.
                    copies = 8 if character < "\u0100" or (not cost and kind is Kind.SCRIPT) else 1
                    self._by_kind[kind][letter] += character * copies

    def generate(self, english: Sequence[str], languages: Sequence[str]) -> Iterator[Example]:
        choice, chance = self._random.choice, self._random.random
        foreign = [self._foreign_words(language) for language in languages]
        for words in foreign:
            yield from (honest(self._passage(words)) for _ in range(_FOREIGN_TEXTS))
        for text in english:
            example = self._disguised(text)
            if chance() < 0.12:
                example = self._with(example, self._passage(choice(foreign)))
            yield example
            # Nobody quotes one foreign letter in an English sentence.
            if chance() < 0.5 and len(passage := self._passage(choice(foreign))) > 1:
                yield self._with(honest(text), passage)
            if chance() < 0.15:
                yield self._with(honest(text), self._notation(text))

    def _foreign_words(self, language: str) -> list[str]:
        """Rare words get more than their share, since they are what is mistaken."""
        costs = read_word_costs(language)
        bounds = list(accumulate(exp(-0.85 * cost) for cost in costs.values()))
        words = self._random.choices(list(costs), cum_weights=bounds, k=_FOREIGN_SAMPLE)
        if language == "en":
            return [word for word in costs if word.isalpha() and "\x7f" < max(word) < "\u0180"][
                :300
            ]
        if language == "de":  # wordfreq spells ß as ss
            words += [word.replace("ss", "ß") for word in words if "ss" in word]
        return [word[:-1] + "ς" if word.endswith("σ") else word for word in words]

    def _passage(self, words: Sequence[str]) -> str:
        text = " ".join(self._random.choices(words, k=self._random.choice([1, 1, 1, 2, 3, 6, 12])))
        return self._random.choice([text, text, text.capitalize(), text.title(), text.upper()])

    def _notation(self, text: str) -> str:
        choice = self._random.choice
        word, sign = choice(text.split()), choice(_SIGNS_AT_EDGE)
        return choice([choice(_NOTATION.split()), word + sign, sign + word, word + choice(_HIDDEN)])

    def _with(self, example: Example, passage: str) -> Example:
        at = self._random.randint(0, len(example))
        return example[:at] + honest(passage) + example[at:]

    def _disguised(self, text: str) -> Example:
        pieces = text.split(" ")
        if self._random.random() < 0.15:
            pieces = pieces[: self._random.randint(1, 3)]
        technique = self._technique()
        rate = self._random.choice([0.0, 0.0, 0.1, 0.5, 1.0])
        certain = self._random.choice(pieces)
        sensitive = LANGUAGES["en"].sensitive_words
        return [
            (technique(piece), piece)
            if piece.replace("'", "").isalpha()
            and piece.isascii()
            and (piece == certain or piece.lower() in sensitive or self._random.random() < rate)
            else (piece, piece)
            for piece in pieces
        ]

    def _technique(self) -> Callable[[str], str]:
        choice = self._random.choice

        def draw() -> int:
            return self._random.randrange(DRAW_RANGE)

        def as_people_do(word: str) -> str:
            return choice(self._spellings.get(word.lower(), [word]))

        def twins(word: str) -> str:
            return word.translate(str.maketrans("aceiopsxyACEHIKMOPT", "асеіорѕхуАСЕНІКМОРТ"))

        mark, hidden, share = choice(_MARKS), choice(_HIDDEN), choice([0.0, 0.3, 0.7])
        techniques: list[Callable[[str], str]] = [
            *[as_people_do] * 8,
            *[twins] * 2,
            *[lambda word: self._swapped(word, Kind.SCRIPT, share)] * 2,
            *[lambda word: self._swapped(word, Kind.ACCENT, share)] * 2,
            lambda word: self._swapped(word, Kind.SYMBOL, share),
            lambda word: use_homoglyphs(word, draw),
            lambda word: use_font(word, draw),
            lambda word: use_emoji(word, draw),
            lambda word: insert_zero_width(choice([word, word, twins(word)]), draw),
            lambda word: choice([mark.join(word) + mark, word + hidden]),
        ]
        return choice(techniques)

    def _swapped(self, word: str, kind: Kind, share: float) -> str:
        table = self._by_kind[kind]
        places = [at for at, letter in enumerate(word) if letter in table]
        certain = self._random.choice(places) if places else None
        return "".join(
            self._random.choice(table[letter])
            if at == certain or (at in places and self._random.random() < share)
            else letter
            for at, letter in enumerate(word)
        )
