"""Load a Hugging Face text classifier and score texts with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tqdm import tqdm

from veilbench.errors import VeilbenchError
from veilbench.models.device import Device, best_device
from veilbench.models.labels import toxic_outputs
from veilbench.models.memory import in_batches_that_fit, needing_memory
from veilbench.models.pretrained import loading
from veilbench.models.revision import ModelUnavailable, model_revision
from veilbench.models.skipped_work import finish_first_token_only

_BATCH_TOKENS = {"cpu": 1024, "mps": 8192, "cuda": 32768}
_DEFAULT_MAX_TOKENS = 512


class Scores(NamedTuple):
    probabilities: NDArray[np.float64]
    """The probability that each text is toxic, in the order given."""
    truncated: int
    """How many of the texts were longer than the model reads."""


@dataclass(frozen=True)
class Classifier:
    name: str
    revision: str
    model: Any
    tokenizer: Any
    device: Device
    max_tokens: int
    multi_label: bool
    toxic_outputs: tuple[int, ...]

    @property
    def toxic_labels(self) -> tuple[str, ...]:
        return tuple(self.model.config.id2label[output] for output in self.toxic_outputs)

    @needing_memory("Scoring")
    def score(self, texts: Sequence[str]) -> Scores:
        """Texts that give the same tokens are run once, in batches of similar length."""
        tokens, cut = self.tokenize(texts)
        distinct = sorted(dict.fromkeys(tokens), key=len, reverse=True)
        self.model.eval()
        scored = in_batches_that_fit(self._toxicity, distinct, _BATCH_TOKENS[self.device.kind], len)
        with torch.inference_mode(), self.device.autocast():
            found = dict(tqdm(scored, "scoring", len(distinct), leave=False, unit="text", delay=2))
        probabilities = np.array([found[row] for row in tokens], dtype=np.float64)
        # NaN is below every threshold, so it would pass for "neutral".
        if np.isnan(probabilities).any():
            raise VeilbenchError(
                f"The model answers NaN in {self.device.precision}. "
                "Check its weights, or run it with --precision fp32."
            )
        return Scores(probabilities, sum(cut))

    def tokenize(self, texts: Sequence[str]) -> tuple[list[tuple[int, ...]], list[bool]]:
        """Each text's token ids, and whether it was cut to `max_tokens`."""
        distinct = list(dict.fromkeys(texts))
        rows: dict[str, tuple[int, ...]] = {}
        for start in range(0, len(distinct), 1000):
            chunk = distinct[start : start + 1000]
            # One token too many shows which texts do not fit.
            rows.update(zip(chunk, self._encode(chunk, self.max_tokens + 1), strict=True))
        long = [text for text, row in rows.items() if len(row) > self.max_tokens]
        if long:
            rows.update(zip(long, self._encode(long, self.max_tokens), strict=True))
        cut = set(long)
        return [rows[text] for text in texts], [text in cut for text in texts]

    def logits(self, batch: Sequence[Sequence[int]]) -> Any:
        width = max(1, *map(len, batch))
        pad = self.tokenizer.pad_token_id
        ids = torch.tensor([[*row, *[pad] * (width - len(row))] for row in batch])
        mask = torch.arange(width) < torch.tensor([max(1, len(row)) for row in batch])[:, None]
        kind = self.device.kind
        return self.model(input_ids=ids.to(kind), attention_mask=mask.long().to(kind)).logits

    def _encode(self, texts: list[str], limit: int) -> list[tuple[int, ...]]:
        encoded = self.tokenizer(texts, truncation=True, max_length=limit)
        return [tuple(row) for row in encoded["input_ids"]]

    def _toxicity(self, batch: Sequence[Sequence[int]]) -> list[float]:
        logits, outputs = self.logits(batch), list(self.toxic_outputs)
        if self.multi_label:
            toxicity = logits.float().sigmoid()[:, outputs].amax(dim=1)
        else:
            toxicity = logits.float().softmax(dim=1)[:, outputs].sum(dim=1)
        return list(toxicity.tolist())


@needing_memory("Loading the model")
def load_classifier(
    name: str | Path,
    *,
    toxic_label: str | Sequence[str] | None = None,
    max_tokens: int | None = None,
    revision: str | None = None,
    device: Device | None = None,
) -> Classifier:
    """Load a trained classifier from a Hub id or a folder. Its own code is never run."""
    name = str(name)
    revision = revision or model_revision(name)
    model, tokenizer, untrained = load_pretrained(name, revision)
    if untrained:
        raise VeilbenchError(
            f"The model {name!r} has no trained classification head, so its answers would be "
            "random. Give a model that was fine-tuned for classification."
        )
    config = model.config
    labels = [config.id2label[output] for output in range(config.num_labels)]
    multi_label = config.problem_type == "multi_label_classification" or len(labels) == 1
    outputs = toxic_outputs(labels, toxic_label, multi_label=multi_label)
    device = (device or best_device()).suited_to(model)
    limit = token_limit(model, tokenizer, max_tokens)
    return Classifier(
        name, revision, model.to(device.kind), tokenizer, device, limit, multi_label, outputs
    )


def load_pretrained(name: str, revision: str, **settings: Any) -> tuple[Any, Any, bool]:
    """The model, its tokenizer, and whether some weights had to be made up."""
    with loading(name, revision) as source:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, **source, **settings
        )
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelUnavailable(name, "it has no tokenizer files")
    if getattr(model.config, "summary_type", None) == "last":
        raise VeilbenchError(
            f"The model {name!r} reads the last position, as XLNet does, and batches are padded "
            "there. Give another kind of model."
        )
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    if getattr(model.config, "pad_token_id", None) is None:
        model.config.pad_token_id = tokenizer.pad_token_id
    finish_first_token_only(model)
    return model, tokenizer, bool(report["missing_keys"])


def token_limit(model: Any, tokenizer: Any, wanted: int | None) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or _DEFAULT_MAX_TOKENS
    # RoBERTa and its kin number their positions from just after the padding id.
    offset = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", -1) + 1
    return int(min(tokenizer.model_max_length, positions - offset, wanted or positions))
