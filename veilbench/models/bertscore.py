"""BERTScore F1 as the `bert-score` package computes it for Korean, with no IDF or rescaling.

That package was last released in 2023 and fails on an empty text with transformers 5.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tqdm import tqdm

from veilbench.models.device import best_device
from veilbench.models.memory import needing_memory
from veilbench.models.pretrained import loading

_LAYER = 9
_BATCH_SIZE = 16


class BertScorer:
    @needing_memory("BERTScore")
    def __init__(self, name: str, revision: str | None = None) -> None:
        with loading(name, revision) as source:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
            config = transformers.AutoConfig.from_pretrained(name, **source)
            config.num_hidden_layers = min(_LAYER, config.num_hidden_layers)
            model = transformers.AutoModel.from_pretrained(name, config=config, **source)
        self._model = model.to(best_device().kind).eval()
        self._references: dict[str, Any] = {}

    @needing_memory("BERTScore")
    def score(self, texts: Sequence[str], references: Sequence[str]) -> NDArray[np.float64]:
        """Each pair's F1, from 0 to 1. An empty text scores 0.

        The references' vectors are kept for the next call, which usually has the same ones.
        """
        known = self._references
        with torch.inference_mode():
            vectors = known | self._embed([t for t in (*texts, *references) if t not in known])
        self._references = {reference: vectors[reference] for reference in references}
        return np.array(
            [
                _f1(vectors[text], vectors[reference])
                for text, reference in zip(texts, references, strict=True)
            ]
        )

    def _embed(self, texts: Sequence[str]) -> dict[str, Any]:
        # Characters are a poor guide to length: a disguised word may be one unknown token.
        distinct = sorted(dict.fromkeys(texts), key=self._length)
        vectors = {}
        starts = range(0, len(distinct), _BATCH_SIZE)
        for start in tqdm(starts, desc="BERTScore", unit="batch", delay=2, leave=False):
            batch = distinct[start : start + _BATCH_SIZE]
            inputs = self._tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            states = self._model(**inputs.to(self._model.device)).last_hidden_state
            states = torch.nn.functional.normalize(states, dim=-1)
            for text, rows, mask in zip(batch, states, inputs["attention_mask"], strict=True):
                vectors[text] = rows[mask.bool()].cpu()
        return vectors

    def _length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, truncation=True))


def _f1(ours: Any, theirs: Any) -> float:
    """The first and last tokens are markers: they can be matched, but are not averaged."""
    if len(ours) <= 2 or len(theirs) <= 2:
        return 0.0
    similarity = ours @ theirs.T
    precision = similarity[1:-1].amax(dim=1).mean()
    recall = similarity[:, 1:-1].amax(dim=0).mean()
    return float(2 * precision * recall / (precision + recall))
