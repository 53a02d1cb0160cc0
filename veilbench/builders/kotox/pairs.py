"""The authors' pairs, their split, and their own obfuscations."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from veilbench.builders.sources import read_rows

_FILE_SUFFIXES = {"train": "train", "validation": "val", "test": "test"}
SPLITS = tuple(_FILE_SUFFIXES)

# The ids in the authors' files, in the order of the paper's Table 2.
_AUTHORS_IDS = "1-1 1-3 1-4 1-5 2-3 2-1 2-2 3-1 5-1 5-2 6-1 8-1 8-2 8-3 10 11 13-2"
_RULE_NUMBERS = {rule_id: number for number, rule_id in enumerate(_AUTHORS_IDS.split(), start=1)}


class AuthorsPair(NamedTuple):
    pair_id: str
    neutral: str
    toxic: str
    neutral_obfuscated: str
    toxic_obfuscated: str
    rules: list[int]


def source_name(level: str, split: str) -> str:
    return f"kotox/{level}_{_FILE_SUFFIXES[split]}.csv"


def load_pairs(files: Mapping[str, Path], level: str, split: str) -> list[AuthorsPair]:
    """The files of all levels list the same pairs in the same order, which gives the id."""
    return [
        AuthorsPair(
            f"{split}-{position:04d}",
            row["neutral"],
            row["toxic"],
            row["neutral_obfuscated_texts"],
            row["toxic_obfuscated_texts"],
            [_RULE_NUMBERS[rule_id] for rule_id in ast.literal_eval(row["obfuscated_labels"])],
        )
        for position, row in enumerate(read_rows(files[source_name(level, split)]))
    ]
