"""The `ko` method: cuts a text into sentences, hides what must stay, and restores each."""

import re
from collections.abc import Iterator
from functools import cache

from veilbench.restoration.alignment import edits_between
from veilbench.restoration.homoglyph.lookalikes import INVISIBLE
from veilbench.restoration.korean.sentence import SentenceRestorer
from veilbench.restoration.korean.statistics import load_statistics
from veilbench.text.edits import Edit, EditedText, edited
from veilbench.text.hangul import compose_syllables
from veilbench.text.protected import protected_spans

HIDDEN = "\ufffc"
"""Stands for a span that must stay. No rule can be undone on it, so it comes through."""

_HANGUL = "가-힣ㄱ-ㅣ\u1100-\u11ff㈀-㈜㉠-㉻"
_has_hangul = re.compile(f"[{_HANGUL}]").search
# Emoticons such as (´ω`) have backticks too, so code with Hangul must open where a word does.
_CODE = r"(?s:```.*?```)|`[ -_a-~]{1,200}`|(?<![^\s(])`\w[^`\n]{0,200}`"
_TAG_OR_CODE = re.compile(rf"(?<![\w@#])[@#]\w+|{_CODE}|{HIDDEN}")
_REST_OF_LINK = re.compile(r"(?<=[/=#?&_+%-])\S+")
_INVISIBLE = re.compile(f"(?<=[{_HANGUL}])[{INVISIBLE}]++(?=[{_HANGUL}])")
_LINE = re.compile(r"[^\r\n]+")
# The detector was fitted on sentences, so a long line is cut: at a full stop, or else at a space,
# or else anywhere.
_SENTENCE = re.compile(r"(?=\S)(?:.{1,200}+$|.{40,120}(?<=[.?!])(?=\s)|.{40,120}(?=\s)|.{1,120})")


def restore_korean(text: str) -> EditedText:
    if not _has_hangul(text):
        return EditedText(text, ())
    kept = _kept_spans(text)
    starts, ends = [0, *(end for _, end in kept)], [*(start for start, _ in kept), len(text)]
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    restored = _LINE.sub(_restore_line, HIDDEN.join(pieces)).split(HIDDEN)
    edits = [
        Edit(offset + start, offset + end, new, rules)
        for offset, before, after in zip(starts, pieces, restored, strict=True)
        for start, end, new, rules in edits_between(before, after, "ko")
    ]
    return edited(text, edits)


@cache
def _sentence_restorer() -> SentenceRestorer:
    return SentenceRestorer(load_statistics())


def _restore_line(line: re.Match[str]) -> str:
    """A line that needs nothing keeps its own code points, decomposed or not."""
    composed = compose_syllables(line[0])
    restored = _SENTENCE.sub(_restore_sentence, compose_syllables(_INVISIBLE.sub("", composed)))
    return line[0] if restored == composed else restored


def _restore_sentence(match: re.Match[str]) -> str:
    sentence = match[0].rstrip()
    if not _has_hangul(sentence):
        return match[0]
    return _sentence_restorer().restore(sentence) + match[0][len(sentence) :]


def _kept_spans(text: str) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted([*_links(text), *(tag.span() for tag in _TAG_OR_CODE.finditer(text))]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _links(text: str) -> Iterator[tuple[int, int]]:
    """The spans protected everywhere, and the Hangul with which a link's path may go on."""
    reach = 0
    for start, end in protected_spans(text):
        if end > reach:
            rest = _REST_OF_LINK.match(text, end)
            reach = rest.end() if rest else end
            yield start, reach
