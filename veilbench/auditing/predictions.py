"""The scores of a model that runs elsewhere, read from a file and found by their texts."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.files.formats.csv import guard
from veilbench.files.read.table import Wanted, read_columns
from veilbench.models.answers import AnswerReader

_SCORE_NAMES = ("score", "probability", "prob", "prediction", "pred", "toxicity", "toxic", "label")


def text_id(text: str) -> str:
    """A hash, so that no score can land on another text. The letter keeps it a string."""
    return "t" + sha256(text.encode(errors="replace")).hexdigest()[:20]


class PredictionsScorer:
    truncated = 0

    def __init__(
        self, source: str | Path, score_column: str | None, toxic_labels: Sequence[str] | None
    ) -> None:
        self.name = f"predictions in {Path(source).name}"
        keyed_by = [Wanted(name, required=False) for name in ("id", "text")]
        answers, ids, texts = read_columns(
            source, [Wanted(score_column, "--score-column", _SCORE_NAMES), *keyed_by]
        )
        for row, answer in enumerate(answers.values, 1):
            if answer in (None, ""):
                raise VeilbenchError(
                    f"{source}: Row {row} has no {answers.name!r}. Score every text."
                )
        if ids.name is None and texts.name is None:
            raise VeilbenchError(f"{source} needs the id or text column that --export wrote.")
        keys = [
            str(key).strip() if ids.name else text_id(str(text))
            for key, text in zip(ids.values, texts.values, strict=True)
        ]
        reader = AnswerReader(toxic_labels)
        self._scores: dict[str, float] = {}
        for key, score in zip(keys, reader.probabilities(answers.values), strict=True):
            if abs(self._scores.setdefault(key, score) - score) > 1e-4:
                raise VeilbenchError(f"{source} gives the text {key} two scores. Keep one.")
        self.toxic_labels = reader.toxic_labels

    @property
    def fingerprint(self) -> str:
        return text_id(repr(sorted(self._scores.items())))

    def score(self, texts: Sequence[str]) -> list[float]:
        scores = list(map(self._score_of, texts))
        if None in scores:
            raise VeilbenchError(
                f"There are no {self.name} for {scores.count(None):,} or more texts, such as id "
                f"{text_id(texts[scores.index(None)])}. Score every text that --export wrote, and "
                "give both commands the same data and options."
            )
        return [score for score in scores if score is not None]

    def _score_of(self, text: str) -> float | None:
        found = self._scores.get(text_id(text))
        # A text may come back with the apostrophe that the export put before a formula.
        return self._scores.get(text_id(guard(text))) if found is None else found
