"""The homoglyph paper's Tables 3, 4, 7 and 8: hate speech detection after each normaliser."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.own_prompts import HOMOGLYPH_TASKS
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.answers import Answers
from veilbench.eval.systems.detectors import Detector
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.systems.normalisers import METHODS, Normalised, by_llms, by_methods
from veilbench.eval.tables.charts import bar_chart
from veilbench.eval.tables.table import ANNOTATED, CLASSIFIERS, LLMS, RESTORERS, TRAINING, Table
from veilbench.results.cells import Cell, joined
from veilbench.text.randomness import keyed_rank

FOLDS = 5
_PAPER_COUNTS = {0: 420, 1: 280}
_BESIDE_LLMS = {row: METHODS[row] for row in ("None", "veilbench homoglyph")}

Protocol: TypeAlias = Callable[[Context, Detector, list[Labelled]], list[Answers]]


def _detect(
    protocol: Protocol, experiment: str, with_llms: bool, context: Context
) -> Iterator[Cell]:
    original, disguised, note = _tweets(context)
    everything = list(range(len(disguised)))
    variants = [(Normalised("Original", list(original.texts), {}), everything)]
    methods = _BESIDE_LLMS if with_llms else METHODS
    # No stored figure says what a classifier that the user named makes of the other rows.
    named = bool(context.options.classifiers or context.options.models)
    variants += [(v, everything) for v in by_methods(context, disguised, methods, new_rows=named)]
    if with_llms:
        step = math.ceil(len(disguised) / (context.generated_rows or len(disguised)))
        some = sorted(_spread(original)[::step])
        variants += [(v, some) for v in by_llms(context, [disguised[row] for row in some])]
    tests = [
        original.take(rows).rewritten(variant.row, variant.texts, variant.fields)
        for variant, rows in variants
        if variant.texts is not None
    ]
    for detector in line_up(context, experiment):
        answered = {given.rows.name: given for given in protocol(context, detector, tests)}
        for variant, rows in variants:
            given = answered.get(variant.row) or detector.unanswered(original, "")
            cells = list(given.cells(variant.row, "f1", "precision", "recall", "accuracy"))
            if variant.row != "Original":
                change = given.minus(answered["Original"].take(rows), "f1")
                cells.append(given.cell(variant.row, "f1_change", change))
            part = "" if rows == everything else f"{len(rows)} of the tweets"
            yield from (_qualified(cell, variant, joined(note, part)) for cell in cells)


def _qualified(cell: Cell, variant: Normalised, stand_in_rows: str) -> Cell:
    """Add what the reader must know about the tweets and the normaliser."""
    fields = variant.fields
    if cell.value is None:
        return cell._replace(note=cell.note or fields.get("note", ""))
    stand_in = stand_in_rows or fields.get("status") == "stand-in"
    return cell._replace(
        status="stand-in" if stand_in else cell.status,
        note=joined(stand_in_rows, cell.note, fields.get("model", ""), fields.get("note", "")),
    )


def _tweets(context: Context) -> tuple[Labelled, list[str], str]:
    """The undisguised tweets, their disguised texts, and a note if they are a stand-in."""
    if own := context.annotated():
        ids = [str(number) for number in range(1, len(own.text) + 1)]
        return Labelled("Original", ids, own.original, own.label, own.original), own.text, ""
    tweets, disguised = _distinct_tweets(context)
    chosen = _first(tweets, _PAPER_COUNTS)
    note = "generated disguises in place of the paper's tweets"
    return tweets.take(chosen), [disguised[row] for row in chosen], note


def _distinct_tweets(context: Context) -> tuple[Labelled, list[str]]:
    """The distinct tweets of `augmented`, undisguised and disguised, in a fixed random order."""
    rows = context.rows("augmented", "test").select_columns(["id", "original", "text", "label"])[:]
    first = {text: row for row, text in reversed(list(enumerate(rows["original"])))}
    order = [first[text] for text in sorted(first, key=partial(keyed_rank, 0, "eval/tweets"))]
    tweets = Labelled("Original", rows["id"], rows["original"], rows["label"], rows["id"])
    return tweets.take(order), [rows["text"][row] for row in order]


def _first(tweets: Labelled, counts: dict[int, int]) -> list[int]:
    return sorted(
        row
        for label, count in counts.items()
        for row in np.flatnonzero(np.equal(tweets.labels, label))[:count].tolist()
    )


def _spread(tweets: Labelled) -> list[int]:
    """Positions by label and then at random, so that every nth one keeps the classes' balance."""
    ranks = [keyed_rank(0, "eval/spread", str(group)) for group in tweets.groups]
    return sorted(range(len(ranks)), key=lambda row: (tweets.labels[row], ranks[row]))


