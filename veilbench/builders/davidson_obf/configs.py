"""The configs and columns of davidson_obf."""

import pyarrow as pa

from veilbench.obfuscation.english.policies import PAPER_TECHNIQUES, POLICIES
from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column

BALANCED = "balanced"
POLICY_CONFIGS = ("mixed", "realistic", BALANCED)

_DESCRIPTIONS = {
    "clean": "The cleaned tweets, undisguised",
    "mixed": "Each tweet draws one of three policies, and each target a technique from it",
    "realistic": "The edits of `mixed`, plus chat abbreviations of other words",
    **{name: f"Every target disguised by {name} alone" for name in PAPER_TECHNIQUES},
    BALANCED: "As `mixed`, but the number of edits is drawn alike for toxic and neutral tweets",
}


def _columns(config: str) -> tuple[Column, ...]:
    return (
        Column("id", pa.int64(), "The tweet's row id in the source", minimum=0, unique=True),
        text_column("text", "The tweet as this config disguises it"),
        text_column("original", "The cleaned tweet, with `<user>` and `<url>` as placeholders"),
        LABEL,
        Column(
            "policy",
            pa.string(),
            "The tweet's policy in `mixed`, `realistic` and `balanced`; null elsewhere",
            allowed=tuple(POLICIES),
            nullable=config not in POLICY_CONFIGS,
        ),
        Column("intensity", pa.int32(), "The number of disguised words", minimum=0),
        Column("targets", pa.list_(pa.string()), "The offensive words to disguise, in lower case"),
        edits_column("edits", "original", "text"),
    )


CONFIGS = {
    name: Config(name, description, ("train", "test"), _columns(name))
    for name, description in _DESCRIPTIONS.items()
}
