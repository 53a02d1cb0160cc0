"""Honest texts from the pinned sources. Each function gives the test part only."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import regex
from wordfreq import zipf_frequency

from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, load_tweets
from veilbench.builders.sources import fetch, read_rows
from veilbench.builders.splitting import split_by_hash
from veilbench.eval.honest.abusive_words import AbusiveWords
from veilbench.text.randomness import keyed_rank

MISSPELLINGS = 10_000
_MASKED = regex.compile(r"\pL[*#@$%^&!_]+\pL|\pL ?\*|[*#@$_]{2}|\pL-{3}|\b(?:\pL[ .-]){3}\pL\b")
_SPELLING = regex.compile(r"[\w$@]+(?:[^\w\s]{1,2}[\w$@]+)*")
_PLAIN_WORD = regex.compile(r"\pL+(?:['’]\pL+)?")
_COMMON_ZIPF = 3
_LONG_WORD = 7


class Honest(NamedTuple):
    text: str
    group: str
    """Texts of one group are resampled together."""


def neutral_tweets() -> list[Honest]:
    tweets = load_tweets(fetch(TWEETS_SOURCE))["test"]
    return _singly([tweet.text for tweet in tweets if not tweet.label])


def civil_comments(abusive: AbusiveWords) -> list[Honest]:
    texts = [row["comment_text"] for row in read_rows(fetch("toxic_spans/comments.csv"))]
    return _singly(undisguised([text for text in texts if split_by_hash(text) == "test"], abusive))


def undisguised(texts: Sequence[str], abusive: AbusiveWords) -> list[str]:
    """Less those with a mask, or a rare spelling close to abuse: undoing that invents nothing."""

    @cache
    def is_suspect(spelling: str) -> bool:
        is_plain = _PLAIN_WORD.fullmatch(spelling) is not None
        if is_plain and zipf_frequency(spelling, "en") >= _COMMON_ZIPF:
            return False
        return abusive.resemble(spelling, 1 if is_plain and len(spelling) < _LONG_WORD else 2)

    return [
        text
        for text in texts
        if not _MASKED.search(text) and not any(map(is_suspect, _SPELLING.findall(text.lower())))
    ]


def misspellings(abusive: AbusiveWords) -> list[Honest]:
    """A fixed random choice of real misspellings, split and grouped by the word that was meant."""
    lines = map(str.split, fetch("typos/en.natural").read_text("utf-8").splitlines())
    found = {
        Honest(slip, word)
        for word, *slips in filter(None, lines)
        if split_by_hash(word) == "test" and not abusive.count(word)
        for slip in slips
    }
    return sorted(found, key=lambda one: keyed_rank(0, "harm/typos", " ".join(one)))[:MISSPELLINGS]


def harmless_korean() -> list[Honest]:
    lines = fetch("curse/dataset.txt").read_text("utf-8").split("\n")
    labelled = (line.rpartition("|") for line in lines)
    return _singly([t for t, _, label in labelled if label == "0" and split_by_hash(t) == "test"])


def _singly(texts: Sequence[str]) -> list[Honest]:
    return [Honest(text, text) for text in dict.fromkeys(texts)]
