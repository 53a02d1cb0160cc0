"""Figure 2 of the homoglyph paper: how much the choice of examples matters."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean, pstdev
from typing import Any

from veilbench.eval.context import Context
from veilbench.eval.own_prompts import HOMOGLYPH_TASKS
from veilbench.eval.systems.llms import (
    HOMOGLYPH_LLMS,
    is_paper_llm,
    llm_fields,
    llm_name,
    llms_not_run,
)
from veilbench.eval.systems.prompt_search import (
    EXAMPLE_COUNTS,
    search_prompts,
    search_size,
)
from veilbench.eval.systems.prompts import prompter_for
from veilbench.eval.tables.table import LLMS, Table
from veilbench.eval.text_metrics import word_cosine
from veilbench.models.generation.llm import LLM
from veilbench.results.cells import Cell, cell

_MEAN, _SPREAD = "word_cosine", "standard_deviation"
_UNNORMALISED = "None"


def _compute(context: Context) -> Iterator[Cell]:
    tuning = context.rows("augmented", "tuning")[:]
    untouched = fmean(map(word_cosine, tuning["text"], tuning["original"]))
    for count in EXAMPLE_COUNTS:
        yield cell(_UNNORMALISED, f"k = {count}", _MEAN, untouched, rows=len(tuning["text"]))
    if context.llm:
        yield from _searched(context, context.llm)
    absent = llms_not_run(context.llm, HOMOGLYPH_LLMS)
    for known, strategy, count in product(absent, HOMOGLYPH_TASKS, EXAMPLE_COUNTS):
        fields = known.not_run(context.table)
        yield cell(f"{known.name} {strategy}", f"k = {count}", _MEAN, None, **fields)


def _searched(context: Context, llm: LLM) -> Iterator[Cell]:
    name, size = llm_name(llm, HOMOGLYPH_LLMS), search_size(context)
    for strategy in HOMOGLYPH_TASKS:
        row = f"{name} {strategy}"
        prompter = prompter_for(context, strategy, row)
        trials = search_prompts(context, llm, prompter)
        for count in dict.fromkeys(len(trial.examples) for trial in trials):
            own = [trial for trial in trials if len(trial.examples) == count]
            fields = llm_fields(
                llm,
                prompter,
                [reply for trial in own for reply in trial.replies],
                as_in_paper=size.is_full and is_paper_llm(llm, HOMOGLYPH_LLMS),
                note=f"{len(own)} batches on {size.rows:,} rows",
            )
            cosines = [trial.cosine for trial in own]
            for metric, score in (_MEAN, fmean(cosines)), (_SPREAD, pstdev(cosines)):
                yield cell(row, f"k = {count}", metric, score, rows=size.rows, **fields)


def _draw(cells: Sequence[Cell], figure: Any) -> None:
    axes = figure.subplots()
    spreads = {(made.row, made.column): made.value for made in cells if made.metric == _SPREAD}
    for row in dict.fromkeys(made.row for made in cells):
        points = [made for made in cells if (made.row, made.metric) == (row, _MEAN)]
        axes.errorbar(
            [int(made.column.removeprefix("k = ")) for made in points],
            [made.value for made in points],
            [spreads.get((row, made.column), 0) for made in points],
            label=row + " (stand-in)" * (points[0].status == "stand-in"),
            **({"color": "black"} if row == _UNNORMALISED else {"marker": "o", "capsize": 3}),
        )
    axes.set(xlabel="examples in the prompt", ylabel="word cosine", xticks=EXAMPLE_COUNTS)
    figure.legend(loc="outside right center")


FIGURE_2 = Table(
    "The search for in-context examples",
    "Mean word cosine on the tuning split with k examples from the prompt split, and its "
    "standard deviation over the batches of examples. The other tables use the best prompt.",
    "oth_homoglyph",
    _compute,
    headline=(_MEAN,),
    draw=_draw,
    takes=LLMS,
    llm_tasks=HOMOGLYPH_TASKS,
)
