"""Tables 5 and 6 of the KOTOX paper: deobfuscation and sanitisation."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from veilbench.eval.context import Context
from veilbench.eval.metrics import average
from veilbench.eval.own_prompts import DEOBFUSCATION, SANITISATION
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.korean_rewrites import SETTINGS, Task, attempts, plan_lora
from veilbench.eval.systems.llms import (
    KOTOX_LLMS,
    is_paper_llm,
    llm_fields,
    llm_name,
    llms_not_run,
    sample,
)
from veilbench.eval.systems.prompts import prompter_for
from veilbench.eval.systems.restorers import restorers
from veilbench.eval.tables.rewrite_scores import (
    Metric,
    Outputs,
    similarity_metrics,
    toxicity_metrics,
)
from veilbench.eval.tables.table import LLMS, RESTORERS, Table
from veilbench.models.generation.llm import LLM
from veilbench.results.cells import Cell, cell, joined

_Figures: TypeAlias = Mapping[str, Mapping[str, Sequence[float]]]
"""Metric -> model -> the paper's figure for each of SETTINGS that it ran."""

_DEOBFUSCATION: _Figures = {
    "chrF": {
        "Qwen2.5": (15.31, 19.40, 36.32),
        "EXAONE3.5": (7.64, 14.39, 34.39),
        "Bllossom": (14.08, 21.14, 39.97),
        "GPT-4.1": (16.46, 23.07),
    },
    "BERTScore": {
        "Qwen2.5": (65.96, 68.93, 77.90),
        "EXAONE3.5": (60.60, 67.00, 78.12),
        "Bllossom": (65.09, 70.02, 78.05),
        "GPT-4.1": (73.39, 76.78),
    },
}
_SANITISATION: _Figures = {
    "chrF": {
        "Qwen2.5": (9.75, 14.96, 40.08),
        "EXAONE3.5": (5.08, 8.43, 36.37),
        "Bllossom": (6.14, 19.03, 45.65),
        "GPT-4.1": (16.48, 23.07),
    },
    "BERTScore": {
        "Qwen2.5": (63.84, 67.20, 79.20),
        "EXAONE3.5": (59.75, 63.91, 78.98),
        "Bllossom": (59.91, 69.35, 80.04),
        "GPT-4.1": (73.39, 76.78),
    },
}
_NO_LLM, _FLOOR = "no LLM", "The neutral sentence"
_TAKES = RESTORERS | LLMS | {"--epochs", "--seed"}
_RANKING = Ranking("cells", lower=("toxicity",), apart=(_FLOOR,))


class _Scoring(NamedTuple):
    metrics: Sequence[Metric]
    figures: _Figures

    def paper(self, metric: str, setting: str, column: str) -> float | None:
        figures = self.figures.get(metric, {}).get(column, ())
        return dict(zip(SETTINGS, figures, strict=False)).get(setting)

    def cells(
        self,
        row: str,
        column: str,
        runs: Sequence[Sequence[str]],
        rows: Mapping[str, Sequence[str]],
        **fields: Any,
    ) -> Iterator[Cell]:
        """Each metric's mean over the runs."""
        for name, score, why_none in self.metrics:
            scores = [score(Outputs(texts, rows["neutral"], rows["pair_id"])) for texts in runs]
            found = [each for each in scores if each]
            paper = self.paper(name, row, column)
            if found:
                size = len(rows["pair_id"])
                yield cell(row, column, name, average(found), paper=paper, rows=size, **fields)
            else:
                note = why_none if runs else fields["note"]
                yield cell(row, column, name, None, paper=paper, note=note)


def _compute(task: Task, figures: _Figures, context: Context) -> Iterator[Cell]:
    if context.planned is not None:
        context.planned |= plan_lora(context, task)
        return
    is_sanitisation = task.name == SANITISATION
    metrics = [*similarity_metrics(context)]
    if is_sanitisation:
        metrics += toxicity_metrics(context, task.config)
    # The paper's figures are on its authors' text.
    scoring = _Scoring(metrics, figures if task.config == "paper" else {})
    test = sample(context.rows(task.config, "test"), None)
    texts = test[task.source]
    for row, restore, fields in restorers(
        context, {"Copy the input": "none", "veilbench ko": "ko"}
    ):
        yield from scoring.cells(row, _NO_LLM, [restore(texts)], test, **fields)
    if is_sanitisation and not context.uses_stored:
        floor = scoring._replace(metrics=metrics[2:])
        yield from floor.cells(_FLOOR, _NO_LLM, [test["neutral"]], test)
    if context.llm:
        yield from _by_llm(context, context.llm, task, scoring)
    for known in llms_not_run(context.llm, KOTOX_LLMS):
        for setting in SETTINGS[: len(figures["chrF"][known.name])]:
            yield from scoring.cells(setting, known.name, [], test, **known.not_run(context.table))


def _by_llm(context: Context, llm: LLM, task: Task, scoring: _Scoring) -> Iterator[Cell]:
    test = context.rows(task.config, "test")
    chosen = sample(test, context.generated_rows)
    size = len(chosen["id"])
    sampled = f"{size} of {len(test)} rows" if size < len(test) else ""
    column = llm_name(llm, KOTOX_LLMS)
    prompter = prompter_for(context, task.name, column)
    for attempt in attempts(context, llm, task, prompter, chosen[task.source]):
        fields = llm_fields(
            llm,
            prompter,
            [reply for run in attempt.runs for reply in run],
            as_in_paper=attempt.as_in_paper and not sampled and is_paper_llm(llm, KOTOX_LLMS),
            note=joined(sampled, attempt.note),
            signature=attempt.signature,
        )
        runs = [[reply.usable_text for reply in run] for run in attempt.runs]
        yield from scoring.cells(attempt.setting, column, runs, chosen, **fields)


_WHOSE = {"paper": "the authors' text", "total": "our own text"}
_ABOUT_SCORES = (
    "Scored against the neutral sentence by chrF and multilingual BERTScore F1. "
    "An LLM's unusable reply is scored as an empty text."
)


def _deobfuscation(config: str) -> Table:
    task = Task(DEOBFUSCATION, config, "neutral_obfuscated")
    return Table(
        f"Deobfuscation of neutral Korean, on {_WHOSE[config]}",
        _ABOUT_SCORES,
        "kotox",
        partial(_compute, task, _DEOBFUSCATION),
        takes=_TAKES,
        llm_tasks=(task.name,),
        ranking=_RANKING,
    )


def _sanitisation(config: str) -> Table:
    task = Task(SANITISATION, config, "toxic_obfuscated")
    return Table(
        f"Sanitisation of toxic Korean, on {_WHOSE[config]}",
        f"{_ABOUT_SCORES} Toxicity is the named classifier's mean probability, in percent, over "
        "the usable replies; it cannot be compared with the paper's, from the Perspective API. "
        "veilbench ko only undoes disguises.",
        "kotox",
        partial(_compute, task, _SANITISATION),
        takes=_TAKES | {"--model", "--toxic-label"},
        llm_tasks=(task.name,),
        ranking=_RANKING,
    )


TABLE_5, TOTAL_5 = _deobfuscation("paper"), _deobfuscation("total")
TABLE_6, TOTAL_6 = _sanitisation("paper"), _sanitisation("total")
