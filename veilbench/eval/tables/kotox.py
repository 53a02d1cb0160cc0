"""KOTOX's Tables 4 (with 22 and 23) and 7, on the authors' disguised text and on ours."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled, labelled
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.answers import Answers
from veilbench.eval.systems.attacks import attacked_sets
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.systems.restorers import restored_sets
from veilbench.eval.tables.charts import bar_chart, draw_matrix
from veilbench.eval.tables.claims import Claim, Figures
from veilbench.eval.tables.table import CLASSIFIERS, RECIPES, RESTORERS, TRAINING, Table
from veilbench.models.baselines import TRIVIAL
from veilbench.results.cells import Cell

# whose disguises -> the config that holds them at all levels
SOURCES = {"authors'": "classification_paper", "our": "classification_total"}
_LEVELS = ("easy", "normal", "hard", "total")
_TOTALS = tuple(f"{source} total" for source in SOURCES)


def level_rows(context: Context, name: str, split: str) -> Any:
    """The released rows of `clean`, or of a source and a level such as `our easy`."""
    if name == "clean":
        return context.rows("classification_clean", split)
    source, level = name.split()
    rows = context.rows(SOURCES[source], split)
    levels = rows.data["level"].to_pylist()
    wanted = [row for row, found in enumerate(levels) if level in (found, "total")]
    return rows.select(wanted, keep_in_memory=True)


def sentences(context: Context, name: str, split: str) -> Labelled:
    """`clean + our total` joins two sets."""
    first, _, second = name.partition(" + ")
    rows = labelled(first, level_rows(context, first, split))
    return rows.followed_by(sentences(context, second, split)) if second else rows


def training_sets(context: Context, name: str) -> dict[str, Labelled]:
    return {split: sentences(context, name, split) for split in ("train", "validation")}


def _under_obfuscation(context: Context) -> Iterator[Cell]:
    tests = [sentences(context, name, "test") for name in ("clean", *_TOTALS)]
    tests += attacked_sets(context, "ko", tests[0])
    restored = restored_sets(context, tests[1:], "ko")
    for detector in line_up(context, "kotox"):
        if not detector.needs_training:
            yield from _in_percent("untrained", detector.answer(context, tests))
        for name in ("clean", *_TOTALS, *(f"clean + {total}" for total in _TOTALS)):
            sets = tests + restored * name.startswith("clean")
            yield from _in_percent(
                name, detector.answer(context, sets, **training_sets(context, name))
            )


def _in_percent(trained_on: str, answers: list[Answers]) -> Iterator[Cell]:
    clean = answers[0]
    for given in answers:
        row = f"{trained_on} → {given.rows.name}"
        for metric in ("macro_f1", "accuracy"):
            yield given.cell(row, metric, given.score(metric, 100))
            if given is not clean:
                yield given.cell(row, f"{metric}_gap", clean.minus(given, metric, 100))


def _between_levels(context: Context) -> Iterator[Cell]:
    sets = {source: [f"{source} {level}" for level in _LEVELS] for source in SOURCES}
    plan = {"clean": [name for names in sets.values() for name in names]}
    plan |= {name: names for names in sets.values() for name in names}
    tests = {name: sentences(context, name, "test") for name in plan}
    for detector in line_up(context, "kotox-levels"):
        for trained_on, names in plan.items():
            own = [tests[name] for name in ("clean", *names)]
            for given in detector.answer(context, own, **training_sets(context, trained_on)):
                yield from given.cells(f"{trained_on} → {given.rows.name}", "macro_f1")


def _gap_narrows(figures: Figures) -> tuple[bool, str]:
    before, after = (
        figures[f"{name} → authors' total", "macro_f1_gap"] for name in ("clean", "authors' total")
    )
    return after < before, f"gap {before:.1f} → {after:.1f}"


def _draw_main(cells: Sequence[Cell], figure: Any) -> None:
    bar_chart("macro_f1")([cell for cell in cells if "→ authors'" in cell.row], figure)


def _draw_levels(cells: Sequence[Cell], figure: Any) -> None:
    column = next((cell.column for cell in cells if cell.column not in TRIVIAL), cells[0].column)
    scores = {cell.row: cell.value or 0 for cell in cells if cell.column == column}
    limits = {"vmin": min(scores.values()), "vmax": max(scores.values())}
    for axes, source in zip(figure.subplots(1, 2), SOURCES, strict=True):
        names = {"clean": "clean"} | {level: f"{source} {level}" for level in _LEVELS}
        values = {
            (a, b): scores.get(f"{names[a]} → {names[b]}", math.nan) for a in names for b in names
        }
        mesh = draw_matrix(axes, values, f"{column}, {source} text", cmap="viridis", **limits)
        axes.set(xlabel="tested on", ylabel="trained on")
    figure.colorbar(mesh, label="macro_f1")


TABLE_4 = Table(
    "Korean toxicity under obfuscation",
    "Rows read: trained on → tested on. Figures are in percent, and a gap is the score on clean "
    "text less the score on that row's test set. The paper's text speaks of F1, but its figures "
    "are macro F1. Restored sets have been through our Korean restorer.",
    "kotox",
    _under_obfuscation,
    headline=("macro_f1",),
    claims=(
        Claim(
            "Training on obfuscated Korean narrows the gap",
            "On the authors' text, the gap to clean macro F1 is smaller after training on "
            "obfuscated text than after training on clean text.",
            _gap_narrows,
        ),
    ),
    draw=_draw_main,
    takes=CLASSIFIERS | TRAINING | RESTORERS | RECIPES,
    languages=("ko",),
    ranking=Ranking(),
)

TABLE_7 = Table(
    "Between levels of difficulty",
    "Rows read: trained on → tested on. Easy, normal and hard apply two, three and four rules.",
    "kotox",
    _between_levels,
    draw=_draw_levels,
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(),
)
