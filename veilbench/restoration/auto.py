"""The `auto` method: tell the language of each text, or of each part, and use its restorer."""

import re
from collections.abc import Callable
from functools import cache
from unicodedata import is_normalized, normalize

from veilbench.errors import VeilbenchError
from veilbench.languages.detection import (
    Stretch,
    could_be,
    has_unknown_word,
    has_word_of,
    stretches,
)
from veilbench.restoration.composition import MOST_PASSES, in_sequence
from veilbench.restoration.engine import Engine, Options, Restored, restored, unchanged
from veilbench.restoration.homoglyph.restorer import restore_homoglyphs
from veilbench.restoration.homoglyph.twins import mixes_scripts, restore_twins
from veilbench.restoration.restorer import ENGINES, Restorer
from veilbench.text.edits import Edit
from veilbench.text.hangul import HANGUL, has_hangul

_KOREAN = "ko"
_CONFIDENT = 0.9
_has_unusual_letter = re.compile("[^\0-\u024f\u2000-\u206f\U0001f300-\U0001faff]").search
_is_words = re.compile(r"(?:[^\W\d_]|['’-])*(?: [^\W\d_]{2,})?").fullmatch
_is_prose = re.compile(r"(?:[A-Za-z]{2,}+[.,!?]*+(?: |$))*+").fullmatch
_runs_without_hangul = re.compile(rf"(?:(?<!\S)[^\s{HANGUL}]++(?!\S)\s*)+").finditer
_has_latin = re.compile("[A-Za-z]").search


class AutoRestorer:
    def __init__(self, words: tuple[str, ...]) -> None:
        self._engine: Callable[[str], Engine]
        self._engine = cache(lambda code: Restorer(code, words=words).engine())

    def restore(self, text: str) -> Restored:
        """Undoing a disguise may show the language, so it repeats until the choice stays."""
        result, choice = self._pass(text, None)
        latest = result
        for _ in range(MOST_PASSES - 1):
            if not latest.edits:
                break
            latest, choice = self._pass(result.text, choice)
            language = latest.language if latest.edits else result.language
            result = in_sequence(text, result, latest)
            result.language = language
        return result

    def _pass(self, text: str, done: str | None) -> tuple[Restored, str | None]:
        """The result, and the language whose restorer has had its full say on all of it."""
        if not text.isascii() and has_hangul(text):
            return self._restore_korean(text, done == _KOREAN)
        parts = _parts(text)
        if len(parts) > 1:
            return self._restore_parts(text, parts), None
        _, _, code, is_sure = parts[0]
        if is_sure and done and code == done:
            return unchanged(text), done
        return self._restore_part(text, code, is_sure), code if is_sure else None

    def _restore_korean(self, text: str, is_done: bool) -> tuple[Restored, str | None]:
        """Korean goes first, since its disguises hold Latin letters too."""
        korean = unchanged(text) if is_done else self._engine(_KOREAN)(text)
        # A cut inside `code` would hide from the other restorer that it is code.
        runs = () if "`" in text else _runs_without_hangul(korean.text)
        parts = [
            part._replace(start=run.start() + part.start, end=run.start() + part.end)
            for run in runs
            if _has_latin(run[0])
            for part in _parts(run[0])
        ]
        if not parts:
            return korean, _KOREAN
        latin = self._restore_parts(korean.text, parts)
        latin_size = sum(part.end - part.start for part in parts if part.is_sure)
        language = latin.language if 3 * latin_size > 2 * len(korean.text) else _KOREAN
        is_final = not latin.edits
        result = in_sequence(text, korean, latin)
        result.language = language
        return result, _KOREAN if is_final else None

    def _restore_parts(self, text: str, parts: list[Stretch]) -> Restored:
        edits: list[Edit] = []
        confidences: list[float | None] = []
        for start, end, code, is_sure in parts:
            # Each restorer sees only its own words, or it would take the rest for disguises.
            found = self._restore_part(text[start:end], code, is_sure)
            edits += [e._replace(start=start + e.start, end=start + e.end) for e in found.edits]
            confidences += found.confidences
        result = restored(text, edits, confidences)
        result.language = _longest(parts).code
        return result

    def _restore_part(self, text: str, code: str | None, is_sure: bool) -> Restored:
        if code not in ENGINES:
            return restore_twins(text)
        if is_sure:
            return self._engine(code)(text)
        # No edit to known words would be kept, so they are not worth loading a language for.
        is_innocent = _is_prose(text) and not has_unknown_word(text)
        result = unchanged(text) if is_innocent else self._engine(code)(text)
        is_readable = could_be(result.text, code)
        has_context = is_readable and has_word_of(text, code)
        wanted = [
            _is_no_word(written := text[edit.start : edit.end])
            or (
                (confidence or 0) >= _CONFIDENT
                and (has_context if written.isascii() else is_readable)
                and (has_unknown_word(written) or not _has_latin(written))
            )
            for edit, confidence in zip(result.edits, result.confidences, strict=True)
        ]
        result = result.only(text, wanted)
        result.language = code if result.edits or could_be(text, code) else None
        return result


def _is_no_word(written: str) -> bool:
    """No language has l0ser, whereas what is misspelt in one may be a word in another."""
    written = normalize("NFC", written)
    is_odd = mixes_scripts(written) or not is_normalized("NFKC", written)
    return bool(is_odd or not _is_words(written))


def _parts(text: str) -> list[Stretch]:
    if text.isascii() or not _has_unusual_letter(text):
        parts = stretches(text)
    else:
        parts = stretches(restore_twins(text).text)  # which keeps the offsets
        if len(parts) > 1 or parts[0].code is None or not parts[0].is_sure:
            # English in look-alike characters passes for Greek or Russian until they are undone.
            plain = restore_homoglyphs(text).at_least(text, _CONFIDENT)
            if plain.edits and [part.code for part in stretches(plain.text)] == ["en"]:
                return [stretches(plain.text)[0]._replace(end=len(text))]
    if len(parts) > 1 and "`" in text:
        return [_longest(parts)._replace(start=0, end=len(text))]
    return parts


def _longest(parts: list[Stretch]) -> Stretch:
    return max(parts, key=lambda part: part.end - part.start)


def load_engine(language: str, options: Options) -> Engine:
    if options.folder is not None:
        raise VeilbenchError(
            f"A fitted folder is for one language, so 'auto' cannot use {options.folder}. "
            "Name that language instead."
        )
    return AutoRestorer(options.words).restore
