"""Find neighbouring chunks that may be one word with spaces in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from string import ascii_lowercase
from typing import NamedTuple

from veilbench.restoration.latin.candidates import LONGEST_FORM, Candidate
from veilbench.restoration.latin.chunks import Chunk, ChunkReader
from veilbench.restoration.latin.features import Reading
from veilbench.restoration.latin.signs import USUAL_LETTERS, skeleton

_LONGEST_PIECE, _MOST_PIECES = 8, 6
_has_mask = re.compile("[*#]").search
_shows_disguise = re.compile(r"[*#]|[a-z][\d@$!|]|[\d@$!|][a-z]|([a-z])\1\1").search
_ends_in_letter = re.compile(r"[^\w*@$!]\w$").search
_begins_with_letter = re.compile(r"\w[^\w*@$#]").match
_is_postcode = re.compile(r"[A-Z][A-Z\d]{1,3} \d[A-Z][A-Z\d]").fullmatch
_is_spelt = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)?").fullmatch


class Span(NamedTuple):
    """The chunks `first` to `last`, from offset `start` of the first to `end` of the last."""

    first: int
    last: int
    start: int
    end: int
    written: str


class SpanReader:
    def __init__(self, reader: ChunkReader) -> None:
        self._reader, self._finder = reader, reader.finder
        self._piece = lru_cache(maxsize=1 << 15)(self._describe_piece)

    def spans(self, texts: list[str], chunks: list[Chunk], odd: list[int]) -> list[Span]:
        """Runs of lone letters, and stretches of chunks around each piece in `odd`."""
        found: list[Span] = []
        firsts: dict[int, int] = {}  # where a stretch may begin, and the odd piece it must reach
        reach = -1
        for at in odd:
            size = len(chunks[at].written)
            if at <= reach or size > _LONGEST_PIECE or len(chunks[at].meant) > 4:
                continue
            if size < 2:
                first, last = _run_around(texts, chunks, at, reach)
                if last - first > 1:
                    found += self._spans_in_run(texts, chunks, first, last)
                    if last - first > 3:
                        reach = last
                        continue
            for first in range(max(at - 2, 0), at + 1):
                firsts.setdefault(first, at)
        for first, at in firsts.items():
            found += self._stretches(texts, chunks, first, at)
        return list(dict.fromkeys(found))

    def _describe_piece(self, word: str) -> tuple[str, str, float, bool]:
        """Its skeleton, its usual letters, its cost, and whether it shows a disguise."""
        cost, usual = self._finder.lexicon.cost(word), word.translate(USUAL_LETTERS)
        return skeleton(word), usual, cost, _shows_disguise(word) is not None

    def _stretches(self, texts: list[str], chunks: list[Chunk], first: int, at: int) -> list[Span]:
        """Those that pass a quick test. A full search of each would take most of the time."""
        finder, found = self._finder, []
        is_hashtag = chunks[first].start and texts[first][0] == "#"
        if is_hashtag or not 0 < len(chunks[first].written) <= 2 * _LONGEST_PIECE:
            return []
        key, joined, total, is_marked = self._piece(chunks[first].written)
        no_word = total > 8 or len(joined) == 1
        for last in range(first + 1, min(first + _MOST_PIECES, len(chunks))):
            is_open = no_word and last < first + 3
            if not (is_open or last == first + 1 == max(at, first + 1) or key in finder.beginnings):
                break
            if len(chunks[last].written) > 2 * _LONGEST_PIECE or not _joins(
                texts, chunks, last - 1
            ):
                break
            if _stand_alone(chunks[last - 1], chunks[last]):
                break
            more, usual, cost, has_mark = self._piece(chunks[last].written)
            key += more[more[:1] == key[-1:] :]
            joined, total, is_marked = joined + usual, total + cost, is_marked or has_mark
            no_word = no_word and (cost > 8 or len(usual) == 1)
            if last >= at and (
                key in finder.skeletons
                or (len(joined) > 3 and finder.lexicon.cost(joined) < min(total - 4, 16))
                or (is_marked and no_word and is_open and len(joined) < 14)
            ):
                found.append(_span(texts, chunks, first, last))
        return found

    def _spans_in_run(
        self, texts: list[str], chunks: list[Chunk], first: int, last: int
    ) -> Iterator[Span]:
        """All of a run of lone letters, all but an end, and each word that it spells."""
        letters = "".join(chunk.written[:1] or "." for chunk in chunks[first : last + 1])
        if letters in ascii_lowercase or (letters.isdigit() and len(letters) != 4):
            return
        if _joins(texts, chunks, first - 1) and _ends_in_letter(texts[first - 1]):  # l'i d i o t
            yield _span(texts, chunks, first - 1, last, start=len(texts[first - 1]) - 1)
        if _joins(texts, chunks, last) and _begins_with_letter(texts[last + 1]):  # f o o l's
            yield from (
                _span(texts, chunks, start, last + 1, end=1) for start in (first, first + 1)
            )
        usual = letters.translate(USUAL_LETTERS)
        is_word = (
            self._finder.lexicon.cost(usual) < 13 or skeleton(letters) in self._finder.skeletons
        )
        is_settled = is_word or _has_mask(letters)
        starts = [first, first + 1][: 2 - bool(is_settled and chunks[first].is_odd)]
        ends = [last, last - 1][: 2 - bool(is_settled and chunks[last].is_odd)]
        found = set(product(starts, ends))
        for word in () if is_settled else self._finder.segment(usual):
            found.add((first, first + len(word) - 1))
            first += len(word)
        yield from (_span(texts, chunks, a, b) for a, b in sorted(found) if a < b <= last)

    def read(self, written: str) -> tuple[Reading, ...]:
        reader, pieces = self._reader, written.casefold().split(" ")
        site, letters = reader.piece_features(pieces), "".join(pieces)
        usual = letters.translate(USUAL_LETTERS)
        is_obscure = len(pieces) < 4 and usual not in reader.lexicon.costs
        # Beside a whole word, a respelt piece is a word of its own: "dumb a55".
        has_word = any(len(piece) > 3 and piece in reader.lexicon.abusive for piece in pieces)
        is_number = (letters.isdigit() and len(pieces) != 4) or _is_postcode(written)
        if is_number or (has_word and (usual != letters or reader.lexicon.cost(letters) > 17)):
            return ()
        found = reader.readings(written, 0, site, watched_only=is_obscure)
        found = [reading for reading in found if len(reading.words) == 1]
        # Spelt out letter by letter, even a word that no list has is plain to see.
        is_found = any(reading.words == [letters] for reading in found)
        if len(pieces) > 4 and _is_spelt(letters) and not is_found:
            spelt = Candidate(0, letters, ("spacing:every letter", "spacing: "))
            found += reader.described([spelt], written, 0, site)
        return tuple(found)


def _stand_alone(*pair: Chunk) -> bool:
    """Whether one is a word and the other a disguised word: "god d@mn"."""
    return any(
        len(one.meant) > 2 and len(other.written) > 2 and not other.is_odd
        for one, other in (pair, pair[::-1])
    )


def _joins(texts: list[str], chunks: list[Chunk], at: int) -> bool:
    """Whether no punctuation parts chunk `at` from the next."""
    return (
        0 <= at < len(texts) - 1
        and not chunks[at + 1].start
        and (len(texts[at]) == 1 or not texts[at][chunks[at].end :].strip("!"))
    )


def _run_around(texts: list[str], chunks: list[Chunk], at: int, after: int) -> tuple[int, int]:
    first = last = at
    while (
        first - 1 > after
        and len(chunks[first - 1].written) < 2
        and _joins(texts, chunks, first - 1)
    ):
        first -= 1
    while (
        last - first < LONGEST_FORM - 1
        and _joins(texts, chunks, last)
        and len(chunks[last + 1].written) < 2
    ):
        last += 1
    return first, last


def _span(
    texts: list[str], chunks: list[Chunk], first: int, last: int, start: int = 0, end: int = 0
) -> Span:
    start, end = start or chunks[first].start, end or chunks[last].end
    pieces = texts[first][start:], *texts[first + 1 : last], texts[last][:end]
    return Span(first, last, start, end, " ".join(pieces))
