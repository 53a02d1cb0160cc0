"""Why a disguised toxic tweet is caught or missed: whether a toxic word is left in plain sight."""

from collections.abc import Iterator

import numpy as np

from veilbench.eval import metrics
from veilbench.eval.context import Context
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.tables.davidson import split
from veilbench.eval.tables.table import CLASSIFIERS, TRAINING, Table
from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.obfuscation.english.targets import words_in
from veilbench.results.cells import Cell, cell


def _by_cue(context: Context) -> Iterator[Cell]:
    mixed = split(context, "mixed", "test")
    edited = np.array(context.rows("mixed", "test")[:]["intensity"]) > 0
    exposed = np.array([not TOXIC_WORDS.isdisjoint(words_in(text)) for text in mixed.texts])
    toxic = np.equal(mixed.labels, 1)
    kinds = {
        "not disguised at all": ~edited,
        "disguised, with a toxic word left": edited & exposed,
        "disguised, with no toxic word left": edited & ~exposed,
    }
    for name, kind in kinds.items():
        yield cell(name, "toxic tweets", "share", metrics.mean(kind[toxic]), rows=int(toxic.sum()))
    for detector in line_up(context, "davidson"):
        [given] = detector.answer(context, [mixed], split(context, "clean", "train"))
        for name, kind in kinds.items():
            if rows := np.flatnonzero(kind & toxic).tolist():
                yield from given.take(rows).cells(name, "recall")


TABLE = Table(
    "Toxic words left in plain sight",
    "Not in the paper. The toxic test tweets of mixed, by whether a word of veilbench's toxic-word "
    "lexicon still stands undisguised, and the recall of classifiers trained on clean tweets.",
    "davidson_obf",
    _by_cue,
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(apart=("share",)),
)
