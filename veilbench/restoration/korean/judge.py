"""Scores each change against leaving the word alone, from named features and fitted weights."""

import re
from collections.abc import Iterator
from math import log

import numpy as np
from numpy.typing import NDArray

from veilbench.restoration.korean.language_model import END, LanguageModel
from veilbench.restoration.korean.listed_words import ListedWords
from veilbench.restoration.korean.reader import Reading
from veilbench.restoration.korean.rules import DETECTED, DISGUISED, NAMES
from veilbench.restoration.korean.statistics import Weights

HONEST, RIGHT, WRONG = range(3)
"""The word was meant as written; it was meant as it is read; it is disguised, but misread."""

# What a change takes away says much: a 1 inside a word is seldom meant, and a slash often is.
_REMOVED = {
    "a one": "1",
    "a digit": r"\d",
    "a dot": r"\.",
    "a slash or comma": "[/,·&+-]",
    "a sentence's end": r"[~!?^;…ㅡ]|\.\.",
    "a Hanja": "[一-鿿\uf900-\ufaff]",
    "a capital": "[A-Z]",
    "a small letter": "[a-z]",
    "a consonant": "[ㄱ-ㅎ]",
    "a vowel": "[ㅏ-ㅣ]",
    "a space": " ",
}
_find_removed = [re.compile(pattern).findall for pattern in _REMOVED.values()]
_all_syllables = re.compile("[가-힣]*").fullmatch
_find_latin_words = re.compile("[A-Za-z]{2,}").findall

FEATURES = (
    *("gain in context", "channel cost", "cost as written", "cost as read", "read in context"),
    *("length as written", "length as read", "steps", "adds a listed word", "drops a listed word"),
    *("frequency in English", "has no syllable", "doubt of any disguise", "doubt of its rules"),
    *("words in the sentence", "other changes", "share changed", "gain of the other changes"),
    *(f"removes {name}" for name in _REMOVED),
    *(f"undoes {name}" for name in NAMES[1:]),
)
_AROUND = 3


def features_of(
    sentence: str, reading: Reading, model: LanguageModel, listed: ListedWords
) -> list[list[float]]:
    """For each change, the values of `FEATURES`."""
    rows = list(_own_features(sentence, reading, model, listed))
    words = max(reading.text.count(" ") + 1, len(rows))
    gains = sum(max(row[0] - row[1], 0) for row, _ in rows)
    return [
        [
            *row,
            log(words),
            log(len(rows)),
            (len(rows) - 1) / words,
            log(1 + max(gains - max(row[0] - row[1], 0), 0)),
            *kinds,
        ]
        for row, kinds in rows
    ]


def _own_features(
    sentence: str, reading: Reading, model: LanguageModel, listed: ListedWords
) -> Iterator[tuple[list[float], list[float]]]:
    text, changes, doubts = reading
    for start, end, meant, place, used, cost in changes:
        seen = sentence[start:end]
        before = text[max(place - _AROUND - 1, 0) : place]
        after = text[place + len(meant) : place + len(meant) + _AROUND]
        state = model.read(0 if place else model.start, model.encode(before)[0])[1]
        ending = "" if after else END
        added = [word for word in listed.find_all(meant) if word not in seen]
        bonus = sum(listed.bonuses.get(word, 0) for word in added)
        as_read = model.cost_after(state, meant + after, ending) - bonus
        removed = [0.0] * len(_REMOVED)
        english = 0.0
        if not _all_syllables(seen):
            removed = [min(max(len(f(seen)) - len(f(meant)), 0), 2) for f in _find_removed]
            latin = [word for word in _find_latin_words(seen) if word not in meant]
            english = max(map(_frequency_in_english, latin), default=0.0)
        undone = [0.0] * len(NAMES)
        for rule in used:
            undone[rule] = 1.0
        row = [
            min(model.cost_after(state, seen + after, ending) - as_read, 60),
            min(cost + bonus, 40),
            min(model.word_cost(seen), 60),
            min(model.word_cost(meant) - bonus, 60),
            as_read / (len(meant) + len(after) + 1),
            log(1 + len(seen)),
            log(1 + len(meant)),
            log(1 + len(used)),
            bool(added),
            any(word not in meant for word in listed.find_all(seen)),
            english,
            not any("가" <= character <= "힣" for character in seen),
            min(doubts[DISGUISED], 10),
            min([doubts[rule] for rule in used if rule < DETECTED] + [10]),
        ]
        yield row, removed + undone[1:]


def _frequency_in_english(word: str) -> float:
    from wordfreq import zipf_frequency  # slow to import, and most Korean has no need of it

    return float(zipf_frequency(word, "en", "small"))


class Judge:
    """A network with one hidden layer, which gives the chances of `HONEST`, `RIGHT` and `WRONG`."""

    def __init__(self, weights: Weights) -> None:
        self._hidden = np.array([weights.hidden[feature] for feature in FEATURES])
        self._hidden_bias = np.array(weights.hidden["bias"])
        self._output = np.array(weights.output)

    def chances(self, features: list[list[float]]) -> NDArray[np.float64]:
        hidden = np.maximum(np.array(features) @ self._hidden + self._hidden_bias, 0)
        logits = hidden @ self._output[:-1] + self._output[-1]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: NDArray[np.float64] = (odds / odds.sum(axis=1, keepdims=True)).round(4)
        return chances
