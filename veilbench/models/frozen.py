"""Refit a classifier's last layer alone. However often, the model reads each text only once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from veilbench.models.baselines import Predict
from veilbench.models.classifier import Classifier


@dataclass(frozen=True)
class FrozenClassifier(Classifier):
    """An encoder whose last linear layer makes its logits, as in BERT and its kin."""

    _read: dict[Sequence[int], tuple[Any, Any]] = field(default_factory=dict, repr=False)
    """Tokens -> what the last layer was given, and what it gave."""

    def logits(self, batch: Sequence[Sequence[int]]) -> Any:
        if new := [row for row in batch if row not in self._read]:
            *_, head = (part for part in self.model.modules() if isinstance(part, torch.nn.Linear))
            given: list[Any] = []
            with head.register_forward_pre_hook(lambda _, inputs: given.extend(inputs[0].cpu())):
                logits = super().logits(new).cpu()
            self._read.update(zip(new, zip(given, logits, strict=True), strict=True))
        return torch.stack([self._read[row][1] for row in batch])

    def fit(self, texts: Sequence[str], labels: Sequence[int]) -> Predict:
        from sklearn.linear_model import LogisticRegression

        head = LogisticRegression(max_iter=1000).fit(self._features(texts), labels)
        return lambda texts: head.predict_proba(self._features(texts))[:, 1]

    def _features(self, texts: Sequence[str]) -> Any:
        self.score(texts)
        rows, _ = self.tokenize(texts)
        return torch.stack([self._read[row][0] for row in rows]).double().numpy()
