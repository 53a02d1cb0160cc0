"""Score every trial of a plan, and measure what each disguise did."""

from collections.abc import Iterator

import numpy as np

from veilbench.auditing.examples import Example, worst
from veilbench.auditing.measures import Flags, Truth, measure
from veilbench.auditing.plan import CLEAN, Plan, Trial
from veilbench.auditing.result import Audit
from veilbench.auditing.rows import Rows
from veilbench.errors import VeilbenchError
from veilbench.models.user_classifier import UserClassifier


def run_audit(rows: Rows, plan: Plan, scorer: UserClassifier, threshold: float) -> Audit:
    first_with = {text: index for index, text in enumerate(rows.texts)}
    truth = Truth(np.array(rows.toxic), np.array([first_with[text] for text in rows.texts]))
    figures = {}
    examples: dict[bool, list[Example]] = {True: [], False: []}
    clean_scores: dict[str, float] = {}
    changed_any = False

    def flags(texts: list[str], scores: dict[str, float]) -> Flags:
        return np.array([scores[text] for text in texts]) >= threshold

    for trials in plan.trials(rows.texts):
        texts = dict.fromkeys(text for trial in trials for text in trial.texts)
        new = [text for text in texts if text not in clean_scores]
        scores = clean_scores | dict(zip(new, scorer.score(new), strict=True))
        clean_scores = clean_scores or scores
        clean = flags(rows.texts, scores)
        for trial in trials:
            disguised = [result.text for result in trial.disguised]
            changed = np.array([a != b for a, b in zip(disguised, rows.texts, strict=True)])
            changed_any |= bool(changed.any())
            flagged = flags(disguised, scores)
            figures[trial.condition] = measure(
                truth,
                clean,
                None if trial.condition.recipe == CLEAN else changed,
                flagged,
                None if trial.restored is None else flags(trial.restored, scores),
            )
            misled = (clean == truth.toxic) & (flagged != truth.toxic)
            for toxic, found in examples.items():
                found += worst(_examples(rows, trial, scores, misled & (truth.toxic == toxic)))
    if not changed_any:
        raise VeilbenchError(
            "The recipes changed none of the rows, so there is nothing to report. Check --column, "
            "--recipe and --language: veilbench disguises English and Korean."
        )
    return Audit(
        scorer.name,
        tuple(scorer.toxic_labels),
        threshold,
        scorer.truncated,
        rows,
        plan,
        figures,
        worst(examples[True]),
        worst(examples[False]),
    )


def _examples(rows: Rows, trial: Trial, scores: dict[str, float], at: Flags) -> Iterator[Example]:
    for index in np.flatnonzero(at).tolist():
        original, disguised = rows.texts[index], trial.disguised[index]
        restored = None if trial.restored is None else trial.restored[index]
        yield Example(
            rows.numbers[index],
            trial.condition,
            original,
            disguised,
            restored,
            scores[original],
            scores[disguised.text],
            None if restored is None else scores[restored],
        )
