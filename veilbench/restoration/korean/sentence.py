"""Restores one sentence: judge which rules were used, make it plain Hangul, then respell it."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from math import inf
from typing import NamedTuple

from veilbench.restoration.korean.anagrams import anagrams
from veilbench.restoration.korean.detector import DISGUISED, DROPPED_SPACES, LATIN, Detector
from veilbench.restoration.korean.gaps import close_gaps
from veilbench.restoration.korean.glyphs import Glyphs
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.padding import echoes, stray_spaces
from veilbench.restoration.korean.prices import (
    CAUTIOUS_FOR_GLYPHS,
    CAUTIOUS_FOR_SYLLABLES,
    Prices,
    prices_from,
)
from veilbench.restoration.korean.replacements import Replacements
from veilbench.restoration.korean.search import Arc, Search
from veilbench.restoration.korean.sounds import Sounds, SoundSpeller
from veilbench.restoration.korean.statistics import Statistics
from veilbench.text.hangul import LETTERS_OF

# A thorough reading is tried unless the detector's doubt passes this. It is accepted if it is
# likelier than the sentence as written by a margin, which grows with that doubt.
_MOST_DOUBT = 3.0
_MARGIN, _MARGIN_PER_DOUBT = 6.0, 4.0
# Three characters in a row that cost less than this together are taken as ordinary Korean.
_ORDINARY = 19.0
_SPACE_COST, _DEAREST_SPACES = 1.0, 2.5
_DEAREST_LATIN = 2.0

_LATIN_INSIDE_WORD = re.compile("[a-z][ㅏ-ㅛㅝ-ㅟㅢㅣ]|[가-힣][a-z]")
_LEADING_HANJA = re.compile(r"(?<!\w)[一-鿿\uf900-\ufaff]")
_WORD_WITH_LATIN = re.compile(r"(?<!\S)\S*[a-z]\S* ?")


class _Reading(NamedTuple):
    text: str
    gain: float
    """How much cheaper it is than what was read."""


class SentenceRestorer:
    def __init__(self, statistics: Statistics) -> None:
        channel = statistics.channel
        plain = {seen: m for seen, m in channel.phrases.items() if set(seen) <= LETTERS_OF.keys()}
        foreign = {seen: m for seen, m in channel.phrases.items() if seen not in plain}
        self._model = LanguageModel(statistics.trie)
        self._detector = Detector(statistics.detector)
        self._glyphs = Glyphs(foreign, channel.initial_glyphs, channel.rhyme_glyphs)
        self._sounds = Sounds(channel, self._model.alphabet)
        self._replacements = Replacements(plain)

    def restore(self, sentence: str) -> str:
        doubts = self._detector.doubts(sentence)
        if doubts[DISGUISED] < _MOST_DOUBT:
            text, gain = self._read_thoroughly(sentence, prices_from(doubts))
            if gain > _MARGIN + _MARGIN_PER_DOUBT * doubts[DISGUISED]:
                return close_gaps(text, self._model)
        return self._read_cautiously(sentence)

    def _read_thoroughly(self, sentence: str, prices: Prices) -> _Reading:
        read_latin = prices[LATIN] < _DEAREST_LATIN and self._latin_is_disguise(sentence)
        text, gain = self._read_glyphs(sentence, prices, read_latin=read_latin)
        if _innocent(sentence, text):
            gain = 0.0
        arcs = [
            *_in_place(text, range(len(text))),
            *anagrams(text, prices, self._model),
            *stray_spaces(text, prices),
            *echoes(text),
        ]
        cost, restored = self._respell(text, arcs, prices)
        return _Reading(restored, gain + self._model.cost(text) - cost)

    def _read_cautiously(self, sentence: str) -> str:
        """Respells only where the language model stumbles, so clean text costs little."""
        text, _ = self._read_glyphs(sentence, CAUTIOUS_FOR_GLYPHS, read_latin=False)
        text = close_gaps(text, self._model)
        surprises = self._model.surprises(text)
        odd = {
            place
            for start in range(len(text))
            if sum(surprises[start : start + 3]) > _ORDINARY
            for place in range(start - 1, start + 3)
        }
        arcs = [*_in_place(text, odd), *echoes(text)]
        return self._respell(text, arcs, CAUTIOUS_FOR_SYLLABLES)[1]

    def _latin_is_disguise(self, sentence: str) -> bool:
        """Clean Korean has English words too, so they are no evidence by themselves."""
        if _LATIN_INSIDE_WORD.search(sentence):
            return True
        rest, count = _WORD_WITH_LATIN.subn("", sentence)
        return count > 1 and self._detector.doubts(rest)[DISGUISED] < _MOST_DOUBT / 3

    def _read_glyphs(self, sentence: str, prices: Prices, *, read_latin: bool) -> _Reading:
        if arcs := self._glyphs.arcs(sentence, prices, read_latin=read_latin):
            cost, text = Search(self._model).best(sentence, arcs)
            if text not in ("", sentence):
                return _Reading(text, self._model.cost(sentence) - cost)
        return _Reading(sentence, 0.0)

    def _respell(self, text: str, arcs: list[Arc], prices: Prices) -> tuple[float, str]:
        arcs = [*arcs, *self._replacements.arcs(text, prices)]
        space_price = prices[DROPPED_SPACES]
        space_cost = _SPACE_COST + space_price if space_price < _DEAREST_SPACES else inf
        speller = SoundSpeller(self._sounds, text, prices)
        return Search(self._model, speller, space_cost).best(text, arcs)


def _innocent(sentence: str, plain: str) -> bool:
    """A pair of stars, a Hanja for a name or a split syllable says nothing about the rest."""
    gone = Counter(sentence) - Counter(plain)
    del gone[" "]
    if all("ㄱ" <= character <= "ㅣ" for character in gone):
        return True
    if Counter(plain) <= Counter(sentence):
        return gone.total() <= 2
    return gone.total() == 1 and not gone.keys().isdisjoint(_LEADING_HANJA.findall(sentence))


def _in_place(text: str, respelled: Container[int]) -> Iterator[Arc]:
    for place, character in enumerate(text):
        yield Arc(place, place + 1, 0.0, character, place in respelled and character in LETTERS_OF)
