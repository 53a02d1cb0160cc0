"""The configs and columns of human_obf."""

from typing import NamedTuple

import pyarrow as pa

from veilbench.builders.human_obf.kinds import KINDS
from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column
from veilbench.text.edits import Edit

EMOJI, WORDS = "en_emoji", "en_words"
SPLITS = ("validation", "test")
LANGUAGE_NAMES = {
    "en": "English",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ar": "Arabic",
    "hi": "Hindi",
    "zh": "Mandarin",
}
SOURCE_FILES = {
    **{code: f"mhc/{name.lower()}.csv" for code, name in LANGUAGE_NAMES.items()},
    "en": "hatecheck/test_suite_cases.csv",
    EMOJI: "hatemoji/check.csv",
    WORDS: "surge/profanity_en.csv",
}
SOURCE_NAMES = {
    **dict.fromkeys(LANGUAGE_NAMES, "Multilingual HateCheck"),
    "en": "HateCheck",
    EMOJI: "HatemojiCheck",
    WORDS: "Surge AI profanity list",
}

LINKED, FOUND, REPAIRED, REBUILT = "linked", "found", "repaired", "rebuilt"
WRONG, MISSING = "wrong", "missing"
REFERENCES = {
    LINKED: "The source names the original, and it is a true pair",
    FOUND: "The source names only a template, and one of its cases is a true pair",
    REPAIRED: "The source names another sentence, but another case of the template is a true pair",
    REBUILT: "No case is a true pair, but the template gives the word: it is put back in `text`",
    WRONG: "The source names another sentence or a template, and neither gives the word",
    MISSING: "The source gives no undisguised form",
}


class Row(NamedTuple):
    id: int
    text: str
    original: str | None
    label: int
    kind: str
    edits: tuple[Edit, ...]
    template: int
    reference: str | None
    functionality: str
    target: str | None = None
    canonical: tuple[str, ...] = ()


_COLUMNS = (
    Column("id", pa.int64(), "The case's number in the source", minimum=0, unique=True),
    text_column("text", "The case as its authors wrote it, without outer white space"),
    Column(
        "original",
        pa.string(),
        "`text` without its disguise; null where no true pair exists",
        nullable=True,
    ),
    LABEL,
    Column("kind", pa.string(), "The kind of disguise, or `none`", allowed=tuple(KINDS)),
    edits_column("edits", "original", "text"),
    Column(
        "template",
        pa.int64(),
        "The template that the case fills in: resample by this. In `en_words`, the entry's `id`",
        minimum=0,
    ),
    Column(
        "source",
        pa.string(),
        "The published set that the case is from",
        allowed=tuple(dict.fromkeys(SOURCE_NAMES.values())),
    ),
    Column(
        "reference",
        pa.string(),
        "How `original` was found, or why it is null; null for an undisguised case",
        allowed=tuple(REFERENCES),
        nullable=True,
    ),
    text_column("functionality", "What the case tests, in the source's words"),
    Column("target", pa.string(), "The group that the case speaks of, if any", nullable=True),
    Column(
        "canonical", pa.list_(pa.string()), "The canonical forms in `en_words`; empty elsewhere"
    ),
)

_DESCRIPTIONS = {
    **{
        code: f"{name} sentences from {SOURCE_NAMES[code]}" for code, name in LANGUAGE_NAMES.items()
    },
    EMOJI: "English sentences with emoji from HatemojiCheck",
    WORDS: "English profanities as people spell them, from Surge AI's list",
}
CONFIGS = {name: Config(name, text, SPLITS, _COLUMNS) for name, text in _DESCRIPTIONS.items()}


def language_of(config: str) -> str:
    return config.partition("_")[0]
