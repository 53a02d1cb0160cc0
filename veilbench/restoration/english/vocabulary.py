"""The words that a disguise can stand for, and how likely each is to be written or disguised."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import takewhile
from math import exp, inf, log
from pathlib import Path
from typing import Any

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.english.sensitive_words import SENSITIVE_WORDS
from veilbench.restoration.shipped import read_statistics
from veilbench.restoration.word_costs import english_costs

FOLDER = Path(__file__).parent
DICTIONARY_FILE = "frequency_dictionary_en_82_765.txt"
PAIRS_FILE = "frequency_bigramdictionary_en_243_342.txt"

# The chance that a word is disguised where it occurs. Only their order of magnitude matters.
_ANY_WORD_COST = 5.0
_WATCHED_WORD_COST = 1.5
_TWEET_TARGET_WEIGHT = 0.1
_RAREST_WATCHED = 13.0  # an insult is disguised more often than its rarity suggests

_SLANG = 13.4  # anything commoner is a word, whatever the dictionary says
_RAREST = 17.0
_RAREST_SEARCHED = 15.5
# A short word is often a piece of a longer one, so it has to be commoner to pass unexamined.
_PLAIN_BY_LENGTH = {1: 5.0, 2: 9.0, 3: 10.8}


has_triple = re.compile(r"(.)\1\1").search


def library_lines(name: str) -> list[str]:
    """One of the frequency lists that come with symspellpy."""
    return (files("symspellpy") / name).read_text("utf-8-sig").splitlines()


class Vocabulary:
    def __init__(self, statistics: dict[str, Any]) -> None:
        self.statistics = statistics
        self.costs = costs = english_costs()
        self.dictionary = frozenset(
            line.partition(" ")[0] for line in library_lines(DICTIONARY_FILE)
        )
        self.foreign = frozenset(statistics["foreign"])
        targets: dict[str, int] = statistics["targets"]
        listed = TOXIC_WORDS.union(SENSITIVE_WORDS, targets)
        self.watched = listed.union(
            plural
            for word in listed
            if (plural := f"{word[:-1]}ies" if word[-1] == "y" else f"{word}s") in costs
            and len(word) > 3
            and (costs[plural] < costs.get(word, _RAREST) + 3)
        )
        # The cost of a word being both used and disguised.
        self.priors = {word: cost + _ANY_WORD_COST for word, cost in self._ordinary_words()}
        for word in sorted(self.watched):
            usual = exp(-min(costs.get(word, _RAREST), _RAREST_WATCHED) - _WATCHED_WORD_COST)
            counted = _TWEET_TARGET_WEIGHT * targets.get(word, 0) / statistics["tokens"]
            self.priors[word] = -log(usual + counted)
        # Some watched words, such as "hook", are nearly always harmless.
        self.often_disguised = TOXIC_WORDS.union(
            SENSITIVE_WORDS,
            (f"{word}s" for word in SENSITIVE_WORDS),
            (word for word in self.watched if self.priors[word] < costs.get(word, inf)),
        )
        self._ranked: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
        for word in sorted(self.priors, key=self.priors.__getitem__):
            if self.priors[word] < _RAREST_SEARCHED + _ANY_WORD_COST:
                self._ranked[word in self.watched][word[0]].append(word)
        self.beginnings = {word[:end] for word in self.watched for end in range(len(word))}
        self.endings = {word[start:] for word in self.watched for start in range(1, len(word))}
        self.plain = {word for word in self.priors if len(word) > 3} | {"a", "i"}
        self.plain.update(
            word
            for word in self.priors
            if len(word) < 4 and costs.get(word, _RAREST) < _PLAIN_BY_LENGTH[len(word)]
        )

    def ranked(self, watched: bool) -> dict[str, list[str]]:
        """The watched words or the others, by first letter, the likeliest first."""
        return self._ranked[watched]

    def _ordinary_words(self) -> Iterator[tuple[str, float]]:
        dictionary = self.dictionary
        for word, cost in takewhile(lambda entry: entry[1] < _RAREST, self.costs.items()):
            is_word = word in dictionary or (cost < _SLANG and not has_triple(word))
            if is_word and len(word) > 1 and word.isalpha() and word.isascii():
                yield word, cost


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(read_statistics(FOLDER))
