"""Fits the detector: one logistic regression for each rule, on disguised and clean sentences."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from veilbench.fitting.korean_data import Example
from veilbench.restoration.korean.detector import (
    DISGUISED,
    DROPPED_SPACES,
    OUTPUTS,
    STEPS_PER_LOGIT,
    features_of,
)
from veilbench.restoration.korean.statistics import DetectorWeights

_LEAST_COUNT = 12
_EPOCHS = 5
_BATCH = 64
_RATE = 0.25


def fit_detector(examples: Sequence[Example]) -> DetectorWeights:
    found = [features_of(example.disguised) for example in examples]
    counts = Counter(feature for features in found for feature in features)
    names = sorted(feature for feature, count in counts.items() if count >= _LEAST_COUNT)
    index = {name: row for row, name in enumerate(names)}
    rows = [np.array(sorted(index[f] for f in features if f in index)) for features in found]
    targets = np.zeros((len(examples), OUTPUTS))
    for target, example in zip(targets, examples, strict=True):
        target[_outputs(example)] = 1
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    matrix = csr_matrix(
        (np.ones(sum(map(len, rows))), np.concatenate(rows), np.cumsum([0, *map(len, rows)]))
    )
    weights = np.stack(
        [
            LogisticRegression(
                C=0.25, solver="liblinear", dual=True, fit_intercept=False, random_state=0, tol=0.1
            )
            .fit(matrix, t)
            .coef_[0]
            for t in targets.T
        ],
        axis=1,
    )
    return DetectorWeights(
        names, np.round(weights * STEPS_PER_LOGIT).clip(-127, 127).astype(np.int8)
    )


def _outputs(example: Example) -> list[int]:
    outputs = set(example.rules)
    if 15 in outputs:
        before, after = _space_places(example.clean), _space_places(example.disguised)
        if len(after) < len(before) or (
            len(example.clean.replace(" ", "")) == len(example.disguised.replace(" ", ""))
            and before - after
        ):
            outputs.add(DROPPED_SPACES)
        if not after:
            outputs.remove(15)
    return sorted(outputs | {DISGUISED}) if outputs else []


def _space_places(text: str) -> set[int]:
    return set(np.cumsum([len(word) for word in text.split()[:-1]]).tolist())
