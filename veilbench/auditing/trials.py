"""The texts that a plan gives: each row clean, disguised by each recipe, and restored."""

from collections.abc import Iterator
from typing import NamedTuple

from tqdm import tqdm

from veilbench.auditing.plan import CLEAN, Condition, Plan
from veilbench.restoration.engine import Restored
from veilbench.text.edits import EditedText
from veilbench.text.limits import MAX_TEXT_BYTES

_MOST_GROWTH = 100  # No recipe makes a text this many times longer.


class Trial(NamedTuple):
    """Some rows under one condition."""

    condition: Condition
    rows: list[int]
    disguised: list[EditedText]
    restored: list[str] | None
    cautious: dict[float, list[str]]
    """What restoring gives under each stricter `min_confidence`."""

    @property
    def texts(self) -> Iterator[str]:
        yield from (result.text for result in self.disguised)
        for texts in (self.restored or [], *self.cautious.values()):
            yield from texts


def trials(plan: Plan, texts: list[str]) -> Iterator[list[Trial]]:
    """The clean rows, then one recipe at a time, so that memory holds only one."""
    clean = [EditedText(text, ()) for text in texts]
    restored = plan.defence.restore(texts, plan.languages) if plan.defence else []
    yield [_trial(plan, Condition(CLEAN), list(range(len(texts))), clean, restored)]
    for name, recipe in tqdm(plan.recipes.items(), desc="audit", unit="recipe", delay=2):
        rows = plan.rows_for(recipe)
        originals = [texts[row] for row in rows]
        yield [
            _trial(
                plan, Condition(name, rate), rows, plan.disguise(originals, recipe, rate), restored
            )
            for rate in (None, *plan.rates)
        ]


def outgrowing(plan: Plan, texts: list[str]) -> set[int]:
    """The rows that some disguise takes over the limit for one text."""
    return {
        row
        for row, text in enumerate(texts)
        if len(text) * _MOST_GROWTH > MAX_TEXT_BYTES
        and any(
            len(plan.disguise([text], recipe, rate)[0].text.encode()) > MAX_TEXT_BYTES
            for recipe in plan.recipes.values()
            if recipe.language == plan.disguised_as[row]
            for rate in (*reversed(plan.rates), None)
        )
    }


def _trial(
    plan: Plan,
    condition: Condition,
    rows: list[int],
    disguised: list[EditedText],
    clean_restored: list[Restored],
) -> Trial:
    if plan.defence is None:
        return Trial(condition, rows, disguised, None, {})
    changed = {row: new.text for row, new in zip(rows, disguised, strict=True) if new.edits}
    results = plan.defence.restore(list(changed.values()), [plan.languages[row] for row in changed])
    anew = dict(zip(changed, results, strict=True))
    restored = [anew.get(row, clean_restored[row]) for row in rows]
    levels = plan.defence.stricter_confidences if condition.rate is None else ()
    cautious = {
        level: [
            result.at_least(source.text, level).text
            for source, result in zip(disguised, restored, strict=True)
        ]
        for level in levels
    }
    return Trial(condition, rows, disguised, [result.text for result in restored], cautious)
