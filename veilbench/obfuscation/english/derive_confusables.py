"""Regenerate confusables.txt: `python -m veilbench.obfuscation.english.derive_confusables`.

Unicode's data comes from confusable-homoglyphs 3.3.1, in the `dev` extra. The table ships as a
file, so that a newer Unicode changes no row of `en/homoglyph`.
"""

import json
import unicodedata
from importlib.resources import files
from pathlib import Path
from string import ascii_letters

from veilbench.atomic import write_text
from veilbench.errors import require_extra

TABLE = Path(__file__).with_name("confusables.txt")
_HEADER = """\
# Written by derive_confusables.py. Letters that Unicode's confusables.txt (UTS #39) pairs with an
# ASCII letter: those of the Cyrillic, Greek, Armenian and Latin scripts below U+0590, which common
# fonts draw. Letters with none of those take their Cherokee or other Latin ones.
# Data © Unicode, Inc., under the Unicode License v3.
"""


def derive_table() -> str:
    require_extra("dev", "Deriving the confusables", "confusable_homoglyphs")
    pairs = json.loads((files("confusable_homoglyphs") / "confusables.json").read_text("utf-8"))
    lines = []
    for letter in ascii_letters:
        # Unicode files everything that looks like a capital I under the small l.
        entries = pairs.get("l" if letter == "I" else letter, ())
        found = sorted(entry["c"] for entry in entries if _is_lasting_letter(entry["c"]))
        if chosen := [each for each in found if each < "\u0590"] or [
            each for each in found if unicodedata.name(each).startswith(("CHEROKEE", "LATIN"))
        ]:
            lines.append(f"{letter} {' '.join(chosen)}\n")
    return _HEADER + "".join(lines)


def _is_lasting_letter(glyph: str) -> bool:
    """One cased letter, outside ASCII and the rarer blocks, that NFKC would not simply undo."""
    return (
        len(glyph) == 1
        and "\x80" <= glyph < "\u2000"
        and unicodedata.category(glyph) in ("Ll", "Lu")
        and unicodedata.is_normalized("NFKC", glyph)
    )


if __name__ == "__main__":
    write_text(TABLE, derive_table())
