"""Which words of a text get a disguise."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from veilbench.languages.records import Language
from veilbench.obfuscation.english.lexicon import STOPWORDS as STOPWORDS
from veilbench.obfuscation.english.words import fold, outline, split_outline, word_spans
from veilbench.text.protected import Span
from veilbench.text.randomness import Draw


class WordList(NamedTuple):
    """A user's targets. An entry such as "waste of space" is a phrase, matched as a whole."""

    words: frozenset[str]
    phrases: dict[str, list[list[str]]]  # by first word


def words_in(text: str) -> list[str]:
    """The words that can be targets, in order and in lower case."""
    return _folded(text, word_spans(outline(text)))


@lru_cache(maxsize=16)
def word_list(entries: tuple[str, ...]) -> WordList:
    words = set()
    phrases: dict[str, list[list[str]]] = {}
    for entry in entries:
        parts = words_in(entry)
        if len(parts) == 1:
            words.add(parts[0])
        elif parts:
            phrases.setdefault(parts[0], []).append(parts)
    return WordList(frozenset(words), phrases)


def sampled_targets(flat: bytes, draw: Draw, threshold: int) -> list[Span]:
    """Each word has its own chance, so a one-word text is changed as often as the rate says."""
    spans = []
    start = 0
    for length in map(len, split_outline(flat)):
        if length and draw() < threshold:
            spans.append((start, start + length))
        start += length + 1
    return spans


def listed_targets(text: str, flat: bytes, listed: WordList) -> list[Span]:
    spans = word_spans(flat)
    words = _folded(text, spans)
    chosen = [word in listed.words for word in words]
    if listed.phrases:
        for first, word in enumerate(words):
            for phrase in listed.phrases.get(word, ()):
                if words[first : first + len(phrase)] == phrase:
                    chosen[first : first + len(phrase)] = [True] * len(phrase)
    return list(compress(spans, chosen))


def default_targets(text: str, flat: bytes, language: Language) -> list[Span]:
    """The sensitive words or, in a text that has none, the content words."""
    spans = word_spans(flat)
    words = _folded(text, spans)
    sensitive, stopwords = language.sensitive_words, language.stopwords
    if sensitive.isdisjoint(words):
        return list(compress(spans, [word not in stopwords for word in words]))
    return list(compress(spans, map(sensitive.__contains__, words)))


def _folded(text: str, spans: Iterable[Span]) -> list[str]:
    return [fold(text[start:end]) for start, end in spans]
