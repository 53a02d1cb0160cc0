"""A restorer as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np

from veilbench.errors import VeilbenchError, require_extra
from veilbench.restoration.api import restore_batch
from veilbench.restoration.restorer import Restorer

require_extra("eval", "RestoringTransformer", "sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402


class RestoringTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Texts in, restored texts out. The arguments are `Restorer`'s, and a grid search can set them.

    It learns nothing in `fit`. A Series stays a Series; anything else becomes an array.
    """

    def __init__(
        self,
        language: str = "en",
        *,
        min_confidence: float = 0.0,
        keep: Iterable[str] = (),
        words: Iterable[str] = (),
        folder: str | PathLike[str] | None = None,
    ) -> None:
        self.language = language
        self.min_confidence = min_confidence
        self.keep = keep
        self.words = words
        self.folder = folder

    def fit(self, X: object, y: object = None) -> "RestoringTransformer":
        Restorer(**self.get_params())  # Bad options stop here.
        return self

    def transform(self, X: Any) -> Any:
        if getattr(X, "ndim", 1) != 1:
            raise VeilbenchError(
                "RestoringTransformer takes one column of texts. Pass frame['text'], or in a "
                "ColumnTransformer name the column as 'text' and not as ['text']."
            )
        texts = [result.text for result in restore_batch(X, Restorer(**self.get_params()))]
        if hasattr(X, "iloc"):
            return type(X)(texts, index=X.index, name=X.name)
        return np.array(texts, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.allow_nan = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags
