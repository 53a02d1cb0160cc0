"""Fits the search's prices and the judge, on text that the language model has not seen."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from sklearn.neural_network import MLPClassifier
from tqdm import tqdm

from veilbench.restoration.korean.abuse import adds_abuse
from veilbench.restoration.korean.judge import FEATURES, HONEST, RIGHT, WRONG, Judge, features_of
from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.listed_words import ListedWords
from veilbench.restoration.korean.reader import Reader
from veilbench.restoration.korean.rules import DETECTED, NAMES, Prices
from veilbench.restoration.korean.statistics import Weights

_ROUNDS, _NUDGE = 6, 1.0
_HIDDEN_UNITS = 24
# The judge's bars are set to change this share of honest texts, and to add abuse to this share.
# People's text holds typos and disguises of its own, so neither can be zero.
_HONEST_CHANGED, _HONEST_GIVEN_ABUSE = 0.005, 0.0005


def fit_prices(reader: Reader, examples: Sequence[Example]) -> Prices:
    """Read each text with all prices nudged one way and then the other, and follow the gains."""
    listed, random = ListedWords((), reader.model), np.random.default_rng(0)
    prices = np.where(np.arange(len(NAMES)) < DETECTED, 0.0, 3.0)
    for number in tqdm(range(_ROUNDS), desc="Prices", disable=None):
        evidence = []
        for clean, disguised, _ in examples[number % 2 :: 2]:
            nudge = random.choice([-_NUDGE, _NUDGE], len(NAMES))
            up, down = (
                reader.read(disguised, listed, (prices + n).tolist()) for n in (nudge, -nudge)
            )
            gain = Indel.distance(down.text, clean) - Indel.distance(up.text, clean)
            one, other = (
                {(c.start, c.meant, tuple(c.rules)) for c in r.changes} for r in (up, down)
            )
            involved = np.isin(range(len(NAMES)), [r for *_, used in one ^ other for r in used])
            evidence.append(np.clip(gain, -4, 4) * nudge * involved)
        significance = np.sum(evidence, axis=0) / np.sqrt(np.square(evidence).sum(axis=0) + 8)
        prices += np.clip(significance / 3, -1, 1)
    return [round(price, 1) for price in prices.tolist()]


def fit_judge(reader: Reader, prices: Prices, examples: Sequence[Example]) -> Weights:
    rows = list(_judged_changes(reader, prices, examples))
    features = np.array([row[0] for row in rows])
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(0.5)
    network = MLPClassifier(
        [_HIDDEN_UNITS], alpha=0.02, batch_size=256, learning_rate_init=0.003, random_state=0
    ).fit((features - mean) / spread, [row[1] for row in rows])
    hidden = network.coefs_[0] / spread[:, None]
    table = np.vstack([hidden, network.intercepts_[0] - mean @ hidden]).round(5).tolist()
    weights = Weights(
        prices=dict(zip(NAMES, prices, strict=True)),
        hidden=dict(zip([*FEATURES, "bias"], table, strict=True)),
        output=np.vstack([network.coefs_[1], network.intercepts_[1]]).round(5).tolist(),
    )
    chances = Judge(weights).chances(features.tolist())[:, HONEST]
    numbers, abusive = (np.array([row[column] for row in rows]) for column in (2, 3))
    is_honest = np.array([example.clean == example.disguised for example in examples])

    def bar(counted: NDArray[np.bool_], share: float) -> float:
        least = np.ones(len(examples))
        np.minimum.at(least, numbers[counted], chances[counted])
        return round(min(float(np.quantile(least[is_honest], share)), 0.5), 4)

    return weights._replace(
        most_honest=bar(numbers >= 0, _HONEST_CHANGED),
        most_honest_for_abuse=bar(abusive, _HONEST_GIVEN_ABUSE),
    )


def _judged_changes(
    reader: Reader, prices: Prices, examples: Sequence[Example]
) -> Iterator[tuple[list[float], int, int, bool]]:
    """Each change's features, its verdict, its example's number, and whether it adds abuse."""
    listed = ListedWords((), reader.model)
    for number, (clean, text, _) in enumerate(tqdm(examples, desc="Judge", disable=None)):
        words = set(clean.split())
        for _ in range(2):  # A restored text is read again, so the judge must know such text too.
            reading = reader.read(text, listed, prices)
            features = features_of(text, reading, reader.model, listed)
            for change, row in zip(reading.changes, features, strict=True):
                seen, meant = text[change.start : change.end], change.meant
                verdict = RIGHT if words.issuperset(meant.split()) else WRONG
                if f" {seen.strip()} " in f" {clean} ":
                    verdict = HONEST
                yield row, verdict, number, adds_abuse(seen, meant)
            if text == clean or reading.text in (text, clean):
                break
            text = reading.text
