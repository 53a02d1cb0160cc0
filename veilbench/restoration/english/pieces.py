"""Cut a text into pieces, which may be words or disguises, and the gaps between them."""

import re
from math import inf

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.english.rewrites import EMOJI_LETTERS, FILLER, USUAL_LETTERS
from veilbench.restoration.english.vocabulary import vocabulary
from veilbench.restoration.untouchable import BLANK, MOJIBAKE, blank_addresses, blank_code, blanks
from veilbench.text.edits import Edit, apply_edits

_LETTERS = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u1fff"
STYLED = "\u24b6-\u24e9\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff\U0001f130-\U0001f189"
_SIGNS = f"@$!*#|+%&^€£¥¢{EMOJI_LETTERS}{FILLER}"
_split = re.compile(f"([{_LETTERS}{STYLED}0-9{_SIGNS}]+)").split
_NOT_WORDS = re.compile(rf"&#?\w{{2,6}};|{MOJIBAKE}")
_DRAWN_LETTERS = {
    "|\\/|": "m", "/\\/\\": "m", "\\/\\/": "w", "|-|": "h", "|\\|": "n", "|_|": "u", "|<": "k",
    "|)": "d", "|_": "l", "/\\": "a", "\\/": "v", "()": "o",
}  # fmt: skip
_DRAWN = re.compile("|".join(map(re.escape, _DRAWN_LETTERS)) + r"(?=[a-zA-Z]|\(\))")
_SIGN_BEFORE_WORD = re.compile(r"[!+](?<=\w{3}.)[!+]{0,9}(?=([A-Za-z]{3,20}))")
_BRACKET = re.compile(r"(?<![:;=-])\(")
_INNER_BRACKET = re.compile(r"(?<=\w)\((?=[\w#]{1,8} )")
_TAG = re.compile(r"(?<![^\s\"'“(])[¥¢|]*[@#][\w@$!*#|¢¥]{1,20}(?![\w@$*#|¢¥]|\.\w)")
_has_sign = re.compile(r".+[@$*#|¢¥]|.+!\w").match


def split_parts(text: str) -> list[str]:
    """Gap, piece, gap, ..., gap. Each step keeps the length, so offsets are those of `text`."""
    prose = blank_code(text).replace(FILLER, BLANK)
    if "|" in prose or "\\" in prose or "()" in prose:
        prose = _DRAWN.sub(lambda m: _DRAWN_LETTERS[m[0]].ljust(len(m[0]), FILLER), prose)
    if "(" in prose:  # one that is never closed may be a c
        closed = prose.rfind(")") + 1
        prose = _INNER_BRACKET.sub("¢", prose[:closed]) + _BRACKET.sub("¢", prose[closed:])
    visible = blank_addresses(prose)
    if "@" in prose or "#" in prose:
        words = [Edit(*tag.span(), tag[0], ()) for tag in _TAG.finditer(prose) if _is_word(tag[0])]
        visible = apply_edits(visible, words)
    if "!" in visible or "+" in visible:
        visible = _SIGN_BEFORE_WORD.sub(_blank_before_word, visible)
    if "&" in visible or not visible.isascii():
        visible = _NOT_WORDS.sub(blanks, visible)
    return _split(visible)


def _blank_before_word(sign: re.Match[str]) -> str:
    """The sign in "stop!just" is punctuation, though the one in "terror!st" is not."""
    return blanks(sign) if sign[1].lower() in vocabulary().plain else sign[0]


def _is_word(tag: str) -> bool:
    """Whether a seeming handle or hashtag is a word whose first letter is a sign: @ss."""
    words = vocabulary()
    letters = tag.lower().rstrip("!").replace("#", "h").translate(USUAL_LETTERS)
    if _has_sign(tag):
        return True
    rest = tag[1:].lower()
    if rest.isdigit() or rest in words.plain:
        return False
    return letters in TOXIC_WORDS or (
        letters in words.watched and words.costs.get(rest, inf) > 16.5
    )
