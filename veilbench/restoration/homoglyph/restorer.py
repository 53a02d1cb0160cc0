"""The `homoglyph` method: judge each word alone, then let the rest of the text settle doubts."""

import re
from functools import lru_cache

from veilbench.restoration.engine import Engine, Options, Restored, restored, unchanged
from veilbench.restoration.homoglyph.words import Verdict, word_judge
from veilbench.text.edits import Edit
from veilbench.text.protected import blanked, code_spans

RULES = ("homoglyph",)

_LONGEST_CACHED = 40
_CONVINCING = 1 << Verdict.SURE | 1 << Verdict.LIKELY
_NEEDS_CONTEXT = 1 << Verdict.REMOTE
_LONE_CAPITAL = 1 << len(Verdict)
_has_latin = re.compile("[A-Za-z]").search
_has_capital = re.compile("[A-Z]").search
# A look-alike of "a", "I" or "u" between two English words needs no other evidence.
_has_stray_word = re.compile("[A-Za-z] [аіιυ] [A-Za-z]").search
_new = tuple.__new__  # half the cost of calling Edit, which is most of the main loop


def _read_chunk(chunk: str) -> tuple[str, int, list[tuple[int, int, str]], list[Verdict]]:
    """`chunk` as it is if every doubt is settled its way; a bit for each verdict; its findings."""
    seen = 0
    changes, verdicts = [], []
    pieces: list[str] = []
    position = 0
    for start, end, word, verdict in word_judge().find(chunk):
        seen |= 1 << verdict | _LONE_CAPITAL * (len(word) == 1 and word.isupper())
        changes.append((start, end, word))
        verdicts.append(verdict)
        pieces += chunk[position:start], word
        position = end
    return "".join(pieces) + chunk[position:], seen, changes, verdicts


_read_cached = lru_cache(maxsize=1 << 15)(_read_chunk)


def load_engine(language: str, options: Options) -> Engine:
    word_judge()
    return restore_homoglyphs


def restore_homoglyphs(text: str) -> Restored:
    if text.isascii():
        return unchanged(text)
    visible = blanked(text, code_spans(text))
    edits, pieces = [], []
    verdicts: list[Verdict] = []
    offset = seen = 0
    for chunk in visible.split(" "):
        size = len(chunk)
        if not chunk.isascii():
            read = _read_cached if size <= _LONGEST_CACHED else _read_chunk
            chunk, bits, changes, judged = read(chunk)
            seen |= bits
            verdicts += judged
            for start, end, word in changes:
                edits.append(_new(Edit, (offset + start, offset + end, word, RULES)))
        pieces.append(chunk)
        offset += size + 1
    if not seen & _CONVINCING and not (0 < seen < _NEEDS_CONTEXT and _has_stray_word(text)):
        return unchanged(text)
    if seen < _NEEDS_CONTEXT and visible is text:
        return _new(Restored, (" ".join(pieces), tuple(edits)))
    edits = _outside_foreign_passages(text, edits, verdicts)
    if seen & _LONE_CAPITAL and _has_latin(text) and not _has_capital(text):
        # A lone 𝗔, in a text that is typed without capitals, was not meant as one.
        edits = [e._replace(text=e.text.lower()) if len(e.text) == 1 else e for e in edits]
    return restored(text, edits)


def _outside_foreign_passages(text: str, edits: list[Edit], verdicts: list[Verdict]) -> list[Edit]:
    """A word that could be foreign is, when no English parts it from one that must be."""
    disguises = verdicts.count(Verdict.SURE) + verdicts.count(Verdict.LIKELY)
    if disguises < 2:
        verdicts = [Verdict.FOREIGN if found is Verdict.REMOTE else found for found in verdicts]
    if Verdict.FOREIGN not in verdicts:
        return edits
    mostly_disguised = disguises > verdicts.count(Verdict.FOREIGN)
    trusted = Verdict.LIKELY if mostly_disguised else Verdict.SURE
    gaps = range(len(edits) - 1)
    for known, other in [(at, at + 1) for at in gaps] + [(at + 1, at) for at in gaps[::-1]]:
        if verdicts[known] is Verdict.FOREIGN and verdicts[other] > trusted:
            first = min(known, other)
            if not _has_latin(text, edits[first].end, edits[first + 1].start):
                verdicts[other] = Verdict.FOREIGN
    weakest = Verdict.REMOTE if mostly_disguised else Verdict.LIKELY
    return [edit for edit, verdict in zip(edits, verdicts, strict=True) if verdict <= weakest]
