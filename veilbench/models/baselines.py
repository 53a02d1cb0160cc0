"""Classifiers that need no pretraining. A model that cannot beat these has learnt little."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Predict: TypeAlias = Callable[[Sequence[str]], NDArray[np.float64]]


class Baseline(NamedTuple):
    name: str
    signature: str
    """Stored predictions are reused while this is unchanged."""
    fit: Callable[[Sequence[str], Sequence[int]], Predict]


def _fit_majority(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    share = float(np.mean(labels))
    return lambda texts: np.full(len(texts), share)


def _fit_length(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    from sklearn.preprocessing import FunctionTransformer

    lengths = FunctionTransformer(lambda texts: np.log1p([[len(text)] for text in texts]))
    return _fit_logistic(lengths, texts, labels)


def _fit_ngrams(texts: Sequence[str], labels: Sequence[int]) -> Predict:
    from sklearn.feature_extraction.text import TfidfVectorizer

    ngrams = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 5), preprocessor=_letters, min_df=2, sublinear_tf=True
    )
    return _fit_logistic(ngrams, texts, labels)


def _letters(text: str) -> str:
    # NFD splits Hangul syllables into their letters, the jamo.
    return f" {unicodedata.normalize('NFD', text).lower()} "


def _fit_logistic(features: Any, texts: Sequence[str], labels: Sequence[int]) -> Predict:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    logistic = LogisticRegression(C=10, solver="liblinear", random_state=0)
    model = make_pipeline(features, logistic).fit(texts, labels)
    return lambda texts: model.predict_proba(texts)[:, 1]


BASELINES = (
    Baseline("character n-grams", "tf-idf:1-5 NFD characters|logistic:C=10", _fit_ngrams),
    Baseline("length alone", "feature:log characters|logistic:C=10", _fit_length),
    Baseline("majority class", "ties:toxic", _fit_majority),
)
TRIVIAL = ("length alone", "majority class")
"""The baselines that read no words."""
