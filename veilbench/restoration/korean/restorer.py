"""The `ko` engine: cuts a text into sentences, and makes the changes that the judge accepts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from rapidfuzz.distance import Postfix, Prefix

from veilbench.restoration.composition import in_sequence, until_stable
from veilbench.restoration.engine import Engine, Options, Restored, restored, unchanged
from veilbench.restoration.homoglyph.lookalikes import INVISIBLE
from veilbench.restoration.korean.abuse import WORD_OF_FORM, adds_abuse, joins_words_into_abuse
from veilbench.restoration.korean.judge import HONEST, RIGHT, Judge, features_of
from veilbench.restoration.korean.keyboard import typed_words
from veilbench.restoration.korean.listed_words import ListedWords
from veilbench.restoration.korean.reader import Reader
from veilbench.restoration.korean.rules import DISGUISED, KEYBOARD, NAMES
from veilbench.restoration.korean.statistics import FOLDER, Weights, load_statistics
from veilbench.text.edits import Edit
from veilbench.text.hangul import compose_syllables, has_conjoining_letters
from veilbench.text.protected import BLANK, blanked, untouchable_spans

_UNSURE = 0.7  # the detector's doubt, in nats, that a sentence is disguised
_HANGUL = "가-힣ㄱ-ㅣ\u1100-\u11ff㈀-㈜㉠-㉻"
_has_hangul = re.compile(f"[{_HANGUL}]").search
_INVISIBLE = re.compile(f"(?<=[{_HANGUL}])[{INVISIBLE}]++(?=[{_HANGUL}])")
_DECOMPOSED = re.compile("[가-힣]?[\u1100-\u11ff]+")
_LATIN_PHRASE = re.compile(r"(?<!\S)[A-Za-z][!-~]*+(?: [A-Za-z][!-~]*+(?!\S)){2,}")
_LINE = re.compile(r"[^\r\n]+")
_MORE_BLANKS = re.compile(f"(?<={BLANK}){BLANK}")
# The weights were fitted on sentences, so a long line is cut: at a full stop, or else at a space,
# or else anywhere.
_SENTENCE = re.compile(r"(?=\S)(?:.{1,200}+$|.{40,120}(?<=[.?!])(?=\s)|.{40,120}(?=\s)|.{1,120})")


def load_engine(language: str, options: Options) -> Engine:
    engine = KoreanRestorer(*_load(options.folder or FOLDER), options.words)
    return partial(until_stable, engine.restore_once)


@lru_cache(2)
def _load(folder: Path) -> tuple[Reader, Weights]:
    statistics, weights = load_statistics(folder)
    return Reader(statistics), weights


class KoreanRestorer:
    def __init__(self, reader: Reader, weights: Weights, words: Sequence[str] = ()) -> None:
        self._reader = reader
        self._weights = weights
        self._prices = [weights.prices[name] for name in NAMES]
        self._judge = Judge(weights)
        self._listed = ListedWords([compose_syllables(word) for word in words], reader.model)
        # A later pass meets most sentences of a long text again.
        self._restore_sentence = lru_cache(256)(lambda text: list(self._accepted(text)))

    def restore_once(self, text: str) -> Restored:
        edits: list[Edit] = []
        confidences: list[float | None] = []
        for line in _LINE.finditer(blanked(text, untouchable_spans(text))):
            result = self._restore_line(line[0])
            edits += [_moved(edit, line.start()) for edit in result.edits]
            confidences += result.confidences
        return restored(text, edits, confidences) if edits else unchanged(text)

    def _restore_line(self, line: str) -> Restored:
        """A line that needs nothing keeps its own code points, decomposed or not."""
        if hidden := [
            Edit(*run.span(), "", ("ko/invisible",)) for run in _INVISIBLE.finditer(line)
        ]:
            first = restored(line, hidden, [1.0] * len(hidden))
            return in_sequence(line, first, self._restore_line(first.text))
        if not has_conjoining_letters(line):
            return self._restore_sentences(line)
        edits = [
            Edit(*run.span(), composed, ("ko/decomposed",))
            for run in _DECOMPOSED.finditer(line)
            if (composed := compose_syllables(run[0])) != run[0]
        ]
        first = restored(line, edits, [1.0] * len(edits))
        second = self._restore_sentences(first.text)
        return in_sequence(line, first, second) if second.edits else unchanged(line)

    def _restore_sentences(self, line: str) -> Restored:
        places: Sequence[int] = range(len(line) + 1)
        if BLANK in line:  # A protected span is read as one unknown character, however long.
            skipped = {blank.start() for blank in _MORE_BLANKS.finditer(line)}
            places = [place for place in places if place not in skipped]
        edits, confidences = [], []
        for sentence in _SENTENCE.finditer(_MORE_BLANKS.sub("", line) if BLANK in line else line):
            at = sentence.start()
            for (start, end, text, rules), chance in self._restore_sentence(sentence[0].rstrip()):
                edits.append(Edit(places[at + start], places[at + end], text, rules))
                confidences.append(chance)
        return restored(line, edits, confidences) if edits else unchanged(line)

    def _accepted(self, sentence: str) -> Iterator[tuple[Edit, float]]:
        listed, weights = self._listed, self._weights
        if not _has_hangul(sentence) and not _is_mistyped(sentence, listed):
            return
        reading = self._reader.read(sentence, listed, self._prices)
        if not reading.changes:
            return
        chances = self._judge.chances(features_of(sentence, reading, self._reader.model, listed))
        # Half right is progress in a disguised sentence, but only harm in a nearly plain one.
        least_right = 0.5 * (len(reading.changes) < 3 and reading.doubts[DISGUISED] > _UNSURE)
        quoted = [phrase.span() for phrase in _LATIN_PHRASE.finditer(sentence)]
        for change, chance in zip(reading.changes, chances.tolist(), strict=True):
            seen, meant = sentence[change.start : change.end], change.meant
            if chance[HONEST] > weights.most_honest or chance[RIGHT] < least_right:
                continue
            if KEYBOARD not in change.rules and any(a <= change.start < b for a, b in quoted):
                continue
            if adds_abuse(seen, meant) and (
                chance[HONEST] > weights.most_honest_for_abuse
                or joins_words_into_abuse(sentence[: change.start], seen, meant)
            ):
                continue
            if any(word in seen and word not in meant for word in listed.bonuses):
                continue
            same = Prefix.similarity(seen, meant)
            tail = Postfix.similarity(seen[same:], meant[same:])
            names = tuple(dict.fromkeys(f"ko/{NAMES[rule]}" for rule in change.rules))
            text = meant[same : len(meant) - tail]
            yield Edit(change.start + same, change.end - tail, text, names), chance[RIGHT]


def _is_mistyped(sentence: str, listed: ListedWords) -> bool:
    """Whether a line with no Hangul is all Korean keys, or has those of a listed word."""
    words = [typed for _, _, typed in typed_words(sentence)]
    is_all_keys = len(words) == len(sentence.split()) and sum(map(len, words)) > 2
    return is_all_keys or any(map(listed.find_all, words)) or sentence in WORD_OF_FORM


def _moved(edit: Edit, offset: int) -> Edit:
    return Edit(edit.start + offset, edit.end + offset, edit.text, edit.rules) if offset else edit
