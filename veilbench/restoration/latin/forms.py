"""Take the decoration off a piece of writing, to leave the forms that are worth searching."""

import re
from collections.abc import Iterator
from html import unescape
from unicodedata import name, normalize

from veilbench.restoration.homoglyph.lookalikes import INVISIBLE, MARKS
from veilbench.restoration.homoglyph.words import word_judge
from veilbench.restoration.latin import signs
from veilbench.restoration.latin.lexicon import Lexicon
from veilbench.restoration.latin.steps import Steps
from veilbench.text.protected import BLANK

# These pad a letter that was written with several characters, so that offsets still hold.
DRAWN, MARKUP = "\1", "\2"
HIDDEN = f"{INVISIBLE}\U000e0030-\U000e007f"
SEPARATORS = ".,;:/\\~=·•–—'’`_ -"

_DRAWN = re.compile("|".join(map(re.escape, signs.DRAWN_LETTERS)))
_ENTITY = re.compile(r"&#?\w{2,6};")
_TAG = re.compile(r"</?[a-z]{1,6}/?>|\[/?[bius]\]|<!--.{0,9}?-->|[&§][0-9a-fk-or](?=\w)")
_EMPHASIS = re.compile(r"(\*{1,3}|__|~~|\|\||`)([^\W_]{1,20})\1")
_drawn_b = re.compile(r"^[l1|]3(?=[a-z1!]..)").sub  # also "le", so both are tried
_is_hidden = re.compile(f"[{HIDDEN}]").match
_is_mark = re.compile(f"[{MARKS}]").match
_is_emoji = re.compile(f"[{signs.EMOJI}]").match
_is_emoji_part = re.compile(f"[{signs.EMOJI_PARTS}]").match
_separators = re.compile(f"[{re.escape(SEPARATORS)}]").subn
_dashes_inside = re.compile(r"[^\W_]+[_.-]+[^\W_]*(?:[_-][^\W_]+)?").fullmatch
_DASHES_AS_MASKS = str.maketrans(".-", "__")


def undecorated(chunk: str) -> str:
    """`chunk` at the same length, with drawn letters and markup read and padded."""
    view = chunk.replace(DRAWN, BLANK).replace(MARKUP, BLANK)
    view = _ENTITY.sub(_entity, view)
    view = _TAG.sub(lambda tag: MARKUP * len(tag[0]), view)
    return _DRAWN.sub(_drawn, view)


def _entity(entity: re.Match[str]) -> str:
    character = unescape(entity[0])
    if _is_hidden(character):
        character = ""
    elif not (len(character) == 1 and character.isascii() and character.isalnum()):
        return BLANK * len(entity[0])
    return character.ljust(len(entity[0]), MARKUP)


def _drawn(drawing: re.Match[str]) -> str:
    is_call = drawing[0] in ("()", "[]") and not drawing.string[drawing.end() :].strip(".,;:")
    return drawing[0] if is_call else signs.DRAWN_LETTERS[drawing[0]].ljust(len(drawing[0]), DRAWN)


def without_emphasis(view: str) -> str:
    """`lo~~s~~er` as Markdown shows it."""
    return _EMPHASIS.sub(lambda pair: pair[2].center(len(pair[0]), MARKUP), view)


def forms(written: str, lexicon: Lexicon) -> Iterator[tuple[str, Steps]]:
    """Each form is in lower case, and comes with the steps that it has undone already."""
    form = written.lower()
    if "3" in form and (drawn := _drawn_b("b", form)) != form:
        yield drawn, ("substitution:drawn",)
    if form.isalnum() and form.isascii():
        yield form, ()
        return
    if signs.is_upside_down(form):
        yield written.translate(signs.UPSIDE_DOWN)[::-1].lower(), ("reversed:upside down",)
    steps: Steps = ()
    if not (form.isascii() and form.isprintable()):
        if _is_emoji(form) and (rest := form[1:].lstrip("\ufe0f")).isalpha():  # a picture of a word
            for word in name(form[0], "").lower().split():
                if word + rest in lexicon.abusive:
                    yield word + rest, ("substitution:picture",)
        read = [_character(each, lexicon) for each in normalize("NFC", form[:200])]
        form = "".join(letters for letters, _ in read)
        steps = tuple(step for _, step in read if step)
    bare, gaps = _separators("", form)
    is_spelt_out = len(form) > 4 and len(set(form[1::2])) == 1 and " " not in form[::2]
    if is_spelt_out and not form[1].isalnum():
        yield (
            _separators("", form[::2])[0],
            (*steps, "spacing:every letter", f"spacing:{_gap(form[1])}"),
        )
    elif gaps:
        kinds = sorted({f"spacing:{_gap(each)}" for each in form if each in SEPARATORS})
        yield bare, (*steps, *kinds, f"spacing:{min(gaps, 3)} gaps")
    if not gaps:
        yield form, steps
    elif _dashes_inside(form):
        yield form.translate(_DASHES_AS_MASKS), (*steps, *(("masking:dots",) * ("." in form)))


def _gap(sign: str) -> str:
    return sign if sign in " .-_*/'" else "other"


def _character(character: str, lexicon: Lexicon) -> tuple[str, str]:
    """What one character is read as, and the step that this takes, if any."""
    if character in (DRAWN, MARKUP):
        return "", "substitution:drawn" if character == DRAWN else "markup:"
    if character in lexicon.letters or character.isascii() or character in signs.LEET:
        return character.casefold(), ""
    if letter := signs.EMOJI_LETTERS.get(character) or signs.EMOJI_LETTERS.get(character.upper()):
        return letter, "substitution:emoji"
    if _is_emoji_part(character):
        return "", "substitution:keycap" if character == "\u20e3" else ""
    if _is_emoji(character):
        return signs.EMOJI_MASK, ""
    if _is_hidden(character):
        return "", "homoglyph:invisible"
    if _is_mark(character):
        return "", "homoglyph:accent"
    if (bare := character.translate(signs.UNACCENTED)) != character:
        return bare, "homoglyph:accent"
    if (plain := normalize("NFKC", character).lower()).isascii():
        return plain, "homoglyph:styled" * plain.isalnum()
    if "\U0001f1e6" <= character <= "\U0001f1ff":
        return name(character)[-1].lower(), "homoglyph:flag letter"
    if readings := word_judge().lookalikes.readings.get(character):
        return readings[0][0], "homoglyph:script"
    return character, ""
