"""How close a restored text is to its original.

The homoglyph paper's cosine and Levenshtein figures are over NLTK's word tokens, not characters.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein

from veilbench.eval.metrics import Estimate, Floats, bootstrap, ratio

_CHRF_ORDER, _CHRF_BETA = 6, 2


@cache
def _tokenizer() -> Any:
    """`nltk.word_tokenize` less its sentence splitter, which would need a download."""
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer()


# Large enough for a test split's originals to outlive one normaliser's outputs.
@lru_cache(maxsize=1 << 17)
def word_tokens(text: str) -> tuple[str, ...]:
    return tuple(_tokenizer().tokenize(text))


def word_cosine(text: str, reference: str) -> float:
    """Cosine between the two sets of word tokens. Case counts; order and repeats do not."""
    ours, theirs = set(word_tokens(text)), set(word_tokens(reference))
    if not ours or not theirs:
        return float(ours == theirs)
    return len(ours & theirs) / sqrt(len(ours) * len(theirs))


def word_distance(text: str, reference: str) -> int:
    """Levenshtein distance in word tokens."""
    return Levenshtein.distance(word_tokens(text), word_tokens(reference))


def character_distance(text: str, reference: str) -> int:
    """Levenshtein distance in code points."""
    return Levenshtein.distance(text, reference)


def chrf(texts: Sequence[str], references: Sequence[str]) -> float:
    """Corpus chrF from 0 to 100, equal to sacrebleu's with its defaults."""
    return float(_chrf_of(_ngram_counts(texts, references).sum(axis=0, keepdims=True))[0])


def chrf_estimate(
    texts: Sequence[str], references: Sequence[str], groups: ArrayLike | None = None
) -> Estimate:
    """A bootstrap needs each text's n-gram counts, which sacrebleu does not make public."""
    return bootstrap(_ngram_counts(texts, references), _chrf_of, groups)


def _ngram_counts(texts: Sequence[str], references: Sequence[str]) -> Floats:
    """For each text and each length: its n-grams, the reference's, and those that they share."""
    if len(texts) != len(references):
        raise ValueError(f"{len(texts)} texts against {len(references)} references")
    counts = list(map(_counts_of_one, texts, references))
    return np.array(counts, dtype=np.float64).reshape(len(texts), 3 * _CHRF_ORDER)


# A table scores the same sentence under each of its levels and rules.
@lru_cache(maxsize=1 << 15)
def _counts_of_one(text: str, reference: str) -> tuple[int, ...]:
    sides = "".join(text.split()), "".join(reference.split())
    counts: list[int] = []
    for size in range(1, _CHRF_ORDER + 1):
        ours, theirs = (
            Counter([side[at : at + size] for at in range(len(side) - size + 1)]) for side in sides
        )
        counts += ours.total() if theirs else 0, theirs.total(), (ours & theirs).total()
    return tuple(counts)


def _chrf_of(sums: Floats) -> Floats:
    """One score for each line of summed counts. Lengths that a side lacks are left out."""
    ours, theirs, shared = sums[:, 0::3], sums[:, 1::3], sums[:, 2::3]
    lengths = ((ours > 0) & (theirs > 0)).sum(axis=1)
    precision, recall = (ratio(ratio(shared, n).sum(axis=1), lengths) for n in (ours, theirs))
    weight = _CHRF_BETA**2
    return 100 * ratio((1 + weight) * precision * recall, weight * precision + recall)
