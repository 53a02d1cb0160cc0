"""What no restorer may change: links, handles, addresses, hashtags, file names and `code`.

Each is overwritten with as many BLANKs, so that every offset still holds.
"""

import re

from veilbench.text.edits import Edit, apply_edits
from veilbench.text.protected import protected_spans

BLANK = "\0"
# UTF-8 that was read as Latin-1 or Windows-1252 is damage, not disguise.
MOJIBAKE = (
    "[\xe0-\xef][\x80-\xbf]{2}|[\xc2-\xf4][\x80-\x9f]|[\xc2\xc3\xe2\xe3\xef\xf0][\xa0-\xbf€Ÿ]"
)

_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
# The look-behind keeps the masks of f##k from counting as a hashtag.
_HASHTAG = re.compile(r"#(?<![\w#*@$!%|¢¥]#)\w+")
_EXTENSION = (
    r"\.(?:txt|md|pdf|docx?|xlsx?|pptx?|csv|tsv|json|xml|ya?ml|toml|ini|cfg|html?|css|js|ts|py|rs"
    r"|cpp|java|php|sql|exe|dll|apk|zip|rar|tar|gz|jpe?g|png|gif|svg|webp|mp[34]|wav|mkv|avi)\b"
)
_has_extension = re.compile(_EXTENSION).search
_FILE_NAME = re.compile(rf"(?<![\w.-])[\w.-]+{_EXTENSION}")
_FOREIGN_LETTER = re.compile(r"[^\W\0-\x7f]")


def blanks(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def blank_code(text: str) -> str:
    return _CODE.sub(blanks, text) if "`" in text else text


def blank_addresses(text: str) -> str:
    # A look-alike letter in an address makes it another address, so it must be kept too.
    if spans := protected_spans(text if text.isascii() else _FOREIGN_LETTER.sub("x", text)):
        text = apply_edits(
            text, [Edit(start, end, BLANK * (end - start), ()) for start, end in spans]
        )
    if _has_extension(text):
        text = _FILE_NAME.sub(blanks, text)
    return _HASHTAG.sub(blanks, text) if "#" in text else text
