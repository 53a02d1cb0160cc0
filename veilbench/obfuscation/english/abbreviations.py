"""The realistic layer: chat abbreviations for the words that are not targets."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from veilbench.obfuscation.english.words import match_case
from veilbench.text.edits import Edit
from veilbench.text.protected import Span
from veilbench.text.randomness import Draw

ABBREVIATION = "abbreviation"
ABBREVIATIONS: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)

_BY_FIRST_WORD: dict[bytes, list[tuple[bytes, str]]] = {}
for _phrase, _short in sorted(
    (entry for kind in ABBREVIATIONS.values() for entry in kind.items()),
    key=lambda entry: -len(entry[0]),
):
    _BY_FIRST_WORD.setdefault(_phrase.split()[0].encode(), []).append((_phrase.encode(), _short))

# Hashtags, hyphenated words and words with digits stay whole, and so match nothing.
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz~0'#_-"
_WORDS_ONLY = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_RULES = (ABBREVIATION,)


def abbreviate(
    text: str, flat: bytes, targets: Sequence[Span], draw: Draw, threshold: int
) -> list[Edit]:
    """At each word the longest phrase that holds no target gets one chance."""
    free = bytearray(flat.translate(_WORDS_ONLY))
    for start, end in targets:
        free[start:end] = b"~" * (end - start)
    words = bytes(free) + b" "
    edits = []
    start = covered = 0
    for word in words.split(b" "):
        if word in _BY_FIRST_WORD and start >= covered:
            for phrase, short in _BY_FIRST_WORD[word]:
                end = start + len(phrase)
                # `words` also has spaces for punctuation, which a phrase must not span.
                if words[start : end + 1] == phrase + b" " and flat[start:end] == phrase:
                    covered = end
                    if draw() < threshold:
                        edits.append(Edit(start, end, match_case(text[start:end], short), _RULES))
                    break
        start += len(word) + 1
    return edits
