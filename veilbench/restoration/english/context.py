"""How much likelier a word is beside its neighbour, from word pairs in tweets and on the web."""

from bisect import bisect_left
from functools import cache, lru_cache
from math import exp, log

from veilbench.restoration.english.vocabulary import PAIRS_FILE, library_lines, vocabulary

# symspellpy's list of pairs stops at this count, in a corpus of about this many words.
_WEB_CUTOFF = 6_400_000
_WEB_WORDS = 2e13
_TWEET_SMOOTHING = 1.0
_WEAKEST, _STRONGEST = -2.0, 4.0


@cache
def _web_pairs() -> list[str]:
    return sorted(library_lines(PAIRS_FILE))


@lru_cache(maxsize=1 << 15)
def affinity(first: str, second: str) -> float:
    """The log of how much more often the two occur together than chance would have them."""
    words = vocabulary()
    if first not in words.costs or second not in words.costs:
        return 0.0
    pair = f"{first} {second}"
    lines = _web_pairs()
    place = bisect_left(lines, pair + " ")
    expected = _WEB_WORDS * exp(-words.costs[first] - words.costs[second])
    if place < len(lines) and lines[place].startswith(pair + " "):
        score = log(int(lines[place][len(pair) :]) / expected)
    else:
        score = min(0.0, log(_WEB_CUTOFF / expected))
    tweets = words.statistics
    if count := tweets["pairs"].get(pair):
        expected = tweets["words"][first] * tweets["words"][second] / tweets["tokens"]
        score = max(score, log((count + _TWEET_SMOOTHING) / (expected + _TWEET_SMOOTHING)))
    return min(max(score, _WEAKEST), _STRONGEST)
