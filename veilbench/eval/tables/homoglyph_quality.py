"""Tables 1, 2, 5 and 6 of the homoglyph paper: how close normalised text is to the original."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.metrics import mean
from veilbench.eval.options import command
from veilbench.eval.own_prompts import HOMOGLYPH_TASKS
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.llms import HOMOGLYPH_LLMS, sample
from veilbench.eval.systems.normalisers import Normalised, by_llms, by_methods
from veilbench.eval.tables.table import ANNOTATED, LLMS, RESTORERS, Table
from veilbench.eval.text_metrics import character_distance, word_cosine, word_distance
from veilbench.results.cells import Cell, cell, joined

_METRICS = {
    "word_cosine": word_cosine,
    "word_distance": word_distance,
    "character_distance": character_distance,
}
_PAPER_ROWS = (
    *("None", "Unidecode", "cyrtranslit", "NFC", "NFKD"),
    *(f"{known.name} {strategy}" for known in HOMOGLYPH_LLMS for strategy in HOMOGLYPH_TASKS),
)
_ANNOTATED = ("--annotated", "FILE")
_OWN_ROWS = "your own rows, not the paper's 700"


class _Measure(NamedTuple):
    """The paper's figures are for the first metric, in the order of `_PAPER_ROWS`."""

    metrics: tuple[str, ...]
    figures: tuple[float, ...]

    def paper(self, row: str, metric: str) -> float | None:
        figures = dict(zip(_PAPER_ROWS, self.figures, strict=True))
        return figures.get(row) if metric == self.metrics[0] else None


def _on_test_split(measure: _Measure, context: Context) -> Iterator[Cell]:
    for column, config in ("test", "augmented"), ("unseen words", "unseen_words"):
        rows = context.rows(config, "test").select_columns(["text", "original"])[:]
        for normalised in by_methods(context, rows["text"]):
            for made in _cells(measure, normalised, column, rows["original"]):
                yield made if config == "augmented" else made._replace(paper=None)
    test = context.rows("augmented", "test")
    chosen = sample(test, context.generated_rows)
    for normalised in by_llms(context, chosen["text"]):
        for made in _cells(measure, normalised, "test", chosen["original"]):
            size = len(chosen["text"])
            yield made if size == len(test) else _stand_in(made, f"{size} of {len(test):,} rows")


def _on_annotated(measure: _Measure, context: Context) -> Iterator[Cell]:
    if (rows := context.annotated()) is None:
        yours = command(context.table, *_ANNOTATED)
        note = f"The paper's 700 tweets are not public. To use your own: {yours}"
        for row in _PAPER_ROWS[:5]:
            yield from _cells(measure, Normalised(row, None, {"note": note}), "tweets", [])
        for normalised in by_llms(context, None, *_ANNOTATED):
            yield from _cells(measure, normalised, "tweets", [])
        return
    limit = context.generated_rows
    for group, originals in (
        (by_methods(context, rows.text), rows.original),
        (by_llms(context, rows.text[:limit], *_ANNOTATED), rows.original[:limit]),
    ):
        note = _OWN_ROWS + f"; the first {limit}" * (len(originals) < len(rows.text))
        for normalised in group:
            for made in _cells(measure, normalised, "tweets", originals):
                yield _stand_in(made, note)


def _cells(
    measure: _Measure, normalised: Normalised, column: str, originals: Sequence[str]
) -> Iterator[Cell]:
    row, texts, fields, _ = normalised
    for metric in measure.metrics:
        score = mean(list(map(_METRICS[metric], texts, originals))) if texts else None
        paper, rows = measure.paper(row, metric), len(originals) if texts else None
        yield cell(row, column, metric, score, paper=paper, rows=rows, **fields)


def _stand_in(made: Cell, note: str) -> Cell:
    if made.value is None:
        return made
    return made._replace(status="stand-in", note=joined(note, made.note))


_COSINE = ("word_cosine",)
_DISTANCES = ("word_distance", "character_distance")
_RANKING = Ranking("rows", lower=_DISTANCES)
_ABOUT_COSINE = "Mean cosine between the sets of word tokens; higher is better. "
_ABOUT_DISTANCE = "Mean Levenshtein distance in word tokens, as in the paper, and in characters. "
_ABOUT_FAILURES = "An LLM's unusable reply is scored as an empty text."
_ABOUT_UNSEEN = "No restorer has learnt from the spellings under “unseen words”. "

TABLE_1 = Table(
    "Similarity of normalised tweets to their originals",
    _ABOUT_COSINE + _ABOUT_UNSEEN + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_test_split, _Measure(_COSINE, (0.64, 0.78, 0.77, 0.64, 0.62, 0.91, 0.96, 0.81, 0.89))
    ),
    takes=RESTORERS | LLMS,
    llm_tasks=HOMOGLYPH_TASKS,
    ranking=_RANKING,
)
TABLE_2 = Table(
    "Similarity of normalised real tweets to a person's normalisation",
    _ABOUT_COSINE + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_annotated, _Measure(_COSINE, (0.53, 0.69, 0.69, 0.52, 0.53, 0.75, 0.89, 0.57, 0.65))
    ),
    takes=RESTORERS | LLMS | ANNOTATED,
    llm_tasks=HOMOGLYPH_TASKS,
    needs_annotated=True,
    ranking=_RANKING,
)
TABLE_5 = Table(
    "Distance of normalised tweets from their originals",
    _ABOUT_DISTANCE + _ABOUT_UNSEEN + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_test_split,
        _Measure(_DISTANCES, (6.20, 4.04, 3.93, 6.46, 6.59, 2.10, 1.03, 4.33, 2.73)),
    ),
    takes=RESTORERS | LLMS,
    llm_tasks=HOMOGLYPH_TASKS,
    ranking=_RANKING,
)
TABLE_6 = Table(
    "Distance of normalised real tweets from a person's normalisation",
    _ABOUT_DISTANCE + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_annotated,
        _Measure(_DISTANCES, (10.69, 6.95, 6.95, 10.73, 10.80, 7.08, 3.44, 12.96, 10.59)),
    ),
    takes=RESTORERS | LLMS | ANNOTATED,
    llm_tasks=HOMOGLYPH_TASKS,
    needs_annotated=True,
    ranking=_RANKING,
)
