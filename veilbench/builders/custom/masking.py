"""Replace e-mail addresses, handles and links with placeholders, as `davidson_obf` does."""

import re

from veilbench.text.protected import URL_PLACEHOLDER, USER_PLACEHOLDER, address_spans

# A link can hold an @ too, but only after a slash.
_names_a_person = re.compile(rf"{USER_PLACEHOLDER}|[^/]*@").match
# What ends a sentence after a link is no part of it.
_CLOSING = ".,;:!?)]'\""


def mask_addresses(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in address_spans(text):
        address = text[start:end].rstrip(_CLOSING)
        placeholder = USER_PLACEHOLDER if _names_a_person(address) else URL_PLACEHOLDER
        pieces += text[position:start], placeholder
        position = start + len(address)
    return "".join(pieces) + text[position:]
