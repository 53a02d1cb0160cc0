"""Finds the symbols and emoticons that rule 17 inserts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.rules import CROSS_SCRIPT, SYMBOLS

_find_emoticons = re.compile(r"(?<!\S)[^\s가-힣]{2,}(?!\S)").findall
# Pictographs carry meaning, so they are never taken for padding.
_find_marks = re.compile(r"[^\sA-Za-zㄱ-ㅣ가-힣\ufe0f\U0001f000-\U0001faff]").findall


def count_symbols(examples: Sequence[Example]) -> dict[str, float]:
    """How often each is inserted, for each character of a sentence under the rule."""
    usable = [example for example in examples if CROSS_SCRIPT not in example.rules]
    padded = [example for example in usable if SYMBOLS in example.rules]
    others = [example for example in usable if SYMBOLS not in example.rules]
    emoticons = {
        emoticon: count
        for emoticon, count in _added(padded, _find_emoticons).items()
        if count > 0.02 * len(padded)
    }
    any_emoticon = matcher(emoticons)

    def find_marks(text: str) -> list[str]:
        return _find_marks(any_emoticon.sub("", text))

    elsewhere = _added(others, find_marks)
    marks = {
        mark: count
        for mark, count in _added(padded, find_marks).items()
        if count >= 4 and count * len(others) > 4 * elsewhere[mark] * len(padded)
    }
    length = sum(len(example.clean) for example in padded)
    return {symbol: count / length for symbol, count in (emoticons | marks).items()}


def matcher(strings: Iterable[str]) -> re.Pattern[str]:
    """Matches any of `strings`, the longest first."""
    ordered = sorted(strings, key=lambda string: (-len(string), string))
    return re.compile("|".join(map(re.escape, ordered)))


def _added(examples: Sequence[Example], find: Callable[[str], list[str]]) -> Counter[str]:
    added: Counter[str] = Counter()
    for example in examples:
        added.update(Counter(find(example.disguised)) - Counter(find(example.clean)))
    return added
