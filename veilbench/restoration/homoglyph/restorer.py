"""The `homoglyph` method: read each word alone, then let the rest of the text settle doubts."""

import re
from functools import lru_cache
from itertools import compress, filterfalse
from pathlib import Path
from typing import Any, TypeAlias

from veilbench.restoration.composition import in_sequence, until_stable
from veilbench.restoration.engine import Engine, Options, Restored, restored, unchanged
from veilbench.restoration.homoglyph.lookalikes import FOLDER
from veilbench.restoration.homoglyph.model import (
    Judgement,
    Model,
    load_model,
)
from veilbench.restoration.homoglyph.words import WordReader, load_tables
from veilbench.text.edits import Edit
from veilbench.text.protected import blanked, code_spans

RULES = ("homoglyph",)

_LONGEST_CACHED = 40
_MOST_CACHED = 1 << 15
_has_latin = re.compile("[A-Za-z]").search
_has_capital = re.compile("[A-Z]").search
_new: Any = tuple.__new__  # half the cost of calling Edit, which is most of the main loop
_is_ascii = str.isascii

_Chunk: TypeAlias = list[tuple[int, int, str, Judgement]]
"""The findings in the text between two spaces, each with the model's view of it."""


class HomoglyphRestorer:
    def __init__(self, reader: WordReader, model: Model) -> None:
        self._reader, self._model = reader, model
        self._chunks: dict[str, _Chunk] = {}

    def restore(self, text: str) -> Restored:
        if text.isascii():
            return unchanged(text)
        result, is_final = self._pass(text)
        if is_final:
            return result
        # Now that its neighbours are plain English, a word that was left may be clear.
        rest = until_stable(lambda partly: self._pass(partly)[0], result.text)
        return in_sequence(text, result, rest)

    def _pass(self, text: str) -> tuple[Restored, bool]:
        """The result, and whether it changes every word that was found, or none."""
        prose = blanked(text, code_spans(text)) if "`" in text else text
        known = self._chunks
        edits, judgements = [], []
        new = ""
        offset = position = 0
        for chunk in filterfalse(_is_ascii, prose.split(" ")):
            offset = prose.find(chunk, offset)
            for start, end, word, judgement in (
                known[chunk] if chunk in known else self._read(chunk)
            ):
                start += offset
                new += text[position:start] + word
                position = end + offset
                edits.append(_new(Edit, (start, position, word, RULES)))
                judgements.append(judgement)
            offset += len(chunk)
        if not edits:
            return unchanged(text), True
        confidences = self._model.confidences(text, edits, judgements)
        if all(confidences) and (new.islower() or not _has_stray_capital(text, edits)):
            result: Restored = _new(Restored, (new + text[position:], tuple(edits)))
            result._confidences = confidences
            return result, True
        if not (edits := list(compress(edits, confidences))):
            return unchanged(text), True
        if _has_stray_capital(text, edits):
            edits = [e._replace(text=e.text.lower()) if len(e.text) == 1 else e for e in edits]
        return restored(text, edits, list(filter(None, confidences))), all(confidences)

    def _read(self, chunk: str) -> _Chunk:
        judge = self._model.judge
        read = [(*finding[:3], judge(finding[3])) for finding in self._reader.find(chunk)]
        if len(chunk) <= _LONGEST_CACHED:
            if len(self._chunks) >= _MOST_CACHED:
                self._chunks = {}  # Another thread may be reading the old one.
            self._chunks[chunk] = read
        return read


def _has_stray_capital(text: str, edits: list[Edit]) -> bool:
    """A lone 𝗔, in a text that is typed without capitals, was not meant as one."""
    if _has_capital(text) or not _has_latin(text):
        return False
    return any(len(edit.text) == 1 and edit.text.isupper() for edit in edits)


def load_engine(language: str, options: Options) -> Engine:
    return _load(options.folder or FOLDER, options.words).restore


@lru_cache(maxsize=16)
def _load(folder: Path, words: tuple[str, ...]) -> HomoglyphRestorer:
    return HomoglyphRestorer(WordReader(load_tables(folder), words), load_model(folder))


def restore_homoglyphs(text: str) -> Restored:
    return _load(FOLDER, ()).restore(text)
