"""What people's disguises cost each detector, and what restoring wins back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from veilbench.builders.human_obf.configs import CONFIGS, WORDS, language_of
from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.profiles import ENGLISH_DETECTOR
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.detectors import Detector
from veilbench.eval.systems.line_up import line_up
from veilbench.eval.systems.restorers import restored_sets
from veilbench.eval.tables.human_cases import Case, method_for, parts_by_kind, read_cases
from veilbench.eval.tables.table import CLASSIFIERS, RESTORERS, Table
from veilbench.models.baselines import TRIVIAL
from veilbench.results.cells import Cell

_STAND_IN = "trained on undisguised validation cases, in place of a real classifier"


def _detection(context: Context) -> Iterator[Cell]:
    detectors = [
        replace(each, status="stand-in", note=_STAND_IN) if each.needs_training else each
        for each in line_up(context, "human")
        if each.name not in TRIVIAL
    ]
    for config in CONFIGS:
        # A list of profanities has no harmless side.
        if config != WORDS:
            english = language_of(config) == "en"
            able = [each for each in detectors if english or each.name != ENGLISH_DETECTOR.name]
            yield from _on_config(context, config, able)


def _on_config(context: Context, config: str, detectors: Sequence[Detector]) -> Iterator[Cell]:
    cases, method = read_cases(context, config), method_for(language_of(config))
    pairs = [case for case in cases if case.is_paired and case.label]
    disguised = _labelled(f"{config}, disguised", pairs)
    originals = disguised.rewritten(f"{config}, original", [case.original for case in pairs], {})
    toxic = [originals, disguised, *restored_sets(context, [disguised], method)]
    harmless = [_labelled(f"{config}, harmless", [c for c in cases if c.is_plain and not c.label])]
    harmless += restored_sets(context, harmless, method)
    train = _training_cases(context, config, pairs)
    for detector in detectors:
        answers = detector.answer(
            context, toxic + harmless, train if detector.needs_training else None
        )
        for name, positions in parts_by_kind(config, pairs):
            for given in answers[: len(toxic)]:
                if given.flagged is not None or name == config:
                    row = name + given.rows.name.removeprefix(config)
                    yield from given.take(positions).cells(row, "recall")
        for given in answers[len(toxic) :]:
            yield from given.cells(given.rows.name, "false_alarm_rate")


def _training_cases(context: Context, config: str, tested: Sequence[Case]) -> Labelled:
    """A respelling has its own template, so its original may be in `validation`: leave that out."""
    plain = [case for case in read_cases(context, config, "validation") if case.is_plain]
    originals = {case.original.rstrip(".") for case in tested}
    seen = {case.template for case in plain if case.text.rstrip(".") in originals}
    return _labelled(f"{config} validation", [c for c in plain if c.template not in seen])


def _labelled(name: str, cases: Sequence[Case]) -> Labelled:
    fields = "id", "text", "label", "template"
    ids, texts, labels, templates = ([getattr(case, f) for case in cases] for f in fields)
    return Labelled(name, ids, texts, labels, templates)


TABLE = Table(
    "Detectors on disguises that people wrote",
    "Recall on the hateful true pairs of human_obf's test splits, by config and kind: on the "
    "original, on the disguised text, and on that text restored by the language's own method, or "
    "else by the most general one. Read it beside the false alarms on undisguised harmless cases, "
    "many of which were written to mislead. Intervals resample templates.",
    "human_obf",
    _detection,
    takes=CLASSIFIERS | RESTORERS,
    ranking=Ranking(lower=("false_alarm",)),
)
