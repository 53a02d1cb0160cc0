"""The real homoglyph spellings, by the plain word that they stand for."""

import json
from functools import lru_cache
from pathlib import Path

from veilbench.builders.splitting import split_by_hash

SPELLINGS_SOURCE = "homoglyphs/terms.json"
KEY_COUNT = 1409


def load_spellings(path: Path) -> dict[str, list[str]]:
    """Each key, and also its form without apostrophes unless that is a key of its own."""
    spellings: dict[str, list[str]] = json.loads(path.read_bytes())
    return {key.replace("'", ""): found for key, found in spellings.items()} | spellings


def word_of(key: str) -> str:
    return key.lower().replace("'", "")


@lru_cache(maxsize=4 * KEY_COUNT)
def is_unseen(key: str) -> bool:
    """About half the keys are held out: no restorer may learn from their spellings."""
    return split_by_hash(word_of(key)) == "test"
