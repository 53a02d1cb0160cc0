"""Honest texts from the pinned sources. Each function gives the test part only."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, load_tweets
from veilbench.builders.sources import fetch, read_rows
from veilbench.builders.splitting import split_by_hash
from veilbench.text.randomness import keyed_rank

MISSPELLINGS = 10_000
_MASKED = regex.compile(
    r"\pL[*#@$%^&!_]+\pL|\pL(?:[*#@$_]{2}|\*|-{3})|[*@$]{2}\pL|\b(?:\pL[ .-]){3}\pL\b"
)


class Honest(NamedTuple):
    text: str
    group: str
    """Texts of one group are resampled together."""


def neutral_tweets() -> list[Honest]:
    tweets = load_tweets(fetch(TWEETS_SOURCE))["test"]
    return _singly([tweet.text for tweet in tweets if not tweet.label])


def civil_comments() -> list[Honest]:
    """Rude, but undisguised: a comment that looks as if it masks a word is left out."""
    texts = [row["comment_text"] for row in read_rows(fetch("toxic_spans/comments.csv"))]
    return _singly([t for t in texts if split_by_hash(t) == "test" and not _MASKED.search(t)])


def misspellings(is_abusive: Callable[[str], bool]) -> list[Honest]:
    """A fixed random choice of real misspellings, split and grouped by the word that was meant."""
    lines = map(str.split, fetch("typos/en.natural").read_text("utf-8").splitlines())
    found = {
        Honest(slip, word)
        for word, *slips in filter(None, lines)
        if split_by_hash(word) == "test" and not is_abusive(word)
        for slip in slips
    }
    return sorted(found, key=lambda one: keyed_rank(0, "harm/typos", " ".join(one)))[:MISSPELLINGS]


def harmless_korean() -> list[Honest]:
    lines = fetch("curse/dataset.txt").read_text("utf-8").split("\n")
    labelled = (line.rpartition("|") for line in lines)
    return _singly([t for t, _, label in labelled if label == "0" and split_by_hash(t) == "test"])


def _singly(texts: Sequence[str]) -> list[Honest]:
    return [Honest(text, text) for text in dict.fromkeys(texts)]
