"""The word lists that ship beside this file."""

from pathlib import Path


def _read_words(name: str) -> frozenset[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


STOPWORDS = _read_words("stopwords.txt")
TOXIC_WORDS = _read_words("toxic_words.txt")
