"""The toxicity model that picks davidson_obf's targets, through either of its two back ends."""

from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from typing import NamedTuple

from tqdm import tqdm

from veilbench.errors import require_extra
from veilbench.models.memory import needing_memory

TOXIC_BERT = "unitary/toxic-bert"
_DETOXIFY_BATCH = 64


class ToxicityModel(NamedTuple):
    name: str
    revision: str
    score: Callable[[list[str]], Iterable[float]]


def hub_model(name: str = TOXIC_BERT, toxic_label: str | None = None) -> ToxicityModel:
    require_extra("eval", "Scoring toxicity", "torch", "transformers")
    from veilbench.models.classifier import load_classifier

    # Detoxify's `toxicity` is this one head, not the highest of the six.
    label = toxic_label or ("toxic" if name == TOXIC_BERT else None)
    classifier = load_classifier(name, toxic_label=label)
    return ToxicityModel(
        name, classifier.revision, lambda texts: classifier.score(texts).probabilities.tolist()
    )


@needing_memory("Detoxify")
def detoxify_model() -> ToxicityModel:
    require_extra("detoxify", "The Detoxify back end", "detoxify")
    from detoxify import Detoxify

    model = Detoxify("original")

    def score(texts: list[str]) -> Iterator[float]:
        for start in tqdm(range(0, len(texts), _DETOXIFY_BATCH), "scoring", unit="batch"):
            with needing_memory("Detoxify"):
                yield from model.predict(texts[start : start + _DETOXIFY_BATCH])["toxicity"]

    return ToxicityModel("detoxify/original", version("detoxify"), score)
