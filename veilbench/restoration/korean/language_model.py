"""A character n-gram model of informal Korean, spaces included, kept as a flat trie."""

import re
from array import array
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

END = "\n"
UNKNOWN = "\0"
STEPS_PER_NAT = 8
"""Costs are negative log-probabilities, stored as whole numbers of steps."""

# Digits and Latin letters differ in nothing that helps here. "1" is a favourite filler.
_CLASSES = str.maketrans(
    dict.fromkeys("23456789", "0")
    | dict.fromkeys("bcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "a")
)
_CLASS_COSTS = {"0": 2.0, "a": 2.8, UNKNOWN: 7.0}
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

    UNKNOWN_COST = _CLASS_COSTS[UNKNOWN]

    def __init__(self, trie: Trie) -> None:
        first = np.concatenate([[1], 1 + np.cumsum(trie.fanouts, dtype=np.int64)])
        suffixes, successors = _links(trie, first)
        self.labels = trie.alphabet[trie.labels].astype("<u4").tobytes().decode("utf-32-le")
        self.first = array("i", first.astype(np.int32).tobytes())
        self.suffixes = array("i", suffixes.tobytes())
        self.successors = array("i", successors.tobytes())
        self.costs = array("f", (trie.costs / np.float32(STEPS_PER_NAT)).tobytes())
        self.backoffs = array("f", (trie.backoffs / np.float32(STEPS_PER_NAT)).tobytes())
        self.alphabet = frozenset(map(chr, trie.alphabet.tolist()))
        self.unknown = self.labels.index(UNKNOWN, 1)
        self.encode = lru_cache(1 << 14)(self._encode)
        self.start = self.read(0, END)[1]

    def _encode(self, text: str) -> tuple[str, float]:
        """The symbols of `text`, and the cost of saying which character each stands for."""
        symbols = "".join([s if s in self.alphabet else UNKNOWN for s in symbols_of(text)])
        return symbols, sum([_CLASS_COSTS.get(symbol, 0.0) for symbol in symbols])

    def read(self, state: int, symbols: str) -> tuple[float, int]:
        """The cost of `symbols` after `state`, and the state that they lead to."""
        find, first = self.labels.find, self.first
        cost = 0.0
        for symbol in symbols:
            while (node := find(symbol, first[state], first[state + 1])) < 0:
                cost += self.backoffs[state]
                state = self.suffixes[state]
            cost += self.costs[node]
            state = self.successors[node]
        return cost, state

    def surprises(self, text: str) -> list[float]:
        """The cost of each character of a sentence, and of its end."""
        state, costs = self.start, []
        for symbol in self._encode(text)[0] + END:
            cost, state = self.read(state, symbol)
            costs.append(cost + _CLASS_COSTS.get(symbol, 0.0))
        return costs

    def cost_after(self, context: str, text: str) -> float:
        _, state = self.read(0, self._encode(context)[0])
        symbols, spelling_cost = self._encode(text)
        return spelling_cost + self.read(state, symbols)[0]

    def cost(self, text: str) -> float:
        symbols, spelling_cost = self._encode(text)
        return spelling_cost + self.read(self.start, symbols + END)[0]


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
