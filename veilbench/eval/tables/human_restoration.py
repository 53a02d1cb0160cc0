"""How many of people's own disguises each restorer undoes."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.distance import Levenshtein

from veilbench.builders.human_obf.configs import CONFIGS, WORDS, language_of
from veilbench.builders.human_obf.pairing import word_edits
from veilbench.eval.context import Context
from veilbench.eval.metrics import mean
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.restorers import restorers
from veilbench.eval.tables import hatecheck
from veilbench.eval.tables.human_cases import (
    Case,
    compared_methods,
    our_methods,
    parts_by_kind,
    read_cases,
)
from veilbench.eval.tables.table import RESTORERS, Table
from veilbench.restoration.api import restore_batch
from veilbench.results.cells import Cell, cell
from veilbench.text.edits import Edit, apply_edits

SURE = 0.9
_EXACT, _CANONICAL, _SURE_RIGHT = "exact_percent", "canonical_percent", "sure_edits_right_percent"
_NO_CHANGE = "No change"
_NON_LETTER = regex.compile(r"[^\p{L} -]")


def _restoration(context: Context) -> Iterator[Cell]:
    for config in CONFIGS:
        cases = read_cases(context, config)
        yield from _exact(context, config, [case for case in cases if case.is_paired])
        if config == WORDS:
            yield from _canonical(context, cases)
        yield from _sure_edits(context, config, [c for c in cases if c.original is not None])
    for made in hatecheck.TABLE.compute(context):
        yield made._replace(row=f"HateCheck as linked: {made.row.lower()}")


def _exact(context: Context, config: str, pairs: Sequence[Case]) -> Iterator[Cell]:
    if not pairs:
        return
    for column, restore, fields in restorers(
        context, compared_methods(context, language_of(config))
    ):
        restored = restore([case.text for case in pairs])
        right = [text == case.original for text, case in zip(restored, pairs, strict=True)]
        for row, part in parts_by_kind(config, pairs):
            score = mean([right[at] for at in part], [pairs[at].template for at in part]) * 100
            yield cell(row, column, _EXACT, score, rows=len(part), **fields)


def _canonical(context: Context, cases: Sequence[Case]) -> Iterator[Cell]:
    """Most entries have no original, so a reading is judged by its canonical form."""
    if not (entries := [case for case in cases if _NON_LETTER.search(case.text)]):
        return
    in_letters = {
        (case.canonical[0], case.text.lower())
        for case in (*cases, *read_cases(context, WORDS, "validation"))
        if not _NON_LETTER.search(case.text)
    }
    row, roots = f"{WORDS}, with non-letters", [entry.canonical[0] for entry in entries]
    methods = {_NO_CHANGE: "none", **compared_methods(context, "en")}
    for column, restore, fields in restorers(context, methods):
        readings = zip(roots, map(str.lower, restore([e.text for e in entries])), strict=True)
        right = [root in text or (root, text) in in_letters for root, text in readings]
        yield cell(row, column, _CANONICAL, mean(right, roots) * 100, rows=len(entries), **fields)


def _sure_edits(context: Context, config: str, cases: Sequence[Case]) -> Iterator[Cell]:
    """Only our methods give confidences. An edit to an undisguised case is wrong."""
    language = language_of(config)
    methods = {c: m for c, m in our_methods(language).items() if m in (language, "auto")}
    for column, _, fields in restorers(context, methods):
        if "origin" in fields:
            continue
        results = restore_batch([case.text for case in cases], methods[column])
        judged = [
            (edit_is_right(case.text, edit, case.original), case.template)
            for case, result in zip(cases, results, strict=True)
            for edit, confidence in zip(result.edits, result.confidences, strict=True)
            if confidence is not None and confidence >= SURE
        ]
        if judged:
            score = mean(*zip(*judged, strict=True)) * 100
            yield cell(config, column, _SURE_RIGHT, score, rows=len(judged), **fields)
        else:
            note = f"It made no edit with a confidence of {SURE} or more"
            yield cell(config, column, _SURE_RIGHT, None, note=note, **fields)


def edit_is_right(text: str, edit: Edit, original: str) -> bool:
    """Whether this edit alone brings `text` closer to `original`, and leaves its words right."""
    after = apply_edits(text, [edit])
    end = edit.start + len(edit.text)
    return Levenshtein.distance(after, original) < Levenshtein.distance(text, original) and not any(
        left.start <= end and edit.start <= left.end for left in word_edits(after, original, "")
    )


TABLE = Table(
    "Disguises that people wrote, restored exactly",
    "The true pairs of human_obf's test splits, by config and kind; intervals resample templates. "
    "“By language” is the method named after the config. symspellpy has its own English "
    f"dictionary, and wordfreq's commonest words elsewhere. `{_CANONICAL}` is the share of "
    "Surge's spellings with digits or symbols that come back holding their canonical form, or as "
    "another of its entries in plain letters; it resamples those forms. "
    f"`{_SURE_RIGHT}` is over the edits of confidence {SURE} or more, on "
    "pairs and undisguised cases together. “HateCheck as linked” repeats the table `hatecheck`, "
    "which trusts every link of the source.",
    "human_obf",
    _restoration,
    headline=(_EXACT, _CANONICAL, _SURE_RIGHT),
    takes=RESTORERS,
    ranking=Ranking(lower=("changed",), apart=(_SURE_RIGHT,)),
)
