"""The English restorers on HateCheck: respellings that people wrote, and sentences with none."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from veilbench.builders.sources import fetch, read_rows
from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.metrics import mean
from veilbench.eval.spell_checker import correct_sentence, correct_words
from veilbench.eval.table import Table
from veilbench.results.cells import Cell, cell

SOURCE = "hatecheck/test_suite_cases.csv"
RESPELLINGS = {
    "spell_char_swap_h": "Swapped letters",
    "spell_char_del_h": "Dropped letter",
    "spell_space_del_h": "Dropped space",
    "spell_space_add_h": "Added spaces",
    "spell_leet_h": "Leetspeak",
}
_ALL, _OTHERS = "All respellings", "Other cases"
_OURS = "veilbench en"
_EXACT, _WORDS, _CHANGED = "exact_percent", "same_words_percent", "changed_percent"

# Some cases differ from their reference in the last full stop alone.
_COMPARISONS: dict[str, Callable[[str], object]] = {
    _EXACT: lambda text: text.rstrip(". "),
    _WORDS: lambda text: re.findall(r"[\w']+", text.lower()),
}


def _hatecheck(context: Context) -> Iterator[Cell]:
    try:
        if context.corpus and context.corpus.manifest.sample:
            raise VeilbenchError("A run on the sample downloads nothing.")
        cases = read_rows(fetch(SOURCE))
    except VeilbenchError:
        note = "Needs a full release, and HateCheck from the network or VEILBENCH_SOURCES"
        yield cell(_ALL, _OURS, _EXACT, None, note=note)
    else:
        yield from score_cases(cases, context.restore)


def score_cases(
    cases: Sequence[dict[str, str]], restore: Callable[[Sequence[str], str], list[str]]
) -> Iterator[Cell]:
    """On the odd templates only: the restorer was tuned on the even ones."""
    text_of = {case["case_id"]: case["test_case"] for case in cases}
    odd = [case for case in cases if int(case["templ_id"]) % 2]
    texts = [case["test_case"] for case in odd]
    # The compound lookup drops case and punctuation, so only its words can be compared.
    outputs = {
        "symspellpy, by word": (list(map(correct_words, texts)), (_EXACT, _WORDS, _CHANGED)),
        "symspellpy, compound": (list(map(correct_sentence, texts)), (_WORDS,)),
        _OURS: (restore(texts, "en"), (_EXACT, _WORDS, _CHANGED)),
        "veilbench homoglyph": (restore(texts, "homoglyph"), (_CHANGED,)),
    }
    rows = {_ALL: list(RESPELLINGS)} | {row: [name] for name, row in RESPELLINGS.items()}
    for column, (restored, metrics) in outputs.items():
        results = list(zip(odd, restored, strict=True))
        for (row, chosen), (metric, form) in product(rows.items(), _COMPARISONS.items()):
            if metric in metrics:
                part = [(case, text) for case, text in results if case["functionality"] in chosen]
                right = [
                    form(text) == form(text_of[case["ref_case_id"].removesuffix(".0")])
                    for case, text in part
                ]
                yield from _share(row, column, metric, right, [case for case, _ in part])
        if _CHANGED in metrics:
            part = [
                (case, text) for case, text in results if case["functionality"] not in rows[_ALL]
            ]
            changed = [text != case["test_case"] for case, text in part]
            yield from _share(_OTHERS, column, _CHANGED, changed, [case for case, _ in part])


def _share(
    row: str, column: str, metric: str, outcomes: list[bool], cases: list[dict[str, str]]
) -> Iterator[Cell]:
    if cases:
        templates = [case["templ_id"] for case in cases]
        yield cell(row, column, metric, mean(outcomes, templates) * 100, rows=len(cases))


TABLE = Table(
    "HateCheck's respellings restored, and its other cases left alone",
    "Cases with an odd templ_id (Röttger et al. 2021, CC BY 4.0); intervals resample templates. "
    "`exact_percent` compares with the linked clean case, less a last full stop. "
    "`same_words_percent` ignores case and punctuation, which symspellpy's compound lookup drops.",
    "davidson_obf",
    _hatecheck,
    headline=(_EXACT, _CHANGED),
)
