"""Which models each experiment uses, and how they are trained."""

from collections.abc import Mapping
from typing import NamedTuple

from veilbench.errors import unknown_name
from veilbench.models.training_settings import Training


class Model(NamedTuple):
    """`source` is a Hub id or a folder, or None if the paper gives none."""

    name: str
    source: str | None


class Protocol(NamedTuple):
    models: tuple[Model, ...]
    training: Training | None
    """None where the models are only used as they come."""
    seeds: tuple[int, ...] = (42,)
    training_rows: int | None = None
    """Train on at most this many rows."""
    training_sets: tuple[str, ...] = ()
    """Train `models` on these sets alone; on all if empty."""
    frozen: bool = False
    """Refit only the last layer of `models`. `training` is then for a model that the user names."""


class Profile(NamedTuple):
    name: str
    protocols: Mapping[str, Protocol]
    generated_rows: int | None
    """How many rows of a split an LLM is given; None for all."""


def _stand_in(source: str) -> Model:
    """A model that no paper used goes by its Hub id."""
    return Model(source, source)


_TOXIC_BERT = _stand_in("unitary/toxic-bert")
_HATEBERT = Model("HateBERT", "GroNLP/hateBERT")
_KOTOX_TRAINING = Training(epochs=15, max_tokens=245)
_DETECTORS = tuple(Model(f"Detector {number}", None) for number in range(1, 5))
ENGLISH_DETECTOR = Model("toxic-bert", "unitary/toxic-bert")
_MULTILINGUAL_DETECTOR = Model("multilingual Detoxify", "unitary/multilingual-toxic-xlm-roberta")

PAPER = Profile(
    "paper",
    {
        # The paper does not state its epochs.
        "davidson": Protocol(
            (
                Model("DistilBERT", "distilbert/distilbert-base-uncased"),
                Model("RoBERTa", "FacebookAI/roberta-base"),
                _HATEBERT,
                Model("XLM-R", "FacebookAI/xlm-roberta-base"),
            ),
            Training(epochs=3),
        ),
        "kotox": Protocol(
            (
                _HATEBERT,
                Model("offensiveRoBERTa", "unitary/multilingual-toxic-xlm-roberta"),
                Model("toxicity-xlmr-v2", "textdetox/xlmr-large-toxicity-classifier-v2"),
            ),
            _KOTOX_TRAINING,
            seeds=(42, 43, 44),
        ),
        "kotox-levels": Protocol((_HATEBERT,), _KOTOX_TRAINING, seeds=(42, 43, 44)),
        # The paper gives neither its detectors' Hub ids nor its settings for fine-tuning them.
        "homoglyph": Protocol((*_DETECTORS, _TOXIC_BERT), None),
        "homoglyph-folds": Protocol((*_DETECTORS, _TOXIC_BERT), Training(epochs=3)),
        "human": Protocol((ENGLISH_DETECTOR, _MULTILINGUAL_DETECTOR), None),
    },
    generated_rows=None,
)

_BRIEFLY = Training(epochs=1, learning_rate=1e-4)
_ENGLISH_MINILM = _stand_in("sentence-transformers/all-MiniLM-L6-v2")
_MULTILINGUAL_MINILM = _stand_in("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")

CPU = Profile(
    "cpu",
    {
        "davidson": Protocol((_ENGLISH_MINILM,), _BRIEFLY),
        "kotox": Protocol(
            (_MULTILINGUAL_MINILM,),
            _BRIEFLY,
            training_rows=1200,
            training_sets=("clean", "authors' total"),
        ),
        "kotox-levels": Protocol((), _BRIEFLY),
        "homoglyph": Protocol((_TOXIC_BERT,), None, frozen=True),
        "homoglyph-folds": Protocol((_TOXIC_BERT,), _BRIEFLY, frozen=True),
        "human": Protocol((ENGLISH_DETECTOR,), None),
    },
    generated_rows=50,
)

PROFILES = {profile.name: profile for profile in (PAPER, CPU)}


def get_profile(name: str | None) -> Profile:
    """With no name: `paper` on a CUDA GPU, else `cpu`. On Apple's MPS, `paper` takes days."""
    if name is None:
        from veilbench.models.device import best_device

        return PAPER if best_device().kind == "cuda" else CPU
    if name not in PROFILES:
        raise unknown_name("profile", name, PROFILES)
    return PROFILES[name]
