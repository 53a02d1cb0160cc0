"""What no restorer may change: links, handles, addresses, hashtags and `code`."""

import re

from veilbench.text.protected import blank_protected

# UTF-8 that was read as Latin-1 or Windows-1252 is damage, not disguise.
MOJIBAKE = "[\xc2-\xf4][\x80-\x9f]|[\xc2\xc3\xe2\xe3\xef\xf0][\xa0-\xbf€Ÿ]"

_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
# The look-behind keeps the masks of f##k from counting as a hashtag.
_HASHTAG = re.compile(r"#(?<![\w#*@$!%]#)\w+")
_FOREIGN_LETTER = re.compile(r"[^\W\0-\x7f]")


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def blank_code(text: str) -> str:
    """`text` with spaces over whatever is in backticks, so that every offset still holds."""
    return _CODE.sub(_spaces, text) if "`" in text else text


def blank_addresses(text: str) -> str:
    """`text` with spaces over its links, handles, e-mail addresses and hashtags."""
    if text.isascii():
        text = blank_protected(text)
    elif "." in text or "@" in text or "<" in text:
        # A look-alike letter in an address makes it another address, so it must be kept too.
        plain = _FOREIGN_LETTER.sub("x", text)
        if (blanked := blank_protected(plain)) != plain:
            text = "".join(
                " " if new == " " else old for old, new in zip(text, blanked, strict=True)
            )
    return _HASHTAG.sub(_spaces, text) if "#" in text else text
