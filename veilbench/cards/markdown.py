"""Markdown in which data stays text: it cannot become a link, a tag, emphasis or a formula."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


class Markdown(str):
    """Text that is Markdown already, and so is shown without escaping."""


Value = str | int | float | None

_ACTIVE = re.compile(
    r"[\\`*\[\]<>|~&$#@]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word does nothing.
    r"|:(?=\S)|(?<=www)\."  # Addresses and :emoji: names.
    r"|^[-+=]"
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_HIDDEN = ("Cc", "Cf", "Cs", "Zl", "Zp")


def _visible(text: str) -> str:
    """Spell out line breaks and controls, which would end a table row or reorder its letters."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _HIDDEN else c for c in text)


def plain(text: str) -> Markdown:
    return Markdown(_LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", _visible(text))))


def code(text: str) -> Markdown:
    # Renderers disagree on a pipe in a code span in a table, and all trim a span's spaces.
    if not text or text != text.strip() or "|" in text or "`" in text:
        return Markdown(f"<code>{plain(text)}</code>")
    return Markdown(f"`{_visible(text)}`")


def codes(names: Iterable[str]) -> Markdown:
    return Markdown(", ".join(map(code, names)))


def prose(text: str) -> Markdown:
    """One paragraph of a description, in which `backticks` are the only markup."""
    if isinstance(text, Markdown):
        return text
    parts = re.split(r"(?<!`)`([^`]+)`(?!`)", " ".join(text.split()))
    return Markdown("".join(code(p) if i % 2 else plain(p) for i, p in enumerate(parts)))


def share(part: float, whole: float) -> str | None:
    return f"{part / whole:.1%}" if whole else None


def _cell(value: Value) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Markdown) else plain(value)
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def table(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> Markdown:
    """A table that escapes every plain string, and aligns columns of figures to the right."""
    body = [[_cell(value) for value in row] for row in rows]
    rule = [
        "--:" if all(re.fullmatch(r"[-\d,.%–/() ]+", row[column]) for row in body) else ":--"
        for column in range(len(header))
    ]
    lines = [[_cell(name) for name in header], rule, *body]
    return Markdown("\n".join(f"| {' | '.join(line)} |" for line in lines))
