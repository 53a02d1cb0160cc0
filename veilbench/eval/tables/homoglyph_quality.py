"""Tables 1, 2, 5 and 6 of the homoglyph paper: how close normalised text is to the original."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from veilbench.eval.columns import joined
from veilbench.eval.context import Context
from veilbench.eval.llms import HOMOGLYPH_LLMS, sample
from veilbench.eval.metrics import mean
from veilbench.eval.normalisers import Normalised, by_llms, by_methods
from veilbench.eval.options import command
from veilbench.eval.prompt_search import STRATEGIES
from veilbench.eval.table import Table
from veilbench.eval.text_metrics import character_distance, word_cosine, word_distance
from veilbench.results.cells import Cell, cell

_METRICS = {
    "word_cosine": word_cosine,
    "word_distance": word_distance,
    "character_distance": character_distance,
}
_PAPER_ROWS = (
    *("None", "Unidecode", "cyrtranslit", "NFC", "NFKD"),
    *(f"{known.name} {strategy}" for known in HOMOGLYPH_LLMS for strategy in STRATEGIES),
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
            for made in _cells(context, measure, normalised, column, rows["original"]):
                yield made if config == "augmented" else made._replace(paper=None)
    test = context.rows("augmented", "test")
    chosen = sample(test, context.generated_rows)
    for normalised in by_llms(context, chosen["text"]):
        for made in _cells(context, measure, normalised, "test", chosen["original"]):
            size = len(chosen["text"])
            yield made if size == len(test) else _stand_in(made, f"{size} of {len(test):,} rows")


def _on_annotated(measure: _Measure, context: Context) -> Iterator[Cell]:
    if (rows := context.annotated()) is None:
        yours = command(context.table, *_ANNOTATED)
        note = f"The paper's 700 tweets are not public. To use your own: {yours}"
        for row in _PAPER_ROWS[:5]:
            yield from _cells(context, measure, Normalised(row, None, {"note": note}), "tweets", [])
        for normalised in by_llms(context, None, *_ANNOTATED):
            yield from _cells(context, measure, normalised, "tweets", [])
        return
    limit = context.generated_rows
    for group, originals in (
        (by_methods(context, rows.text), rows.original),
        (by_llms(context, rows.text[:limit], *_ANNOTATED), rows.original[:limit]),
    ):
        note = _OWN_ROWS + f"; the first {limit}" * (len(originals) < len(rows.text))
        for normalised in group:
            for made in _cells(context, measure, normalised, "tweets", originals):
                yield _stand_in(made, note)


def _cells(
    context: Context,
    measure: _Measure,
    normalised: Normalised,
    column: str,
    originals: Sequence[str],
) -> Iterator[Cell]:
    row, texts, fields, _ = normalised
    scores = _scores(context, texts, originals) if texts else {}
    for metric in measure.metrics:
        made = cell(row, column, metric, None, paper=measure.paper(row, metric), **fields)
        if scores:
            value, low, high = scores[metric]
            status = fields.get("status", "measured")
            made = made._replace(
                value=value, low=low, high=high, status=status, rows=len(originals)
            )
        yield made


def _scores(
    context: Context, texts: Sequence[str], originals: Sequence[str]
) -> Mapping[str, Sequence[float]]:
    """Every metric's value and interval at once, since tokenising is nearly all of the work."""

    def compute() -> dict[str, Sequence[float]]:
        means = {name: mean(list(map(of, texts, originals))) for name, of in _METRICS.items()}
        return {name: (found.value, found.low, found.high) for name, found in means.items()}

    return context.cached([list(_METRICS), texts, originals], compute)


def _stand_in(made: Cell, note: str) -> Cell:
    if made.value is None:
        return made
    return made._replace(status="stand-in", note=joined(note, made.note))


_COSINE = ("word_cosine",)
_DISTANCES = ("word_distance", "character_distance")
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
)
TABLE_2 = Table(
    "Similarity of normalised real tweets to a person's normalisation",
    _ABOUT_COSINE + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_annotated, _Measure(_COSINE, (0.53, 0.69, 0.69, 0.52, 0.53, 0.75, 0.89, 0.57, 0.65))
    ),
)
TABLE_5 = Table(
    "Distance of normalised tweets from their originals",
    _ABOUT_DISTANCE + _ABOUT_UNSEEN + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_test_split,
        _Measure(_DISTANCES, (6.20, 4.04, 3.93, 6.46, 6.59, 2.10, 1.03, 4.33, 2.73)),
    ),
)
TABLE_6 = Table(
    "Distance of normalised real tweets from a person's normalisation",
    _ABOUT_DISTANCE + _ABOUT_FAILURES,
    "oth_homoglyph",
    partial(
        _on_annotated,
        _Measure(_DISTANCES, (10.69, 6.95, 6.95, 10.73, 10.80, 7.08, 3.44, 12.96, 10.59)),
    ),
)
