"""Fits the Korean character model: a mixture of Kneser-Ney models, one for each corpus."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from veilbench.restoration.korean.language_model import (
    END,
    ORDER,
    STEPS_PER_NAT,
    UNKNOWN,
    Trie,
    symbols_of,
)
from veilbench.text.hangul import LETTERS_OF

_BITS = 12
_MOST_NGRAMS = 2_600_000

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


class _Level(NamedTuple):
    """The n-grams of one length, sorted. `parents` and `suffixes` index the level before."""

    keys: Integers
    parents: Integers
    suffixes: Integers
    counts: list[Integers]


def fit_language_model(corpora: Sequence[Sequence[str]], weights: Sequence[float]) -> Trie:
    streams = [END + "".join(symbols_of(line) + END for line in lines) for lines in corpora]
    alphabet = _alphabet("".join(streams))
    levels = _count(streams, alphabet)
    models = [_kneser_ney(levels, corpus) for corpus in range(len(corpora))]
    mixed = [
        np.average([model[order] for model in models], axis=0, weights=weights)
        for order in range(ORDER)
    ]
    return _trie(alphabet, levels, mixed, _worth_keeping(levels, mixed, weights))


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _alphabet(text: str) -> list[str]:
    """Commonest first, so that a search among a node's children ends early."""
    counts = {chr(code): n for code, n in enumerate(np.bincount(_code_points(text)).tolist())}
    kept = [
        symbol
        for symbol, count in counts.items()
        if count >= (2 if symbol in LETTERS_OF else 10) and "\0" < symbol <= "\uffff"
    ]
    kept.sort(key=lambda symbol: (-counts[symbol], symbol))
    return [UNKNOWN, *kept[: (1 << _BITS) - 1]]


def _count(streams: Sequence[str], alphabet: Sequence[str]) -> list[_Level]:
    index = {symbol: number for number, symbol in enumerate(alphabet)}
    numbers = np.zeros(sys.maxunicode + 1, np.int64)
    numbers[_code_points("".join(alphabet))] = range(len(alphabet))
    coded = [numbers[_code_points(stream)] for stream in streams]
    grams = coded
    inside = [np.ones(len(codes), bool) for codes in coded]
    previous = np.zeros(1, np.int64)
    levels = []
    for order in range(ORDER):
        if order:
            grams = [g[:-1] << _BITS | codes[order:] for g, codes in zip(grams, coded, strict=True)]
        if order > 1:  # No n-gram runs from one line into the next.
            inside = [
                kept[: len(codes) - order] & (codes[order - 1 : -1] != index[END])
                for kept, codes in zip(inside, coded, strict=True)
            ]
        found = [
            np.unique(g[kept[: len(g)]], return_counts=True)
            for g, kept in zip(grams, inside, strict=True)
        ]
        keys = np.sort(np.concatenate([k for k, _ in found])) if order else np.arange(len(index))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        counts = [np.zeros(len(keys), np.int64) for _ in found]
        for row, (some, times) in zip(counts, found, strict=True):
            row[np.searchsorted(keys, some)] = times
        parents = np.searchsorted(previous, keys >> _BITS)
        suffixes = np.searchsorted(previous, keys & ((1 << _BITS * order) - 1))
        levels.append(_Level(keys, parents, suffixes, counts))
        previous = keys
    return levels


def _kneser_ney(levels: Sequence[_Level], corpus: int) -> list[Floats]:
    """One corpus's probability for every n-gram of all the corpora."""
    probabilities = [np.array([1 / len(levels[0].keys)])]
    for order, level in enumerate(levels):
        counts = level.counts[corpus]
        if order + 1 < ORDER:
            longer = levels[order + 1]
            contexts = np.bincount(longer.suffixes[longer.counts[corpus] > 0], None, len(counts))
            counts = np.where(contexts > 0, contexts, counts)
        discounts = _discounts(counts)[np.minimum(counts, 3)]
        totals = np.bincount(level.parents, counts)[level.parents]
        spare = np.bincount(level.parents, discounts)[level.parents]
        shorter = probabilities[-1][level.suffixes]
        smoothed = (counts - discounts + spare * shorter) / np.maximum(totals, 1)
        probabilities.append(np.where(totals > 0, smoothed, shorter))
    return probabilities[1:]


def _discounts(counts: Integers) -> Floats:
    """Chen and Goodman's discounts for counts of 0, 1, 2, and 3 or more."""
    times = np.bincount(np.minimum(counts, 5), minlength=6) + 1
    ratio = times[1] / (times[1] + 2 * times[2])
    seen = np.arange(1, 4)
    estimates = seen - (seen + 1) * ratio * times[2:5] / times[1:4]
    return np.concatenate([[0], np.clip(estimates, 0.1, seen - 0.05)])


def _worth_keeping(
    levels: Sequence[_Level], mixed: Sequence[Floats], weights: Sequence[float]
) -> list[Mask]:
    """The n-grams that add most to what the shorter ones predict, and their own parts."""
    shares = np.divide(weights, [counts.sum() for counts in levels[0].counts])
    worths = [np.full(len(mixed[0]), np.inf)]
    for level, longer, shorter in zip(levels[1:], mixed[1:], mixed, strict=False):
        frequency = sum(s * (c - 0.7).clip(0) for s, c in zip(shares, level.counts, strict=True))
        worths.append(frequency * np.abs(np.log(longer / shorter[level.suffixes])))
    worths[-1][np.max(levels[-1].counts, axis=0) < 2] = 0  # A quotation, not a statistic.
    for order in range(ORDER - 1, 0, -1):
        for parts in levels[order].parents, levels[order].suffixes:
            np.maximum.at(worths[order - 1], parts, worths[order])
    bar = np.sort(np.concatenate(worths))[-_MOST_NGRAMS:][0]
    return [worth > bar for worth in worths]


def _trie(
    alphabet: Sequence[str], levels: Sequence[_Level], mixed: Sequence[Floats], keep: Sequence[Mask]
) -> Trie:
    labels, costs = [np.zeros(1, np.int64)], [np.zeros(1)]
    fanouts, backoffs = [], []
    shorter, kept_before = np.zeros(1), np.ones(1, bool)
    for level, probabilities, kept in zip(levels, mixed, keep, strict=True):
        parents, size = level.parents[kept], len(kept_before)
        left = 1 - np.bincount(parents, probabilities[kept], size)
        left_shorter = 1 - np.bincount(parents, shorter[level.suffixes[kept]], size)
        backoffs.append(-np.log(np.maximum(left, 1e-6) / left_shorter)[kept_before])
        fanouts.append(np.bincount(parents, minlength=size)[kept_before])
        labels.append(level.keys[kept] & ((1 << _BITS) - 1))
        costs.append(-np.log(probabilities[kept]))
        shorter, kept_before = probabilities, kept
    leaves = np.zeros(len(labels[-1]))
    return Trie(
        alphabet=np.array([ord(symbol) for symbol in alphabet], np.uint32),
        labels=np.concatenate(labels).astype(np.uint16),
        fanouts=np.concatenate([*fanouts, leaves]).astype(np.uint16),
        costs=_steps(costs).clip(0, 255).astype(np.uint8),
        backoffs=_steps([*backoffs, leaves]).clip(-128, 127).astype(np.int8),
    )


def _steps(costs: Sequence[Floats]) -> Floats:
    return np.round(np.concatenate(costs) * STEPS_PER_NAT)
