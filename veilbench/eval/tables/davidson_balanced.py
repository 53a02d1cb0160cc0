"""Training on `balanced`, in which a disguise says nothing about the label."""

from collections.abc import Iterator

from veilbench.eval.context import Context
from veilbench.eval.corpora import MissingCorpus, ReleasedCorpus
from veilbench.eval.labelled import Labelled, labelled
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.systems.restorers import restored_sets
from veilbench.eval.tables.davidson import split
from veilbench.eval.tables.table import CLASSIFIERS, RESTORERS, TRAINING, Table
from veilbench.results.cells import Cell
from veilbench.results.signature import Signature


def _trained_on_balanced(context: Context) -> Iterator[Cell]:
    tests = [split(context, config, "test") for config in ("clean", "balanced", "mixed")]
    tests += _written_by_people(context)
    tests += restored_sets(context, tests, "en")
    for detector in line_up(context, "davidson"):
        for given in detector.answer(context, tests, split(context, "balanced", "train")):
            yield from given.cells(given.rows.name, "f1", "precision", "recall", "false_alarm_rate")


def _written_by_people(context: Context) -> list[Labelled]:
    try:
        corpus = ReleasedCorpus(context.options.release, "human_obf")
    except MissingCorpus as error:
        context.warn(f"Leaving out human_obf en. {error}")
        return []
    # A table's record holds the hashes of one corpus, so these rows are named in their cells.
    signature = Signature({"human_obf": corpus.manifest.data_version})
    rows = labelled("human_obf en", corpus.rows("en", "test"), groups="template")
    return [rows._replace(fields={"signature": signature})]


TABLE = Table(
    "Training on balanced disguises",
    "Not in the paper. Classifiers trained on balanced, where toxic and neutral tweets are "
    "disguised alike. Each row names its test set; human_obf en is all of HateCheck's test cases, "
    "hateful and harmless, disguised or not.",
    "davidson_obf",
    _trained_on_balanced,
    headline=("f1",),
    takes=CLASSIFIERS | TRAINING | RESTORERS,
    ranking=Ranking(lower=("false_alarm",)),
)
