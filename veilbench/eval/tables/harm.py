"""What each restorer does to text that hides nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from veilbench.builders.human_obf.configs import EMOJI, LANGUAGE_NAMES, SPLITS, WORDS, language_of
from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.honest import texts as sources
from veilbench.eval.honest.abusive_words import AbusiveWords, abusive_words, slurs_in
from veilbench.eval.honest.identifiers import identifiers
from veilbench.eval.honest.texts import Honest
from veilbench.eval.metrics import mean
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.restorers import restorers
from veilbench.eval.tables.human_cases import ENGLISH, compared_methods, is_sample, read_cases
from veilbench.eval.tables.table import RESTORERS, Table
from veilbench.results.cells import Cell, cell

_CHANGED, _INVENTED = "changed_percent", "invented_per_10000"
_ALL_ENGLISH = "All English texts"
_IDENTIFIERS, _SAMPLE_IDENTIFIERS = 10_000, 32
_NO_SOURCE = "Needs a full release, and its source from the network or VEILBENCH_SOURCES"


class _Set(NamedTuple):
    row: str
    language: str
    texts: Sequence[Honest]
    """Empty if the source cannot be had."""


def _harm(context: Context) -> Iterator[Cell]:
    abusive = _abusive_words(context)
    english: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    stamps: dict[str, dict[str, Any]] = {}
    for row, language, honest in _sets(context, abusive["en"]):
        if not honest:
            yield from (cell(row, ENGLISH, m, None, note=_NO_SOURCE) for m in (_CHANGED, _INVENTED))
            continue
        texts, groups = zip(*honest, strict=True)
        for column, restore, fields in restorers(context, compared_methods(context, language)):
            pairs = list(zip(texts, restore(texts), strict=True))
            changed = mean([before != after for before, after in pairs], groups) * 100
            invented = [abusive[language].invented(*pair) for pair in pairs]
            for metric, score in (_CHANGED, changed), (_INVENTED, mean(invented, groups) * 10_000):
                yield cell(row, column, metric, score, rows=len(texts), **fields)
            if language == "en":
                english[column] += zip(invented, (f"{row} {g}" for g in groups), strict=True)
                stamps[column] = fields
    for column, counts in english.items():
        score = mean(*zip(*counts, strict=True)) * 10_000
        yield cell(_ALL_ENGLISH, column, _INVENTED, score, rows=len(counts), **stamps[column])


def _sets(context: Context, abusive: AbusiveWords) -> Iterator[_Set]:
    def from_source(read: Callable[[], list[Honest]]) -> list[Honest]:
        try:
            return [] if is_sample(context) else read()
        except VeilbenchError as error:
            context.warn(str(error))
            return []

    yield _Set("Neutral tweets", "en", from_source(sources.neutral_tweets))
    yield _Set("Civil Comments", "en", from_source(lambda: sources.civil_comments(abusive)))
    slips = from_source(lambda: sources.misspellings(abusive))
    yield _Set("Misspellings of harmless words", "en", slips)
    yield _Set(
        "Identifiers",
        "en",
        identifiers(_SAMPLE_IDENTIFIERS if is_sample(context) else _IDENTIFIERS),
    )
    yield _Set("Harmless Korean", "ko", from_source(sources.harmless_korean))
    for config in (EMOJI, *LANGUAGE_NAMES):
        plain = [Honest(c.text, str(c.template)) for c in read_cases(context, config) if c.is_plain]
        yield _Set(f"{config}, undisguised", language_of(config), plain)


def _abusive_words(context: Context) -> dict[str, AbusiveWords]:
    entries = [entry for split in SPLITS for entry in read_cases(context, WORDS, split)]
    profanities = [entry.text for entry in entries if entry.text.isalpha()]
    found = {"ko": abusive_words("ko", profanities, ())}
    for language in LANGUAGE_NAMES:
        cases = [case for split in SPLITS for case in read_cases(context, language, split)]
        slurs = slurs_in((c.text, c.functionality, c.template) for c in cases if c.is_plain)
        found[language] = abusive_words(language, profanities, slurs)
    return found


TABLE = Table(
    "Honest text changed, and abuse invented",
    "Test parts only. A word is invented when the result holds more abusive words than the text "
    "did; those are Surge's profanities, the suites' slurs and a model-written list, not a "
    "restorer's own. Comments with a mask or a rare spelling close to abuse are left out. Still, "
    "people wrote the tweets, the comments and the Korean, so a few changes to them undo real "
    "disguises, and changing a misspelling may mend it. Intervals resample "
    "templates, the words that were misspelled, or else texts.",
    "human_obf",
    _harm,
    takes=RESTORERS,
    ranking=Ranking(lower=(_CHANGED, _INVENTED)),
)
