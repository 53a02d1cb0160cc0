"""Finds a sentence's likeliest reading, and cuts it into changes of one word each.

A first search makes plain Hangul of glyphs, and a second one respells that.
"""

import re
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from veilbench.restoration.korean import rules
from veilbench.restoration.korean.anagrams import anagrams
from veilbench.restoration.korean.detector import Detector
from veilbench.restoration.korean.glyphs import Glyphs
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.listed_words import ListedWords
from veilbench.restoration.korean.padding import echoes, fillers, stray_spaces
from veilbench.restoration.korean.replacements import Replacements
from veilbench.restoration.korean.rules import Prices
from veilbench.restoration.korean.search import Arc, Search
from veilbench.restoration.korean.sounds import Sounds
from veilbench.restoration.korean.statistics import Statistics
from veilbench.text.hangul import LETTERS_OF
from veilbench.text.protected import BLANK

# These bound the work. Doubts are rounded, so that sentences share the tables priced by them, and
# a rule that multiplies the readings is tried only below a doubt. Hangul is left unsearched if
# each three characters in a row cost less than a bar, in a clean sentence or in a disguised one.
_DOUBT_STEP, _MOST_DOUBT = 3.0, 6.0
_TRIED_BELOW = {
    rules.SPACING: 1.5,
    rules.DROPPED_SPACES: 2,
    rules.ANAGRAM: 3,
    rules.SYMBOLS: 3,
    rules.SEMANTIC: 4,
    rules.LATIN: 5,
}
_ORDINARY_IF_CLEAN, _ORDINARY_IF_DISGUISED = 20.0, 11.0

_RUN = re.compile("[가-힣]+")
_BREAKS = f" \t\u3000\xa0{BLANK}"


class Change(NamedTuple):
    """Reads `sentence[start:end]` as `meant`, which stands at `place` in the whole reading."""

    start: int
    end: int
    meant: str
    place: int
    rules: list[int]
    cost: float


class Reading(NamedTuple):
    text: str
    changes: list[Change]
    doubts: list[float]


