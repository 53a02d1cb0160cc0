"""A beam search for the cheapest reading of a text: channel cost plus language-model cost."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import NamedTuple, TypeAlias

from veilbench.restoration.korean.language_model import END, LanguageModel

# At each place, only this many readings go on, and only those this close to the cheapest.
_SIZE = 6
_WIDTH = 7.5


class Arc(NamedTuple):
    """Reads the input from `start` to `end` as `text`.

    If `respell` is set, `text` is itself taken as possibly misspelled.
    """

    start: int
    end: int
    cost: float
    text: str
    respell: bool = False


Initials: TypeAlias = Sequence[tuple[float, str]]
Syllables: TypeAlias = Sequence[tuple[float, str, Initials]]
"""Cheapest first, each with the initials that it allows in the next syllable."""
Choices: TypeAlias = tuple[Initials, Mapping[str, Syllables]]
"""The initials allowed when the syllable before has no say, and the syllables of each initial."""
Speller: TypeAlias = Callable[[str, int, int], Choices | None]
"""What a character may stand for, given its text, its index there and its place in the input."""

_Reading: TypeAlias = tuple[float, int, Initials, str]
"""The cost so far, the model's state, the initials allowed next (if limited), and the text."""
_Beam: TypeAlias = dict[int, _Reading]


class Search:
    """`space_cost` is the cost of a space that was left out before a respelled syllable."""

    def __init__(
        self, model: LanguageModel, speller: Speller | None = None, space_cost: float = inf
    ) -> None:
        self._model = model
        self._speller = speller
        self._space_cost = space_cost

    def best(self, text: str, arcs: Iterable[Arc]) -> tuple[float, str]:
        """The arcs that keep the text should come first, as they set the bar for the rest."""
        ending_at: list[list[Arc]] = [[] for _ in range(len(text) + 1)]
        for arc in arcs:
            ending_at[arc.end].append(arc)
        model = self._model
        columns: list[list[_Reading]] = [[(0.0, model.start, (), "")]]
        for end in range(1, len(text) + 1):
            found: _Beam = {}
            limit = inf
            for arc in ending_at[end]:
                beam = columns[arc.start]
                if not beam or beam[0][0] + arc.cost > limit:
                    continue
                if arc.respell:
                    limit = self._respell(text, arc, columns, found, limit)
                else:
                    limit = self._read(beam, arc.cost, arc.text, found, limit)
            columns.append(_pruned(found, limit) if found else [])
        return min(
            (cost + model.read(state, END)[0], output) for cost, state, _, output in columns[-1]
        )

    def _respell(
        self,
        text: str,
        arc: Arc,
        columns: Sequence[list[_Reading]],
        found: _Beam,
        limit: float,
    ) -> float:
        """Follow `arc` a character at a time, giving up once the text as written is far ahead."""
        assert self._speller is not None
        start, end, cost, seen, _ = arc
        beam = columns[start]
        if seen[0] != text[start]:  # What the syllable before allowed was for another initial.
            beam = [(total, state, (), output) for total, state, _, output in beam]
        context = seen + text[end : end + 1]
        for index, character in enumerate(seen):
            last = index == len(seen) - 1
            reached = found if last else {}
            if last:
                bar = limit
            else:
                rivals = columns[min(start + index + 1, end - 1)]
                bar = min(limit, rivals[0][0] + _WIDTH) if rivals else limit
            if choices := self._speller(context, index, start):
                if self._space_cost < inf and (index or text[start - 1 : start].strip()):
                    beam = self._with_spaces(beam)
                bar = self._choose(beam, cost, choices, reached, bar)
            else:
                bar = self._read(beam, cost, character, reached, bar)
            if last:
                return bar
            if not (beam := _pruned(reached, bar)):
                break
            cost = 0.0
        return limit

    def _with_spaces(self, beam: list[_Reading]) -> list[_Reading]:
        read = self._model.read
        spaced: _Beam = {}
        for total, state, initials, output in beam:
            if output[-1:].strip():
                cost, after = read(state, " ")
                cost += total + self._space_cost
                if after not in spaced or cost < spaced[after][0]:
                    spaced[after] = cost, after, initials, output + " "
        return beam + list(spaced.values())

    def _read(
        self, beam: list[_Reading], cost: float, text: str, found: _Beam, limit: float
    ) -> float:
        """Extend each reading by `text`. Returns the cost above which readings are hopeless."""
        symbols, spelling_cost = self._model.encode(text)
        read = self._model.read
        for total, state, _, output in beam:
            total += cost + spelling_cost
            if total > limit:
                break
            extra, state = read(state, symbols)
            total += extra
            if total <= limit and (state not in found or total < found[state][0]):
                found[state] = total, state, (), output + text
                if total + _WIDTH < limit:
                    limit = total + _WIDTH
        return limit

    def _choose(
        self, beam: list[_Reading], cost: float, choices: Choices, found: _Beam, limit: float
    ) -> float:
        """Like `_read`, for each choice. Most time goes here, so the model's walk is inlined."""
        model = self._model
        find, first, costs = model.labels.find, model.first, model.costs
        backoffs, suffixes, successors = model.backoffs, model.suffixes, model.successors
        free_initials, syllables_of = choices
        for so_far, origin, initials, output in beam:
            for initial_cost, initial in initials or free_initials:
                base = so_far + cost + initial_cost
                if base > limit:
                    break
                for total, syllable, following in syllables_of[initial]:
                    total += base
                    if total > limit:
                        break
                    state = origin
                    while (node := find(syllable, first[state], first[state + 1])) < 0:
                        if not state:
                            node = model.unknown
                            total += model.UNKNOWN_COST
                            break
                        total += backoffs[state]
                        if total > limit:
                            break
                        state = suffixes[state]
                    total += costs[node]
                    if total > limit:
                        continue
                    state = successors[node]
                    if state not in found or total < found[state][0]:
                        found[state] = total, state, following, output + syllable
                        if total + _WIDTH < limit:
                            limit = total + _WIDTH
        return limit


def _pruned(found: _Beam, limit: float) -> list[_Reading]:
    """States differ, so sorting never compares further than cost and state."""
    return sorted([reading for reading in found.values() if reading[0] <= limit])[:_SIZE]
