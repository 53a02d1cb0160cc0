"""The cost of the other explanation: that a piece of text is just what its writer meant."""

import re
from math import inf

from veilbench.restoration.english.vocabulary import has_triple, vocabulary

_LONE_LETTER = 10.5
_LONE_SYMBOL = 5.0
_NUMBER = 7.0
_MISSPELLING = 1.5  # wordfreq counts slips and disguises too, which makes them look like words
_NEW_WORD = 8.0
_STRANGEST_WORD = 28.0
_STRETCH = 6.0

_QUANTITY = re.compile(
    r"[$€£¥]?\d+(?:(?<=1)st|(?<=2)nd|(?<=3)rd|th|[ap]m|[kmgt]?(?:b|hz|w|m|g|l|v)|[skxpdhcfi]|ms|mins?|secs?|hrs?|yrs?|yo"
    r"|lbs?|oz|ft|in|mi|mph|fps|px|pts?|em|ish|ers?|bit|[$%])?|\d+[x*+]\d+|0x[0-9a-f]+|v\d+"
)
_RUN = re.compile(r"(.)\1\1+")
_NUMBERED = re.compile(r"([a-z]+)\d+|\d+([a-z]+)")


def is_quantity(lower: str) -> bool:
    """Numbers with their units, such as 55s, 3rd and $5, which are never leetspeak."""
    return _QUANTITY.fullmatch(lower) is not None


def cost_as_written(lower: str) -> float:
    words = vocabulary()
    if len(lower) == 1 and lower not in "aiu":
        return _LONE_LETTER if lower.isalpha() else _NUMBER if lower.isdigit() else _LONE_SYMBOL
    cost = words.costs.get(lower, inf)
    if lower.isalpha():
        if lower in words.priors:
            return min(cost, words.priors[lower])
        if has_triple(lower):
            # Some words are mostly written stretched: hmmm, ahhh, www.
            usual = min(words.costs.get(_RUN.sub(short, lower), inf) for short in (r"\1", r"\1\1"))
            return cost if cost < usual + 3 else min(cost, _STRANGEST_WORD) + _STRETCH
        return cost + _MISSPELLING * (cost > 15) if cost < inf else _new_word_cost(lower)
    if is_quantity(lower):
        return _NUMBER
    if not lower.isalnum():
        return 8 + 3.5 * len(lower)
    if numbered := _NUMBERED.fullmatch(lower):  # python3, top10, 2day
        word = numbered[1] or numbered[2]
        cost = min(
            cost,
            (words.costs.get(word, inf) if len(word) > 1 else _LONE_LETTER)
            + (5 if numbered[1] else 8),
        )
    return min(cost, 6 + 3.2 * len(lower) + 2 * ("0" in lower))


def _new_word_cost(word: str) -> float:
    """A name or a coinage is spelt like other words; `stpd` and `klil` are not."""
    letters = vocabulary().statistics["letters"]
    padded = f"^^{word}$"
    total = sum(letters.get(padded[at : at + 3], 70) for at in range(len(word) + 1)) / 10
    return max(20.0, min(_NEW_WORD + 0.7 * total, _STRANGEST_WORD + max(0, len(word) - 10)))