class Reader:
    def __init__(self, statistics: Statistics) -> None:
        channel = statistics.channel
        plain = {seen: m for seen, m in channel.phrases.items() if set(seen) <= LETTERS_OF.keys()}
        foreign = {seen: m for seen, m in channel.phrases.items() if seen not in plain}
        self.model = LanguageModel(statistics.trie)
        self._detector = Detector(statistics.detector)
        self._glyphs = Glyphs(foreign, channel.initial_glyphs, channel.rhyme_glyphs, self.model)
        self._sounds = Sounds(channel, self.model)
        self._replacements = Replacements(plain)

    def read(self, sentence: str, listed: ListedWords, base_prices: Prices) -> Reading:
        doubts = self._detector.doubts(sentence)
        prices = list(base_prices)
        for rule, doubt in enumerate(doubts):
            prices[rule] += min(round(doubt / _DOUBT_STEP) * _DOUBT_STEP, _MOST_DOUBT)
        untried = {rule for rule, bar in _TRIED_BELOW.items() if doubts[rule] >= bar}
        speller = self._sounds.speller(prices)

        glyphs = self._glyphs.arcs(sentence, prices, untried)
        if glyphs:  # The ㄹ of 지ㄹ is no glyph.
            glyphs += [a for a in listed.arcs(sentence, prices) if rules.SOUND_ALIKE not in a.rules]
        first = Search(self.model, speller).best(sentence, glyphs)
        plain = _applied(sentence, first)
        is_disguised = doubts[rules.DISGUISED] < 1.5
        odd = self._odd_places(
            plain, _ORDINARY_IF_DISGUISED if is_disguised else _ORDINARY_IF_CLEAN
        )
        for word in listed.pattern.finditer(plain):  # 씨발 is not a misspelled 시발.
            odd.difference_update(range(*word.span()))
        arcs = [Arc(place, place + 1, 0.0, plain[place], (), True) for place in odd]
        arcs += [*listed.arcs(plain, prices), *self._glyphs.loose_letters(plain, prices)]
        arcs += fillers(plain, prices)
        more = [*echoes(plain, prices), *self._replacements.shapes(plain, prices)] if odd else []
        if rules.ANAGRAM not in untried:
            more += anagrams(plain, prices, self.model, odd)
        arcs += [arc for arc in more if arc.start in odd or arc.end - 1 in odd]
        if rules.SEMANTIC not in untried:
            arcs += self._replacements.translations(plain, prices)
        if rules.SPACING not in untried:
            arcs += stray_spaces(plain, prices)
        space_cost = prices[rules.DROPPED_SPACES] if rules.DROPPED_SPACES not in untried else inf
        second = Search(self.model, speller, space_cost).best(plain, arcs)
        text = _applied(plain, second)
        changes = [
            change
            for change in self._changes(plain, text, first, second, prices)
            if change.meant != sentence[change.start : change.end]
        ]
        return Reading(text, changes, doubts)

    def _odd_places(self, text: str, bar: float) -> set[int]:
        """The syllables of the words in which the language model stumbles."""
        costs = self.model.surprises(text)
        odd: set[int] = set()
        for run in _RUN.finditer(text):
            start, end = run.span()
            for place in range(start, max(end - 1, start + 1)):
                if sum(costs[place : min(place + 3, end + 1)]) > bar - 3 * (end - start == 1):
                    odd.update(range(max(place - 2, start), min(place + 5, end)))
        return odd

    def _changes(
        self,
        plain: str,
        text: str,
        first: list[tuple[Arc, str]],
        second: list[tuple[Arc, str]],
        prices: Prices,
    ) -> Iterator[Change]:
        grown = [0, 0]  # by each search, before the word at hand
        for start, end, steps in _by_word(plain, first, second):
            seen_start, place = start - grown[0], start + grown[1]
            used: list[int] = []
            cost, unspelled, position = 0.0, "", start
            for search, arc, read in steps:
                grown[search] += len(read) - (arc.end - arc.start)
                used += arc.rules
                cost += arc.cost
                if search:
                    unspelled += plain[position : arc.start] + arc.text
                    position = arc.end
                    used += [rules.DROPPED_SPACES] * (len(read) > len(arc.text))
            unspelled += plain[position:end]
            meant = text[place : end + grown[1]]
            if unspelled != meant:
                one, other = unspelled.replace(" ", ""), meant.replace(" ", "")
                for price, sound_rules in self._sounds.explain(one, other, prices):
                    used += sound_rules
                    cost += price
            yield Change(seen_start, end - grown[0], meant, place, used, cost)


def _by_word(
    plain: str, first: list[tuple[Arc, str]], second: list[tuple[Arc, str]]
) -> list[tuple[int, int, list[tuple[int, Arc, str]]]]:
    """The steps of both searches, gathered by the words of `plain` that they touch."""
    placed = [(arc.start, arc.end, 1, arc, read) for arc, read in second]
    shift = 0
    for arc, read in first:
        placed.append((arc.start + shift, arc.start + shift + len(read), 0, arc, read))
        shift += len(read) - (arc.end - arc.start)
    words: list[tuple[int, int, list[tuple[int, Arc, str]]]] = []
    for start, end, search, arc, read in sorted(placed):
        steps = [(search, arc, read)]
        if words and start <= words[-1][1]:
            start, reach, earlier = words.pop()
            end, steps = max(end, reach), earlier + steps
        while start and plain[start - 1] not in _BREAKS:
            start -= 1
        while end < len(plain) and plain[end] not in _BREAKS:
            end += 1
        words.append((start, end, steps))
    return words


def _applied(text: str, steps: Sequence[tuple[Arc, str]]) -> str:
    for arc, read in reversed(steps):
        text = text[: arc.start] + read + text[arc.end :]
    return text
