"""What one classifier said about one test set, and the cells that this gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from veilbench.eval import metrics
from veilbench.eval.labelled import Labelled
from veilbench.eval.metrics import ClassifierEstimate, Estimate
from veilbench.results.cells import Cell, cell
from veilbench.results.outcomes import Decisions
from veilbench.results.signature import Signature


@dataclass(frozen=True)
class Answers:
    column: str
    rows: Labelled
    flagged: list[NDArray[np.bool_]] | None
    """For each seed, which rows were called toxic. None if the classifier was not run."""
    fields: Mapping[str, Any]
    """For each cell: any of status, note, model, signature and origin."""

    def score(self, metric: str, scale: float = 1) -> ClassifierEstimate | None:
        """A metric of `metrics.classification`, averaged over the seeds. 100 gives percent."""
        if self.flagged is None or not self.rows.ids:
            return None
        found = metrics.average([scores[metric] for scores in self._scores]) * scale
        rescore = partial(self._rescore, metric, scale)
        return ClassifierEstimate(**vars(found), decisions=self._decisions, rescore=rescore)

    def minus(self, other: "Answers", metric: str, scale: float = 1) -> Estimate | None:
        own, others = self.score(metric, scale), other.score(metric, scale)
        return own - others if own and others else None

    def take(self, positions: Sequence[int]) -> "Answers":
        flagged = self.flagged and [run[list(positions)] for run in self.flagged]
        return replace(self, rows=self.rows.take(positions), flagged=flagged)

    def cells(self, row: str, *metrics: str) -> Iterator[Cell]:
        return (self.cell(row, metric, self.score(metric)) for metric in metrics)

    def cell(self, row: str, metric: str, score: Estimate | None) -> Cell:
        if score is None:
            return cell(row, self.column, metric, None, **self.fields)
        ours, theirs = self.fields, self.rows.fields
        fields = {**theirs, **ours, "rows": len(self.rows.ids)}
        none = Signature()
        fields["signature"] = ours.get("signature", none) + theirs.get("signature", none)
        # The user's restorer is what is being tested, whoever's classifier reads its output.
        if theirs.get("origin") == "your restorer":
            fields["origin"] = "your restorer"
        return cell(row, self.column, metric, score, **fields)

    @cached_property
    def _scores(self) -> list[dict[str, Estimate]]:
        labels, groups = self.rows.labels, self.rows.groups
        return [metrics.classification(labels, run, groups) for run in self.flagged or ()]

    @cached_property
    def _decisions(self) -> Decisions:
        ids = list(map(str, self.rows.ids))
        return Decisions(ids, [run.tolist() for run in self.flagged or ()])

    def _rescore(self, metric: str, scale: float, other: Decisions) -> Estimate | None:
        if other.ids != self._decisions.ids:
            return None
        return replace(self, flagged=list(map(np.array, other.flagged))).score(metric, scale)
