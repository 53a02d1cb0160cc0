"""Respell a word so that it sounds the same. The table is model-written."""

import re
from functools import lru_cache

from veilbench.text.randomness import Draw

# Each pattern with its respellings, tried in this order at each position. The digraphs at the top
# have none: matching them keeps their letters together.
_SOUNDS = (
    ("t?ch|sh|th|gh|wh", ""),
    ("ph", "f"),
    ("ff?", "ph"),
    ("oo", "u"),
    ("ck", "k kk q"),
    ("qu", "kw"),
    ("c(?=[eiy])", "s"),
    ("cc?", "k"),
    ("k(?!n)", "kk q"),
    ("x", "ks"),
    ("ee", "ea ie"),
    ("ea", "ee"),
    ("ai", "ay"),
    ("ay", "ai"),
    ("ow", "ou"),
    ("ou", "ow"),
    ("oi", "oy"),
    ("oy", "oi"),
    ("ew", "oo"),
    ("ss", "zz"),
    (r"\Bs$", "z"),
    ("(?<=[aeiou])s(?=[aeiou])", "z"),
    ("zz?", "s"),
    (r"\Bing$", "in"),
    (r"\Ber$", "ah ur"),
    (r"\Bie$", "y"),
    ("(?<=[^aeiou])y$", "ie ee"),
    ("mb$", "m"),
    ("^wr", "r"),
    ("^kn", "n"),
    ("j", "dj"),
    (r"\Bi(?=[^aeiou])", "y"),
)
# Less like what people write, so used only on words that have nothing above.
_VOWELS = (
    ("(?<=[aeiou][^aeiou])ed?$", ""),  # silent, as in "hate"
    ("a(?=[^aeiou]ed?$)", "ay ai"),
    ("a", "ah"),
    ("e", "eh"),
    ("i", "y"),
    ("o", "oh"),
    ("u", "uh"),
    ("y", "i"),
)

_TIERS = [
    (
        re.compile("|".join(f"({pattern})" for pattern, _ in table), re.ASCII | re.IGNORECASE),
        [respellings.split() for _, respellings in table],
    )
    for table in (_SOUNDS, _VOWELS)
]
_LONGEST_CACHED = 24


def _places(word: str) -> list[tuple[int, int, list[str]]]:
    """Where `word` can be respelled and how, in the capitals of what is replaced."""
    shouting = len(word) > 1 and word.isupper()
    for pattern, respellings in _TIERS:
        places = []
        for match in pattern.finditer(word):
            if found := respellings[(match.lastindex or 1) - 1]:
                if match[0][0] <= "Z":
                    found = [each.upper() if shouting else each.capitalize() for each in found]
                places.append((*match.span(), found))
        if places:
            return places
    return []


_cached_places = lru_cache(maxsize=1 << 15)(_places)


def respell(word: str, draw: Draw) -> str:
    """Change one place for certain, and each other one half of the time."""
    places = _cached_places(word) if len(word) <= _LONGEST_CACHED else _places(word)
    if not places:
        return word
    certain = places[draw() % len(places)][0]
    result = ""
    position = 0
    for start, end, respellings in places:
        if start == certain or draw() % 2:
            result += word[position:start] + respellings[draw() % len(respellings)]
            position = end
    return result + word[position:]
