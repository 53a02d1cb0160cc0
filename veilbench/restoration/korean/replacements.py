"""Arcs for Hangul that stands for other Hangul: translations, look-alikes and rotations."""

from collections.abc import Iterator, Mapping

from veilbench.restoration.korean.detector import SEMANTIC, Prices
from veilbench.restoration.korean.prefix_table import PrefixTable
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import skeleton
from veilbench.restoration.korean.statistics import Meanings
from veilbench.restoration.korean.tuning import T
from veilbench.text.hangul import LETTERS_OF


class Replacements:
    """A translation may have been respelled afterwards, so entries are found by skeleton."""

    def __init__(self, phrases: Mapping[str, Meanings]) -> None:
        by_skeleton: dict[str, list[tuple[str, Meanings]]] = {}
        for spelling, meanings in phrases.items():
            by_skeleton.setdefault(skeleton(spelling), []).append((spelling, meanings))
        self._table = PrefixTable(by_skeleton)

    def arcs(self, text: str, prices: Prices) -> Iterator[Arc]:
        bare = skeleton(text)
        cheapest: dict[tuple[int, int, str, bool], float] = {}
        for start in range(len(text)):
            for end, (spelling, meanings) in self._table.matches(bare, start):
                exact = text.startswith(spelling, start)
                if not exact and (len(spelling) < 2 or prices[SEMANTIC] > T["foldmax"]):
                    continue
                respelling = 0 if exact else _respelling_cost(spelling, text[start:end], prices)
                for meant, rule, cost in meanings:
                    if rule == SEMANTIC:
                        cost += prices[SEMANTIC] + respelling
                    elif exact:
                        cost += prices[rule]
                    else:
                        continue
                    key = start, end, meant, rule != SEMANTIC
                    if cost < cheapest.get(key, T["repmax"]):
                        cheapest[key] = cost
        for (start, end, meant, respell), cost in cheapest.items():
            yield Arc(start, end, cost, meant, respell)


def _respelling_cost(usual: str, seen: str, prices: Prices) -> float:
    letter_prices = prices[1], min(prices[2], prices[6]), T["foldf"] + min(prices[3], prices[7])
    return sum(
        T["fold"] + min(price, T["foldcap"])
        for one, other in zip(usual, seen, strict=True)
        if one != other
        for a, b, price in zip(LETTERS_OF[one], LETTERS_OF[other], letter_prices, strict=True)
        if a != b
    )
