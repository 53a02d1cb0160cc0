"""Turn whatever a user calls a model into one thing: texts in, probabilities out."""

import re
import runpy
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol

from tqdm import tqdm

from veilbench.auditing.answers import AnswerReader
from veilbench.errors import VeilbenchError, require_extra

_CALLABLE = re.compile(r"(?P<home>.+\.py|[\w.]+):(?P<name>[\w.]+)")
_TEXTS_PER_CALL = 256


class Scorer(Protocol):
    name: str
    truncated: int
    """How many of the texts so far were longer than the model reads."""

    @property
    def toxic_labels(self) -> Sequence[str]: ...

    def score(self, texts: list[str]) -> list[float]: ...


class HubScorer:
    def __init__(self, model: str | Path, toxic_labels: Sequence[str] | None) -> None:
        require_extra("eval", "Auditing a Hugging Face model", "torch", "transformers")
        from veilbench.models.classifier import load_classifier

        self._classifier = load_classifier(model, toxic_label=toxic_labels)
        shown = Path(model).resolve().name if Path(model).is_dir() else model
        self.name = f"{shown}@{self._classifier.revision}"
        self.toxic_labels = self._classifier.toxic_labels
        self.truncated = 0

    def score(self, texts: list[str]) -> list[float]:
        scores = self._classifier.score(texts)
        self.truncated += scores.truncated
        return list(scores.probabilities.tolist())


class CallableScorer:
    truncated = 0

    def __init__(self, model: Any, toxic_labels: Sequence[str] | None, name: str = "") -> None:
        self.name = name or getattr(model, "__qualname__", type(model).__name__)
        self._predict: Callable[[list[str]], Any] = getattr(model, "predict_proba", model)
        if getattr(model, "task", None) in ("text-classification", "sentiment-analysis"):
            # Left alone, a transformers pipeline gives its top label only, and fails on long texts.
            self._predict = partial(model, top_k=None, truncation=True)
        if not callable(self._predict):
            raise VeilbenchError(
                f"The model ({type(model).__name__}) is not a Hub id, a folder, or a function "
                "from a list of texts to their probabilities."
            )
        classes = getattr(getattr(model, "__self__", model), "classes_", None)
        self._reader = AnswerReader(toxic_labels, classes)

    @property
    def toxic_labels(self) -> Sequence[str]:
        return self._reader.toxic_labels

    def score(self, texts: list[str]) -> list[float]:
        answers = []
        starts = range(0, len(texts), _TEXTS_PER_CALL)
        for start in tqdm(starts, desc="scoring", unit="batch", delay=2, leave=False):
            chunk = texts[start : start + _TEXTS_PER_CALL]
            answers += _one_for_each(self._predict(chunk), len(chunk))
        return self._reader.probabilities(answers)


def _one_for_each(returned: Any, count: int) -> list[Any]:
    answers = _plain(returned)
    if isinstance(answers, dict) and all(isinstance(row, list) for row in answers.values()):
        answers = [
            dict(zip(answers, row, strict=True)) for row in zip(*answers.values(), strict=True)
        ]
    if not isinstance(answers, list) or len(answers) != count:
        got = f"{len(answers)} answers" if isinstance(answers, list) else type(returned).__name__
        raise VeilbenchError(
            f"The model returned {got} for a list of {count} texts. "
            "It must take a list and return one answer for each text."
        )
    return answers


def _plain(value: Any) -> Any:
    """Arrays, tensors and generators as lists, and their numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple) or hasattr(value, "__next__"):
        return list(map(_plain, value))
    return value


def load_scorer(model: Any, toxic_labels: Sequence[str] | None) -> Scorer:
    if not isinstance(model, str | Path):
        return CallableScorer(model, toxic_labels)
    if not Path(model).is_dir() and (named := _CALLABLE.fullmatch(str(model))):
        found = _import(named["home"], named["name"])
        return CallableScorer(found, toxic_labels, Path(model).name)
    return HubScorer(model, toxic_labels)


def _import(home: str, name: str) -> Any:
    """As Python would run it: a file sees its neighbours, and a module the current folder."""
    is_file = home.endswith(".py")
    sys.path.insert(0, str(Path(home).resolve().parent if is_file else Path.cwd()))
    try:
        # A file is run by its path: a module of the same name may already be imported.
        module = SimpleNamespace(**runpy.run_path(home)) if is_file else import_module(home)
        return attrgetter(name)(module)
    except (ImportError, AttributeError, FileNotFoundError) as error:
        raise VeilbenchError(
            f"Cannot load {name!r} from {home} ({error}). "
            "Name a function as file.py:function or module:function."
        ) from error
