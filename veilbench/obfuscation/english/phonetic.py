"""Respell a word so that it sounds the same. The table is model-written."""

import re
from functools import lru_cache

from veilbench.text.randomness import Draw

# Each pattern with its respellings, tried in this order at each position. The digraphs at the top
# have none: matching them keeps their letters together. Patterns begin with a letter, and look
# behind only afterwards, because `re` passes over such an alternative at once.
_SOUNDS = (
    ("tch|ch|sh|th|gh|wh", ""),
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
    (r"s(?<=\ws)$", "z"),
    ("s(?<=[aeiou]s)(?=[aeiou])", "z"),
    ("zz?", "s"),
    (r"ing(?<=\wing)$", "in"),
    (r"er(?<=\wer)$", "ah ur"),
    (r"ie(?<=\wie)$", "y"),
    ("y(?<=[^aeiou]y)$", "ie ee"),
    ("mb$", "m"),
    ("wr(?<=^wr)", "r"),
    ("kn(?<=^kn)", "n"),
    ("j", "dj"),
    (r"i(?<=\wi)(?=[^aeiou])", "y"),
)
# Less like what people write, so used only on words that have nothing above.
_VOWELS = (
    ("e(?<=[aeiou][^aeiou]e)d?$", ""),  # silent, as in "hate"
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
        # The empty group at the end of each alternative tells which one matched.
        re.compile("|".join(f"(?:{pattern})()" for pattern, _ in table).encode()),
        [respellings.split() for _, respellings in table],
    )
    for table in (_SOUNDS, _VOWELS)
]
_LONGEST_CACHED = 24


def _places(word: str) -> list[tuple[int, int, list[str]]]:
    """Where `word` can be respelled and how, in the capitals of what is replaced."""
    lowered = word.encode("ascii", "replace").lower()
    for pattern, respellings in _TIERS:
        places = []
        for match in pattern.finditer(lowered):
            if found := respellings[(match.lastindex or 1) - 1]:
                start, end = match.span()
                if word[start] <= "Z":
                    shouting = len(word) > 1 and word.isupper()
                    found = [each.upper() if shouting else each.capitalize() for each in found]
                places.append((start, end, found))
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
