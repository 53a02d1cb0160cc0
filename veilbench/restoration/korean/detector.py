"""Guesses which rules were used on a text, so that undoing the others can be made dear."""

from operator import add

import numpy as np

from veilbench.restoration.korean.language_model import symbols_of
from veilbench.restoration.korean.statistics import DetectorWeights
from veilbench.text.hangul import LETTERS_OF

STEPS_PER_LOGIT = 24

_FINALS = {s: f"<{letters[2]}" for s, letters in LETTERS_OF.items()}
_STARTS = {s: f"{letters[0]}{letters[1]}>" for s, letters in LETTERS_OF.items()}
# Tense initials, glides and rare finals are what most respelling adds.
_HEAVY = [
    frozenset(s for s, letters in LETTERS_OF.items() if letters[position] in tuple(heavy))
    for position, heavy in enumerate(
        ["ㄲㄸㅃㅆㅉㅋㅌㅍㅊ", "ㅑㅒㅖㅘㅙㅚㅛㅝㅞㅟㅠㅢ", "ㄲㄳㄵㄷㄺㄻㄼㄽㄾㄿㅀㅈㅊㅋㅌㅍㅎ"]
    )
]


def features_of(text: str) -> set[str]:
    """Characters, the letters where syllables meet, the shares of heavy letters, and lengths."""
    padded = f" {symbols_of(text)} "
    finals = [_FINALS.get(character, "< ") for character in padded]
    starts = [_STARTS.get(character, " >>") for character in padded]
    features = {*padded, *starts, *map(add, padded, padded[1:])}
    features.update([final + start[0] for final, start in zip(finals, starts[1:], strict=False)])
    shares = [10 * sum(map(heavy.__contains__, text)) // (len(text) + 2) for heavy in _HEAVY]
    features.update([f"heavy{position}:{share}" for position, share in enumerate(shares)])
    lengths = [len(word) for word in padded.split()]
    features.update([f"word:{min(length, 16)}" for length in set(lengths)])
    features.add(f"heavy:{sum(shares)}")
    features.add(f"mean:{min(3 * len(text) // (len(lengths) + 1), 30)}")
    features.add(f"length:{min(len(text) // 6, 15)}")
    return features


class Detector:
    """Logistic regression. The weights are whole numbers, so their sum is the same anywhere."""

    def __init__(self, fitted: DetectorWeights) -> None:
        self._rows = {feature: row for row, feature in enumerate(fitted.features)}
        self._weights = fitted.weights

    def doubts(self, text: str) -> list[float]:
        """The negative log-probability of each rule below `DETECTED`."""
        rows = [row for row in map(self._rows.get, features_of(text)) if row is not None]
        logits = self._weights.take(rows, axis=0).sum(axis=0, dtype=np.int32) / STEPS_PER_LOGIT
        doubts: list[float] = np.logaddexp(0, -logits).round(2).tolist()
        return doubts
