"""Features of a reading's surroundings: its neighbours, and what kind of text it stands in."""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from math import exp, log

from veilbench.restoration.latin.chunks import Chunk
from veilbench.restoration.latin.features import Reading
from veilbench.restoration.latin.lexicon import Lexicon, library_lines
from veilbench.restoration.latin.model import Features, Model

ANY_ABUSE = "<abuse>"  # stands for every abusive word in the fitted pairs
EDGE = "<edge>"  # the start or the end of a clause

# symspellpy's list of pairs stops at this count, in a corpus of about this many words.
_WEB_CUTOFF, _WEB_WORDS = 6_400_000, 2e13
_AMBIGUOUS = 3  # so few characters can be anything, and context has to decide
_NEAR = 4  # chunks to each side
_is_title = re.compile(r"[A-Z][a-z]{0,3}\.").fullmatch  # the dot of Dr. ends no sentence
_is_acronym = re.compile(r"\W*(?:[A-Z\d]{2,3}|[A-Z]{2}\d\d)\W*").fullmatch
_has_digit = re.compile(r"\d").search
_NOTHING = Chunk(EDGE, 0, 0)


@cache
def _sorted_lines(name: str) -> list[str]:
    return sorted(library_lines(name))


class Context:
    def __init__(self, lexicon: Lexicon, model: Model) -> None:
        self._lexicon, self._pairs = lexicon, model.pairs
        name = lexicon.settings.get("word_pairs")
        self._web_pairs = _sorted_lines(name) if name else []
        self._on_the_web = lru_cache(maxsize=1 << 15)(self._web_affinity)

    def _web_affinity(self, first: str, second: str) -> float:
        """The log of how much more often the two occur together than chance would have them."""
        costs, lines = self._lexicon.costs, self._web_pairs
        if not lines or first not in costs or second not in costs:
            return 0.0
        pair = f"{first} {second} "
        place = bisect_left(lines, pair)
        expected = _WEB_WORDS * exp(-costs[first] - costs[second])
        if place < len(lines) and lines[place].startswith(pair):
            return min(max(log(int(lines[place][len(pair) :]) / expected), -3.0), 4.0) / 2
        return min(max(log(_WEB_CUTOFF / expected), -3.0), 0.0) / 2

    def of_place(
        self, texts: list[str], chunks: list[Chunk], first: int, last: int
    ) -> tuple[Features, str, str]:
        """What all readings of the chunks `first` to `last` share, and the word on either side."""
        before = chunks[first - 1] if first else _NOTHING
        after = chunks[last + 1] if last + 1 < len(chunks) else _NOTHING
        opens = not first or (
            before.end < len(texts[first - 1]) and not _is_title(texts[first - 1])
        )
        closes = chunks[last].end < len(texts[last])
        left = EDGE if opens else before.meant or before.written
        right = EDGE if closes else after.meant or after.written
        others = chunks[max(first - 30, 0) : first] + chunks[last + 1 : last + 31]
        _, _, _, odd, _, common, sensitive, disguised, code, foreign, _ = zip(
            _NOTHING, *others, strict=True
        )
        size = len(others) + 1
        near = slice(max(min(first, 30) - _NEAR, 0) + 1, min(first, 30) + _NEAR + 1)
        is_capital = texts[first][chunks[first].start :][:1].isupper()
        around = "".join(texts[max(first - 2, 0) : last + 3])
        is_shouting = around.isupper() and len(around) > 8
        opening, closing = chunks[first].written, chunks[last].written
        features = {
            "alone": not others,
            "text length": log(size) - 2,
            "text is sensitive": any(sensitive),
            "other disguises": min(sum(disguised), 2),
            "code nearby": any(code[near]),
            "common words": 2 * sum(common) / size - 1,
            "odd words": 3 * sum(odd) / size,
            "foreign words": 4 * sum(foreign) / size,
            "capital in mid-sentence": is_capital and not opens and not is_shouting,
            "odd neighbour": (before.is_odd and not opens) + (after.is_odd and not closes),
            "lone letter before": len(left) == 1 and before.is_odd,
            "lone letter after": len(right) == 1 and after.is_odd,
            "short word before": len(left) == 1 and not before.is_odd,
            "short word after": len(right) == 1 and not after.is_odd,
            "like an acronym": not is_shouting and _is_acronym(texts[first]) is not None,
            "beside a code": _has_digit(left + right) is not None,
            "number nearby": left[:1].isdigit() or right[:1].isdigit(),
        }
        features["capital beside a capital"] = (
            is_capital
            and not is_shouting
            and (
                (not opens and texts[first - 1][0].isupper())
                or (right != EDGE and texts[last + 1][0].isupper())
            )
        )
        if not (chunks[first].is_disguised or chunks[last].is_disguised):
            pairs = [(left, opening), (closing, right), *[(opening, closing)] * (first < last)]
            features["written fits on the web"] = sum(self._on_the_web(*pair) for pair in pairs)
            features["written fits"] = sum(self._pairs.get(" ".join(pair), 0) for pair in pairs)
        return features, left, right

    def of_reading(self, reading: Reading, shared: Features, left: str, right: str) -> Features:
        """How well the reading fits between the words `left` and `right`."""
        first, last, pairs = reading.words[0], reading.words[-1], self._pairs
        features = {
            "fits on the web": self._on_the_web(left, first) + self._on_the_web(last, right),
            "fits": pairs.get(f"{left} {first}", 0) + pairs.get(f"{last} {right}", 0),
        }
        if len(reading.words) > 1:
            features["parts fit on the web"] = self._on_the_web(*reading.words[:2])
        if reading.group[1] == "abusive":
            features["abuse fits after"] = pairs.get(f"{left} {ANY_ABUSE}", 0)
            features["abuse fits before"] = pairs.get(f"{ANY_ABUSE} {right}", 0)
            features["beside abuse"] = not self._lexicon.abusive.isdisjoint((left, right))
            features["closes a clause"] = right == EDGE != left
            if reading.end - reading.start <= _AMBIGUOUS:
                features |= {f"short: {name}": value for name, value in features.items()}
                features["short: text is sensitive"] = shared["text is sensitive"]
        return features
