"""Explain a written form as a word, by the steps of disguise that lead from one to the other.

A step is named `technique:detail`. The technique becomes a rule of the edit, and the whole name
becomes a feature, so that the fit finds out how telling each step is.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from veilbench.restoration.latin.signs import (
    LEET,
    MASKS,
    SHAPES,
    UNACCENTED,
    USUAL_LETTERS,
    VOWEL_MASKS,
    VOWELS,
)

Steps = tuple[str, ...]
Way = tuple[int, int, Steps]
"""How far the form and the word are explained, and by which steps."""

# The work budget. It counts steps for each word, and not time or words, so a result never depends
# on the machine, and filler cannot use up the budget of the words after it.
_MOST_VISITS = 30
_LEET_STEPS = {
    sign + letter: f"substitution:{sign}>{letter}"
    for sign in LEET.keys() - set(MASKS)
    for letter in LEET[sign]
}


Move = tuple[str, str, str, str]
"""What must come before, what is written, what is meant, and the step's name."""


class Channel:
    """The ways in which one language's words get rewritten."""

    def __init__(self, sounds: Mapping[str, str]) -> None:
        """`sounds` maps what is written to the spellings that it can stand for."""
        self._rewrites: list[Move] = []
        self.first_letters: dict[str, set[str]] = defaultdict(set)
        for technique, table in (("substitution", SHAPES), ("phonetic", sounds)):
            for written, meanings in table.items():
                for meant in meanings.split():
                    same = Prefix.similarity(written, meant)  # the search passes over these
                    name = f"{technique}:{written}>{meant}"
                    self._rewrites.append((written[:same], written[same:], meant[same:], name))
                    if len(written) > 1:
                        self.first_letters[written[:2]].add(meant[0])
        self._moves = lru_cache(maxsize=1 << 12)(self._find_moves)

    def _find_moves(self, sign: str, wanted: str) -> list[Move]:
        """What may explain `sign` where the word has `wanted`. The last is tried first."""
        letter, bare = sign.translate(USUAL_LETTERS), wanted.translate(UNACCENTED)
        moves = [
            move
            for move in self._rewrites
            if move[1][:1] in ("", sign, letter) and move[2][:1] in ("", wanted)
        ]
        if sign and wanted:
            if sign in VOWEL_MASKS and bare in VOWELS:
                moves.insert(0, ("", sign, wanted, f"masking:{sign}"))
            if letter == bare != wanted:
                name = "typo:no accent" if sign == letter else "substitution:accented"
                moves.append(("", sign, wanted, name))
        return moves

    def explain(self, form: str, usual: str, word: str, slip: bool = False) -> Steps | None:
        """`usual` is `form` in letters. With `slip`, a typo is allowed if nothing else will do."""
        size, length = len(form), len(word)
        ways: list[Way] = [(0, 0, ())]
        dead_ends: dict[tuple[int, int], Steps] = {}
        for _ in range(_MOST_VISITS):
            if not ways:
                if not slip:
                    return None
                ways = [way for end in dead_ends.items() for way in _typos(usual, word, *end)]
                slip = False
                continue
            at, to, steps = ways.pop()
            while at < size and to < length:
                if form[at] != word[to]:
                    if not (step := _LEET_STEPS.get(form[at] + word[to])):
                        break
                    steps += (step,)
                at, to = at + 1, to + 1
            if at == size and to == length:
                is_swap = len(steps) > 1 and size == length and OSA.distance(form, word) == 1
                return ("typo:swapped",) if is_swap and sorted(form) == sorted(word) else steps
            if (at, to) in dead_ends:
                continue
            dead_ends[at, to] = steps
            sign, wanted = form[at : at + 1], word[to : to + 1]
            if sign and sign in MASKS:
                ways += _behind_mask(sign, word, at, to, steps)
                continue
            for before, written, meant, name in self._moves(sign, wanted):
                if (
                    word.startswith(meant, to)
                    and (usual.startswith(written, at) or form.startswith(written, at))
                    and word.endswith(before, 0, to)
                    and (to or not name.startswith("masking"))
                ):
                    leet = () if form.startswith(written, at) else ("substitution:0 in a sound",)
                    ways.append((at + len(written), to + len(meant), (*steps, name, *leet)))
            if sign and (letter := usual[at]) in (
                word[to - 1 : to], usual[at - 1 : at], usual[at + 1 : at + 2]
            ):  # fmt: skip
                kind = "stretched" if letter * 3 in usual[max(at - 2, 0) : at + 3] else "doubled"
                inside = "vowel" if letter in VOWELS else "consonant"
                place = "end" if not wanted else inside if to > 1 else "start"
                ways.append((at + 1, to, (*steps, f"elongation:{kind} {place}")))
        return None


def _behind_mask(sign: str, word: str, at: int, to: int, steps: Steps) -> list[Way]:
    ways = [(at + 1, to + 2, (*steps, "masking:too few"))] * (to + 1 < len(word))
    ways.append((at + 1, to, (*steps, "masking:too many")))
    if to < len(word):
        step = "substitution:#>h" if sign + word[to] == "#h" else f"masking:{sign}"
        ways.append((at + 1, to + 1, (*steps, step)))
    return ways


def _typos(usual: str, word: str, place: tuple[int, int], steps: Steps) -> list[Way]:
    at, to = place
    written, wanted = usual[at : at + 2], word[to : to + 2]
    kind = "vowel" if wanted[:1].translate(UNACCENTED) in VOWELS else "consonant"
    found = []
    if written[:1].isalpha() and to:
        found.append((1, 0, "extra letter" if wanted else "extra ending"))
        if wanted:
            both = kind if (written[0] in VOWELS) == (kind == "vowel") else "letter"
            found.append((1, 1, f"wrong {both}"))
    if wanted and to:
        what = "double" if wanted[0] == word[to - 1] else kind if wanted[1:] else "ending"
        found.append((0, 1, f"dropped {what}"))
    if len(wanted) == 2 and written == wanted[::-1]:
        found.append((2, 2, "swapped" if to else "swapped start"))
    return [(at + used, to + made, (*steps, f"typo:{name}")) for used, made, name in found]
