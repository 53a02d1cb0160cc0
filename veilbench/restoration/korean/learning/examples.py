"""What the fit learns from."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from veilbench.restoration.korean.abuse import ABUSIVE_WORDS, KNOWN_FORMS, plainly
from veilbench.text.hangul import LETTERS_OF

_FILLER = r"[^\sA-Za-zㄱ-ㅣ가-힣]{1,3}"
_FILLED_WORD = re.compile(f"(?<![가-힣])(?:[가-힣]++{_FILLER})++[가-힣]+")
_has_split_syllable = re.compile("[ㄱ-ㅊㅌㅍ][ㅏ-ㅛㅣ]").search
_SYLLABLES = re.compile("[가-힣]+")


class Example(NamedTuple):
    clean: str
    disguised: str
    rules: frozenset[int] = frozenset()


class Texts(NamedTuple):
    authors: list[Example]
    """KOTOX's sentences, as its authors disguised them at each level."""
    comments: list[str]
    reviews: list[str]

    @property
    def sentences(self) -> list[str]:
        return list(dict.fromkeys(example.clean for example in self.authors))


def without_evasions(lines: Sequence[str]) -> list[str]:
    """People's text holds disguises, which a model of plain Korean must not come to expect."""
    text = "\n".join(line for line in lines if not _has_split_syllable(line))
    text = KNOWN_FORMS.sub(plainly, text)
    for word in ABUSIVE_WORDS:
        text = re.sub(f"(?:{_FILLER})?".join(word), word, text)
        # ㅇ and ㅎ are left, since they mostly agree or laugh.
        first, last = (LETTERS_OF[word[end]][0].strip("ㅇㅎ") for end in (0, -1))
        if first:
            text = re.sub(f"{first}(?<![ㄱ-ㅣ].){word[1:]}", word, text)
        if last:
            text = re.sub(f"{word[:-1]}{last}(?![ㄱ-ㅣ])", word, text)
    counts = Counter(_SYLLABLES.findall(text))

    def joined(found: re.Match[str]) -> str:
        parts = _SYLLABLES.findall(found[0])
        whole = "".join(parts)
        return whole if counts[whole] > max(5, min(counts[part] for part in parts)) else found[0]

    return _FILLED_WORD.sub(joined, text).split("\n")
