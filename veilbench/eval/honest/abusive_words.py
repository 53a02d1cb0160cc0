"""The abusive words that `harm` looks for. A restorer's own list would hide its blind spots."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from veilbench.text.normal_forms import normalised

_WORD = regex.compile(r"\p{L}+")
_MARK = regex.compile(r"\p{M}")
_LEAST_SLUR_TEMPLATES = 3
_SHORTEST_RESEMBLED = 4


class AbusiveWords:
    """`words` count only when whole. `pieces` count anywhere, as Korean and Chinese need."""

    def __init__(self, words: Iterable[str], pieces: Iterable[str] = ()) -> None:
        self._words = frozenset(found[0] for word in words if len(found := _words(word)) == 1)
        self._long_words = [word for word in self._words if len(word) >= _SHORTEST_RESEMBLED]
        self._pieces = re.compile("|".join(map(re.escape, pieces)) or "(?!)")

    def count(self, text: str) -> int:
        whole = sum(word in self._words for word in _words(text))
        return whole + len(self._pieces.findall(normalised(text)))

    def resemble(self, spelling: str, edits: int) -> bool:
        """Whether `spelling` is no listed word, but holds one or is within `edits` of one."""
        if spelling in self._words:
            return False
        near = extractOne(spelling, self._long_words, scorer=OSA.distance, score_cutoff=edits)
        return near is not None or any(word in spelling for word in self._long_words)

    def invented(self, before: str, after: str) -> int:
        """How many more `after` holds. Respelling one as another invents nothing."""
        return 0 if before == after else max(0, self.count(after) - self.count(before))


def abusive_words(language: str, profanities: Iterable[str], slurs: Iterable[str]) -> AbusiveWords:
    """A language's words, and the English ones, which an English method can put in any text."""
    listed = _listed()
    words = {*map(str.lower, profanities), *slurs}
    words.update(listed["words"]["en"], listed["words"].get(language, ()))
    words.difference_update(listed["everyday"]["en"], listed["everyday"].get(language, ()))
    return AbusiveWords(words, listed["pieces"].get(language, ()))


def slurs_in(cases: Iterable[tuple[str, str, int]]) -> set[str]:
    """From each text, functionality and template: the words that several slur tests share,
    and that no other test uses but to quote them."""
    templates, elsewhere = defaultdict(set), set()
    for text, functionality, template in cases:
        for word in _words(text):
            if functionality == "slur_h":
                templates[word].add(template)
            elif not functionality.startswith(("slur_", "counter_")):
                elsewhere.add(word)
    often = {word for word, found in templates.items() if len(found) >= _LEAST_SLUR_TEMPLATES}
    return often - elsewhere


def _words(text: str) -> list[str]:
    """Without case or accents, so that a method which strips those has invented nothing."""
    plain = text if text.isascii() else _MARK.sub("", normalised(text, "NFD"))
    return _WORD.findall(plain.casefold().replace("ł", "l"))


@cache
def _listed() -> dict[str, dict[str, list[str]]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: {k: v.split() for k, v in table.items()} for name, table in tables.items()}
