"""How each technique breaks a word into subword pieces, beside the recall that it costs."""

from collections.abc import Iterator
from typing import NamedTuple

from veilbench.eval import metrics
from veilbench.eval.context import Context
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.tables.davidson import TECHNIQUES, split
from veilbench.eval.tables.table import CLASSIFIERS, TRAINING, Table
from veilbench.results.cells import Cell, cell
from veilbench.text.arrow import edits_from_array

BEFORE, AFTER = "pieces_before", "pieces_after"


class _Target(NamedTuple):
    tweet: int
    before: str
    after: str


def _pieces(context: Context) -> Iterator[Cell]:
    tests = [split(context, config, "test") for config in ("clean", *TECHNIQUES)]
    targets = {technique: _targets(context, technique) for technique in TECHNIQUES}
    for detector in line_up(context, "davidson"):
        clean, *attacked = detector.answer(context, tests, split(context, "clean", "train"))
        for technique, given in zip(TECHNIQUES, attacked, strict=True):
            if detector.count_pieces and given.flagged and targets[technique]:
                tweets, *sides = zip(*targets[technique], strict=True)
                fields = {"rows": len(set(tweets)), "model": detector.model}
                for metric, words in zip((BEFORE, AFTER), sides, strict=True):
                    mean = metrics.mean(detector.count_pieces(words), tweets)
                    yield cell(technique, detector.name, metric, mean, **fields)
            yield given.cell(technique, "recall_change", given.minus(clean, "recall"))
            yield from given.cells(technique, "recall")


def _targets(context: Context, technique: str) -> list[_Target]:
    rows = context.rows(technique, "test").with_format("arrow")[:]
    columns = (rows[name].to_pylist() for name in ("id", "label", "original"))
    tweets = zip(*columns, edits_from_array(rows["edits"]), strict=True)
    return [
        _Target(tweet, original[edit.start : edit.end], edit.text)
        for tweet, label, original, edits in tweets
        if label
        for edit in edits
    ]


TABLE = Table(
    "Subword pieces and recall",
    "Not in the paper, which blames tokenisation. The mean number of pieces that each model's "
    "tokenizer makes of a target in a toxic test tweet, before and after each technique, and the "
    "change in recall of that model, trained on clean tweets.",
    "davidson_obf",
    _pieces,
    headline=(BEFORE, AFTER, "recall_change"),
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(apart=(BEFORE, AFTER)),
)
