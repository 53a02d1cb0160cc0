"""Fits the detector: one logistic regression for each rule, on disguised and clean sentences."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from veilbench.restoration.korean.detector import STEPS_PER_LOGIT, features_of
from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.rules import DETECTED, DISGUISED, DROPPED_SPACES, SPACING
from veilbench.restoration.korean.statistics import DetectorWeights

_LEAST_COUNT = 12


def fit_detector(examples: Sequence[Example]) -> DetectorWeights:
    counter = CountVectorizer(analyzer=lambda text: sorted(features_of(text)), min_df=_LEAST_COUNT)
    features = counter.fit_transform([example.disguised for example in examples]).astype(float)
    outputs = [_outputs(example) for example in examples]
    # Every text has a length feature, which does the work of an intercept.
    regression = LogisticRegression(
        C=0.25, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=0
    )
    weights = [
        regression.fit(features, [output in true for true in outputs]).coef_[0]
        for output in range(DETECTED)
    ]
    steps = np.round(np.column_stack(weights) * STEPS_PER_LOGIT).clip(-127, 127)
    return DetectorWeights(counter.get_feature_names_out().tolist(), steps.astype(np.int8))


def _outputs(example: Example) -> set[int]:
    outputs = {DISGUISED, *example.rules} if example.rules else set()
    if SPACING in outputs:
        before, after = example.clean.split(), example.disguised.split()
        # Other rules may have changed the length, and then only the number of words tells.
        aligned = len("".join(before)) == len("".join(after))
        if len(after) < len(before) or (aligned and _word_ends(before) - _word_ends(after)):
            outputs.add(DROPPED_SPACES)
        if len(after) == 1:
            outputs.remove(SPACING)
    return outputs


def _word_ends(words: Sequence[str]) -> set[int]:
    return set(accumulate(map(len, words)))
