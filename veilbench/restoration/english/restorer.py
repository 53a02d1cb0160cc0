"""The `en` method: read each odd piece of the text, and keep the readings that beat it."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.composition import in_sequence
from veilbench.restoration.engine import Restored
from veilbench.restoration.english.context import affinity
from veilbench.restoration.english.pieces import split_parts
from veilbench.restoration.english.readings import SLACK, Piece, Reading, read_piece, read_together
from veilbench.restoration.english.rewrites import (
    CASE,
    ELONGATION,
    JOINING,
    PHONETIC,
    SPACING,
    SUBSTITUTION,
    TYPO,
    VOWELS,
    technique_names,
)
from veilbench.restoration.english.spans import spans
from veilbench.restoration.english.surroundings import is_foreign, is_near_code
from veilbench.restoration.english.vocabulary import vocabulary
from veilbench.restoration.homoglyph.restorer import restore_homoglyphs
from veilbench.text.edits import Edit, EditedText, edited

_APOSTROPHES = ("'", "’")
_PATH_GAPS = frozenset("_./\\")
_PATH = 5.0
_LIKELIEST_JOIN = 10.0
_LETTERS_ONLY = PHONETIC | ELONGATION | VOWELS | TYPO | JOINING
_WHOLE = 15.0
_WORD = 14.0
_SWALLOWED_WORD = 3.0
_CONTEXT_WEIGHT = 0.9
_SET_PHRASE = 2.0  # the affinity of a pair such as "too many"
_HABIT = 3.0  # a writer who has used a technique is likely to use it again


class _Option(NamedTuple):
    """A reading of the pieces `first` to `last`, which is better than leaving them by `gain`."""

    last: int
    first: int
    gain: float
    reading: Reading


def restore_english(text: str) -> EditedText:
    if text.isascii():
        return _restore_spellings(text)
    unmasked = restore_homoglyphs(text)
    return in_sequence(text, Restored(*unmasked), Restored(*_restore_spellings(unmasked.text)))


def _restore_spellings(text: str) -> EditedText:
    parts = split_parts(text)
    plain = vocabulary().plain
    odd = {}
    for at in range(1, len(parts), 2):
        piece = parts[at]
        if piece in plain or (piece.istitle() and piece.lower() in plain):
            continue
        if not (found := read_piece(piece)).is_plain:
            is_ending = at > 1 and parts[at - 1] in _APOSTROPHES and len(piece) < 3
            if not is_ending:
                odd[at] = found
    if not odd:
        return EditedText(text, ())
    options = list(_options(parts, odd))
    evident = [option for option in options if _is_evident(parts, option)]
    if len(evident) < len(options):
        read = {at for option in options for at in (option.first, option.last)}
        if is_foreign(parts, {at: piece for at, piece in odd.items() if at not in read}):
            options = evident
    likely = [option for option in options if not _may_be_name(parts, option)]
    if len(likely) < len(options) and not _is_sensitive(parts, likely):
        options = likely
    if not options:
        return EditedText(text, ())
    offsets = [0, *accumulate(map(len, parts))]
    return edited(
        text,
        [
            Edit(offsets[first] + start, offsets[first] + end, word, technique_names(techniques))
            for _, first, _, (_, start, end, word, techniques) in _best(options)
        ],
    )


def _is_evident(parts: list[str], option: _Option) -> bool:
    """Whether it shows in any language. Odd letters do not, nor do two short words in a row."""
    written = "".join(parts[option.first : option.last + 1]).replace(" ", "", 1)
    is_letters = written.isascii() and written.isalpha()
    usual = _LETTERS_ONLY | (SPACING | SUBSTITUTION) * is_letters
    return bool(option.reading.techniques & ~usual)


def _may_be_name(parts: list[str], option: _Option) -> bool:
    """Two harmless words run together, as in `fromfile`, that no neighbour makes a phrase of."""
    if option.reading.techniques != JOINING:
        return False
    words = option.reading.text.lower().split(" ")
    if len(words) > 2 or not vocabulary().often_disguised.isdisjoint(words):
        return False
    left, right = _neighbours(parts, option.first, option.last)
    return max(affinity(left, words[0]), affinity(words[-1], right)) < _SET_PHRASE


def _neighbours(parts: list[str], first: int, last: int) -> tuple[str, str]:
    """The piece on either side, where only a space parts it from these."""
    left = parts[first - 2] if first > 1 and parts[first - 1] == " " else ""
    right = parts[last + 2] if last + 2 < len(parts) and parts[last + 1] == " " else ""
    return left.lower(), right.lower()


def _is_sensitive(parts: list[str], options: list[_Option]) -> bool:
    """Whether the text gives its writer a reason to hide anything."""
    words = " ".join([*parts[1::2], *(o.reading.text for o in options if o.gain > 0)])
    return not vocabulary().often_disguised.isdisjoint(words.lower().split(" "))


def _options(parts: list[str], odd: dict[int, Piece]) -> Iterator[_Option]:
    watched = vocabulary().watched
    whole = set()
    for at, (cost, readings, _) in odd.items():
        if readings:
            yield from _weighed(parts, at, at, cost, readings)
            if readings[0].cost < _WHOLE and len(readings[0].text) > 3:
                whole.add(at)
    for start, end in spans(parts, odd, whole):
        if start > 1 and parts[start - 1] in _APOSTROPHES:
            continue
        kept = apart = whole_words = 0.0
        all_words = True
        for piece in parts[start : end + 1 : 2]:
            cost, readings, _ = read_piece(piece)
            best, word = (readings[0].cost, readings[0].text) if readings else (cost, piece)
            best = min(best, cost)
            kept, apart = kept + cost, apart + best
            is_word = len(piece) > 2 and best < _WORD
            all_words &= is_word
            whole_words += is_word and word.lower() in watched
        # "g0d d4mn" is two words, though it would also make one.
        doubt = _SWALLOWED_WORD * (whole_words + all_words)
        kept, apart = kept - doubt, apart - doubt
        if apart > _LIKELIEST_JOIN and (
            readings := read_together("".join(parts[start : end + 1]), apart + 1)
        ):
            yield from _weighed(parts, start, end, kept, readings)


def _weighed(
    parts: list[str], first: int, last: int, kept: float, readings: tuple[Reading, ...]
) -> Iterator[_Option]:
    before = parts[first - 1] if first > 1 else ""
    after = parts[last + 1] if last + 2 < len(parts) else ""
    if before == " " and readings[0].techniques == CASE:  # only a sentence starts with a capital
        readings = (readings[0]._replace(text=readings[0].text.lower()),)
    if before in _PATH_GAPS or after in _PATH_GAPS:
        kept -= _PATH
    if is_near_code(parts, first, last):
        written = "".join(parts[first : last + 1])
        readings = tuple(reading for reading in readings if _is_blatant(written, reading))
    if len(readings) == 1 and kept - readings[0].cost > 2 * SLACK:
        yield _Option(last, first, kept - readings[0].cost, readings[0])
        return
    left, right = _neighbours(parts, first, last)
    opening, closing = parts[first].lower(), parts[last].lower()
    fit = affinity(left, opening) + affinity(closing, right)
    if last == first + 2:
        fit += affinity(opening, closing)
    kept -= _CONTEXT_WEIGHT * max(fit, 0)
    for reading in readings:
        words = reading.text.lower().split(" ")
        fit = affinity(left, words[0]) + affinity(words[-1], right)
        gain = kept - reading.cost + _CONTEXT_WEIGHT * fit
        if gain > -_HABIT:
            yield _Option(last, first, gain, reading)


def _is_blatant(written: str, reading: Reading) -> bool:
    """Code is full of odd pieces, so near code only plainly spelt abuse counts."""
    word = reading.text.lower()
    return word in TOXIC_WORDS and 2 * sum(map(str.isalpha, written)) >= max(len(word), 4)


def _habits(options: list[_Option]) -> int:
    """The techniques that the text shows beyond doubt."""
    leet = (o.gain > SLACK and o.reading.techniques & SUBSTITUTION for o in options)
    odd_case = [o.gain for o in options if o.reading.techniques == CASE]
    return SUBSTITUTION * any(leet) | CASE * (len(odd_case) > 2 or max(odd_case, default=0) > SLACK)


def _best(options: list[_Option]) -> list[_Option]:
    """The options that do not overlap and that gain the most together."""
    habits = _habits(options)
    ends, totals = [-1], [0.0]
    links: list[tuple[_Option, int] | None] = [None]
    for option in sorted(options):
        gain = option.gain + _HABIT * (not option.reading.techniques & ~habits)
        previous = bisect_left(ends, option.first) - 1
        if gain > 0 and totals[previous] + gain > totals[-1]:
            ends.append(option.last)
            totals.append(totals[previous] + gain)
            links.append((option, previous))
    chosen = []
    link = links[-1]
    while link:
        chosen.append(link[0])
        link = links[link[1]]
    return chosen[::-1]
