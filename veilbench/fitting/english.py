"""Fit the English restorer: which words get disguised, word pairs, and how words are spelt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from math import exp, inf, log
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Levenshtein
from wordfreq import get_frequency_dict

from veilbench.builders.davidson_obf.corpus import CORPUS
from veilbench.builders.davidson_obf.targets import WORD_LIST_SOURCE, find_targets
from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, Tweet, load_tweets
from veilbench.obfuscation.english.targets import words_in
from veilbench.restoration.english.vocabulary import FOLDER
from veilbench.restoration.shipped import write_statistics
from veilbench.restoration.word_costs import WORDFREQ_NOTICE, english_costs

NOTICES = [
    "tokens, targets, words, pairs: counts over the training split of davidson_obf, from Davidson, "
    "Warmsley, Macy and Weber 2017, 'Automated Hate Speech Detection and the Problem of Offensive "
    "Language' (MIT License, Copyright (c) 2017 Tom Davidson). They include slurs.",
    f"letters, foreign: {WORDFREQ_NOTICE}",
]

_FEWEST_PAIRS = 3  # so that no tweet can be pieced together from them
_SPELLING_SAMPLE = 100_000
_FEWEST_TRIGRAMS = 3
_LATIN_LANGUAGES = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sh sv tr"
_RAREST_FOREIGN = 3e-5
_FOREIGN_RATIO = 30  # every language's list also holds English, slang included


def is_for_tuning(row_id: int) -> bool:
    """A tenth of the training split is left out of the fit, to set the costs on."""
    return row_id % 10 == 0


def fit_english(sources: Path | None = None, out: Path | None = None) -> Path:
    inputs = CORPUS.inputs(sources=sources)
    assert inputs.lock is not None
    splits = load_tweets(inputs.files[TWEETS_SOURCE])
    every_tweet = [*splits["train"], *splits["test"]]  # the lock is checked against all of them
    targets = find_targets(every_tweet, inputs.files[WORD_LIST_SOURCE], inputs.lock)
    tables = {
        **count_tweets(splits, targets),
        "letters": _letter_costs(),
        "foreign": _foreign_words(),
    }
    return write_statistics(out or FOLDER, NOTICES, tables)


def count_tweets(
    splits: Mapping[str, Sequence[Tweet]], targets: Mapping[int, Sequence[str]]
) -> dict[str, Any]:
    words: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    disguised: Counter[str] = Counter()
    for tweet in splits["train"]:
        if not is_for_tuning(tweet.id):
            tokens = words_in(tweet.text)
            words.update(tokens)
            pairs.update({f"{first} {second}" for first, second in pairwise(tokens)})
            disguised.update(word for word in tokens if word in targets[tweet.id])
    kept = {pair: count for pair, count in sorted(pairs.items()) if count >= _FEWEST_PAIRS}
    return {
        "tokens": words.total(),
        "targets": {
            word: count for word, count in sorted(disguised.items()) if _is_word(word, disguised)
        },
        "words": {word: words[word] for word in sorted({w for pair in kept for w in pair.split()})},
        "pairs": kept,
    }


def _is_word(target: str, counts: Counter[str]) -> bool:
    """Some targets are their writers' own disguises, which should be restored and not learnt."""
    cost = english_costs().get(target, inf)
    if (
        (len(target) < 3 and counts[target] < 10)
        or not target.isascii()
        or (counts[target] < 3 and cost > 14.5)
    ):
        return False
    return cost < 13.5 or not any(
        count > 20 * counts[target] and Levenshtein.distance(word, target) == 1
        for word, count in counts.items()
        if word != target[:-1]
    )


def _foreign_words() -> list[str]:
    """Common ASCII words of other languages. Shorter ones are too often pieces of English ones."""
    return sorted(
        {
            word
            for language in _LATIN_LANGUAGES.split()
            for word, frequency in get_frequency_dict(language, "small").items()
            if frequency > _RAREST_FOREIGN
            and len(word) > 3
            and word.isascii()
            and word.isalpha()
            and frequency > _FOREIGN_RATIO * exp(-english_costs().get(word, inf))
        }
    )


def _letter_costs() -> dict[str, int]:
    """The cost, in tenths, of each letter after each two. `^` and `$` are the ends of a word."""
    triples: Counter[str] = Counter()
    for word in islice(english_costs(), _SPELLING_SAMPLE):
        if word.isascii() and word.isalpha():
            padded = f"^^{word}$"
            triples.update(padded[at : at + 3] for at in range(len(word) + 1))
    starts: Counter[str] = Counter()
    for triple, count in triples.items():
        starts[triple[:2]] += count
    return {
        triple: round(-10 * log(count / starts[triple[:2]]))
        for triple, count in sorted(triples.items())
        if count >= _FEWEST_TRIGRAMS
    }
