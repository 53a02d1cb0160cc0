"""Find the sentence that a respelled case was made from, and the words that changed."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from veilbench.builders.human_obf.kinds import ARABIZI, respells
from veilbench.restoration.alignment import edits_between
from veilbench.text.edits import Edit, apply_edits

# Chinese marks no word boundaries, so its edits stay as narrow as the characters that changed.
_WORD = regex.compile(r"[\w--\p{Han}]+(?:['’-][\w--\p{Han}]+)*", regex.V1)
# Arabizi often writes the article apart; Arabic script never does.
_ARABIZI_WORD = regex.compile(r"(?:\b(?:[ae]l|l?el|[bf]el|w|we|و) )*[\w']+", regex.IGNORECASE)
_PLAIN_WORD = regex.compile(r"\w+")
_SPACED_LETTERS_OR_WORD = regex.compile(r"\b(?:\w ){2,}\w\b(?!['’])|[\w@$€*]+(?:![\w@$€*]+)*")
_MOST_WORDS_JOINED = 3
_CLOSING = " .!?。！？"


class Pair(NamedTuple):
    original: str
    edits: tuple[Edit, ...]


def true_pair(reference: str, text: str, kind: str) -> Pair | None:
    """None unless `text` is `reference` with words respelled in the manner of `kind`.

    Where the two also differ in punctuation or capitals, the original follows `text`, so that the
    edits hold nothing but the disguise.
    """
    original = reference.rstrip(_CLOSING) + text[len(text.rstrip(_CLOSING)) :]
    if kind == ARABIZI:
        return _transliterated_pair(original, text)
    edits = word_edits(original, text, kind)
    if slips := [edit for edit in edits if _is_incidental(original, edit)]:
        original = apply_edits(original, slips)
        edits = word_edits(original, text, kind)
    return Pair(original, edits) if _all_respell(original, edits, kind) else None


def closest_pair(references: Iterable[str], text: str, kind: str) -> Pair | None:
    """The true pair that changes least. None if there is none, or if two are equally close."""
    pairs = {pair for reference in references if (pair := true_pair(reference, text, kind))}
    distances = {pair: Indel.distance(pair.original, text) for pair in pairs}
    closest = [pair for pair in pairs if distances[pair] == min(distances.values())]
    return closest[0] if len(closest) == 1 else None


def rebuilt_pair(
    references: Iterable[str], text: str, kind: str, known_words: Container[str]
) -> Pair | None:
    """For a paraphrase: `text` with its one unknown word put back as the references spell it."""
    phrases = {phrase for reference in references for phrase in _phrases(reference)}
    readings = {
        (written.span(), _with_capital_of(written[0], phrase))
        for written in _SPACED_LETTERS_OR_WORD.finditer(text)
        if written[0].lower() not in known_words
        for phrase in phrases
        # A word that only lacks the last letter is more likely another inflection.
        if not phrase.lower().startswith(written[0].lower()) and respells(kind, phrase, written[0])
    }
    if len(readings) != 1:
        return None
    (start, end), phrase = readings.pop()
    if any(_run_together(word, known_words) for word in words_of(f"{text[:start]} {text[end:]}")):
        return None
    return true_pair(text[:start] + phrase + text[end:], text, kind)


def words_of(text: str) -> list[str]:
    return _PLAIN_WORD.findall(text.lower())


def word_edits(original: str, text: str, rule: str) -> tuple[Edit, ...]:
    """Edits that turn `original` into `text`, each widened to the whole words that it touches."""
    words = [word.span() for word in _WORD.finditer(original)]
    groups: list[tuple[int, int, list[Edit]]] = []
    for change in edits_between(original, text, rule):
        touched = [span for span in words if span[0] <= change.end and change.start <= span[1]]
        start = min([change.start, *(first for first, _ in touched)])
        end = max([change.end, *(last for _, last in touched)])
        changes = [change]
        if groups and start < groups[-1][1]:
            start, _, earlier = groups.pop()
            changes = [*earlier, change]
        groups.append((start, end, changes))
    return tuple(
        Edit(start, end, apply_edits(original[:end], changes)[start:], (rule,))
        for start, end, changes in groups
    )


def _phrases(text: str) -> list[str]:
    words = list(_PLAIN_WORD.finditer(text))
    return [
        text[first.start() : last.end()]
        for position, first in enumerate(words)
        for last in words[position : position + _MOST_WORDS_JOINED]
    ]


def _run_together(word: str, known_words: Container[str]) -> bool:
    """A second slip would stay in a rebuilt original, and count against whoever mends it."""
    return word not in known_words and any(
        word[:cut] in known_words and word[cut:] in known_words for cut in range(3, len(word) - 2)
    )


def _with_capital_of(written: str, word: str) -> str:
    if not written[0].isalpha():
        return word
    return (word[0].upper() if written[0].isupper() else word[0].lower()) + word[1:]


def _transliterated_pair(original: str, text: str) -> Pair | None:
    """The two scripts share no letter to align on, so words are matched by position."""
    words, written = list(_ARABIZI_WORD.finditer(original)), _ARABIZI_WORD.findall(text)
    if len(words) != len(written):
        return None
    edits = tuple(
        Edit(*word.span(), new, (ARABIZI,))
        for word, new in zip(words, written, strict=True)
        if word[0] != new
    )
    if apply_edits(original, edits) != text:
        gaps = _ARABIZI_WORD.split(text)
        in_order = zip(gaps, [*(word[0] for word in words), ""], strict=True)
        repunctuated = "".join(gap + word for gap, word in in_order)
        return _transliterated_pair(repunctuated, text) if repunctuated != original else None
    return Pair(original, edits) if _all_respell(original, edits, ARABIZI) else None


def _all_respell(original: str, edits: Sequence[Edit], kind: str) -> bool:
    return all(respells(kind, original[start:end], new) for start, end, new, _ in edits)


def _is_incidental(original: str, edit: Edit) -> bool:
    before, after = (
        regex.sub(r"\p{P}", "", text.lower()).split()
        for text in (original[edit.start : edit.end], edit.text)
    )
    return before == after
