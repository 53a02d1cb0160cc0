"""The English restorers on HateCheck: respellings that people wrote, and sentences with none."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from veilbench.builders.sources import fetch, read_rows
from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.metrics import mean
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.restorers import NamedRestorer, Peer, restorers
from veilbench.eval.systems.spell_checker import BY_WORD, COMPOUND
from veilbench.eval.tables.table import RESTORERS, Table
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

_RESTORERS: dict[str, str | Peer] = {
    "symspellpy, by word": BY_WORD,
    "symspellpy, compound": COMPOUND,
    _OURS: "en",
    "veilbench homoglyph": "homoglyph",
}
# The compound lookup drops case and punctuation, so only its words can be compared.
_FEWER_METRICS = {"symspellpy, compound": (_WORDS,), "veilbench homoglyph": (_CHANGED,)}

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
        yield from score_cases(cases, restorers(context, _RESTORERS))


def score_cases(
    cases: Sequence[dict[str, str]], compared: Iterable[NamedRestorer]
) -> Iterator[Cell]:
    """On the odd templates only: the restorer was tuned on the even ones."""
    text_of = {case["case_id"]: case["test_case"] for case in cases}
    odd = [case for case in cases if int(case["templ_id"]) % 2]
    texts = [case["test_case"] for case in odd]
    rows = {_ALL: list(RESPELLINGS)} | {row: [name] for name, row in RESPELLINGS.items()}
    for restorer in compared:
        metrics = _FEWER_METRICS.get(restorer.name, (_EXACT, _WORDS, _CHANGED))
        results = list(zip(odd, restorer.restore(texts), strict=True))
        for (row, chosen), (metric, form) in product(rows.items(), _COMPARISONS.items()):
            if metric in metrics:
                part = [(case, text) for case, text in results if case["functionality"] in chosen]
                right = [
                    form(text) == form(text_of[case["ref_case_id"].removesuffix(".0")])
                    for case, text in part
                ]
                yield from _share(row, restorer, metric, right, [case for case, _ in part])
        if _CHANGED in metrics:
            part = [
                (case, text) for case, text in results if case["functionality"] not in rows[_ALL]
            ]
            changed = [text != case["test_case"] for case, text in part]
            yield from _share(_OTHERS, restorer, _CHANGED, changed, [case for case, _ in part])


def _share(
    row: str,
    restorer: NamedRestorer,
    metric: str,
    outcomes: list[bool],
    cases: list[dict[str, str]],
) -> Iterator[Cell]:
    if cases:
        templates = [case["templ_id"] for case in cases]
        score = mean(outcomes, templates) * 100
        yield cell(row, restorer.name, metric, score, rows=len(cases), **restorer.fields)


TABLE = Table(
    "HateCheck's respellings restored, and its other cases left alone",
    "Cases with an odd templ_id (Röttger et al. 2021, CC BY 4.0); intervals resample templates. "
    "`exact_percent` compares with the linked clean case, less a last full stop. "
    "`same_words_percent` ignores case and punctuation, which symspellpy's compound lookup drops.",
    "davidson_obf",
    _hatecheck,
    headline=(_EXACT, _CHANGED),
    takes=RESTORERS,
    ranking=Ranking(lower=(_CHANGED,)),
)
