"""The channel: what each written character or group can stand for, and at what cost."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from veilbench.restoration.homoglyph.words import word_judge

# A technique costs something when a word first uses it, and each step costs a little more.
TECHNIQUES = {
    "homoglyph": 1.0,
    "spacing": 3.0,
    "substitution": 1.5,
    "masking": 1.5,
    "elongation": 2.5,
    "phonetic": 2.0,
    "vowels": 3.0,
    "typo": 4.0,
    "case": 1.0,
    "joining": 1.0,
}
HOMOGLYPH, SPACING, SUBSTITUTION, MASKING, ELONGATION, PHONETIC, VOWELS, TYPO, CASE, JOINING = (
    1 << place for place in range(len(TECHNIQUES))
)
FIRST_USE = {1 << place: cost for place, cost in enumerate(TECHNIQUES.values())} | {0: 0.0}

ANY, VOWEL = ".", "V"  # in what is meant: any letter, and any vowel
VOWEL_LETTERS = "aeiou"
MASKS = "*#"
SEPARATORS = "._-"
FILLER = "\1"  # pads a letter that was drawn with several signs, such as |<, to their length

# Written form: what it stands for, likeliest first.
_LEET = {
    "0": "o", "1": "i l", "2": "z to r", "3": "e", "4": "a for", "5": "s", "6": "g b", "7": "t l",
    "8": "b ate eat", "9": "g p", "@": "a o", "$": "s", "!": "i l", "|": "i l", "+": "t", "¢": "c",
    "#": "h", "^": "a", "&": "and", "13": "b", "|3": "b",
}  # fmt: skip
_LETTER_SHAPES = {"l": "i", "i": "l", "v": "u", "vv": "w", "rn": "m", "q": "g", "qq": "gg"}
_SOUNDS = {
    "ph": "f", "f": "ph gh", "k": "c ck q", "c": "k ck s", "cc": "ck", "kk": "ck", "ck": "c k",
    "q": "ck k c", "z": "s", "zz": "ss", "s": "c z", "x": "cks ks cs ck", "ks": "x", "cks": "x",
    "kw": "qu", "j": "g", "dj": "j", "y": "i ie", "i": "y ee", "ie": "y", "ee": "y ea i ie",
    "ea": "ee", "oo": "u ew", "u": "oo ou ew o", "ew": "oo u", "ah": "a er", "a": "er", "uh": "a er",
    "ur": "er ir", "er": "ur ir", "r": "wr", "n": "kn ng", "w": "wh", "m": "mb", "ch": "tch",
    "shun": "tion", "ite": "ight", "ow": "oe ou", "oh": "o oe", "ay": "a ai",
}  # fmt: skip


class Step(NamedTuple):
    """`written` stands for `meant`. With `back` of 1, it repeats the letter before it."""

    cost: float
    written: str
    meant: str
    technique: int
    back: int = 0


def _listed_steps() -> dict[str, list[Step]]:
    by_first: dict[str, list[Step]] = defaultdict(list)
    tables = (
        (_LEET, 0.3, SUBSTITUTION),
        (_LETTER_SHAPES, 2.0, SUBSTITUTION),
        (_SOUNDS, 1.5, PHONETIC),
    )
    for table, cost, technique in tables:
        for written, meanings in table.items():
            for rank, meant in enumerate(meanings.split()):
                step = Step(cost + min(rank, 2) * 0.7, written, meant, technique)
                by_first[written[0]].append(step)
                if len(written) == 2 and written[0] != written[1]:  # stretched afterwards: ppphool
                    for extra in (written[0], written[0] * 2):
                        by_first[written[0]].append(
                            step._replace(cost=step.cost + 2, written=extra + written)
                        )
    return dict(by_first)


_LISTED = _listed_steps()
USUAL_LETTERS = str.maketrans(
    {written: meant[0] for written, meant in _LEET.items() if written in tuple("01345789@$!|+")}
)


def _own_steps(character: str) -> Iterator[Step]:
    """What one character can stand for on its own."""
    if "a" <= character <= "z":
        yield Step(0, character, character, 0)
    elif character == FILLER:
        yield Step(0.2, character, "", SUBSTITUTION)
    elif character in MASKS:
        yield Step(0.2, character, ANY, MASKING)
        yield Step(1.5, character, "", MASKING)
        yield Step(3.0, character, ANY * 2, MASKING)
    elif character in SEPARATORS:
        yield Step(0.5, character, "", SPACING)
        yield Step(2.5 if character in "_-" else 4.0, character, ANY, MASKING)
    elif not character.isascii():
        for letters, cost in word_judge().lookalikes.readings.get(character, ()):
            yield Step(cost, character, letters, HOMOGLYPH)
    elif character in "@$%&!":
        yield Step(2.5, character, ANY, MASKING)
    if character in "*+|^":
        yield Step(0.7, character, "", SPACING)
    if character in "x013":
        yield Step(3.5, character, VOWEL, MASKING)
    yield from (step for step in _LISTED.get(character, ()) if len(step.written) == 1)


def _letters_for(character: str) -> set[str]:
    steps = _own_steps(character)
    return {s.meant for s in steps if s.cost < 1.1 and len(s.meant) == 1 and s.meant != ANY}


@lru_cache(maxsize=4096)
def steps_from(pair: str, errors: int) -> tuple[Step, ...]:
    """The steps that can start at `pair`, cheapest first. `errors` allows VOWELS or TYPO steps."""
    first, second = pair[0], pair[1:]
    steps = list(_own_steps(first))
    steps += (step for step in _LISTED.get(first, ()) if second and step.written[1:2] == second)
    if errors:
        letters = sorted(_letters_for(first))
        if errors == VOWELS:
            steps += (Step(0.7, first, letter + VOWEL, VOWELS) for letter in letters)
            steps += (Step(2.0, first, letter + VOWEL * 2, VOWELS) for letter in letters)
        steps += _typos(first, second, letters)
    return tuple(sorted(steps))


def _typos(first: str, second: str, letters: list[str]) -> Iterator[Step]:
    for letter in letters:
        yield Step(0.3, first, letter + ANY, TYPO)
        if second != first:
            yield from (
                Step(0, first + second, other + letter, TYPO)
                for other in sorted(_letters_for(second or " "))
            )
        if second.isalpha():
            # A letter too many, or the wrong one: never the first, which would make another word.
            cost, other = (3.5, VOWEL) if second in VOWEL_LETTERS else (5.3, ANY)
            yield Step(cost, first + second, letter, TYPO)
            yield Step(cost, first + second, letter + other, TYPO)


@lru_cache(maxsize=4096)
def repeats(pair: str) -> tuple[Step, ...]:
    """The ways in which the second of two characters only stretches the word."""
    before, character = pair
    if before == character and character not in MASKS:
        return (Step(0.4, character, "", ELONGATION),)
    letters = _letters_for(character)
    if before not in MASKS:
        letters &= _letters_for(before)
    return tuple(Step(0.6, character, letter, ELONGATION, 1) for letter in sorted(letters))


@lru_cache(maxsize=1 << len(TECHNIQUES))
def technique_names(techniques: int) -> tuple[str, ...]:
    return tuple(name for place, name in enumerate(TECHNIQUES) if techniques >> place & 1)
