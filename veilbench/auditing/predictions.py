"""Audit a model that runs elsewhere: export the texts to score, then read its predictions."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from veilbench.errors import VeilbenchError, listed
from veilbench.files.batch import Batch
from veilbench.files.column_names import matching_columns
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import find_shards, naming
from veilbench.files.write.table import write_rows
from veilbench.models.answers import AnswerReader

_SCORE_NAMES = ("score", "probability", "prob", "prediction", "pred", "toxicity", "toxic", "label")


def text_id(text: str) -> str:
    """A hash, so that no score can land on another text. The letter keeps it a string."""
    return "t" + sha256(text.encode(errors="replace")).hexdigest()[:20]


def write_texts(path: Path, texts: Iterable[str]) -> int:
    """Write each distinct text once, with its id, and return their number."""
    seen: set[str] = set()

    def rows() -> Iterable[list[str]]:
        for text in texts:
            if (key := text_id(text)) not in seen:
                seen.add(key)
                yield [key, text]

    return write_rows(path, ["id", "text"], rows())


class PredictionsScorer:
    truncated = 0

    def __init__(
        self, source: str | Path, score_column: str | None, toxic_labels: Sequence[str] | None
    ) -> None:
        self.name = f"predictions in {Path(source).name}"
        keys: list[str] = []
        answers: list[Any] = []
        for shard in find_shards(source, ReadOptions()):
            with naming(shard.name):
                for batch in shard.batches():
                    column = batch.find(score_column, option="--score-column", usual=_SCORE_NAMES)
                    values = batch.values(column)
                    if None in values or "" in values:
                        row = len(answers) + [value in (None, "") for value in values].index(True)
                        raise VeilbenchError(f"Row {row + 1} has no {column!r}. Score every text.")
                    answers += values
                    keys += _keys(batch)
        reader = AnswerReader(toxic_labels)
        self._scores: dict[str, float] = {}
        for key, score in zip(keys, reader.probabilities(answers), strict=True):
            if abs(self._scores.setdefault(key, score) - score) > 1e-4:
                raise VeilbenchError(f"{source} gives the text {key} two scores. Keep one.")
        self.toxic_labels = reader.toxic_labels
        self.fingerprint = text_id(repr(sorted(self._scores.items())))

    def score(self, texts: Sequence[str]) -> list[float]:
        if missing := [text for text in texts if text_id(text) not in self._scores]:
            raise VeilbenchError(
                f"There are no {self.name} for {len(missing):,} or more texts, such as id "
                f"{text_id(missing[0])}. Score every text that --export wrote, and give both "
                "commands the same data and options."
            )
        return [self._scores[text_id(text)] for text in texts]


def _keys(batch: Batch) -> list[str]:
    if ids := matching_columns(batch.names, "id"):
        return [str(key).strip() for key in batch.values(ids[0])]
    if texts := matching_columns(batch.names, "text"):
        return [text_id(str(text)) for text in batch.values(texts[0])]
    raise VeilbenchError(
        f"It needs the id or text column that --export wrote. Columns: {listed(batch.names)}."
    )
