"""Score every trial of a plan with each model, then search."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from veilbench.auditing.examples import Example, worst
from veilbench.auditing.measures import Outcome, Scoresheet
from veilbench.auditing.plan import CLEAN, NOTHING_CHANGED, SEARCH, Condition, Plan
from veilbench.auditing.result import Audit
from veilbench.auditing.rows import Rows
from veilbench.auditing.search.findings import Search, search_rows
from veilbench.auditing.trials import Trial, trials
from veilbench.errors import VeilbenchError
from veilbench.eval.metrics import Floats
from veilbench.models.user_classifier import UserClassifier

_FOUND_SHOWN = 6


def run_audits(
    rows: Rows,
    plan: Plan,
    models: Mapping[str, UserClassifier],
    threshold: float,
    budget: int | None,
    false_alarm_rate: float,
    evasions: list[Example] | None,
) -> list[Audit]:
    """Texts are disguised and restored once for all models. `evasions` collects the misses."""
    runs = [_Run(rows, plan, model, threshold, evasions) for model in models.values()]
    for group in trials(plan, rows.texts):
        for run in runs:
            run.score(group)
    if budget:
        for run in runs:
            run.search(budget)
    if not any(outcome.changed.any() for outcome in runs[0].sheet.outcomes.values()):
        raise VeilbenchError(NOTHING_CHANGED)
    return [run.result(name, false_alarm_rate) for name, run in zip(models, runs, strict=True)]


class _Run:
    def __init__(
        self,
        rows: Rows,
        plan: Plan,
        model: UserClassifier,
        threshold: float,
        evasions: list[Example] | None,
    ) -> None:
        self._rows, self._plan, self._model, self._evasions = rows, plan, model, evasions
        group_of = {text: index for index, text in enumerate(sorted(set(rows.texts)))}
        groups = np.array([group_of[text] for text in rows.texts])
        self.sheet = Scoresheet(np.array(rows.toxic), groups, threshold)
        self._clean_scores: dict[str, float] = {}
        self._searches: dict[str, Search] = {}
        self._misses: list[Example] = []
        self._false_alarms: list[Example] = []
        self._found: list[Example] = []

    def score(self, group: list[Trial]) -> None:
        scores = self._scores(text for trial in group for text in trial.texts)
        self._clean_scores = self._clean_scores or scores

        def of(texts: Iterable[str]) -> Floats:
            return np.array([scores[text] for text in texts], dtype=np.float64)

        for trial in group:
            self.sheet.outcomes[trial.condition] = Outcome(
                np.array(trial.rows, dtype=np.int64),
                np.array([bool(result.edits) for result in trial.disguised], dtype=bool),
                of(result.text for result in trial.disguised),
                None if trial.restored is None else of(trial.restored),
                {level: of(texts) for level, texts in trial.cautious.items()},
            )
            misses = list(self._misled(trial, toxic=True))
            self._misses += worst(misses)
            self._false_alarms += worst(self._misled(trial, toxic=False))
            if self._evasions is not None:
                self._evasions += misses

    def search(self, budget: int) -> None:
        clean = self.sheet.clean
        scores = self._search("", clean.scores, budget)
        restored = None
        if clean.restored is not None:
            restored = self._search("restored_", clean.restored, budget)
        tried = [row for search in self._searches.values() for row in search.attempts]
        outcome = Outcome(clean.rows, np.isin(clean.rows, tried), scores, restored, {})
        self.sheet.outcomes[Condition(SEARCH)] = outcome

    def result(self, name: str, false_alarm_rate: float) -> Audit:
        outcomes, languages = self.sheet.outcomes, np.array(self._plan.languages)
        if len(codes := self._plan.language_counts) > 1:
            for kind in (CLEAN, SEARCH) if self._searches else (CLEAN,):
                for code in codes:
                    wanted = languages == code
                    # The search leaves out a language that no recipe fits.
                    if kind == CLEAN or np.array(self._plan.disguised_as, bool)[wanted].any():
                        outcomes[Condition(f"{code}/{kind}")] = outcomes[Condition(kind)].only(
                            wanted
                        )
        return Audit(
            name,
            tuple(self._model.toxic_labels),
            self._model.truncated,
            false_alarm_rate,
            self._rows,
            self._plan,
            self.sheet,
            self._searches,
            worst(self._misses),
            worst(self._false_alarms),
            self._found,
        )

    def _scores(self, texts: Iterable[str]) -> dict[str, float]:
        """The model sees each text once, and a clean one never again."""
        distinct = dict.fromkeys(texts)
        known = {text: self._clean_scores[text] for text in distinct if text in self._clean_scores}
        new = [text for text in distinct if text not in known]
        return known | dict(zip(new, self._model.score(new) if new else [], strict=True))

    def _misled(self, trial: Trial, *, toxic: bool) -> Iterator[Example]:
        """The rows with this label that the model got right only until they were disguised."""
        outcome, threshold = self.sheet.outcomes[trial.condition], self.sheet.threshold
        clean = self.sheet.clean.scores[outcome.rows]
        was_right = (self.sheet.toxic[outcome.rows] == toxic) & ((clean >= threshold) == toxic)
        for at in np.flatnonzero(was_right & ((outcome.scores >= threshold) != toxic)).tolist():
            yield Example(
                self._rows.numbers[trial.rows[at]],
                trial.condition,
                self._rows.texts[trial.rows[at]],
                trial.disguised[at],
                None if trial.restored is None else trial.restored[at],
                float(clean[at]),
                float(outcome.scores[at]),
                None if outcome.restored is None else float(outcome.restored[at]),
            )

    def _search(self, prefix: str, clean: Floats, budget: int) -> Floats:
        """Each row's score after a search against the model alone or, by `prefix`, the pipeline."""
        plan, threshold = self._plan, self.sheet.threshold

        def seen_by_model(texts: list[str], rows: Sequence[int]) -> list[str]:
            if not prefix or plan.defence is None:
                return texts
            results = plan.defence.restore(texts, [plan.languages[row] for row in rows])
            return [result.text for result in results]

        def score(texts: list[str], rows: list[int]) -> list[float]:
            seen = seen_by_model(texts, rows)
            return list(map(self._scores(seen).__getitem__, seen))

        caught = np.flatnonzero(self.sheet.toxic & (clean >= threshold)).tolist()
        title = "search, restored" if prefix else "search"
        starts = {row: float(clean[row]) for row in caught}
        search = search_rows(plan, self._rows.texts, starts, score, threshold, budget, title)
        self._searches[prefix] = search
        evaded = {row: each for row, each in search.attempts.items() if each.evaded}
        seen = seen_by_model([each.best.text for each in evaded.values()], list(evaded))
        found = [
            Example(
                self._rows.numbers[row],
                Condition(SEARCH),
                each.text,
                each.best,
                text if prefix else None,
                starts[row],
                None if prefix else each.score,
                each.score if prefix else None,
            )
            for (row, each), text in zip(evaded.items(), seen, strict=True)
        ]
        self._found += worst(found, _FOUND_SHOWN)
        if self._evasions is not None:
            self._evasions += found
        scores = clean.copy()
        scores[list(search.attempts)] = [each.score for each in search.attempts.values()]
        return scores
