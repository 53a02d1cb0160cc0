"""Classifiers that need no pretraining. A model that cannot beat these has learnt little."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from veilbench.text.normal_forms import normalised

Predict: TypeAlias = Callable[[Sequence[str]], NDArray[np.float64]]


class Baseline(NamedTuple):
    name: str
    settings: Mapping[str, object]
    """Stored predictions are reused while these are unchanged."""
    fit: Callable[[Sequence[str], Sequence[int]], Predict]


def _fit_majority(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    share = float(np.mean(labels))
    return lambda texts: np.full(len(texts), share)


def _fit_length(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    from sklearn.linear_model import LogisticRegression

    def lengths(texts: Sequence[str]) -> Any:
        return np.log1p([[len(text)] for text in texts])

    model = LogisticRegression().fit(lengths(texts), labels)
    return lambda texts: model.predict_proba(lengths(texts))[:, 1]


def _fit_ngrams(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    """Each n-gram is scaled by its naive Bayes log odds, which helps on small training sets."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    ngrams = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 5), preprocessor=_letters, min_df=2, sublinear_tf=True
    )
    found = ngrams.fit_transform(texts)
    neutral, toxic = (found[np.equal(labels, label)].getnnz(axis=0) + 1 for label in (0, 1))
    odds = np.log(toxic / toxic.sum()) - np.log(neutral / neutral.sum())
    model = LogisticRegression(C=100, solver="liblinear", random_state=0)
    # Threads add in another order, which was enough to change an answer in a thousand.
    with threadpool_limits(1, "blas"):
        model.fit(found.multiply(odds), labels)
    return lambda texts: model.predict_proba(ngrams.transform(texts).multiply(odds))[:, 1]


def _letters(text: str) -> str:
    # NFD splits Hangul syllables into their letters, the jamo.
    return f" {normalised(text, 'NFD').lower()} "


NGRAMS = Baseline(
    "character n-grams",
    {"tf-idf": "1-5 NFD characters", "scale": "naive Bayes", "C": 100},
    _fit_ngrams,
)
BASELINES = (
    NGRAMS,
    Baseline("length alone", {"feature": "log characters", "C": 1}, _fit_length),
    Baseline("majority class", {"ties": "toxic"}, _fit_majority),
)
ALL_TOXIC = Baseline("all toxic", {}, lambda *_: lambda texts: np.ones(len(texts)))
TRIVIAL = ("length alone", "majority class", ALL_TOXIC.name)
"""The baselines that read no words."""
