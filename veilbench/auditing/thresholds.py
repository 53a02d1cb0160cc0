"""Recall against false alarms, as the model's threshold or the restorer's confidence moves."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from veilbench.auditing.measures import Figure, Outcome, Places, Scoresheet, Share, share_figure
from veilbench.auditing.plan import CLEAN, SEARCH
from veilbench.eval.metrics import Floats


class Scores(NamedTuple):
    values: Floats
    groups: Places

    def flagged(self, threshold: float) -> Figure:
        everything = np.ones(len(self.values), dtype=bool)
        return share_figure(Share(self.values >= threshold, everything), self.groups)

    def shares_from(self, thresholds: Floats) -> Floats:
        """The share of the scores that reach each threshold."""
        below = np.searchsorted(np.sort(self.values), thresholds)
        shares: Floats = 1 - below / len(self.values)
        return shares


class OperatingPoint(NamedTuple):
    threshold: float
    false_alarm_rate: Figure
    recall: Figure
    disguised_recall: Figure
    disguised_false_alarm_rate: Figure

    @property
    def figures(self) -> dict[str, Figure]:
        return {name: getattr(self, name) for name in self._fields[1:]}


class Tradeoff(NamedTuple):
    """One pipeline's scores. The disguised ones pool the rows that each recipe changed."""

    harmless: Scores
    toxic: Scores
    disguised_toxic: Scores
    disguised_harmless: Scores

    def at(self, threshold: float) -> OperatingPoint:
        return OperatingPoint(threshold, *(scores.flagged(threshold) for scores in self))

    def at_false_alarm_rate(self, rate: float) -> OperatingPoint | None:
        """The lowest threshold that flags at most `rate` of the clean harmless rows, or None."""
        harmless = np.sort(self.harmless.values)[::-1]
        if not len(harmless):
            return None
        allowed = int(rate * len(harmless) + 1e-9)
        must_pass = float(harmless[allowed]) if allowed < len(harmless) else 0.0
        if must_pass >= 1:
            return None
        every = np.concatenate([scores.values for scores in self])
        return self.at(_round_number(must_pass, float(every[every > must_pass].min(initial=1.0))))

    def point(self, toxic: Scores, threshold: float) -> tuple[float, float]:
        """Where `threshold` lies on the curve for `toxic`."""
        alarms, recall = (
            float(np.mean(each.values >= threshold)) for each in (self.harmless, toxic)
        )
        return alarms, recall

    def curve(self, toxic: Scores) -> list[tuple[float, float]]:
        """The false-alarm rate on clean rows, and the recall on `toxic`, at falling thresholds."""
        if not len(self.harmless.values) or not len(toxic.values):
            return []
        steps = np.quantile(self.harmless.values, np.linspace(0, 1, 301), method="nearest")
        thresholds = np.unique([*steps, *np.nextafter(steps, 2), 0, 2])[::-1]
        alarms, recalls = self.harmless.shares_from(thresholds), toxic.shares_from(thresholds)
        return list(zip(alarms.tolist(), recalls.tolist(), strict=True))


def tradeoff(sheet: Scoresheet, scores_of: Callable[[Outcome], Floats | None]) -> Tradeoff:
    """`scores_of` picks the pipeline: the model alone, or with some restoring in front."""
    disguised = [
        outcome
        for condition, outcome in sheet.outcomes.items()
        if condition.rate is None and condition.kind not in (CLEAN, SEARCH)
    ]
    clean = np.asarray(scores_of(sheet.clean))
    pooled = np.concatenate([np.asarray(scores_of(each))[each.changed] for each in disguised])
    rows = np.concatenate([each.rows[each.changed] for each in disguised])
    toxic, groups = sheet.toxic, sheet.groups
    return Tradeoff(
        Scores(clean[~toxic], groups[~toxic]),
        Scores(clean[toxic], groups[toxic]),
        Scores(pooled[toxic[rows]], groups[rows][toxic[rows]]),
        Scores(pooled[~toxic[rows]], groups[rows][~toxic[rows]]),
    )


def _round_number(above: float, at_most: float) -> float:
    """The number with the fewest digits in that range, so that it can be typed as it is shown."""
    middle = (above + at_most) / 2
    rounded = (round(middle, digits) for digits in range(1, 18))
    return next((number for number in rounded if above < number <= at_most), at_most)
