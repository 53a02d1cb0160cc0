"""Cut a text into pieces, which may be words or disguises, and the gaps between them."""

import re
from math import inf
from unicodedata import name, normalize

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.english.rewrites import EMOJI_LETTERS, FILLER, USUAL_LETTERS
from veilbench.restoration.english.vocabulary import vocabulary
from veilbench.restoration.homoglyph.lookalikes import INVISIBLE, STYLED_DIGITS
from veilbench.text.edits import Edit, apply_edits
from veilbench.text.protected import BLANK, MOJIBAKE, blanked, code_spans, untouchable_spans

_LETTERS = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u1fff"
STYLED = "\u24b6-\u24e9\U0001d6a4-\U0001d7ff\U0001f130-\U0001f189"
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
_FLAG_LETTER = "[\U0001f1e6-\U0001f1ff]"
# What has one plain form: odd spaces, full-width and mathematical type, and half a flag.
_RESTYLED = re.compile(
    f"[\xa0\u2000-\u200a\u202f\u3000\uff01-\uff5e\U0001d400-\U0001d6a3{STYLED_DIGITS}]"
    f"|({_FLAG_LETTER})(?<!{_FLAG_LETTER}.)(?!{_FLAG_LETTER})"
)
_INNER_INVISIBLE = re.compile(f"(?<=[A-Za-z0-9@$!*])[{INVISIBLE}]+(?=[@$!*]{{0,3}}[A-Za-z0-9])")
# From the first gap of four or more lone letters with the same odd gap between them: i'd'i'o't.
_ODDLY_SPELT_OUT = re.compile(
    r"([^\w\0\1 .,*@$!#|-](?<=\b[A-Za-z].)[^\w\0\1]?)(?:[A-Za-z]\1){2,}(?=[A-Za-z]\b)",
    re.DOTALL,
)


def split_parts(text: str) -> list[str]:
    """Gap, piece, gap, ..., gap. Each step keeps the length, so offsets are those of `text`."""
    prose = blanked(text, code_spans(text)).replace(FILLER, BLANK)
    if not prose.isascii():
        prose = _RESTYLED.sub(_plain_form, prose)
    if "|" in prose or "\\" in prose or "()" in prose:
        prose = _DRAWN.sub(lambda m: _DRAWN_LETTERS[m[0]].ljust(len(m[0]), FILLER), prose)
    if "(" in prose:  # one that is never closed may be a c
        closed = prose.rfind(")") + 1
        prose = _INNER_BRACKET.sub("¢", prose[:closed]) + _BRACKET.sub("¢", prose[closed:])
    visible = blanked(prose, untouchable_spans(prose))
    if "@" in prose or "#" in prose:
        words = [Edit(*tag.span(), tag[0], ()) for tag in _TAG.finditer(prose) if _is_word(tag[0])]
        visible = apply_edits(visible, words)
    if "!" in visible or "+" in visible:
        visible = _SIGN_BEFORE_WORD.sub(_blank_before_word, visible)
    if "&" in visible or not visible.isascii():
        visible = _NOT_WORDS.sub(blanks, visible)
        visible = _INNER_INVISIBLE.sub(lambda hidden: FILLER * len(hidden[0]), visible)
    return _split(_ODDLY_SPELT_OUT.sub(_with_spaces, visible))


def _plain_form(styled: re.Match[str]) -> str:
    return name(styled[1])[-1].lower() if styled[1] else normalize("NFKC", styled[0])


def _with_spaces(inner: re.Match[str]) -> str:
    """Lists and indices look the same, so the letters must spell a word from end to end."""
    gap, whole = inner[1], inner.string[inner.start() - 1 : inner.end() + 1]
    is_word = whole.replace(gap, "").lower() in vocabulary().priors
    return inner[0].replace(gap, " " * len(gap)) if is_word else inner[0]


def blanks(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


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
