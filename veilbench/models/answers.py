"""Read a model's answers, in whichever usual shape, as the probability that each text is toxic."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.models.label_values import binary_labels
from veilbench.models.labels import toxic_outputs

_OPTION = "--toxic-label"


class AnswerReader:
    """`classes` names the columns of an array of probabilities, as scikit-learn's `classes_`."""

    def __init__(self, chosen: Sequence[str] | None, classes: Sequence[object] | None = None):
        self._chosen = chosen
        self._classes = None if classes is None else [str(name) for name in classes]
        self.toxic_labels: Sequence[str] = chosen or ()
        self._has_answered = False

    def probabilities(self, answers: list[Any]) -> list[float]:
        if not answers:
            return []
        if None in answers or "" in answers:
            raise VeilbenchError("The model gave no answer for some texts. Each needs one.")
        try:
            probabilities = self._read(answers)
        except VeilbenchError:
            raise
        except (TypeError, KeyError, ValueError, IndexError) as error:
            raise VeilbenchError(
                f"The model's answers, such as {answers[0]!r:.80}, are not all of one known shape "
                f"({error!r}). Give the probability that each text is toxic."
            ) from None
        self._has_answered = True
        return probabilities

    def _read(self, answers: list[Any]) -> list[float]:
        first = answers[0]
        if isinstance(first, list) and isinstance(first[0], dict):
            return self._by_label([{a["label"]: a["score"] for a in row} for row in answers])
        if isinstance(first, list):
            names = self._classes or [f"column {index}" for index in range(len(first))]
            return self._by_label([dict(zip(names, row, strict=True)) for row in answers])
        if isinstance(first, dict) and first.keys() >= {"label", "score"}:
            return self._by_top_label(answers)
        if isinstance(first, dict):
            return self._by_label(answers)
        numbers = _numbers(answers)
        if numbers is None or (self._classes and not isinstance(first, float)):
            return self._decisions(answers)
        if not self._chosen:
            return list(map(_probability, numbers))
        if isinstance(first, float) or not all(map(float.is_integer, numbers)):
            raise VeilbenchError(
                f"The model's numbers are probabilities of being toxic, which {_OPTION} "
                "contradicts. Leave it out, or return class numbers as integers."
            )
        return self._decisions(answers)

    def _by_top_label(self, answers: list[dict[str, Any]]) -> list[float]:
        labels = [answer["label"] for answer in answers]
        sure = [_probability(answer["score"]) for answer in answers]
        pairs = list(zip(self._decisions(labels), sure, strict=True))
        # What the top label leaves over is the other label's only where there are just two.
        if len(set(labels)) > 2 or any(p < 0.5 and not is_toxic for is_toxic, p in pairs):
            raise VeilbenchError(
                "The model gives one label with a score, but not as the likelier of two labels, so "
                "the probability of being toxic is unknown. Return that probability, or every "
                "label's score (top_k=None in a transformers pipeline)."
            )
        return [p if is_toxic else 1 - p for is_toxic, p in pairs]

    def _by_label(self, answers: list[dict[Any, Any]]) -> list[float]:
        keys = sorted(answers[0], key=str)
        names = list(map(str, keys))
        rows = [[_probability(answer[key]) for key in keys] for answer in answers]
        multi_label = not all(math.isclose(sum(row), 1, abs_tol=0.02) for row in rows)
        chosen = self._chosen
        if not chosen and names in (["0", "1"], ["False", "True"]):
            chosen = names[1:]
        outputs = toxic_outputs(names, chosen, multi_label=multi_label or len(names) == 1)
        self.toxic_labels = [names[output] for output in outputs]
        if multi_label:
            return [max(row[output] for output in outputs) for row in rows]
        return [sum(row[output] for output in outputs) for row in rows]

    def _decisions(self, labels: list[Any]) -> list[float]:
        # A mistyped label shows on the clean rows; later, a disguise may hide it from every row.
        known = self._classes or (list(self._chosen or ()) if self._has_answered else [])
        toxic = binary_labels([*labels, *known], self._chosen, option=_OPTION)[: len(labels)]
        return list(map(_probability, toxic))


def _numbers(answers: list[Any]) -> list[float] | None:
    with suppress(TypeError, ValueError):
        # A spreadsheet in much of Europe writes 0,93.
        return [float(a.replace(",", ".") if isinstance(a, str) else a) for a in answers]
    return None


def _probability(value: Any) -> float:
    if value != value:
        raise VeilbenchError("The model answered NaN, which is not a probability from 0 to 1.")
    if not 0 <= value <= 1:
        raise VeilbenchError(
            f"The model answered {value!r}, which is not a probability from 0 to 1. Apply a "
            f"sigmoid or softmax or, if it is a class number, name the toxic ones with {_OPTION}."
        )
    return float(value)
