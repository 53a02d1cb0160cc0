"""How close a restored text is to its original.

The homoglyph paper's cosine and Levenshtein figures are over NLTK's word tokens, not characters.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt

import numpy as np
from nltk.tokenize import NLTKWordTokenizer
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import CHRF

# `nltk.word_tokenize` less its sentence splitter, which would need a download.
_TOKENIZER = NLTKWordTokenizer()
_CHRF = CHRF()


# Large enough for a test split's originals to outlive one normaliser's outputs.
@lru_cache(maxsize=1 << 17)
def word_tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKENIZER.tokenize(text))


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
    """sacrebleu's corpus chrF with its defaults, from 0 to 100."""
    return chrf_from_counts(chrf_counts(texts, references))


def chrf_counts(texts: Sequence[str], references: Sequence[str]) -> NDArray[np.int64]:
    """One row of n-gram counts per text, so that a bootstrap need not count again."""
    if len(texts) != len(references):
        raise ValueError(f"{len(texts)} texts against {len(references)} references")
    counts = _CHRF._extract_corpus_statistics(texts, [references]) if texts else []
    return np.array(counts, dtype=np.int64).reshape(len(texts), 3 * _CHRF.order)


def chrf_from_counts(counts: NDArray[np.number]) -> float:
    return float(_CHRF._compute_score_from_stats(counts.sum(axis=0).tolist()).score)
