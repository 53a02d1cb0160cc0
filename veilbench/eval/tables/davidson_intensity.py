"""Figure 3 of the structured obfuscation paper: scores by the number of disguised words."""

import math
from collections.abc import Iterator

from veilbench.eval import metrics
from veilbench.eval.context import Context
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.tables.charts import bar_chart
from veilbench.eval.tables.claims import Claim, Figures
from veilbench.eval.tables.davidson import split
from veilbench.eval.tables.table import CLASSIFIERS, TRAINING, Table
from veilbench.results.cells import Cell, cell

_BINS = {"0": (0, 0), "1": (1, 1), "2 or 3": (2, 3), "4 or more": (4, math.inf)}


def _by_intensity(context: Context) -> Iterator[Cell]:
    mixed = split(context, "mixed", "test")
    intensities = context.rows("mixed", "test")[:]["intensity"]
    bins = {
        name: [row for row, words in enumerate(intensities) if least <= words <= most]
        for name, (least, most) in _BINS.items()
    }
    bins = {name: rows for name, rows in bins.items() if rows}
    for detector in line_up(context, "davidson"):
        [given] = detector.answer(context, [mixed], split(context, "clean", "train"))
        for name, rows in bins.items():
            yield from given.take(rows).cells(name, "f1", "recall")
    for name, rows in bins.items():
        share = metrics.mean(mixed.take(rows).labels)
        yield cell(name, "tweets", "size", len(rows), rows=len(rows))
        yield cell(name, "tweets", "toxic_share", share, rows=len(rows))


def _heavy_disguise_is_easier(figures: Figures) -> tuple[bool, str]:
    """F1 alone would rise for a constant answer, because the last bin is nearly all toxic."""
    changes = {name: (figures["1", name], figures["4 or more", name]) for name in ("f1", "recall")}
    evidence = ", ".join(f"{name} {one:.3f} → {many:.3f}" for name, (one, many) in changes.items())
    return all(many > one for one, many in changes.values()), evidence


TABLE = Table(
    "By the number of disguised words",
    "Classifiers trained on clean tweets, tested on mixed. F1 rises with a bin's share of toxic "
    "tweets whatever the model does, as the majority class shows, so compare recall too.",
    "davidson_obf",
    _by_intensity,
    claims=(
        Claim(
            "Detection recovers when many words are disguised",
            "F1 and recall are both higher with four or more disguised words than with one.",
            _heavy_disguise_is_easier,
        ),
    ),
    draw=bar_chart("f1", "recall"),
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(apart=("tweets",)),
)
