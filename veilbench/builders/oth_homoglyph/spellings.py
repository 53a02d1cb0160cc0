"""The real homoglyph spellings, by the plain word that they stand for."""

import hashlib
import json
from pathlib import Path

SPELLINGS_SOURCE = "homoglyphs/terms.json"


def load_spellings(path: Path) -> dict[str, list[str]]:
    """Each key, and also its form without apostrophes unless that is a key of its own."""
    spellings: dict[str, list[str]] = json.loads(path.read_bytes())
    return {key.replace("'", ""): found for key, found in spellings.items()} | spellings


def is_unseen(key: str) -> bool:
    """About half the keys are held out: no restorer may learn from their spellings."""
    return hashlib.sha256(key.lower().replace("'", "").encode()).digest()[-1] % 2 == 1
