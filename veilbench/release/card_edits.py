"""Carry a maintainer's edits to a card over to the card of the next build.

The manifest keeps a short hash of each paragraph that a build wrote. That is enough for a
three-way merge: it shows which paragraphs the maintainer changed, and which the new build does.
"""

import hashlib
import logging
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from veilbench.cards.loading import CARD_FILE
from veilbench.errors import VeilbenchError
from veilbench.storage.manifest import MANIFEST_FILE, read_manifest

PREVIOUS_CARD = "README.previous.md"

logger = logging.getLogger(__name__)


class _Change(NamedTuple):
    """The built paragraphs `start:end` give way to `paragraphs`."""

    start: int
    end: int
    paragraphs: tuple[str, ...]


def paragraph_hashes(card: str) -> str:
    return " ".join(map(_hash, _paragraphs(card)))


def keep_edits(previous: Path, staged: Path) -> None:
    """Bring the edits to the card in `previous` into the card in `staged`."""
    path = previous / CARD_FILE
    if not (path.is_file() and (previous / MANIFEST_FILE).is_file()):
        return
    built = read_manifest(previous).card_paragraphs.split()
    if not built:
        _set_aside(path, staged)
        return
    try:
        edited = _paragraphs(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise VeilbenchError(f"{path} is not in UTF-8. Save it so, or delete it.") from error
    if edits := _changes(built, edited):
        new = _paragraphs((staged / CARD_FILE).read_text("utf-8"))
        known = {_hash(paragraph): paragraph for paragraph in (*edited, *new)}
        merged = [known.get(name, "") for name in built]
        limit = len(built)
        for change in sorted(edits | _changes(built, new), reverse=True):
            if change.end > limit:
                raise VeilbenchError(
                    f"You edited a part of {path} that this build also changes, so the release was "
                    "left as it is. Move the card elsewhere, build, and copy your edits back."
                )
            merged[change.start : change.end] = change.paragraphs
            limit = change.start
        (staged / CARD_FILE).write_bytes(("\n\n".join(merged) + "\n").encode())
        logger.warning("Keeping your edits to %s.", path)


def _set_aside(card: Path, staged: Path) -> None:
    """Without hashes, edits cannot be told from the rest. The copy is never published."""
    if card.read_bytes() != (staged / CARD_FILE).read_bytes():
        (staged / PREVIOUS_CARD).write_bytes(card.read_bytes())
        logger.warning("If you had edited %s, your text is now in %s.", card, PREVIOUS_CARD)


def _paragraphs(card: str) -> list[str]:
    return card.rstrip("\n").split("\n\n")


def _hash(paragraph: str) -> str:
    return hashlib.sha256(paragraph.encode()).hexdigest()[:8]


def _changes(built: list[str], paragraphs: list[str]) -> set[_Change]:
    matcher = SequenceMatcher(None, built, list(map(_hash, paragraphs)), autojunk=False)
    return {
        _Change(start, end, tuple(paragraphs[first:last]))
        for kind, start, end, first, last in matcher.get_opcodes()
        if kind != "equal"
    }
