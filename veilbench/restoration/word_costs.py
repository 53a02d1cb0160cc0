"""How unlikely each word is. A cost is minus the natural log of a probability, so costs add."""

from functools import cache
from math import log

from wordfreq import get_frequency_list

WORDFREQ_NOTICE = (
    "derived from wordfreq by Robyn Speer, whose data is CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/), as is this table. It draws on Wikipedia, "
    "OpenSubtitles, Google Books Ngrams, ParaCrawl, the Leeds Internet Corpus and the freely "
    "available SUBTLEX lists of Marc Brysbaert et al."
)

_NATS_PER_CENTIBEL = log(10) / 100


def read_word_costs(language: str) -> dict[str, float]:
    """wordfreq's lower-case words, commonest first, with its slang and usual misspellings."""
    costs: dict[str, float] = {}
    for centibels, words in enumerate(get_frequency_list(language)):
        costs.update(dict.fromkeys(words, centibels * _NATS_PER_CENTIBEL))
    return costs


@cache
def word_costs(language: str) -> dict[str, float]:
    return read_word_costs(language)


def english_costs() -> dict[str, float]:
    return word_costs("en")
