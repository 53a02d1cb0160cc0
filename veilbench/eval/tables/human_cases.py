"""What the tables on human_obf share: its test cases, and the restorers compared on them."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from symspellpy import SymSpell
from wordfreq import top_n_list

from veilbench.builders.human_obf.kinds import KINDS, NONE
from veilbench.eval.context import Context
from veilbench.eval.systems.restorers import Peer
from veilbench.eval.systems.spell_checker import BY_WORD, correct_words
from veilbench.languages.records import LANGUAGES
from veilbench.restoration.methods import METHODS

ENGLISH, BY_LANGUAGE, AUTO = "veilbench en", "veilbench, by language", "veilbench auto"
SYMSPELL = "symspellpy, by word"
_DICTIONARY_WORDS = 50_000


class Case(NamedTuple):
    id: int
    text: str
    original: Any
    """None where a disguised case has no true pair."""
    label: int
    kind: str
    template: int
    functionality: str
    canonical: list[str]

    @property
    def is_plain(self) -> bool:
        return self.kind == NONE

    @property
    def is_paired(self) -> bool:
        return not self.is_plain and self.original is not None


def read_cases(context: Context, config: str, split: str = "test") -> list[Case]:
    columns = context.rows(config, split).select_columns(list(Case._fields))[:]
    return list(map(Case, *(columns[name] for name in Case._fields)))


def parts_by_kind(config: str, cases: Sequence[Case]) -> Iterator[tuple[str, list[int]]]:
    """A row's name and its cases' positions: the whole config, and then each of its kinds."""
    yield config, list(range(len(cases)))
    for kind in KINDS:
        if positions := [at for at, case in enumerate(cases) if case.kind == kind]:
            yield f"{config}/{kind}", positions


def method_for(language: str) -> str:
    """The method that a user would choose for text in this language."""
    return next(method for method in (language, "auto", "en") if method in METHODS)


def our_methods(language: str) -> dict[str, str]:
    """By column. `en` stands beside the others, to show what the wrong language costs."""
    columns = {ENGLISH: "en", BY_LANGUAGE: language, AUTO: "auto"}
    if language == "en":
        del columns[BY_LANGUAGE]
    return {column: method for column, method in columns.items() if method in METHODS}


def is_sample(context: Context) -> bool:
    return context.corpus is not None and context.corpus.manifest.sample


def compared_methods(context: Context, language: str) -> dict[str, str | Peer]:
    is_latin = language in LANGUAGES and LANGUAGES[language].script == "Latin"
    # Each dictionary takes seconds to build, which a sample's two sentences are not worth.
    has_dictionary = language == "en" or (is_latin and not is_sample(context))
    return {
        **({SYMSPELL: _spell_checker(language)} if has_dictionary else {}),
        "Unidecode": "unidecode",
        "decancer": "decancer",
        "disarm": "disarm",
        "veilbench homoglyph": "homoglyph",
        **our_methods(language),
    }


@cache
def _spell_checker(language: str) -> Peer:
    """symspellpy ships only English words, so other languages get wordfreq's."""
    if language == "en":
        return BY_WORD
    return Peer("symspellpy", lambda text: correct_words(text, _dictionary(language)))


@lru_cache(maxsize=1)
def _dictionary(language: str) -> Any:
    checker = SymSpell()
    for rank, word in enumerate(top_n_list(language, _DICTIONARY_WORDS)):
        checker.create_dictionary_entry(word, _DICTIONARY_WORDS - rank)
    return checker
