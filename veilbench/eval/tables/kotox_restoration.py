"""How well the `ko` restorer undoes each level and rule, and how much clean text it changes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from veilbench.builders.korean_comments import read_comments
from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.metrics import mean
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.attacks import Attacked, attacks
from veilbench.eval.systems.restorers import restorers
from veilbench.eval.tables.table import RECIPES, RESTORERS, Table
from veilbench.eval.text_metrics import chrf_estimate
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.results.cells import Cell, cell

_COPY, _KO = "Copy the input", "veilbench ko"
_COMMENTS = "Informal comments, held out"


class _Sentence(NamedTuple):
    clean: str
    disguised: str
    pair_id: str
    level: str
    rules: list[int]


def _sentences(context: Context, config: str, split: str = "test") -> list[_Sentence]:
    return [
        _Sentence(row[side], row[f"{side}_obfuscated"], row["pair_id"], row["level"], row["rules"])
        for row in context.rows(config, split)
        for side in ("neutral", "toxic")
    ]


def _compared(
    context: Context, row: str, metric: str, part: list[_Sentence], attack: Attacked | None = None
) -> Iterator[Cell]:
    if not part:
        return
    clean, disguised, pair_ids, _, _ = zip(*part, strict=True)
    methods = {_COPY: "none", _KO: "ko"}
    for column, restore, fields in restorers(context, methods, new_rows=bool(attack)):
        score = chrf_estimate(restore(disguised), clean, pair_ids)
        fields = attack.fields | fields if attack else fields
        yield cell(row, column, metric, score, rows=len(part), **fields)


def _restoration(context: Context) -> Iterator[Cell]:
    authors, ours, alone = (_sentences(context, name) for name in ("paper", "total", "per_rule"))
    for whose, sentences in ("Authors'", authors), ("Ours", ours):
        yield from _compared(context, f"{whose}, all levels", "chrF", sentences)
        for level in LEVELS:
            part = [sentence for sentence in sentences if sentence.level == level]
            yield from _compared(context, f"{whose}, {level}", "chrF", part)
    for metric, sentences in ("chrF_authors_with_rule", authors), ("chrF_rule_alone", alone):
        for rule in RULES:
            part = [sentence for sentence in sentences if rule.number in sentence.rules]
            yield from _compared(context, f"{rule.number} {rule.name}", metric, part)
    clean = [sentence.clean for sentence in ours]
    for attack in attacks(context, "ko", clean, clean):
        part = [s._replace(disguised=text) for s, text in zip(ours, attack.texts, strict=True)]
        yield from _compared(context, attack.name, "chrF", part, attack)


def _harm(context: Context) -> Iterator[Cell]:
    for split in "validation", "test":
        texts, _, pair_ids, _, _ = zip(*_sentences(context, "easy", split), strict=True)
        yield from _changes(context, f"KOTOX clean {split}", texts, pair_ids)
    try:
        comments = _held_out_comments(context)
    except VeilbenchError:
        note = "Needs a full release, and the BEEP! comments from the network or VEILBENCH_SOURCES"
        for metric in "changed_percent", "chrF":
            yield cell(_COMMENTS, _KO, metric, None, note=note)
    else:
        yield from _changes(context, _COMMENTS, comments, comments)


def _held_out_comments(context: Context) -> list[str]:
    if context.corpus and context.corpus.manifest.sample:
        raise VeilbenchError("A run on the sample downloads nothing.")
    return read_comments().test


def _changes(
    context: Context, row: str, texts: Sequence[str], groups: Sequence[str]
) -> Iterator[Cell]:
    for column, restore, fields in restorers(context, {_KO: "ko"}):
        restored = restore(texts)
        changed = [before != after for before, after in zip(texts, restored, strict=True)]
        for metric, score in (
            ("changed_percent", mean(changed, groups) * 100),
            ("chrF", chrf_estimate(restored, texts, groups)),
        ):
            yield cell(row, column, metric, score, rows=len(texts), **fields)


RESTORATION = Table(
    "Restoring Korean without an LLM, by level and by rule",
    "chrF against the clean sentence, on both sides of every test pair. The authors' sentences "
    "each have two to four rules, so `chrF_authors_with_rule` counts a sentence under each of "
    "its rules; `chrF_rule_alone` is on our `per_rule` config. chrF ignores spaces, so it does "
    "not see rule 15.",
    "kotox",
    _restoration,
    headline=("chrF",),
    takes=RESTORERS | RECIPES,
    languages=("ko",),
    ranking=Ranking(),
)
HARM = Table(
    "What the Korean restorer does to clean text",
    "The share of undisguised sentences that it changes at all, and their chrF against "
    "themselves. The comments are BEEP! news comments that it was neither fitted nor tuned on. "
    "People wrote both sets, so a few of the changes undo real disguises.",
    "kotox",
    _harm,
    takes=RESTORERS,
    ranking=Ranking(lower=("changed",)),
)
