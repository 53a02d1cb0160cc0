"""The parts of a text that are not prose, and must stay as they are in every language.

Recipes spare addresses: links, handles, e-mail addresses and the placeholders for them. Restorers
also spare hashtags, file names and code. Each function gives sorted spans that do not overlap.
"""

import re
from collections.abc import Iterable
from typing import TypeAlias

from veilbench.text.hangul import HANGUL, has_hangul

Span: TypeAlias = tuple[int, int]

BLANK = "\0"
# UTF-8 that was read as Latin-1 or Windows-1252 is damage, not disguise.
MOJIBAKE = (
    "[\xe0-\xef][\x80-\xbf]{2}|[\xc2-\xf4][\x80-\x9f]|[\xc2\xc3\xe2\xe3\xef\xf0][\xa0-\xbf€Ÿ]"
)
USER_PLACEHOLDER = "<user>"
URL_PLACEHOLDER = "<url>"

_PLACEHOLDERS = f"{USER_PLACEHOLDER}|{URL_PLACEHOLDER}"
# As on Twitter, so that tr@sh holds no handle.
_HANDLE = r"@(?:(?<![\w!#$%&*@]@)|(?<=\bRT@))\w+"
_PATH = r"[!#-;=?-~]*"  # printable ASCII, less the quote and angle brackets that enclose links
# Each look-behind also keeps the search linear: a long word is tried once, from its start.
_PROTECTED = re.compile(
    rf"""{_PLACEHOLDERS}
    | (?i:(?:https?|ftp)://|\bwww\.(?=\w)){_PATH}
    | (?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{{2,}}
    | {_HANDLE}
    | (?<![\w-])(?<![\w-]\.)(?:[\w-]+\.)+(?:(?i:com|org|net|edu|gov|io|co\.uk)\b|[a-z]{{2,3}}(?=/))
      (?:[/?]{_PATH})?
    """,
    re.ASCII | re.VERBOSE,
)
_NAMES = re.compile(f"{_PLACEHOLDERS}|{_HANDLE}", re.ASCII)
_find_inner_dot = re.compile(r"\.\w(?<=[\w-]..)", re.ASCII).search
# In Korean, a link's path and a handle go on in Hangul.
_KOREAN_ADDRESS = re.compile(r"(?:https?://|www\.|\.[a-z]{2,3}/)\S+|(?<![\w@])@\w+")
_FOREIGN_LETTER = re.compile(rf"[^\W\0-\x7f{HANGUL}]")

# The look-behind keeps the masks of f##k from counting as a hashtag.
_HASHTAG = re.compile(r"#(?<![\w#*@$!%|¢¥]#)\w+")
_EXTENSION = (
    r"\.(?:txt|md|pdf|docx?|xlsx?|pptx?|csv|tsv|json|xml|ya?ml|toml|ini|cfg|html?|css|js|ts|py|rs"
    r"|cpp|java|php|sql|exe|dll|apk|zip|rar|tar|gz|jpe?g|png|gif|svg|webp|mp[34]|wav|mkv|avi)"
    rf"(?![^\W{HANGUL}])"
)
_has_extension = re.compile(_EXTENSION).search
_FILE_NAME = re.compile(rf"(?<![\w.-])[\w.-]+{_EXTENSION}")
# Emoticons such as (´ω`) have backticks too, so code that is not ASCII must open where a word does.
_CODE = re.compile(r"(?s:```.*?```)|`[\t -_a-~]+`|(?<![^\s(])`(?!ω)[^`\n]+`")


def _may_hold_address(text: str) -> bool:
    """A quick test that spares most texts the full pattern."""
    return "://" in text or ("." in text and _find_inner_dot(text) is not None)


def protected_spans(text: str) -> list[Span]:
    """Addresses that are written in ASCII. Released rows depend on exactly these."""
    pattern = _PROTECTED if _may_hold_address(text) else _NAMES
    return [match.span() for match in pattern.finditer(text)]


def blank_protected(text: str) -> str:
    """`text` with spaces over its `protected_spans`, so that every offset still holds."""
    if _may_hold_address(text):
        return _PROTECTED.sub(_blank, text)
    if "@" in text:
        return _NAMES.sub(_blank, text)
    if "<" in text:
        return text.replace(USER_PLACEHOLDER, "      ").replace(URL_PLACEHOLDER, "     ")
    return text


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def address_spans(text: str) -> list[Span]:
    """Addresses in any script. A look-alike letter makes another address, so it must stay too."""
    if text.isascii():
        return protected_spans(text)
    if "@" not in text and "." not in text and "://" not in text:
        return protected_spans(text) if "<" in text else []
    spans = protected_spans(_FOREIGN_LETTER.sub("x", text))
    return merged([*spans, *korean_address_spans(text)]) if has_hangul(text) else spans


def korean_address_spans(text: str) -> list[Span]:
    """The only addresses that can hold Hangul. Released rows depend on exactly these."""
    return _spans(_KOREAN_ADDRESS, text) if "@" in text or "/" in text or "www." in text else []


def hashtag_spans(text: str) -> list[Span]:
    return _spans(_HASHTAG, text) if "#" in text else []


def file_name_spans(text: str) -> list[Span]:
    return _spans(_FILE_NAME, text) if "." in text and _has_extension(text) else []


def code_spans(text: str) -> list[Span]:
    """Markdown's `code` and fenced blocks."""
    return _spans(_CODE, text) if "`" in text else []


def untouchable_spans(text: str) -> list[Span]:
    """Addresses, hashtags, file names and code."""
    return merged(
        address_spans(text) + hashtag_spans(text) + file_name_spans(text) + code_spans(text)
    )


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def blanked(text: str, spans: Iterable[Span]) -> str:
    """`text` with `BLANK` over each span, so that every offset still holds."""
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        pieces += text[position:start], BLANK * (end - start)
        position = end
    return "".join(pieces) + text[position:] if pieces else text


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(text)]
