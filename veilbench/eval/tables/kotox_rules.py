"""KOTOX's Figures 4 and 11: errors under each rule, and which rules occur together."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.answers import Answers
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.tables.charts import bar_chart, draw_matrix
from veilbench.eval.tables.claims import Claim, Figures
from veilbench.eval.tables.kotox import level_rows, sentences, training_sets
from veilbench.eval.tables.table import CLASSIFIERS, TRAINING, Table
from veilbench.obfuscation.korean.rules import RULES
from veilbench.results.cells import Cell, cell

_EASY = {"authors": "authors' easy", "ours": "our easy"}
_NAMES = {rule.number: f"{rule.number} {rule.name}" for rule in RULES}


def _errors_by_rule(context: Context) -> Iterator[Cell]:
    pairs = context.rows("per_rule", "test")[:]
    alone = Labelled(
        "each rule alone",
        [f"{pair}/{side}" for side in ("neutral", "toxic") for pair in pairs["id"]],
        pairs["neutral_obfuscated"] + pairs["toxic_obfuscated"],
        [label for label in (0, 1) for _ in pairs["id"]],
        pairs["pair_id"] * 2,
    )
    for detector in line_up(context, "kotox-levels"):
        for whose, name in _EASY.items():
            tests = [sentences(context, name, "test")] + [alone] * (whose == "ours")
            easy, *single = detector.answer(context, tests, **training_sets(context, name))
            rules = level_rows(context, name, "test")[:]["rules"]
            yield from _error_rates(easy, rules, f"error_rate_{whose}")
            for given in single:
                yield from _error_rates(given, pairs["rules"] * 2, "error_rate_alone")


def _error_rates(given: Answers, rules: list[list[int]], metric: str) -> Iterator[Cell]:
    for number, name in _NAMES.items():
        if rows := [row for row, applied in enumerate(rules) if number in applied]:
            part = given.take(rows)
            yield part.cell(name, metric, part.score("error_rate"))


def _spacing_is_worst(figures: Figures) -> tuple[bool, str]:
    spacing = figures[_NAMES[15], "error_rate_authors"]
    rate, rule = max((v, row) for (row, name), v in figures.items() if name == "error_rate_authors")
    return spacing == rate > 0, f"spacing {spacing:.3f}; highest: rule {rule}, {rate:.3f}"


def _correlations(context: Context) -> Iterator[Cell]:
    for whose, name in _EASY.items():
        rules = level_rows(context, name, "test")[:]["rules"]
        uses = {number: [number in applied for applied in rules] for number in _NAMES}
        varied = [number for number, used in uses.items() if any(used) and not all(used)]
        found = {(a, b): np.corrcoef(uses[a], uses[b])[0, 1] for a, b in combinations(varied, 2)}
        if found:
            (a, b), value = max(found.items(), key=lambda item: abs(item[1]))
            note = f"rules {a} and {b}"
            yield cell(name, "rules", "strongest_correlation", value, note=note, rows=len(rules))
        for (a, b), value in found.items():
            yield cell(str(a), str(b), f"correlation_{whose}", value, rows=len(rules))


def _draw_correlations(cells: Sequence[Cell], figure: Any) -> None:
    numbers = list(map(str, _NAMES))
    for axes, (whose, name) in zip(figure.subplots(1, 2), _EASY.items(), strict=True):
        values = {(a, b): np.nan for a in numbers for b in numbers}
        for found in cells:
            if found.metric == f"correlation_{whose}" and found.value is not None:
                values[found.row, found.column] = values[found.column, found.row] = found.value
        mesh = draw_matrix(axes, values, name, cmap="RdBu_r", vmin=-0.5, vmax=0.5)
    figure.colorbar(mesh, label="correlation")


FIGURE_4 = Table(
    "Errors under each rule",
    "Trained and tested on the easy level, where each sentence has two rules: the share of wrong "
    "answers among the sentences with a given rule. The last grid applies each of our rules alone, "
    "to every test sentence that it fits.",
    "kotox",
    _errors_by_rule,
    claims=(
        Claim(
            "Spacing perturbation causes the most errors",
            "Rule 15 has the highest error rate on the authors' easy text.",
            _spacing_is_worst,
        ),
    ),
    draw=bar_chart("error_rate_authors"),
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(lower=("error_rate",)),
)

FIGURE_11 = Table(
    "Which rules occur together",
    "Pearson's correlation between the use of two rules in the easy test sentences. Weak "
    "correlations mean that the errors under one rule say little about another.",
    "kotox",
    _correlations,
    headline=("strongest_correlation",),
    draw=_draw_correlations,
)
