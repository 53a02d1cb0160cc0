"""symspellpy, the spelling corrector that the English restorer is compared with."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from symspellpy import SymSpell, Verbosity

from veilbench.eval.systems.restorers import Peer

DICTIONARY_FILE = "frequency_dictionary_en_82_765.txt"
PAIRS_FILE = "frequency_bigramdictionary_en_243_342.txt"
_DISTANCE = 2
_WORD = re.compile(r"[\w@$*#']*[A-Za-z][\w@$*#']*")


@cache
def _checker() -> Any:
    checker = SymSpell(max_dictionary_edit_distance=_DISTANCE)
    checker.load_dictionary(str(files("symspellpy") / DICTIONARY_FILE), 0, 1)
    checker.load_bigram_dictionary(str(files("symspellpy") / PAIRS_FILE), 0, 2)
    return checker


def correct_words(text: str, checker: Any = None) -> str:
    """Look up each word alone, and keep its capitals and everything around it."""
    lookup = (checker or _checker()).lookup

    def corrected(word: re.Match[str]) -> str:
        found = lookup(word[0], Verbosity.TOP, include_unknown=True, transfer_casing=True)
        return str(found[0].term)

    return _WORD.sub(corrected, text)


def correct_sentence(text: str) -> str:
    """`lookup_compound`, which also splits and joins words, but drops punctuation."""
    return str(_checker().lookup_compound(text, _DISTANCE)[0].term)


BY_WORD, COMPOUND = Peer("symspellpy", correct_words), Peer("symspellpy", correct_sentence)
