"""Signs that a piece stands in code or in another language, where odd spellings are normal."""

import re
from collections.abc import Mapping

from veilbench.obfuscation.english.lexicon import STOPWORDS
from veilbench.restoration.english.readings import Piece
from veilbench.restoration.english.vocabulary import vocabulary

_is_code = re.compile(
    r"""\w[(\[][^\s)\]]*[,)\]] | \w\(\w  # a call or an index
    | \w\ ?[=!<>+*-]?=\ ?[\w'"\[({-]  # an assignment or a comparison
    | [a-z]{2}_[a-z]{2} | %[sd]\b | \\[a-z] | \w//
    """,
    re.VERBOSE,
).search
_has_code_sign = re.compile(r"[(\[=_%\\/]").search  # far quicker, and rules out most texts
_CODE_REACH = 12  # parts to each side
_UNCOMMON = 11.5
# Model-written: little words of German, French, Spanish, Portuguese, Italian, Dutch and Polish.
_FOREIGN_WORDS = frozenset(
    """ich du der das und nicht ist ein eine zu mit auf wir sie il le les des est une je et pas qui
    el los las que por con una es muy pero em um uma com voce di che non sono het een niet ik nie
    jest sie""".split()  # noqa: SIM905
)


def is_near_code(parts: list[str], first: int, last: int) -> bool:
    near = "".join(parts[max(0, first - _CODE_REACH) : last + _CODE_REACH])
    return bool(_has_code_sign(near) and _is_code(near))


def is_foreign(parts: list[str], unread: Mapping[int, Piece]) -> bool:
    """Whether foreign and unknown words outnumber the little words of English, or stand alone.

    `unread` are the odd pieces that no reading explains.
    """
    common_abroad = vocabulary().foreign
    foreign = listed = unknown = english = 0
    for at in range(1, len(parts), 2):
        word = parts[at].lower()
        if word in STOPWORDS:
            english += len(word) > 2
        elif word in _FOREIGN_WORDS or (not word.isascii() and word.isalpha()):
            foreign += 1
        elif word in common_abroad:
            listed += 1
        elif (piece := unread.get(at)) and piece.cost > _UNCOMMON:
            unknown += word.isalpha() and parts[at].islower()
    size = len(parts) // 2
    # A respelling is now and then a foreign word by chance, so it takes a fair share of those.
    if not foreign and 3 * listed < size:
        return False
    return size == 1 or foreign + listed + unknown > max(1, english)
