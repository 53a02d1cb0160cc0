"""A beam search for the cheapest reading of a text: channel cost plus language-model cost."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple, TypeAlias

from veilbench.restoration.korean.language_model import END, ORDER, LanguageModel

# At each place, only this many readings go on, and only those this close to the cheapest.
_SIZE = 7
_WIDTH = 5.0
# A step extends one reading by one arc. A search that is over its budget follows one reading only.
_FREE_STEPS, _STEPS_PER_CHARACTER = 100, 8
# Kept whole or not at all: a word in another script, a number, an emoji with its marks.
_UNIT = re.compile(
    r"""[A-Za-zÀ-ÖØ-öø-ɏ]{2,} | [^\W\d_A-Za-zÀ-ɏ가-힣ㄱ-ㅣ]{2,} | \d+(?:[.,:]\d+)*
    | .[\ufe0f\u200d\u20e3]+""",
    re.DOTALL | re.VERBOSE,
)


class Arc(NamedTuple):
    """Reads the input from `start` to `end` as `text`, by undoing `rules`.

    If `respell` is set, `text` is itself taken as possibly misspelled.
    """

    start: int
    end: int
    cost: float
    text: str
    rules: tuple[int, ...] = ()
    respell: bool = False


Initials: TypeAlias = Sequence[tuple[float, str]]
Finals: TypeAlias = Sequence[tuple[float, str, Initials]]
"""Cheapest first, like initials and vowels, each with the initials that it allows next."""
Syllables: TypeAlias = Mapping[str, Mapping[str, tuple[int, str]]]
"""By initial and final: a syllable's number in the model, and the syllable."""
Choices: TypeAlias = tuple[Initials, Sequence[tuple[float, Syllables]], Finals]
"""The initials allowed when the syllable before has no say, the vowels, and the finals."""
Speller: TypeAlias = Callable[[str], Choices | None]
"""What a character may stand for, given it and the next one."""

_Path: TypeAlias = tuple[Any, Arc, str]
"""The path before, the last arc, and the last characters that were read on it."""
_Reading: TypeAlias = tuple[float, int, Initials, _Path]
"""The cost so far, the model's state, the initials allowed next (if limited), and the path."""
_Beam: TypeAlias = dict[int, _Reading]
_START: _Path = (None, Arc(0, 0, 0.0, ""), "")


