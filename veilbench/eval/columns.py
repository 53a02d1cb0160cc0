"""A classifier as a column of a table: it is trained if need be, and its answers become cells."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from veilbench.errors import VeilbenchError
from veilbench.eval import metrics
from veilbench.eval.context import Context, fingerprint
from veilbench.eval.labelled import Labelled
from veilbench.eval.metrics import Estimate
from veilbench.eval.predictions import Scorer, predict
from veilbench.results.cells import Cell, Status, cell

log = logging.getLogger(__name__)

MakeScorer: TypeAlias = Callable[[str, int, Labelled | None, Labelled | None], Scorer]
"""Takes the run's signature, its seed, and the training and validation rows."""


class NotRun(VeilbenchError):
    """This classifier cannot answer. The table goes on without it."""


@dataclass(frozen=True)
class Column:
    name: str
    make_scorer: MakeScorer | None
    """None if the column is not run; `note` then says why."""
    status: Status = "measured"
    note: str = ""
    model: str = ""
    signature: str = ""
    seeds: tuple[int, ...] = (0,)
    training_rows: int | None = None
    needs_training: bool = False
    """True for the baselines, which know nothing beforehand and have no use for validation."""

    def answer(
        self,
        context: Context,
        tests: Sequence[Labelled],
        train: Labelled | None = None,
        validation: Labelled | None = None,
    ) -> list["Answers"]:
        """Train once for each seed and answer each test set. With no `train`, answer untrained."""
        if train and self.model:
            context.training_sets.append(train.set_name)
        if self.make_scorer is None:
            return [Answers(self, rows, None, self.note) for rows in tests]
        if train and len(set(train.labels)) < 2:
            return [
                Answers(self, rows, None, "training needs rows of both labels") for rows in tests
            ]
        train = train and train.at_most(self.training_rows)
        validation = (
            validation.at_most(self.training_rows)
            if validation and not self.needs_training
            else None
        )
        learnt_from = [(rows.texts, rows.labels) for rows in (train, validation) if rows]
        runs = []
        try:
            for seed in self.seeds if train else self.seeds[:1]:
                signature = fingerprint(self.model, self.signature, seed, learnt_from)
                make = partial(self.make_scorer, signature, seed, train, validation)
                runs.append(predict(self._file(context, train, seed), signature, tests, make))
        except NotRun as reason:
            how = f"trained on {train.name}" if train else "untrained"
            log.warning("  %s is not run %s. %s", self.name, how, reason)
            return [Answers(self, rows, None, str(reason)) for rows in tests]
        seeded = f"|seeds:{','.join(map(str, self.seeds))}" if train and self.model else ""
        return [
            Answers(
                self,
                rows,
                [run.probabilities >= metrics.THRESHOLD for run in seeds],
                joined(self.note, f"{seeds[0].truncated} truncated" if seeds[0].truncated else ""),
                self.signature + seeded,
            )
            for rows, *seeds in zip(tests, *runs, strict=True)
        ]

    def _file(self, context: Context, train: Labelled | None, seed: int) -> Path:
        run = f"{train.name} seed {seed}" if train and self.model else train and train.name
        parts = context.table.split("-")[0], self.name, run or "untrained"
        *folders, file = (re.sub(r"\W+", "-", part.lower()).strip("-") for part in parts)
        return context.options.out.joinpath("predictions", *folders, f"{file}.parquet")


class Answers(NamedTuple):
    column: Column
    rows: Labelled
    flagged: list[NDArray[np.bool_]] | None
    """For each seed, which rows were called toxic. None if the column was not run."""
    note: str
    signature: str = ""

    def score(self, metric: str) -> Estimate | None:
        """A metric of `metrics.classification`, averaged over the seeds."""
        if self.flagged is None or not self.rows.ids:
            return None
        labels, groups = self.rows.labels, self.rows.groups
        return metrics.average(
            [metrics.classification(labels, run, groups)[metric] for run in self.flagged]
        )

    def minus(self, other: "Answers", metric: str) -> Estimate | None:
        own, others = self.score(metric), other.score(metric)
        return own - others if own and others else None

    def take(self, positions: Sequence[int]) -> "Answers":
        flagged = self.flagged and [run[list(positions)] for run in self.flagged]
        return self._replace(rows=self.rows.take(positions), flagged=flagged)

    def cells(self, row: str, *metrics: str) -> Iterator[Cell]:
        return (self.cell(row, metric, self.score(metric)) for metric in metrics)

    def cell(self, row: str, metric: str, score: Estimate | None) -> Cell:
        column = self.column
        return cell(
            row,
            column.name,
            metric,
            score,
            status=column.status,
            note=self.note,
            rows=None if score is None else len(self.rows.ids),
            model=column.model,
            signature=self.signature,
        )


def joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))
