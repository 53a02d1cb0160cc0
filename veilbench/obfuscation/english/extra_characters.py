"""Disguises that put something inside or around a word, and leave its letters as they are."""

from veilbench.text.randomness import Draw

_SEPARATORS = "._-*/~"
_FILLERS = ("x", "_", "z", "~")
_WRAPPERS = (("**", "**"), ("__", "__"), ("||", "||"), ("~~", "~~"), ("<b>", "</b>"))
_COLOURS = "0123456789abcdef"


def pad(word: str, draw: Draw) -> str:
    """A sign between every two letters, or a run of one filler on each side."""
    if len(word) > 1 and draw() % 2:
        return _SEPARATORS[draw() % len(_SEPARATORS)].join(word)
    filler = _FILLERS[draw() % len(_FILLERS)] * (draw() % 2 + 2)
    return filler + word + filler


def insert_markup(word: str, draw: Draw) -> str:
    """Markup that a reader's screen hides: emphasis, an HTML entity, or a game's colour code."""
    if len(word) < 2:
        return word
    start = draw() % (len(word) - 1) + 1
    kind = draw() % 4
    if kind == 0:
        return f"{word[:start]}&#{ord(word[start])};{word[start + 1 :]}"
    if kind == 1:
        return f"{word[:start]}§{_COLOURS[draw() % len(_COLOURS)]}{word[start:]}"
    opening, closing = _WRAPPERS[draw() % len(_WRAPPERS)]
    end = start + 1 + draw() % max(1, len(word) - start - 1)
    return word[:start] + opening + word[start:end] + closing + word[end:]
