"""Unicode normalisation in linear time."""

import re
from typing import Literal
from unicodedata import normalize

_PILE = 256
# Combining marks are neither word characters nor spaces.
_cut_piles = re.compile(rf"([^\w\s\x00-\x7f]{{{_PILE}}})").split


def normalised(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
    """Python sorts a pile of marks on one letter in quadratic time, so huge piles go in pieces."""
    if len(text) <= _PILE or text.isascii():
        return normalize(form, text)
    return "".join([normalize(form, piece) for piece in _cut_piles(text)])
