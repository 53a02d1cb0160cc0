"""Counts what each sound rule does to vowels and junctions, then chains the rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import log
from typing import TypeAlias

from veilbench.obfuscation.korean.letters import (
    GLIDED_VOWELS,
    MERGED_FINALS,
    MERGED_VOWELS,
    STRONGER_INITIALS,
)
from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.learning.people import respellings
from veilbench.restoration.korean.rules import RESPELLING
from veilbench.restoration.korean.skeleton import PLAIN_VOWEL
from veilbench.restoration.korean.sounds import EDGE, OPEN, junctions_of, vowels_of
from veilbench.restoration.korean.statistics import Origins
from veilbench.text.hangul import FINALS, INITIALS, LETTERS_OF, VOWELS

Changes: TypeAlias = dict[int, dict[str, dict[str, float]]]
"""By rule, then by what was meant: how often each other thing is seen."""
Inverse: TypeAlias = dict[str, Origins]

_JUNCTION_RULES = frozenset({1, 3, 4, 5, 7, 8})
_VOWEL_RULES = frozenset({2, 4, 6})
_MOVES_SYLLABLES = frozenset({12, 14, 15, 16, 17})
_LONGEST_CHAIN = 3
_JUNCTIONS = [
    final + initial for final in (EDGE, OPEN, *FINALS[1:]) for initial in (EDGE, *INITIALS)
]


def fit_junctions(sources: Iterable[Sequence[Example]], clean: Iterable[str]) -> Inverse:
    changes = _count_changes(sources, _JUNCTION_RULES, junctions_of, _keeps_vowels)
    _allow(changes, _possible_junction_changes())
    frequencies = Counter(junction for line in clean for junction in junctions_of(line))
    return _invert(changes, _JUNCTIONS, frequencies)


def fit_vowels(sources: Iterable[Sequence[Example]], clean: Iterable[str]) -> Inverse:
    unturned = [[e for e in examples if e.rules.isdisjoint({9, 11})] for examples in sources]
    changes = _count_changes(unturned, _VOWEL_RULES, vowels_of, lambda *_: True)
    _allow(changes, _possible_vowel_changes())
    return _invert(changes, VOWELS, Counter(vowel for line in clean for vowel in vowels_of(line)))


def _keeps_vowels(meant: str, seen: str) -> bool:
    """If not, a syllable was swapped for a look-alike."""
    pairs = zip(vowels_of(meant), vowels_of(seen), strict=True)
    return all(PLAIN_VOWEL.get(one, one) == PLAIN_VOWEL.get(other, other) for one, other in pairs)


def _count_changes(
    sources: Iterable[Sequence[Example]],
    rules: frozenset[int],
    parts_of: Callable[[str], list[str]],
    comparable: Callable[[str, str], bool],
) -> Changes:
    """Learn from sentences with just one of `rules`. Of the sources' rates, the highest counts."""
    changes: Changes = {rule: {} for rule in sorted(rules)}
    for examples in sources:
        chances: Counter[tuple[int, str]] = Counter()
        counts: Counter[tuple[int, str, str]] = Counter()
        for example in examples:
            used = example.rules & rules
            if len(used) != 1 or example.rules & _MOVES_SYLLABLES:
                continue
            (rule,) = used
            for meant, seen in zip(example.clean.split(), example.disguised.split(), strict=False):
                if _shape(meant) == _shape(seen) and comparable(meant, seen):
                    for one, other in zip(parts_of(meant), parts_of(seen), strict=True):
                        chances[rule, one] += 1
                        counts[rule, one, other] += 1
        for (rule, one, other), count in counts.items():
            rate = (count - 0.6) / (chances[rule, one] + 1)
            if one != other and count > 1 and rate > 0.01:
                rates = changes[rule].setdefault(one, {})
                rates[other] = max(rates.get(other, 0), rate)
    return changes


def _shape(word: str) -> list[bool]:
    return [character in LETTERS_OF for character in word]


def _allow(changes: Changes, possible: Iterable[tuple[int, str, str, float]]) -> None:
    for rule, meant, seen, least in possible:
        rates = changes[rule].setdefault(meant, {})
        rates[seen] = max(rates.get(seen, 0), least)


def _possible_vowel_changes() -> Iterator[tuple[int, str, str, float]]:
    for rule, table in (2, MERGED_VOWELS), (6, GLIDED_VOWELS):
        yield from ((rule, meant, seen, 0.15) for meant, group in table.items() for seen in group)


def _possible_junction_changes() -> Iterator[tuple[int, str, str, float]]:
    """What rules 1, 3 and 7 can do at any junction, with a rate for those too rare to count."""
    for meant in _JUNCTIONS:
        final, initial = meant[0], meant[1]
        for stronger in STRONGER_INITIALS.get(initial, ""):
            yield 1, meant, final + stronger, 0.15
        for merged in MERGED_FINALS.get(final, ""):
            yield 3, meant, merged + initial, 0.04
        for added in FINALS[1:] if final == OPEN else ():
            yield 7, meant, added + initial, 0.006 if initial == EDGE else 0.003


def _invert(changes: Changes, parts: Sequence[str], frequencies: Counter[str]) -> Inverse:
    ways: dict[str, list[tuple[float, str, frozenset[int]]]] = defaultdict(list)
    for meant in parts:
        for (seen, rules), rate in _chains(changes, meant).items():
            ways[seen].append((log(1 / rate), meant, rules))
    return {seen: _worth_trying(seen, found, frequencies) for seen, found in ways.items()}


def _chains(changes: Changes, meant: str) -> dict[tuple[str, frozenset[int]], float]:
    """What a few different rules, in any order, make of `meant`."""
    reached = {(meant, frozenset[int]()): 1.0}
    for length in range(_LONGEST_CHAIN):
        for (current, used), rate in list(reached.items()):
            for rule in changes.keys() - used if len(used) == length else ():
                for seen, next_rate in changes[rule].get(current, {}).items():
                    key = seen, used | {rule}
                    reached[key] = max(reached.get(key, 0), rate * next_rate)
    # Free respelling comes last, and covers the other rules that leave each letter in its place.
    for (current, used), rate in list(reached.items()):
        if len(used) < 2 and used <= {4, 5, 8}:
            for seen, next_rate in _respellings(current).items():
                key = seen, used | {RESPELLING}
                reached[key] = max(reached.get(key, 0), rate * next_rate)
    return reached


def _respellings(part: str) -> dict[str, float]:
    if len(part) == 1:
        return respellings(1, part)
    finals = {} if part[0] == EDGE else respellings(2, part[0].strip(OPEN))
    return {
        (final or OPEN) + initial: final_rate * initial_rate
        for final, final_rate in (finals | {part[0]: 1}).items()
        for initial, initial_rate in (respellings(0, part[1]) | {part[1]: 1}).items()
    }


def _worth_trying(
    seen: str, ways: list[tuple[float, str, frozenset[int]]], frequencies: Counter[str]
) -> Origins:
    """Leave out a way if fewer rules do the same, or if it is far less likely than the best."""

    def surprise(cost: float, meant: str) -> float:
        return cost - log(frequencies[meant] + 0.01)

    bar = min(surprise(cost, meant) for cost, meant, _ in ways) + 9
    kept: Origins = []
    for cost, meant, rules in sorted(
        ways, key=lambda way: (len(way[2]), way[0], way[1], sorted(way[2]))
    ):
        needless = any(m == meant and rules.issuperset(r) and c < cost + 1.5 for m, r, c in kept)
        if not rules or (not needless and surprise(cost, meant) < bar):
            kept.append((meant, sorted(rules), round(cost, 1)))
    return kept
