"""Undoes the rules that change letters inside syllables: 1 to 8, and free respelling.

Vowels change alone. Consonants change where two syllables meet, so a final and the next initial
are undone together, as a junction: two characters, with `OPEN` for a missing final and `EDGE`
for a side where there is no syllable.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from math import inf

from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.rules import RESPELLING, Prices
from veilbench.restoration.korean.search import Choices, Finals, Initials, Speller, Syllables
from veilbench.restoration.korean.statistics import Channel
from veilbench.text.hangul import LETTERS_OF, SYLLABLE_OF

OPEN = "-"
EDGE = "|"

_REACH = 12.0
"""No dearer change is proposed."""
_VOWEL_RULES, _JUNCTION_RULES = (2, 4, 6, RESPELLING), (1, 3, 4, 5, 7, 8, RESPELLING)


def junctions_of(text: str) -> list[str]:
    junctions, final = [], EDGE
    for character in text + " ":
        letters = LETTERS_OF.get(character)
        junctions.append(final + (letters[0] if letters else EDGE))
        final = (letters[2] or OPEN) if letters else EDGE
    return junctions


def vowels_of(text: str) -> list[str]:
    return [LETTERS_OF[character][1] for character in text if character in LETTERS_OF]


class Sounds:
    """The channel's tables for letters, and the syllables that are worth proposing."""

    def __init__(self, channel: Channel, model: LanguageModel) -> None:
        self._origins = channel.junctions | channel.vowels
        self._syllables: dict[str, dict[str, dict[str, tuple[int, str]]]] = {}
        for (initial, vowel, final), syllable in SYLLABLE_OF.items():
            by_final = self._syllables.setdefault(vowel, {}).setdefault(initial, {})
            if syllable in model.common:
                by_final[final or OPEN] = model.numbers[syllable], syllable
        self._vowels = lru_cache(1 << 11)(self._vowels_for)
        self._finals = lru_cache(1 << 15)(self._finals_at)

    def speller(self, prices: Prices) -> Speller:
        """Sentences with the same prices for the rules in question share their tables."""
        vowels = partial(self._vowels, tuple([prices[rule] for rule in _VOWEL_RULES]))
        finals = partial(self._finals, tuple([prices[rule] for rule in _JUNCTION_RULES]))

        def choices(pair: str) -> Choices | None:
            if pair[0] not in LETTERS_OF:
                return None
            initial, vowel, final = LETTERS_OF[pair[0]]
            junction = (final or OPEN) + LETTERS_OF.get(pair[1:], EDGE)[0]
            return finals(EDGE + initial)[0][2], vowels(vowel), finals(junction)

        return choices

    def explain(self, seen: str, meant: str, prices: Prices) -> Iterator[tuple[float, list[int]]]:
        """For each letter that differs, the cheapest rules that change it, and their cost."""
        for parts_of in junctions_of, vowels_of:
            for one, other in zip(parts_of(seen), parts_of(meant), strict=True):
                if one != other:
                    ways = [
                        (cost + sum([prices[rule] for rule in rules]), rules)
                        for origin, rules, cost in self._origins[one]
                        if origin == other
                    ]
                    yield min(ways, default=(_REACH, [RESPELLING]))

    def _priced(self, prices: dict[int, float], seen: str) -> list[tuple[float, str]]:
        """Each origin that is within reach, once, cheapest first."""
        cheapest: dict[str, float] = {}
        for meant, rules, cost in self._origins[seen]:
            for rule in rules:
                cost += prices[rule]
            if cost < _REACH and cost < cheapest.get(meant, inf):
                cheapest[meant] = cost
        return sorted(zip(cheapest.values(), cheapest, strict=True))

    def _vowels_for(self, prices: Prices, seen: str) -> list[tuple[float, Syllables]]:
        priced = self._priced(dict(zip(_VOWEL_RULES, prices, strict=True)), seen)
        return [(cost, self._syllables[vowel]) for cost, vowel in priced]

    def _finals_at(self, prices: Prices, junction: str) -> Finals:
        """Each final bears the cost of its cheapest junction, and the initials bear the rest."""
        finals: dict[str, tuple[float, str, Initials]] = {}
        for cost, meant in self._priced(dict(zip(_JUNCTION_RULES, prices, strict=True)), junction):
            least, final, initials = finals.get(meant[0]) or (cost, meant[0], ())
            more = () if meant[1] == EDGE else ((cost - least, meant[1]),)
            finals[final] = least, final, (*initials, *more)
        return tuple(finals.values())
