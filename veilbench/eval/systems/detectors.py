"""A classifier as a column of a table: it is trained if need be, and answers test sets."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context, fingerprint
from veilbench.eval.labelled import Labelled
from veilbench.eval.metrics import THRESHOLD
from veilbench.eval.systems.answers import Answers
from veilbench.eval.systems.predictions import Scorer, has_answers, predict
from veilbench.results.cells import Status, joined
from veilbench.results.signature import Signature

log = logging.getLogger(__name__)

MakeScorer: TypeAlias = Callable[[str, int, Labelled | None, Labelled | None], Scorer]
"""Takes a hash that identifies the run, its seed, and the training and validation rows."""


class NotRun(VeilbenchError):
    """This classifier cannot answer. The table goes on without it."""


class _Run(NamedTuple):
    file: Path
    signature: str
    seed: int
    train: Labelled | None
    validation: Labelled | None


@dataclass(frozen=True)
class Detector:
    name: str
    make_scorer: MakeScorer | None
    """None if it is not run; `note` then says why."""
    status: Status = "measured"
    note: str = ""
    model: str = ""
    signature: Signature = field(default_factory=Signature)
    seeds: tuple[int, ...] = (0,)
    training_rows: int | None = None
    needs_training: bool = False
    """True for the baselines, which know nothing beforehand and have no use for validation."""
    plan_training: Callable[[str, Labelled, Labelled | None], None] | None = None
    """If it is fine-tuned: notes in a rehearsal the run that `make_scorer` would train."""
    own_version: str | None = None
    """Set for a user's classifier, which is used as it is, whatever the training rows."""
    count_pieces: Callable[[Sequence[str]], list[int]] | None = None
    """How many subword pieces its tokenizer makes of each word, if it has one."""

    def answer(
        self,
        context: Context,
        tests: Sequence[Labelled],
        train: Labelled | None = None,
        validation: Labelled | None = None,
    ) -> list[Answers]:
        """Train once for each seed and answer each test set. With no `train`, answer untrained."""
        if self.own_version:
            train = validation = None
        if train and self.model:
            context.training_sets.append(train.set_name)
        if self.make_scorer is None:
            return [self.unanswered(rows, self.note) for rows in tests]
        if train and len(set(train.labels)) < 2:
            return [self.unanswered(rows, "training needs rows of both labels") for rows in tests]
        if context.planned is not None:
            if train and self.plan_training:
                for run in self._runs(context, train, validation):
                    if run.train and not has_answers(run.file, run.signature, tests):
                        self.plan_training(run.signature, run.train, run.validation)
            return [self.unanswered(rows, "") for rows in tests]
        try:
            runs = [
                predict(file, name, tests, partial(self.make_scorer, name, seed, learnt, held_out))
                for file, name, seed, learnt, held_out in self._runs(context, train, validation)
            ]
        except NotRun as reason:
            how = f"trained on {train.name}" if train else "untrained"
            log.warning("  %s is not run %s. %s", self.name, how, reason)
            return [self.unanswered(rows, str(reason)) for rows in tests]
        signature = self.signature + Signature({"seeds": train and self.model and self.seeds})
        answers = []
        for rows, *seeds in zip(tests, *runs, strict=True):
            cut = f"{seeds[0].truncated} truncated" if seeds[0].truncated else ""
            fields = self._fields(joined(self.note, cut)) | {"signature": signature}
            flagged = [run.probabilities >= THRESHOLD for run in seeds]
            answers.append(Answers(self.name, rows, flagged, fields))
        return answers

    def unanswered(self, rows: Labelled, reason: str) -> Answers:
        return Answers(self.name, rows, None, self._fields(reason))

    def _fields(self, note: str) -> dict[str, Any]:
        own = {"origin": "your classifier"} if self.own_version else {}
        return {"status": self.status, "note": note, "model": self.model, **own}

    def _runs(
        self, context: Context, train: Labelled | None, validation: Labelled | None
    ) -> Iterator[_Run]:
        train = train and train.at_most(self.training_rows)
        validation = None if self.needs_training else validation
        validation = validation and validation.at_most(self.training_rows)
        learnt_from = [(rows.texts, rows.labels) for rows in (train, validation) if rows]
        for seed in self.seeds if train else self.seeds[:1]:
            run = fingerprint(
                self.own_version or self.model, str(self.signature), seed, learnt_from
            )
            yield _Run(self._file(context, train, seed), run, seed, train, validation)

    def _file(self, context: Context, train: Labelled | None, seed: int) -> Path:
        run = f"{train.name} seed {seed}" if train and self.model else train and train.name
        run = "as it is" if self.own_version else run or "untrained"
        parts = context.table.split("-")[0], self.name, run
        *folders, file = (re.sub(r"\W+", "-", part.lower()).strip("-") for part in parts)
        return context.options.out.joinpath("predictions", *folders, f"{file}.parquet")
