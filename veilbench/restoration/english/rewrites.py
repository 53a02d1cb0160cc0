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
FIRST_USE = [
    sum(cost for place, cost in enumerate(TECHNIQUES.values()) if bits >> place & 1)
    for bits in range(1 << len(TECHNIQUES))
]

ANY, VOWEL = ".", "V"  # in what is meant: any letter, and any vowel
VOWEL_LETTERS = "aeiou"
MASKS = "*#"
SEPARATORS = "._-"
EMOJI_LETTERS = "ℹⓂ©®📧⭕💲✝⛎❌\ufe0f"
FILLER = "\1"  # pads a letter that was drawn with several signs, such as |<, to their length

# Written form: what it stands for, likeliest first.
_LEET = {
    "0": "o", "1": "i l", "2": "z to r", "3": "e", "4": "a for", "5": "s", "6": "g b", "7": "t l",
    "8": "b ate eat", "9": "g p", "@": "a o", "$": "s", "!": "i l", "|": "i l", "+": "t", "¢": "c",
    "¥": "y", "€": "e", "£": "l e", "#": "h", "v": "u", "^": "a", "&": "and", "13": "b", "|3": "b",
}  # fmt: skip
_LETTER_SHAPES = {"l": "i", "i": "l", "vv": "w", "rn": "m", "q": "g", "qq": "gg"}
_ALIKE = frozenset({"iy", "yi", "uv", "vu", "sz", "zs", "kc"})
_SOUNDS = {
    "ph": "f ff", "f": "ph gh", "k": "c ck cc", "c": "k ck", "cc": "ck", "kk": "ck k", "ck": "c k",
    "q": "ck k c", "kw": "qu", "z": "s", "zz": "ss", "s": "z zz", "x": "cks ks ck", "ks": "x",
    "cks": "x", "j": "g", "dj": "j", "ch": "tch", "r": "wr", "n": "ng kn", "w": "wh", "m": "mb",
    "y": "i ie", "i": "y ee", "ie": "y ee", "ee": "y ea i", "ea": "ee", "oo": "u ew",
    "u": "oo ou o", "ew": "oo u", "ah": "a er", "a": "er", "eh": "e", "oh": "o oe", "uh": "u a er",
    "ur": "er ir", "er": "ur ir", "ow": "ou oe", "ou": "ow", "ay": "ai a", "ai": "ay a", "oy": "oi",
    "oi": "oy", "shun": "tion", "ite": "ight", "se": "ce", "si": "ci", "sy": "cy",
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
    {written: meant[0] for written, meant in _LEET.items() if written in tuple("01345789@$!|+¢")}
)


def _own_steps(character: str) -> Iterator[Step]:
    """What one character can stand for on its own."""
    if "a" <= character <= "z":
        yield Step(0, character, character, 0)
    elif character in (FILLER, "\ufe0f"):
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


@lru_cache(maxsize=1024)
def _letters_for(character: str) -> frozenset[str]:
    steps = _own_steps(character) if character else ()
    return frozenset(s.meant for s in steps if s.cost < 1.1 and len(s.meant) == 1) - {ANY}


@lru_cache(maxsize=4096)
def steps_from(pair: str) -> tuple[Step, ...]:
    """The steps that can start at `pair`, cheapest first."""
    first, second = pair[0], pair[1:]
    steps = list(_own_steps(first))
    steps += (step for step in _LISTED.get(first, ()) if second and step.written[1:2] == second)
    steps += _sounds_in_leet(first, second)
    return tuple(sorted(steps))


def _sounds_in_leet(first: str, second: str) -> Iterator[Step]:
    """A respelling that was then written in leetspeak: ¥ for y for i."""
    for letter in sorted(_letters_for(first)):
        pairs = [(first + second, letter + other) for other in sorted(_letters_for(second))]
        for written, sound in [(first, letter), *pairs]:
            if written != sound:
                for rank, meant in enumerate(_SOUNDS.get(sound, "").split()):
                    yield Step(1.8 + min(rank, 2) * 0.7, written, meant, SUBSTITUTION | PHONETIC)


@lru_cache(maxsize=1 << 14)
def steps_within(three: str) -> tuple[Step, ...]:
    """The steps that can start at the second of `three` characters, the dearest first."""
    steps = steps_from(three[1:])
    return (*steps[:0:-1], *_repeats(three[:2]), *steps[:1])


@lru_cache(maxsize=4096)
def _repeats(pair: str) -> tuple[Step, ...]:
    """The ways in which the second of two characters only stretches the word."""
    before, character = pair[0], pair[1]
    letters = _letters_for(character)
    if before == character:
        return (Step(0.8 if character == "*" else 0.4, character, "", ELONGATION),)
    earlier = _letters_for(before)
    if not letters.isdisjoint(earlier):
        return (Step(0.6, character, "", ELONGATION),)
    if any(one + other in _ALIKE for one in earlier for other in letters):
        return (Step(1.8, character, "", ELONGATION),)
    hidden = sorted(letters) if before in MASKS else []
    return tuple(Step(0.6, character, letter, ELONGATION, 1) for letter in hidden)


@lru_cache(maxsize=1 << len(TECHNIQUES))
def technique_names(techniques: int) -> tuple[str, ...]:
    return tuple(name for place, name in enumerate(TECHNIQUES) if techniques >> place & 1)
