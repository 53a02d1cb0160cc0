"""The abusive words that people disguise, and whether a reading adds one."""

import re
from pathlib import Path

_LINES = Path(__file__).with_name("abusive_words.txt").read_text("utf-8").splitlines()
_ROWS = [line.split() for line in _LINES if not line.startswith("#")]

ABUSIVE_WORDS = [row[0] for row in _ROWS]
WORD_OF_FORM = {form: word for word, *forms in _ROWS for form in forms}
ABUSIVE = re.compile("|".join(sorted(ABUSIVE_WORDS, key=len, reverse=True)))

_FORMS = sorted(WORD_OF_FORM, key=len, reverse=True)
_INITIALS = "|".join(form for form in _FORMS if re.fullmatch("[ㄱ-ㅎ]+", form))
_SPELLINGS = "|".join(re.escape(form) for form in _FORMS if not re.fullmatch(_INITIALS, form))
# Laughter and tears may touch the initials. Any other letter makes them part of something else.
_OTHER_LETTER = "[ㄱ-ㅊㅌㅍㅏ-ㅛㅝ-ㅟㅢㅣ]"
# A spelling opens its word, or follows a prefix: 개븅신 holds one, and 다이빙신 does not.
KNOWN_FORMS = re.compile(
    f"(?<!{_OTHER_LETTER})(?P<initials>(?:{_INITIALS}){{1,4}})(?!{_OTHER_LETTER})"
    rf"|(?:(?<!\w)|(?<=\b[개씹이저그아]))(?:{_SPELLINGS})(?![A-Za-z\d])"
)
_FORM = re.compile(f"{_INITIALS}|{_SPELLINGS}")


def plainly(known: re.Match[str]) -> str:
    """What a match of `KNOWN_FORMS` stands for. It may be several words: ㅂㅅㅅㄲ."""
    return _FORM.sub(lambda form: WORD_OF_FORM[form[0]], known[0])


def adds_abuse(seen: str, meant: str) -> bool:
    return any(word not in seen for word in ABUSIVE.findall(meant))


def joins_words_into_abuse(before: str, seen: str, meant: str) -> bool:
    """Whether the only sign of a disguise is a space between two words: 민수 씨 발, 큰 개 소리.

    Syllables that are all typed apart are a sign, unless they are just two after another word,
    and the first is a common word itself.
    """
    parts = seen.split()
    if "".join(parts) != meant.replace(" ", "") or len(parts) < 2:
        return False
    return any(len(part) > 1 for part in parts[:2]) or (
        len(parts) == 2 and bool(before.strip()) and parts[0] in "씨시개새병등한애미"
    )
