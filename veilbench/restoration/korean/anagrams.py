"""Arcs that put the syllables of a word back in order (rule 16)."""

import re
from collections.abc import Iterator
from math import lgamma

from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.rules import ANAGRAM, Prices
from veilbench.restoration.korean.search import Arc

# The authors' generator moves punctuation too, but a mark after each syllable is a filler.
_WORD = re.compile(r"(?<!\S)(?!.([.,?!~])\w\1\w)[가-힣][가-힣ㄱ-ㅣ.,?!~]{2,9}(?!\S)")
_RUN = re.compile(r"(?<![가-힣])[가-힣]{3,10}(?![가-힣])")
_BEAM = 5
_ORDERS_TRIED = 2


def anagrams(text: str, prices: Prices, model: LanguageModel, odd: set[int]) -> Iterator[Arc]:
    spans = {word.span() for pattern in (_WORD, _RUN) for word in pattern.finditer(text)}
    for start, end in sorted(spans):
        if odd.isdisjoint(range(start, end)):
            continue
        word = text[start:end]
        # The more orders a word has, the less likely is any one of them.
        cost = prices[ANAGRAM] + lgamma(max(len(word) - 1, 3))
        for order in _likely_orders(word, model):
            if order != word:
                yield Arc(start, end, cost, order, (ANAGRAM,), True)


def _likely_orders(word: str, model: LanguageModel) -> list[str]:
    """The first character stays, and so does the last of four or more."""
    if len(word) < 5:
        return [word[0] + word[2] + word[1] + word[3:]]
    read = model.read
    symbol_of = dict(zip(word, model.encode(word)[0], strict=True))
    beam = [(0.0, word[0], read(0, " " + symbol_of[word[0]])[1], word[1:-1])]
    for _ in word[1:-1]:
        longer = []
        for total, order, state, rest in beam:
            for character in dict.fromkeys(rest):
                cost, after = read(state, symbol_of[character])
                left = rest.replace(character, "", 1)
                longer.append((total + cost, order + character, after, left))
        beam = sorted(longer)[:_BEAM]
    ending = symbol_of[word[-1]] + " "
    ranked = sorted((total + read(state, ending)[0], order) for total, order, state, _ in beam)
    return [order + word[-1] for _, order in ranked[:_ORDERS_TRIED]]
