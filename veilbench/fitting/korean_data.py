"""Everything that the Korean restorer learns from. No validation or test file is opened."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from veilbench.builders.korean_comments import read_comments
from veilbench.builders.kotox.pairs import load_pairs, source_name
from veilbench.builders.sources import fetch
from veilbench.obfuscation.korean.rules import LEVELS


class Example(NamedTuple):
    clean: str
    disguised: str
    rules: frozenset[int]


class TrainingText(NamedTuple):
    authors: list[Example]
    """The KOTOX training sentences, as its authors disguised them at each level."""
    comments: list[str]

    @property
    def sentences(self) -> list[str]:
        return list(dict.fromkeys(example.clean for example in self.authors))

    def digest(self) -> str:
        lines = [f"{clean}\t{seen}\t{sorted(rules)}" for clean, seen, rules in self.authors]
        return sha256("\n".join(lines + self.comments).encode()).hexdigest()


def read_training_text(sources: Path | None) -> TrainingText:
    files = {name: fetch(name, sources) for name in (source_name(lv, "train") for lv in LEVELS)}
    authors = [
        Example(clean, disguised, frozenset(pair.rules))
        for level in LEVELS
        for pair in load_pairs(files, level, "train")
        for clean, disguised in (
            (pair.neutral, pair.neutral_obfuscated),
            (pair.toxic, pair.toxic_obfuscated),
        )
    ]
    return TrainingText(authors, read_comments(sources).training)
