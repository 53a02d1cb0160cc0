"""A character n-gram model of informal Korean, spaces included, kept as a flat trie."""

import re
from array import array
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from veilbench.text.hangul import SYLLABLES

ORDER = 5
END = "\n"
UNKNOWN = "\0"
STEPS_PER_NAT = 8
"""Costs are negative log-probabilities, stored as whole numbers of steps."""

# Digits and Latin letters differ in nothing that helps here. "1" is a favourite filler.
_CLASSES = str.maketrans(
    dict.fromkeys("23456789", "0")
    | dict.fromkeys("bcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "a")
)
UNKNOWN_COST = 7.0
_CLASS_COSTS = {"0": 2.0, "a": 2.8, UNKNOWN: UNKNOWN_COST}
_RARE, _HOPE = 12.5, 0.4
_BLANKS = re.compile(r"\s")


def symbols_of(text: str) -> str:
    """The text as the model counts it, one symbol to a character."""
    return _BLANKS.sub(" ", text).translate(_CLASSES)


class Trie(NamedTuple):
    """N-grams in breadth-first order. Node 0 is the empty one; every suffix of one is present."""

    alphabet: NDArray[np.uint32]
    labels: NDArray[np.uint16]
    fanouts: NDArray[np.uint16]
    costs: NDArray[np.uint8]
    backoffs: NDArray[np.int8]


class LanguageModel:
    """A state is a trie node. Its children are `labels[first[node]:first[node + 1]]`.

    Searching one long string takes a tenth of the memory of a dictionary, and no time to load.
    """

    def __init__(self, trie: Trie) -> None:
        first = np.concatenate([[1], 1 + np.cumsum(trie.fanouts, dtype=np.int64)])
        suffixes, successors = _links(trie, first)
        labels = trie.alphabet[trie.labels].astype("<u4").tobytes().decode("utf-32-le")
        self.tables = (
            labels.find,
            array("i", first.astype(np.int32).tobytes()),
            array("f", (trie.costs / np.float32(STEPS_PER_NAT)).tobytes()),
            array("f", (trie.backoffs / np.float32(STEPS_PER_NAT)).tobytes()),
            array("i", suffixes.tobytes()),
            array("i", successors.tobytes()),
        )
        self.alphabet = frozenset(map(chr, trie.alphabet.tolist()))
        self._plain = self.alphabet - {*_CLASS_COSTS, END}
        self.encode = lru_cache(1 << 14)(self._encode)
        alone = {s: self.read(0, s)[0] for s in SYLLABLES if s in self.alphabet}
        self.common = {syllable: cost for syllable, cost in alone.items() if cost < _RARE}
        """The syllables that are worth proposing, with their costs out of context."""
        self.numbers = {chr(code): number for number, code in enumerate(trie.alphabet.tolist())}
        self.hopes = dict(zip(self.numbers, map(bytes, _hopes(trie, first)), strict=True))
        """By a symbol and the next one's number: about the least that the next one will cost."""
        self.start = self.read(0, END)[1]
        self._after_space = self.read(0, " ")[1]

    def _encode(self, text: str) -> tuple[str, float]:
        """The symbols of `text`, and the cost of saying which character each stands for."""
        if self._plain.issuperset(text):
            return text, 0.0
        symbols = "".join([s if s in self.alphabet else UNKNOWN for s in symbols_of(text)])
        return symbols, sum([_CLASS_COSTS.get(symbol, 0.0) for symbol in symbols])

    def read(self, state: int, symbols: str) -> tuple[float, int]:
        """The cost of `symbols` after `state`, and the state that they lead to."""
        find, first, costs, backoffs, suffixes, successors = self.tables
        cost = 0.0
        for symbol in symbols:
            while (node := find(symbol, first[state], first[state + 1])) < 0:
                cost += backoffs[state]
                state = suffixes[state]
            cost += costs[node]
            state = successors[node]
        return cost, state

    def surprises(self, text: str) -> list[float]:
        """The cost of each character of a sentence, and of its end."""
        find, first, costs, backoffs, suffixes, successors = self.tables
        state, surprises = self.start, []
        for symbol in self._encode(text)[0] + END:
            cost = UNKNOWN_COST if symbol == UNKNOWN else 0.0
            while (node := find(symbol, first[state], first[state + 1])) < 0:
                cost += backoffs[state]
                state = suffixes[state]
            surprises.append(cost + costs[node])
            state = successors[node]
        return surprises

    def cost_after(self, state: int, text: str, ending: str = "") -> float:
        symbols, spelling_cost = self._encode(text)
        return spelling_cost + self.read(state, symbols + ending)[0]

    def word_cost(self, word: str) -> float:
        """The negative log-frequency of `word` between two spaces."""
        return self.cost_after(self._after_space, word, " ")


def _hopes(trie: Trie, first: NDArray[np.int64]) -> NDArray[np.uint8]:
    """A pair that the model lacks has one cost. More context may make any other pair cheaper."""
    singles, pairs = slice(1, first[1]), slice(first[1], first[first[1]])
    steps = trie.backoffs[singles, None].astype(np.int16) + trie.costs[singles]
    befores = np.repeat(np.arange(len(steps)), trie.fanouts[singles])
    steps[befores, trie.labels[pairs]] = trie.costs[pairs] * _HOPE
    return np.asarray(steps.clip(0) // STEPS_PER_NAT, np.uint8)


def _links(trie: Trie, first: NDArray[np.int64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each node, its longest proper suffix, and its longest suffix that has children."""
    size, width = len(trie.labels), len(trie.alphabet)
    parents = np.concatenate([[-1], np.repeat(np.arange(size), trie.fanouts)])
    keys = parents * width + trie.labels
    suffixes = np.zeros(size, np.int32)
    successors = np.arange(size, dtype=np.int32)
    start, end = 1, first[1]
    while start < end:
        level = slice(start, end)
        if start > 1:
            wanted = suffixes[parents[level]].astype(np.int64) * width + trie.labels[level]
            suffixes[level] = np.searchsorted(keys[:start], wanted)
        leaves = trie.fanouts[level] == 0
        successors[level][leaves] = successors[suffixes[level][leaves]]
        start, end = end, first[end]
    return suffixes, successors
