"""The configs and columns of kotox."""

import pyarrow as pa

from veilbench.builders.kotox.pairs import SPLITS
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column

SIDES = ("neutral", "toxic")
SINGLE = "single"
CLASSIFICATION = "classification_"

_RULES = Column(
    "rules", pa.list_(pa.int8()), f"The rules applied, in order, numbered 1 to {len(RULES)}"
)
_IDS = (
    Column("id", pa.string(), "Unique within the config", unique=True),
    text_column("pair_id", "Joins a pair's rows across configs; resample by it"),
)


def _level(*allowed: str) -> Column:
    description = "`easy`, `normal` or `hard`; `single` in `per_rule`; `clean` without rules"
    return Column("level", pa.string(), description, allowed=allowed)


def _pairs(name: str, description: str, *levels: str, splits: tuple[str, ...] = SPLITS) -> Config:
    edits = (edits_column(f"{side}_edits", side, f"{side}_obfuscated") for side in SIDES)
    columns = (
        *_IDS,
        _level(*levels),
        *(text_column(side, f"The {side} sentence") for side in SIDES),
        *(text_column(f"{side}_obfuscated", f"The {side} sentence, disguised") for side in SIDES),
        _RULES,
        *(() if name == "paper" else edits),
    )
    return Config(name, description, splits, columns)


def _classification(name: str, *levels: str) -> Config:
    source = "undisguised sentences" if name == "clean" else f"disguised sentences of `{name}`"
    columns = (*_IDS, text_column("text", "One side of a pair"), LABEL, _level(*levels), _RULES)
    return Config(CLASSIFICATION + name, f"The {source}, two rows a pair", SPLITS, columns)


CONFIGS = {
    config.name: config
    for config in (
        _pairs("total", "`easy`, `normal` and `hard` together", *LEVELS),
        *(_pairs(level, f"Each pair under {n} rules", level) for level, n in LEVELS.items()),
        _pairs("paper", "The authors' own obfuscations at all three levels", *LEVELS),
        _pairs(
            "per_rule",
            "Each test pair under each rule that applies, alone",
            SINGLE,
            splits=("test",),
        ),
        *(_classification(level, level) for level in ("clean", *LEVELS)),
        *(_classification(name, *LEVELS) for name in ("total", "paper")),
    )
}
