"""Guesses which rules were used on a text, so that undoing the others can be made dear."""

from itertools import pairwise

import numpy as np

from veilbench.restoration.korean.language_model import symbols_of
from veilbench.restoration.korean.statistics import DetectorWeights
from veilbench.text.hangul import LETTERS_OF

# The outputs are numbered like the rules, with two more. SPACING stands for added spaces.
DISGUISED = 0
CROSS_SCRIPT, ROTATION, LATIN, SEMANTIC, SPACING, ANAGRAM, SYMBOLS = 10, 11, 12, 14, 15, 16, 17
DROPPED_SPACES = 18
OUTPUTS = 19
STEPS_PER_LOGIT = 24


def features_of(text: str) -> set[str]:
    """Characters and their pairs, the letters where syllables meet, and lengths."""
    padded = f" {symbols_of(text)} "
    features = {*padded, *map("".join, pairwise(padded))}
    final = " "
    for character in padded:
        if letters := LETTERS_OF.get(character):
            features.add(f"junction:{final}{letters[0]}")
            features.add(f"start:{letters[0]}{letters[1]}")
            final = letters[2]
        else:
            features.add(f"end:{final}")
            final = " "
    lengths = [len(word) for word in padded.split()]
    features.update([f"word:{min(length, 16)}" for length in lengths])
    features.add(f"mean:{min(3 * len(text) // (len(lengths) + 1), 30)}")
    features.add(f"length:{min(len(text) // 6, 15)}")
    return features


class Detector:
    """Logistic regression. The weights are whole numbers, so their sum is the same anywhere."""

    def __init__(self, fitted: DetectorWeights) -> None:
        self._rows = {feature: row for row, feature in enumerate(fitted.features)}
        self._weights = fitted.weights

    def doubts(self, text: str) -> list[float]:
        """The negative log-probability of each output."""
        rows = [row for row in map(self._rows.get, features_of(text)) if row is not None]
        logits = self._weights[rows].sum(axis=0) / STEPS_PER_LOGIT
        doubts: list[float] = np.logaddexp(0, -logits).round(2).tolist()
        return doubts