class Search:
    """`space_cost` is the cost of a space that was left out before a respelled syllable."""

    def __init__(self, model: LanguageModel, speller: Speller, space_cost: float = inf) -> None:
        self._model = model
        self._speller = speller
        self._space_cost = space_cost
        self.steps = 0

    def best(self, text: str, arcs: Sequence[Arc]) -> list[tuple[Arc, str]]:
        """The arcs of the cheapest reading that change the text, each with what it reads."""
        if not arcs:
            return []
        ending_at: dict[int, list[Arc]] = {}
        for arc in (*_as_written(text, arcs), *arcs):  # The first ones set the bar for the rest.
            ending_at.setdefault(arc.end, []).append(arc)
        model = self._model
        columns: dict[int, list[_Reading]] = {0: [(0.0, model.start, (), _START)]}
        for end in sorted(ending_at):
            found: _Beam = {}
            limit = inf
            for arc in ending_at[end]:
                beam = columns.get(arc.start)
                if not beam or beam[0][0] + arc.cost > limit:
                    continue
                self.steps += len(beam)
                if arc.respell:
                    limit = self._respell(text, arc, beam, found, limit)
                else:
                    limit = self._read(beam, arc, arc.cost, arc.text, found, limit)
            within_budget = self.steps < _FREE_STEPS + _STEPS_PER_CHARACTER * end
            columns[end] = _pruned(found, limit, _SIZE if within_budget else 1)
        last = min(columns[len(text)], key=lambda last: last[0] + model.read(last[1], END)[0])
        return [step for step in _steps(last[3]) if step[1] != text[step[0].start : step[0].end]]

    def _respell(
        self, text: str, arc: Arc, beam: list[_Reading], found: _Beam, limit: float
    ) -> float:
        start, end, cost, seen, rules, _ = arc
        if rules and seen[0] != text[start]:  # What the syllable before allowed no longer applies.
            beam = [(total, state, (), path) for total, state, _, path in beam]
        context = seen + text[end : end + 1]
        for index, character in enumerate(seen):
            last = index == len(seen) - 1
            reached = found if last else {}
            bar = limit
            if choices := self._speller(context[index : index + 2]):
                if self._space_cost < inf and (index or text[start - 1 : start].strip()):
                    beam = self._with_spaces(beam, arc)
                bar = self._choose(beam, arc, cost, choices, reached, bar)
            if not choices or bar == inf or character not in self._model.common:
                bar = self._read(beam, arc, cost, character, reached, bar)
            if last:
                return bar
            if not (beam := _pruned(reached, bar, _SIZE // 2)):
                break
            cost = 0.0
        return limit

    def _with_spaces(self, beam: list[_Reading], arc: Arc) -> list[_Reading]:
        spaced: _Beam = {}
        for total, state, initials, path in beam:
            cost, after = self._model.read(state, " ")
            cost += total + self._space_cost
            if path[2].strip() and (after not in spaced or cost < spaced[after][0]):
                spaced[after] = cost, after, initials, (path, arc, " ")
        return beam + list(spaced.values())

    def _read(
        self, beam: list[_Reading], arc: Arc, cost: float, text: str, found: _Beam, limit: float
    ) -> float:
        """Extend each reading by `text`. Returns the cost above which readings are hopeless."""
        symbols, spelling_cost = self._model.encode(text)
        read = self._model.read
        if len(symbols) > ORDER and len(beam) > 1:  # Past the model's memory, all fare alike.
            head = symbols[: ORDER - 1]
            beam = [min(beam, key=lambda reading: reading[0] + read(reading[1], head)[0])]
        for total, state, _, path in beam:
            total += cost + spelling_cost
            if total > limit:
                break
            extra, state = read(state, symbols)
            total += extra
            if total <= limit and (state not in found or total < found[state][0]):
                found[state] = total, state, (), (path, arc, text)
                if total + _WIDTH < limit:
                    limit = total + _WIDTH
        return limit

    def _choose(
        self,
        beam: list[_Reading],
        arc: Arc,
        cost: float,
        choices: Choices,
        found: _Beam,
        limit: float,
    ) -> float:
        """Like `_read`, for each choice. Most time goes here, so the model's walk is inlined."""
        find, first, costs, backoffs, suffixes, successors = self._model.tables
        free_initials, vowels, finals = choices
        hopes_after = self._model.hopes
        for so_far, origin, initials, path in beam:
            hopes = hopes_after.get(path[2][-1:]) or hopes_after[" "]
            for initial_cost, initial in initials or free_initials:
                initial_cost += so_far + cost
                if initial_cost > limit:
                    break
                for base, syllables in vowels:
                    base += initial_cost
                    if base > limit:
                        break
                    by_final = syllables[initial]
                    for total, final, following in finals:
                        total += base
                        if total > limit:
                            break
                        if final not in by_final:
                            continue
                        number, syllable = by_final[final]
                        if total + hopes[number] > limit:
                            continue
                        state = origin
                        while (node := find(syllable, first[state], first[state + 1])) < 0:
                            total += backoffs[state]
                            if total > limit:
                                break
                            state = suffixes[state]
                        else:
                            total += costs[node]
                            state = successors[node]
                            if total < limit and (state not in found or total < found[state][0]):
                                found[state] = total, state, following, (path, arc, syllable)
                                if total + _WIDTH < limit:
                                    limit = total + _WIDTH
        return limit


def _as_written(text: str, arcs: Sequence[Arc]) -> Iterator[Arc]:
    """The text itself, cut only where another arc could take over."""
    joints = {0, len(text), *[arc.start for arc in arcs], *[arc.end for arc in arcs]}
    for unit in _UNIT.finditer(text):
        joints.difference_update(range(unit.start() + 1, unit.end()))
    respelled = {arc.start for arc in arcs if not arc.rules}
    for start, end in pairwise(sorted(joints)):
        if start not in respelled:
            yield Arc(start, end, 0.0, text[start:end])


def _pruned(found: _Beam, limit: float, size: int) -> list[_Reading]:
    """States differ, so sorting never compares further than cost and state."""
    beam = sorted(found.values())[:size]
    while beam and beam[-1][0] > limit:
        beam.pop()
    return beam


def _steps(path: _Path) -> list[tuple[Arc, str]]:
    steps: list[tuple[Arc, str]] = []
    while path is not _START:
        path, arc, text = path
        if steps and steps[-1][0] is arc:
            text += steps.pop()[1]
        steps.append((arc, text))
    return steps[::-1]