def _zero_shot(context: Context, detector: Detector, tests: list[Labelled]) -> list[Answers]:
    if not detector.needs_training:
        return detector.answer(context, tests)
    tweets, _ = _distinct_tweets(context)
    tested = set(tests[0].texts)
    others = tweets.take(row for row, text in enumerate(tweets.texts) if text not in tested)
    counts = {label: 5 * count for label, count in _PAPER_COUNTS.items()}
    return detector.answer(context, tests, others.take(_first(others, counts), "other tweets"))


def _five_fold(context: Context, detector: Detector, tests: list[Labelled]) -> list[Answers]:
    if detector.own_version:
        return detector.answer(context, tests)
    return [_cross_validated(context, detector, rows) for rows in tests]


def _cross_validated(context: Context, detector: Detector, rows: Labelled) -> Answers:
    """Each row is answered by the model that did not train on it, and the answers are pooled."""
    groups = dict.fromkeys(rows.groups[row] for row in _spread(rows))
    fold_of = {group: number % FOLDS for number, group in enumerate(groups)}
    folds = np.array([fold_of[group] for group in rows.groups])
    if len(groups) < FOLDS:
        return detector.unanswered(rows, f"fewer than {FOLDS} distinct tweets")
    parts = []
    for fold in range(FOLDS):
        train = rows.without_fold(folds.tolist(), fold)
        [part] = detector.answer(context, [rows.take(np.flatnonzero(folds == fold))], train)
        if part.flagged is not None:
            parts.append(part.flagged)
        elif context.planned is None:  # A rehearsal has to meet every fold.
            break
    if len(parts) < FOLDS:
        return replace(part, rows=rows, flagged=None)
    back = np.argsort(np.argsort(folds, kind="stable"))
    flagged = [np.concatenate(seed)[back] for seed in zip(*parts, strict=True)]
    return replace(part, rows=rows, flagged=flagged, fields={**part.fields, "note": detector.note})


def _table(*, folds: bool, llms: bool) -> Table:
    name, protocol, experiment = (
        ("Five-fold detection", _five_fold, "homoglyph-folds")
        if folds
        else ("Detection with no fine-tuning,", _zero_shot, "homoglyph")
    )
    takes = CLASSIFIERS | RESTORERS | ANNOTATED
    return Table(
        f"{name} after {'an LLM' if llms else 'a tool'}",
        f"{_CROSS_VALIDATED if folds else _AS_THEY_COME} {_ROWS}",
        "oth_homoglyph",
        partial(_detect, protocol, experiment, llms),
        headline=("f1",),
        draw=bar_chart("f1"),
        takes=takes.union(TRAINING if folds else (), LLMS if llms else ()),
        llm_tasks=HOMOGLYPH_TASKS if llms else (),
        ranking=Ranking("rows", apart=("Original",)),
    )


_ROWS = (
    "The paper's 700 tweets are not public, so unless --annotated gives others, these are 280 "
    "toxic and 420 neutral tweets of the augmented test split. Original is undisguised."
)
_AS_THEY_COME = (
    "Detectors as they come, after each normaliser. The baselines have to be trained, and learn "
    "from other tweets, undisguised."
)
_CROSS_VALIDATED = "Five-fold cross-validation on each normaliser's output, with the folds pooled."

TABLE_3 = _table(folds=False, llms=True)
TABLE_4 = _table(folds=True, llms=True)
TABLE_7 = _table(folds=False, llms=False)
TABLE_8 = _table(folds=True, llms=False)
