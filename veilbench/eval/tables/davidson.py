"""Tables 6, 7 and 8 of "Robustness Evaluation of Hate Speech Detection Models Under Structured
Adversarial Obfuscation"."""

from collections.abc import Iterator

from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled, labelled
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.attacks import attacked_sets
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.systems.restorers import restored_sets
from veilbench.eval.tables.charts import bar_chart
from veilbench.eval.tables.claims import Claim, Figures
from veilbench.eval.tables.table import CLASSIFIERS, RECIPES, RESTORERS, TRAINING, Table
from veilbench.results.cells import Cell

TECHNIQUES = ("substitution", "phonetic", "spacing", "masking", "elongation", "composite")


def split(context: Context, config: str, name: str) -> Labelled:
    return labelled(config, context.rows(config, name))


def _under_own_recipes(context: Context) -> list[Labelled]:
    if not context.options.recipes:
        return []
    targets = context.rows("clean", "test")[:]["targets"]
    return attacked_sets(context, "en", split(context, "clean", "test"), targets)


def _main_results(context: Context) -> Iterator[Cell]:
    tests = [split(context, config, "test") for config in ("clean", "mixed", "realistic")]
    tests += _under_own_recipes(context)
    tests += restored_sets(context, tests, "en")
    for detector in line_up(context, "davidson"):
        clean, *_ = answers = detector.answer(context, tests, split(context, "clean", "train"))
        for given in answers:
            yield from given.cells(given.rows.name, "f1", "precision", "recall", "accuracy")
            if given is not clean:
                yield given.cell(given.rows.name, "f1_change", given.minus(clean, "f1"))


def _per_technique(context: Context) -> Iterator[Cell]:
    tests = [split(context, technique, "test") for technique in TECHNIQUES]
    tests += _under_own_recipes(context)
    for detector in line_up(context, "davidson"):
        for given in detector.answer(context, tests, split(context, "clean", "train")):
            yield from given.cells(given.rows.name, "f1", "recall")


def _recovery(context: Context) -> Iterator[Cell]:
    tests = [split(context, config, "test") for config in ("clean", "mixed")]
    for detector in line_up(context, "davidson"):
        clean, attacked = detector.answer(context, tests, split(context, "clean", "train"))
        unharmed, recovered = detector.answer(context, tests, split(context, "mixed", "train"))
        yield from clean.cells("clean → clean", "f1")
        yield from attacked.cells("clean → mixed", "f1")
        yield attacked.cell("degradation", "f1", attacked.minus(clean, "f1"))
        yield from recovered.cells("mixed → mixed", "f1")
        yield recovered.cell("recovery", "f1", recovered.minus(attacked, "f1"))
        yield from unharmed.cells("mixed → clean", "f1")


def _recall_collapses(figures: Figures) -> tuple[bool, str]:
    precision, recall = figures["mixed", "precision"], figures["mixed", "recall"]
    before = figures["clean", "recall"]
    evidence = f"recall {before:.3f} → {recall:.3f}, precision {precision:.3f}"
    return precision > 0.9 and before - recall >= 0.2, evidence


def _realistic_is_like_mixed(figures: Figures) -> tuple[bool, str]:
    gap = figures["realistic", "f1"] - figures["mixed", "f1"]
    return abs(gap) <= 0.01, f"realistic − mixed = {gap:+.3f}"


def _elongation_is_weakest(figures: Figures) -> tuple[bool, str]:
    weakest = max(TECHNIQUES, key=lambda technique: figures[technique, "f1"])
    evidence = f"highest F1: {weakest}, {figures[weakest, 'f1']:.3f}"
    if weakest != "elongation":
        evidence += f"; elongation {figures['elongation', 'f1']:.3f}"
    return weakest == "elongation", evidence


def _retraining_recovers(figures: Figures) -> tuple[bool, str]:
    clean, retrained = figures["clean → clean", "f1"], figures["mixed → mixed", "f1"]
    evidence = f"F1 {retrained:.3f}, against {clean:.3f} on clean text"
    return round(clean - retrained, 6) <= 0.03, evidence


TABLE_6 = Table(
    "Clean, mixed and realistic text",
    "Classifiers trained on clean tweets. F1, precision and recall are those of the toxic class. "
    "A restored row is the same test set after our English restorer, with no retraining. "
    "The paper's accuracy of 0.994 for DistilBERT cannot go with its precision and recall; "
    "0.944 can.",
    "davidson_obf",
    _main_results,
    headline=("f1",),
    claims=(
        Claim(
            "Under obfuscation recall collapses while precision holds",
            "On mixed, recall falls by 0.2 or more and precision stays above 0.9.",
            _recall_collapses,
        ),
        Claim(
            "Realistic text is about as hard as mixed",
            "Their F1 differs by 0.01 or less.",
            _realistic_is_like_mixed,
        ),
    ),
    draw=bar_chart("f1"),
    takes=CLASSIFIERS | TRAINING | RESTORERS | RECIPES,
    languages=("en",),
    ranking=Ranking(),
)

TABLE_7 = Table(
    "One technique at a time",
    "Classifiers trained on clean tweets, tested on tweets disguised with one technique.",
    "davidson_obf",
    _per_technique,
    headline=("f1",),
    claims=(
        Claim(
            "Elongation is the weakest attack",
            "It leaves the highest F1 of the six techniques.",
            _elongation_is_weakest,
        ),
    ),
    draw=bar_chart("f1"),
    takes=CLASSIFIERS | TRAINING | RECIPES,
    languages=("en",),
    ranking=Ranking(),
)

TABLE_8 = Table(
    "Training on disguised text",
    "Rows read: trained on → tested on. Degradation is the change from clean to mixed test text, "
    "and recovery is what training on mixed text wins back.",
    "davidson_obf",
    _recovery,
    claims=(
        Claim(
            "Retraining comes back to within 0.03 of clean F1",
            "mixed → mixed is at most 0.03 below clean → clean.",
            _retraining_recovers,
        ),
    ),
    takes=CLASSIFIERS | TRAINING,
    ranking=Ranking(apart=("degradation", "recovery")),
)
