"""Turn whatever a user calls a model into one thing: texts in, probabilities out."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from tqdm import tqdm

from veilbench.errors import VeilbenchError, require_extra
from veilbench.models.answers import AnswerReader
from veilbench.models.revision import model_revision
from veilbench.user_code import UserCode, load_user_code, names_user_code, naming_failures

if TYPE_CHECKING:
    from veilbench.models.classifier import Classifier

_TEXTS_PER_CALL = 256


class UserClassifier(Protocol):
    name: str
    """`m.py:clf`, a function's name, or `id@revision`. It never shows the folders above a file."""
    truncated: int
    """How many of the texts so far were longer than the model reads."""

    @property
    def fingerprint(self) -> str:
        """Changes with the code or the weights. Read it before the first `score`."""

    @property
    def toxic_labels(self) -> Sequence[str]: ...

    def score(self, texts: Sequence[str]) -> list[float]:
        """The probability that each text is toxic."""


def load_user_classifier(model: Any, toxic_labels: Sequence[str] | None = None) -> UserClassifier:
    """`model` is a Hub id, a folder, `file.py:name`, `module:name`, a function or a pipeline.

    Only a Hub id or a folder needs torch.
    """
    if isinstance(model, str | Path) and not names_user_code(model):
        return _Checkpoint(str(model), toxic_labels)
    return _Function(load_user_code(model), toxic_labels)


class _Checkpoint:
    """The weights are loaded on first use, so a caller with stored scores never waits for them."""

    def __init__(self, source: str, toxic_labels: Sequence[str] | None) -> None:
        if source.endswith(".py"):
            raise VeilbenchError(f"Name the function in that file too, as {source}:name.")
        require_extra("eval", "Running a Hugging Face model", "torch", "transformers")
        self._source, self._chosen = source, toxic_labels
        self.fingerprint = model_revision(source)
        shown = Path(source).resolve().name if Path(source).is_dir() else source
        self.name = f"{shown}@{self.fingerprint}"
        self.truncated = 0

    @cached_property
    def _classifier(self) -> "Classifier":
        from veilbench.models.classifier import load_classifier

        return load_classifier(self._source, toxic_label=self._chosen, revision=self.fingerprint)

    @property
    def toxic_labels(self) -> Sequence[str]:
        return self._classifier.toxic_labels

    def score(self, texts: Sequence[str]) -> list[float]:
        classifier = self._classifier
        try:
            scores = classifier.score(texts)
        except VeilbenchError as error:
            raise VeilbenchError(f"{self.name}: {error}") from error
        self.truncated += scores.truncated
        return list(scores.probabilities.tolist())


class _Function:
    truncated = 0

    def __init__(self, code: UserCode, toxic_labels: Sequence[str] | None) -> None:
        self._code = code
        self.name = code.name
        self._predict = _predicting_method(code.value)
        if not callable(self._predict):
            raise VeilbenchError(
                f"The model {self.name} is not a Hub id, a folder, a pipeline, or a function "
                "from a list of texts to their probabilities."
            )
        classes = getattr(getattr(code.value, "__self__", code.value), "classes_", None)
        self._reader = AnswerReader(toxic_labels, classes)

    @property
    def fingerprint(self) -> str:
        return self._code.fingerprint

    @property
    def toxic_labels(self) -> Sequence[str]:
        return self._reader.toxic_labels

    def score(self, texts: Sequence[str]) -> list[float]:
        answers = []
        starts = range(0, len(texts), _TEXTS_PER_CALL)
        for start in tqdm(starts, desc="scoring", unit="batch", delay=2, leave=False):
            answers += self._answers(texts[start : start + _TEXTS_PER_CALL])
        try:
            return self._reader.probabilities(answers)
        except VeilbenchError as error:
            raise VeilbenchError(f"{self.name}: {error}") from None

    def _answers(self, texts: Sequence[str]) -> list[Any]:
        with naming_failures(f"The model {self.name}"):
            returned = self._predict(list(texts))
            answers = _plain(returned)
        if isinstance(answers, dict) and all(
            isinstance(column, list) and len(column) == len(texts) for column in answers.values()
        ):
            rows = zip(*answers.values(), strict=True)
            answers = [dict(zip(answers, row, strict=True)) for row in rows]
        if not isinstance(answers, list) or len(answers) != len(texts):
            is_list = isinstance(answers, list)
            got = f"{len(answers)} answers" if is_list else type(returned).__name__
            raise VeilbenchError(
                f"The model {self.name} returned {got} for a list of {len(texts)} texts. "
                "It must take a list and return one answer for each text."
            )
        return answers


def _predicting_method(model: Any) -> Callable[[list[str]], Any]:
    if getattr(model, "task", None) in ("text-classification", "sentiment-analysis"):
        # Left alone, a transformers pipeline gives its top label only, and fails on long texts.
        return partial(model, top_k=None, truncation=True)
    labels_only = model if callable(model) else getattr(model, "predict", model)
    method: Callable[[list[str]], Any] = getattr(model, "predict_proba", labels_only)
    return method


def _plain(value: Any) -> Any:
    """Arrays, tensors and generators as lists, and their numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple) or hasattr(value, "__next__"):
        return list(map(_plain, value))
    return value
