"""The restorer: read each odd part of a text, and keep the readings that beat leaving it alone."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple

from veilbench.restoration.composition import in_sequence, until_stable
from veilbench.restoration.engine import Engine, Options, Restored, restored, unchanged
from veilbench.restoration.homoglyph import restorer as homoglyph
from veilbench.restoration.latin.candidates import Finder
from veilbench.restoration.latin.chunks import CLOSED_BRACKET, Chunk, ChunkReader, is_blatant
from veilbench.restoration.latin.context import Context
from veilbench.restoration.latin.features import DELIBERATE, Reading
from veilbench.restoration.latin.lattice import best_readings, probabilities
from veilbench.restoration.latin.lexicon import lexicon
from veilbench.restoration.latin.model import Features, Model, load_model
from veilbench.restoration.latin.spans import SpanReader
from veilbench.text.edits import Edit
from veilbench.text.protected import code_spans

_FOR_ABUSE, _WITHOUT_CONTEXT = 0.75, 0.97
_POOLED = 0.7
_HOPELESS = -5.5  # context hardly ever rescues a reading with a lower score
_LONGEST_CACHED = 64
_OVERRIDE = re.compile("\u202e([ -~]*[A-Za-z][ -~]*)(?:\u202c|$)", re.MULTILINE)


class Option(NamedTuple):
    """A reading at its place in the text, with the features of that place."""

    start: int
    end: int
    score: float
    reading: Reading
    surroundings: Features


class LatinRestorer:
    def __init__(
        self, language: str, model: Model, words: tuple[str, ...] = (), floor: float = _HOPELESS
    ) -> None:
        """Readings that score under `floor` on their own are dropped at once."""
        self._model, self._floor = model, floor
        self._lexicon = lexicon(language)
        self._reader = ChunkReader(Finder(self._lexicon, model.disguised, words), model)
        # That restorer knows English alone, and would take the accents off other languages.
        self._lookalikes = (
            homoglyph.load_engine("en", Options(words=words)) if language == "en" else None
        )
        self._spans = SpanReader(self._reader)
        self._context = Context(self._lexicon, model)
        self._cached_chunk = lru_cache(maxsize=1 << 16)(self._chunk)
        self._cached_span = lru_cache(maxsize=1 << 14)(self._span)

    def restore_once(self, text: str) -> Restored:
        if text.isascii():
            return self._restore_spellings(text)
        result = _undo_overrides(text)
        if self._lookalikes:
            result = in_sequence(text, result, self._lookalikes(result.text))
        return in_sequence(text, result, self._restore_spellings(result.text))

    def _restore_spellings(self, text: str) -> Restored:
        options = self.options(text)
        # A mask may be plain to see though each of its readings is doubtful, so they pool odds.
        scored = [
            (start, end, score + _POOLED * (reading.group[0] in DELIBERATE))
            for start, end, score, reading, _ in options
        ]
        if not scored or max([score for _, _, score in scored]) <= 0:
            return unchanged(text)
        chances = probabilities([option[:3] for option in options])
        edits, confidences = [], []
        for place in best_readings(scored):
            start, end, _, reading, _ = options[place]
            agreeing = evidence = 0.0
            for other in range(max(place - 24, 0), min(place + 25, len(options))):
                rival = options[other]
                if rival.start <= (start + end) // 2 < rival.end:
                    family, kind = rival.reading.group
                    evidence += chances[other] * (kind == "abusive" or family in DELIBERATE)
                    agreeing += chances[other] * (
                        rival.end == end and rival.reading.text == reading.text
                    )
            if evidence >= _evidence_needed(options[place]) and reading.text != text[start:end]:
                edits.append(Edit(start, end, reading.text, reading.rules))
                confidences.append(round(min(agreeing, 1.0), 4))
        return restored(text, edits, confidences)

    def options(self, text: str) -> list[Option]:
        """Every reading of every part of `text`, in the order of their starts."""
        texts = text.split()
        is_short = (
            len(text) <= _LONGEST_CACHED or max(map(len, texts), default=0) <= _LONGEST_CACHED
        )
        chunks = list(map(self._cached_chunk if is_short else self._any_chunk, texts))
        odd = [at for at, chunk in enumerate(chunks) if chunk.is_odd or chunk.readings]
        if not odd:
            return []
        places = list(self._places(texts, chunks, odd))
        if not places:
            return []
        offsets = _offsets(text, texts)
        code = code_spans(text)
        options = []
        for first, last, shift, stop, readings in places:
            shared, left, right = self._context.of_place(texts, chunks, first, last)
            for reading in readings:
                start, end = (
                    offsets[first] + shift + reading.start,
                    offsets[first] + shift + reading.end,
                )
                if CLOSED_BRACKET.match(text, start):
                    continue
                if first < last:
                    end = offsets[last] + stop
                if code and any(a < start < b for a, b in code):
                    if not is_blatant(reading):
                        continue
                    shared = shared | {"in code": 1.0}
                features = shared | self._context.of_reading(reading, shared, left, right)
                score = reading.score + self._model.score(reading.group, features)
                options.append(Option(start, end, score, reading, features))
        options.sort(key=lambda option: option.start)
        return options

    def _places(
        self, texts: list[str], chunks: list[Chunk], odd: list[int]
    ) -> Iterator[tuple[int, int, int, int, tuple[Reading, ...]]]:
        """The first and the last chunk, an offset into each, and the readings."""
        for at in odd:
            if chunks[at].readings:
                yield at, at, 0, 0, chunks[at].readings
        for first, last, start, end, written in self._spans.spans(texts, chunks, odd):
            if readings := self._cached_span(written):
                yield first, last, start, end, readings

    def _any_chunk(self, text: str) -> Chunk:
        return self._cached_chunk(text) if len(text) <= _LONGEST_CACHED else self._chunk(text)

    def _chunk(self, text: str) -> Chunk:
        chunk = self._reader.read(text)
        return chunk._replace(readings=self._hopeful(chunk.readings)) if chunk.readings else chunk

    def _span(self, written: str) -> tuple[Reading, ...]:
        return self._hopeful(self._spans.read(written))

    def _hopeful(self, readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
        return tuple([reading for reading in readings if reading.score > self._floor])


def _evidence_needed(option: Option) -> float:
    """Putting abuse into an honest mouth is worse than missing a disguise, so it takes more."""
    (family, kind), features = option.reading.group, option.reading.features
    if option.surroundings["like an acronym"] and option.surroundings["beside a code"]:
        return inf if "masking:*" not in features else 0  # a number plate or a postcode
    is_long = len(option.reading.text) > 4
    is_unmistakable = "typo" not in features and (
        family == "masked"
        or (family == "signs" and (is_long or "shape other" in features))
        or (family == "stretched" and features["three in a row"])
        or ("spacing:every letter" in features and "shape other" in features)
        or "algospeak" in features
    )
    if kind != "abusive" or is_unmistakable:
        return 0.5 * (family in DELIBERATE)
    is_phrase = features.get("known pairs", 0) > 0 or "shortest part 4" in features
    is_guess = family not in DELIBERATE and "spacing" not in features and not is_phrase
    return _WITHOUT_CONTEXT if is_guess and option.surroundings["alone"] else _FOR_ABUSE


def _offsets(text: str, chunks: list[str]) -> list[int]:
    offsets, position = [], 0
    for chunk in chunks:
        offsets.append(position := text.find(chunk, position))
        position += len(chunk)
    return offsets


def _undo_overrides(text: str) -> Restored:
    """A right-to-left override shows Latin letters backwards, so what readers see is certain."""
    found = _OVERRIDE.finditer(text) if "\u202e" in text else ()
    edits = [Edit(*span.span(), span[1][::-1], ("reversed",)) for span in found]
    return restored(text, edits, [1.0] * len(edits))


def load_engine(language: str, options: Options) -> Engine:
    model = load_model(language, options.folder)
    return partial(until_stable, LatinRestorer(language, model, options.words).restore_once)
