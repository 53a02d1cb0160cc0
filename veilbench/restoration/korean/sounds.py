"""Undoes rules 1 to 8, which change letters inside syllables.

Vowels change alone. Consonants change where two syllables meet, so a final and the next initial
are undone together, as a junction: two characters, with `OPEN` for a missing final and `EDGE`
for a side where there is no syllable.
"""

import re
from collections.abc import Container, Iterable, Mapping
from typing import TypeAlias

from veilbench.obfuscation.korean.letters import GLIDED_VOWELS, STRONGER_INITIALS
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Choices, Initials, Syllables
from veilbench.restoration.korean.statistics import Channel, Origins
from veilbench.text.hangul import LETTERS_OF, SYLLABLE_OF

OPEN = "-"
EDGE = "|"

_WORD = re.compile("(?<![가-힣])[가-힣]{1,8}(?![가-힣])")
_REACH = 10.0
_AGAINST_COST = 2.0
_SURE_PRICE, _SURE_BONUS = 4.5, 0.5


def _syllables_with(position: int, letters: Iterable[str]) -> frozenset[str]:
    wanted = set("".join(letters))
    return frozenset(s for s, parts in LETTERS_OF.items() if parts[position] in wanted)


# Rules 1 and 6 change all that they can in a word. For each: what it would have changed, and
# what it leaves.
_TRACES = {
    rule: (_syllables_with(position, table), _syllables_with(position, table.values()))
    for rule, position, table in ((1, 0, STRONGER_INITIALS), (6, 1, GLIDED_VOWELS))
}

_Finals: TypeAlias = list[tuple[float, str, Initials]]


class Sounds:
    """The channel's tables for letters, and the syllables that are worth proposing."""

    def __init__(self, channel: Channel, known: Container[str]) -> None:
        self.junctions = channel.junctions
        self.vowels = channel.vowels
        self.syllables: dict[str, dict[str, dict[str, str]]] = {}
        for (initial, vowel, final), syllable in SYLLABLE_OF.items():
            by_final = self.syllables.setdefault(initial, {}).setdefault(vowel, {})
            if syllable in known:
                by_final[final or OPEN] = syllable


class SoundSpeller:
    """Offers the syllables that each syllable of one text may stand for."""

    def __init__(self, sounds: Sounds, text: str, prices: Prices) -> None:
        self._at = [_PricedSounds(sounds, prices)] * len(text)
        priced = {(prices[1], prices[6]): self._at[0]}
        for word in _WORD.finditer(text):
            key = _price_in(word[0], 1, prices), _price_in(word[0], 6, prices)
            if key not in priced:
                own = list(prices)
                own[1], own[6] = key
                priced[key] = _PricedSounds(sounds, own)
            self._at[word.start() : word.end()] = [priced[key]] * len(word[0])

    def __call__(self, text: str, index: int, position: int) -> Choices | None:
        if text[index] not in LETTERS_OF:
            return None
        following = LETTERS_OF.get(text[index + 1 : index + 2], EDGE)[0]
        return self._at[position].choices(text[index], following)


def _price_in(word: str, rule: int, prices: Prices) -> float:
    untouched, changed = _TRACES[rule]
    if not untouched.isdisjoint(word):
        return prices[rule] + _AGAINST_COST
    if len(changed.intersection(word)) > 1:
        return min(prices[rule], _SURE_PRICE) - _SURE_BONUS
    return prices[rule]


class _PricedSounds:
    def __init__(self, sounds: Sounds, prices: Prices) -> None:
        self._sounds = sounds
        self._prices = prices
        self._vowels: dict[str, list[tuple[float, str]]] = {}
        self._finals: dict[str, _Finals] = {}

    def choices(self, seen: str, following: str) -> Choices:
        initial, vowel, final = LETTERS_OF[seen]
        if vowel not in self._vowels:
            self._vowels[vowel] = self._priced(self._sounds.vowels[vowel])
        finals = self._finals_at((final or OPEN) + following)
        free_initials = self._finals_at(EDGE + initial)[0][2]
        return free_initials, _Syllables(self._sounds.syllables, seen, self._vowels[vowel], finals)

    def _priced(self, origins: Origins) -> list[tuple[float, str]]:
        """Each origin that is within reach, once, cheapest first."""
        prices = self._prices
        cheapest: dict[str, float] = {}
        for meant, rules, cost in origins:
            for rule in rules:
                cost += prices[rule]
            if cost < cheapest.get(meant, _REACH):
                cheapest[meant] = cost
        return sorted(zip(cheapest.values(), cheapest, strict=True))

    def _finals_at(self, junction: str) -> _Finals:
        """Each final bears the cost of its cheapest junction, and the initials bear the rest."""
        if junction not in self._finals:
            finals: dict[str, tuple[float, str, list[tuple[float, str]]]] = {}
            for cost, meant in self._priced(self._sounds.junctions[junction]):
                least, _, initials = finals.setdefault(meant[0], (cost, meant[0], []))
                if meant[1] != EDGE:
                    initials.append((cost - least, meant[1]))
            self._finals[junction] = list(finals.values())
        return self._finals[junction]


class _Syllables(dict[str, Syllables]):
    """By initial. Most initials are never asked for, so each is worked out when it is."""

    def __init__(
        self,
        known: Mapping[str, Mapping[str, Mapping[str, str]]],
        seen: str,
        vowels: list[tuple[float, str]],
        finals: _Finals,
    ) -> None:
        self._given = known, seen, vowels, finals

    def __missing__(self, initial: str) -> Syllables:
        known, seen, vowels, finals = self._given
        by_vowel = known[initial]
        found = []
        for vowel_cost, vowel in vowels:
            by_final = by_vowel[vowel]
            for cost, final, initials in finals:
                if final in by_final:
                    found.append((vowel_cost + cost, by_final[final], initials))
        own_initial, vowel, final = LETTERS_OF[seen]
        if initial == own_initial and (final or OPEN) not in by_vowel[vowel]:
            found.append((0.0, seen, ()))  # Even a syllable that was never met may be meant.
        elif not found:
            found.append((_REACH, seen, ()))  # No reading may come to a dead end.
        found.sort()
        self[initial] = found
        return found
