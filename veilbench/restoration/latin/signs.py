"""What signs, digits and emoji stand for in a word, in any language. Model-written."""

import re
from unicodedata import normalize

# A sign, and the letters that it stands for, the usual one first.
LEET = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "tl", "8": "b",
    "9": "gp", "@": "ao", "$": "s", "!": "il", "|": "li", "+": "t", "(": "c", "¢": "c", "¥": "y",
    "€": "e", "£": "le", "#": "h", "¡": "i", "§": "s",
}  # fmt: skip
DRAWN_LETTERS = {
    "|\\/|": "m", "/\\/\\": "m", "\\/\\/": "w", "|-|": "h", "|\\|": "n", "/\\/": "n", "|_|": "u",
    "|<": "k", "|)": "d", "|_": "l", "/\\": "a", "\\/": "v", "()": "o", "[]": "o", "><": "x",
}  # fmt: skip
# Letters and pairs that pass for other letters.
SHAPES = {
    "v": "u", "l": "i", "i": "l", "vv": "w", "rn": "m", "q": "g",
}  # fmt: skip
EMOJI_LETTERS = dict(zip("🅰🅱©📧ℹⓂ🅾⭕🅿®💲✝⛎❌❗❕", "abceimooprstuxii", strict=True))
UPSIDE_DOWN = str.maketrans("ɐqɔpǝɟƃɓɥıᴉɾʞʃןɯudbɹʇnʌʍʎ", "abcdefgghiijkllmnpqrtuvwy")
is_upside_down = re.compile("[ɐɔǝɟƃɓɥᴉɾʞɯɹʇʌʍʎ]|ıp|pı").search

EMOJI = (
    "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001f0ff\U0001f300-\U0001faff"
)
EMOJI_PARTS = "\ufe0f\u20e3\U0001f3fb-\U0001f3ff"  # the style selector, keycaps and skin tones
EMOJI_MASK = "★"  # every emoji that is no letter becomes this
MASKS = f"*#^%&?_{EMOJI_MASK}"
VOWEL_MASKS = "@x01v!"  # f@ck, fxck: these hide a vowel that they do not resemble
VOWELS = "aeiouy"

USUAL_LETTERS = str.maketrans({sign: letters[0] for sign, letters in LEET.items()})
_ACCENTED = (chr(code) for code in range(0xC0, 0x220))
UNACCENTED = str.maketrans(
    {letter: base for letter in _ACCENTED if (base := normalize("NFD", letter)[0]).isascii()}
    | {"ł": "l", "ø": "o", "đ": "d", "ı": "i"}
)
_CLASSES = str.maketrans("cqzylvw", "kksiiuu")
_FOLDED = _CLASSES | {
    code: str(letter).translate(_CLASSES) for code, letter in (UNACCENTED | USUAL_LETTERS).items()
}
_without_repeats = re.compile(r"(.)(?=\1)").sub


def folded(form: str) -> str:
    """`form` with one letter for all that look or sound alike, at the same length."""
    return form.translate(_FOLDED)


def skeleton(form: str) -> str:
    """What a word shares with most of its disguises: `ph00lz` and `fools` both give `fois`."""
    return _without_repeats("", form.replace("ph", "f").translate(_FOLDED))
