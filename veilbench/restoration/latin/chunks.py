"""Read one chunk, a stretch of text with no white space in it, without its context."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from veilbench.restoration.homoglyph.lookalikes import MARKS
from veilbench.restoration.latin import signs
from veilbench.restoration.latin.candidates import LONGEST_FORM, Candidate, Finder
from veilbench.restoration.latin.features import (
    DELIBERATE,
    Reading,
    describe,
    rival_features,
    written_features,
)
from veilbench.restoration.latin.forms import (
    DRAWN,
    HIDDEN,
    MARKUP,
    forms,
    undecorated,
    without_emphasis,
)
from veilbench.restoration.latin.model import Features, Model
from veilbench.text.protected import (
    BLANK,
    MOJIBAKE,
    URL_PLACEHOLDER,
    USER_PLACEHOLDER,
    address_spans,
    blanked,
    file_name_spans,
)

_PUNCTUATION = "\"'“”‘’«»„.,;:?…)[]{}<>¿`"
_EDGE = f"!*#|+%&^(¡{signs.EMOJI}{signs.EMOJI_PARTS}{HIDDEN}"
_PLACEHOLDERS = USER_PLACEHOLDER, URL_PLACEHOLDER
_STYLED = "\u24b6-\u24e9\U0001f130-\U0001f189\U0001f1e6-\U0001f1ff！＊＠＄"
_pieces = re.compile(rf"(?:[^\W_]|[{_EDGE}@$€£¥¢§©®{_STYLED}{MARKS}{DRAWN}{MARKUP}])+")
# A keycap belongs to its digit, and so is no edge.
_core = re.compile(f"[{_EDGE}{MARKUP}]*(.*?(?:\ufe0f?\u20e3)?)[{_EDGE}]*").fullmatch
CLOSED_BRACKET = re.compile(r"\((?=[^(]*\))")
_has_latin = re.compile(
    f"[\0-\u02af\u1d00-\u1eff\uff01-\uff5a{_STYLED}\U0001d400-\U0001d7ff]"
).search
_is_hashtag = re.compile(r"#[^\W\d_][^\W\d]*").fullmatch
_has_digit = re.compile(r"\d").search
_is_mojibake = re.compile(MOJIBAKE).search
_is_number = re.compile(
    r"""[$€£¥#~+(]?(?!0\d+[a-z])\d[\d.,:/x*+^%-]*(?:(?<=1)st|(?<=2)nd|(?<=3)rd|th|[ap]m|[kmgt]?(?:b|hz|w|m|g|l|v)
    |[skxpdhcfi]|ms|mins?|secs?|hrs?|yrs?|yo|lbs?|oz|ft|in|mi|mph|fps|px|pts?|ish|ers?|bit|[$€])?
    |(?:0x|\#)?(?=[a-f]*\d)[\da-f]{6,}|0x[\da-f]+""",
    re.VERBOSE,
).fullmatch
_is_identifier = re.compile(
    r"""(?=.*\d)(?=.*[a-z]\d*[A-Z].*[a-z]\d*[A-Z]|.*[a-z][A-Z]{2})[\w+/=-]{10,}  # a key
    | [A-Za-z]{2,}[_.#-]\d{2,}[a-z]?  # a numbered name
    | [A-Z]{2,3}\d{3,4}  # a flight or a part
    | v?\d+(?:\.\d+){2}(?:[-+][\w.]+)?  # a version
    """,
    re.VERBOSE,
).fullmatch
_is_code = re.compile(
    r"\w[(\[].*[,)\]]|\w\(\w|\w\(\)|=|[a-z]{2}_[a-z]{2}|%[sd]\b|\\\w|\+\+|::|->"
).search
_is_ordinary_compound = re.compile(
    r"[^\W\d_]+['’][a-z]{1,2}|[^\W\d_]{1,2}['’][^\W\d_]{3,}|[^\W\d_]{4,}(?:[-./,]+[^\W\d_]{4,})+"
).fullmatch
_after_exclamation = re.compile(r"(?<=\S{3})!([^\W\d]{4,})\W*$").search
_letters = re.compile(r"\w+").findall
_is_regular_case = re.compile(r"[A-Z]+(?:s|es|ed|ing)").fullmatch


class Chunk(NamedTuple):
    """`written` is `start:end` in lower case, which leaves out the punctuation around it."""

    written: str
    start: int
    end: int
    is_odd: bool = False
    readings: tuple[Reading, ...] = ()
    is_common: bool = False
    is_sensitive: bool = False
    is_disguised: bool = False
    is_code: bool = False
    is_foreign: bool = False
    meant: str = ""  # if it is plainly disguised


class ChunkReader:
    def __init__(self, finder: Finder, model: Model) -> None:
        self.finder, self.lexicon, self.model = finder, finder.lexicon, model
        self._after_at = {key[:2] for key in finder.skeletons if key[0] == "a"}

    def read(self, chunk: str) -> Chunk:
        end = len(chunk.rstrip(_PUNCTUATION + "!")) or len(chunk.rstrip(_PUNCTUATION))
        start = min(len(chunk) - len(chunk.lstrip(_PUNCTUATION)), end)
        core = chunk[start:end]
        word = core.casefold()
        is_hashtag = _is_hashtag(core) and not (word[2:] and f"h{word[1:]}" in self.finder.watched)
        if is_hashtag:
            word, start = word[1:], start + 1
        if is_hashtag or self._is_plain(core):
            is_common, is_sensitive = self.lexicon.cost(word) < 9, word in self.lexicon.sensitive
            return Chunk(word, start, end, False, (), is_common, is_sensitive)
        if (
            not core
            or chunk in _PLACEHOLDERS
            or not _has_latin(core)
            or (not core.isascii() and _is_mojibake(core))
        ):
            return Chunk(word, start, end, is_odd=len(core) == 1 and not core.isalpha())
        if _is_identifier(core[:200]) or all(map(self._is_plain, core.split("_"))):
            return Chunk(word, start, end, is_code=True)
        if core.isalnum():
            readings = list(self._read_word(core, start, {"backticks": "`" in chunk}))
            is_odd = True
        elif meant := self.lexicon.algospeak.get(word.replace("’", "'")):
            readings = self.described([Candidate(0, meant, ("algospeak:",))], core, start, {})
            is_odd = False
        elif _is_ordinary_compound(core) and all(map(self._is_harmless, _letters(core))):
            return Chunk(word, start, end, is_common=self.lexicon.cost(word) < 9)
        else:
            view = blanked(chunk, address_spans(chunk))
            is_odd = len(core) < 5 or view == chunk
            readings = list(self._read_pieces(chunk, view))
        if "`" in chunk:
            readings = list(filter(is_blatant, readings))
        is_disguised, written = False, word
        if best := next(filter(is_blatant, readings), None):
            is_disguised = "typo" not in best.rules and sum(map(str.isalpha, core)) > 1
            word = best.words[-1] if is_disguised else word
        is_foreign = word in self.model.abroad or (not word.isascii() and word.isalpha())
        is_code = not is_disguised and not core.isalnum() and _is_code(chunk) is not None
        is_sensitive = word in self.lexicon.sensitive
        flags = False, is_sensitive, is_disguised, is_code, is_foreign and not is_disguised
        return Chunk(written, start, end, is_odd, tuple(readings), *flags, word * is_disguised)

    def _is_plain(self, word: str) -> bool:
        lower = word.casefold()
        return (
            self.lexicon.is_plain(lower) or (lower in self.finder.watched and len(word) > 2)
        ) and (
            word[1:].islower() or word.isupper() or word == lower or bool(_is_regular_case(word))
        )

    def _is_harmless(self, piece: str) -> bool:
        return len(piece) < 3 or (
            self._is_plain(piece) and piece.lower() not in self.lexicon.sensitive
        )

    def _is_made_up(self, text: str) -> bool:
        """Any random key can be read as a new word, or as several short ones."""
        return text not in self.lexicon.costs and text not in self.finder.watched

    def _read_word(self, written: str, start: int, site: Features) -> Iterator[Reading]:
        lower = written.casefold()
        if self._is_plain(lower):
            if not self._is_plain(written) and lower in self.lexicon.costs:
                found = [Candidate(0, lower, ("case:",))]
                yield from self.described(found, written, start, site)
        elif not _is_number(lower):
            yield from self.readings(written, start, site)

    def _read_pieces(self, chunk: str, view: str) -> Iterator[Reading]:
        if view[0] == BLANK and chunk[0] == "@":  # a handle, unless the sign is a letter: @ss
            handle = chunk.rstrip(_PUNCTUATION + "!")
            if signs.skeleton(handle.lower())[:2] in self._after_at and not self._is_plain(
                handle[1:]
            ):
                found = self.readings(handle, 0, {"handle": 1.0}, watched_only=True)
                yield from (each for each in found if each.words[0][0] == "a" and is_blatant(each))
            return
        view = CLOSED_BRACKET.sub(BLANK, undecorated(view))
        if (run_on := _after_exclamation(view)) and self._is_plain(run_on[1]):  # id1ot!just
            view = f"{view[: run_on.start()]},{view[run_on.start() + 1 :]}"
        if (shown := without_emphasis(view)) != view:
            word = shown.replace(MARKUP, "").strip(_PUNCTUATION + "!")
            if self._is_plain(word) and word.casefold() not in self.finder.watched:
                return
            if self._is_plain(word) and word not in view:
                view = shown
        spans = [piece.span() for piece in _pieces.finditer(view)]
        if len(spans) > LONGEST_FORM:
            return
        site: Features = {"file name": bool(file_name_spans(chunk)), "backticks": "`" in chunk}
        readings: list[Reading] = []
        for start, end in spans:
            near = {f"after {view[start - 1 : start]}": 1.0, f"before {view[end : end + 1]}": 1.0}
            inside = {"one of several pieces": 1.0, **near} if len(spans) > 1 else {}
            found = list(self._read_edged(view[start:end], start, site | inside))
            if not found and len(spans) > 1 < end - start and self._is_key(view, start, end):
                readings.clear()  # a number or a code, so the rest belongs to an identifier
                break
            readings += found
        if len(spans) > 1:
            wholes = [spans, spans[1:], spans[:-1]] if len(spans) > 3 else [spans]
            for whole in wholes:
                start, end = whole[0][0], whole[-1][1]
                if BLANK not in view[start:end]:
                    pieces = [view[a:b].casefold() for a, b in whole]
                    more = {**self.piece_features(pieces), "part of chunk": whole is not spans}
                    readings += self._read_edged(view[start:end], start, site | more)
        elif spans and view.endswith(("--", "__")):  # f---
            readings += self.readings(view[spans[0][0] :], spans[0][0], site)
        yield from filter(is_blatant, readings) if site["file name"] else readings

    def _is_key(self, view: str, start: int, end: int) -> bool:
        """Whether this piece has digits, or is random letters in a chunk that has some."""
        piece = view[start:end].casefold()
        is_random = len(piece) > 7 and self._is_made_up(piece)
        return bool(_has_digit(view if is_random else piece))

    def _read_edged(self, piece: str, start: int, site: Features) -> Iterator[Reading]:
        """A sign at either end may be punctuation or a letter, so both are tried."""
        core = _core(piece) if len(piece) < 4 * LONGEST_FORM else None
        if not core:
            return
        first, last = core.span(1)
        is_plain = self._is_plain(core[1])
        is_emphasis = first and piece[:first] == piece[last:].rstrip("!")
        ends = {last, min(last + 1, len(piece)), len(piece.rstrip("!"))}
        if piece[last:] and not piece[last].isascii():
            ends = {last, len(piece)}
        for a in sorted({first, 0}):
            for b in sorted(ends):
                written, before, after = piece[a:b], piece[:a], piece[b:].strip("!")
                edges: Features = {"sign before": bool(before), "sign after": bool(after)}
                if a < first or b > last:
                    is_ornament = is_plain and (len(core[1]) > 5 or not written.isascii())
                    is_hashtag = (
                        written[:1] == "#" and written[1:].isalpha() and not written.islower()
                    )
                    if is_emphasis or is_ornament or is_hashtag or _is_number(written.lower()):
                        continue
                    edges |= {"edge is a letter": 1.0, "plain without edge": is_plain}
                    edges["ends in !"] = written[-1:] == "!"
                    found = self.readings(written, start + a, site | edges, watched_only=is_plain)
                    yield from (
                        each
                        for each in found
                        if each.words == [each.words[0]] != [core[1].casefold()]
                    )
                elif before.endswith("#"):
                    if not written.isalpha():
                        found = list(self._read_word(written, start + a, site | {"hashtag": 1.0}))
                        yield from filter(is_blatant, found)
                else:
                    yield from self._read_word(written, start + a, site | edges)

    def piece_features(self, pieces: list[str]) -> Features:
        """How well the pieces of a broken word stand on their own."""
        costs = list(map(self.lexicon.cost, pieces))
        plain = [piece for piece in pieces if len(piece) > 1 and self.lexicon.is_plain(piece)]
        return {
            "rarest piece": (max(costs) - 13) / 3,
            "commonest piece": (min(costs) - 9) / 3,
            "plain pieces": len(plain),
            "all pieces are plain": len(plain) == len(pieces),
            "pieces are letters": max(map(len, pieces)) == 1,
            "a piece is watched": not self.finder.watched.isdisjoint(plain),
            "a piece is a number": any(len(piece) > 1 and piece.isdigit() for piece in pieces),
        }

    def readings(
        self, written: str, start: int, site: Features, *, watched_only: bool = False
    ) -> list[Reading]:
        found = []
        for form, undone in forms(written, self.lexicon):
            # Accents and markup are normal in ordinary words, and so are two words with a hyphen.
            is_normal = "homoglyph:accent" in undone or "markup:" in undone
            is_compound = site.get("all pieces are plain") and len(form) + 1 >= len(written)
            narrow = bool(watched_only or is_normal or is_compound)
            candidates = self.finder.find(form, watched_only=narrow)
            if not undone and form.isalpha() and self.finder.is_unaccented(form, candidates):
                return []
            is_split = any(step.startswith("spacing") for step in undone)
            found += [
                Candidate(rank, text, undone + steps)
                for rank, text, steps in candidates
                if (undone or steps) and not (is_split and _undoes_gaps(steps, undone, form))
            ]
        if not written.isalnum() and len(pieces := _pieces.findall(written.casefold())) > 1:
            found = [each for each in found if each.text not in pieces]  # "4 Americans"
        return self.described(sorted(found), written, start, site)

    def described(
        self, found: list[Candidate], written: str, start: int, site: Features
    ) -> list[Reading]:
        if not found:
            return []
        site = site | written_features(written, self.lexicon, self.model)
        readings = []
        for each in found:
            if "digits and mixed case" in site and self._is_made_up(each.text):
                continue
            features = site | rival_features(each, found, self.finder)
            readings.append(describe(each, written, start, features, self.finder, self.model))
        return readings


def _undoes_gaps(steps: tuple[str, ...], undone: tuple[str, ...], form: str) -> bool:
    """Two honest words, once joined, are too easily read as a typo, padding or the same two."""
    techniques = {step.partition(":")[0] for step in steps}
    if "spacing:every letter" in undone and len(form) > 3:
        return "padding" in techniques
    return not techniques.isdisjoint(("typo", "padding", "joining", "reversed", "vowels"))


def is_blatant(reading: Reading) -> bool:
    """A watched word with signs in it. Nothing less counts in a hashtag, a file name or code."""
    family, kind = reading.group
    is_spelt_out = "spacing:every letter" in reading.features
    return kind != "ordinary" and (family in DELIBERATE or is_spelt_out)
