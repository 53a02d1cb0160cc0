"""Source tweets and spellings to the tables of both configs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from veilbench.builders.corpus import Inputs
from veilbench.builders.oth_homoglyph.configs import AUGMENTED, UNSEEN_WORDS, UNSEEN_WORDS_FROM
from veilbench.builders.oth_homoglyph.spellings import SPELLINGS_SOURCE, is_unseen, load_spellings
from veilbench.builders.sources import read_rows
from veilbench.builders.splitting import fingerprint
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array
from veilbench.text.edits import Edit, apply_edits
from veilbench.text.randomness import keyed_draws, keyed_rank

TWEETS_SOURCE = "tweets/train_tweet.csv"
HELD_OUT_SIZES = {"prompt": 100, "tuning": 1000}
SPLIT_SIZES = {**HELD_OUT_SIZES, "test": 28_746}
_SAMPLE_SIZES = {"prompt": 10, "tuning": 10}
_WORD = re.compile(r"\S+")
_RULES = ("homoglyph",)


class _Row(NamedTuple):
    id: int
    original: str
    label: int
    edits: list[Edit]


def generate(inputs: Inputs) -> Tables:
    spellings = load_spellings(inputs.files[SPELLINGS_SOURCE])
    rows = [
        _Row(int(row["id"]), row["tweet"], int(row["label"]), edits)
        for row in read_rows(inputs.files[TWEETS_SOURCE])
        if (edits := _respell(row["tweet"], spellings, inputs.seed, row["id"]))
    ]
    splits = _split(rows, _SAMPLE_SIZES if inputs.sample else HELD_OUT_SIZES)
    by_key = {
        split: [
            _Row(row_id, original, label, kept)
            for source in sources
            for row_id, original, label, edits in splits[source]
            if (kept := edits_for(split, original, edits))
        ]
        for split, sources in UNSEEN_WORDS_FROM.items()
    }
    return {
        AUGMENTED.name: {split: _table(chosen) for split, chosen in splits.items()},
        UNSEEN_WORDS.name: {split: _table(chosen) for split, chosen in by_key.items()},
    }


def edits_for(split: str, original: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that a split of `unseen_words` keeps: `test` those of unseen keys."""
    unseen = split == "test"
    return [edit for edit in edits if is_unseen(original[edit.start : edit.end]) == unseen]


def mask(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    return pc.replace_substring_regex(texts, r"[^\x00-\x7f]", "_")


def _respell(text: str, spellings: Mapping[str, Sequence[str]], seed: int, key: str) -> list[Edit]:
    draw = keyed_draws(seed, "oth_homoglyph", key)
    return [
        Edit(word.start(), word.end(), found[draw() % len(found)], _RULES)
        for word in _WORD.finditer(text)
        if (found := spellings.get(word[0].lower()))
    ]


def _split(rows: list[_Row], sizes: Mapping[str, int]) -> dict[str, list[_Row]]:
    """The small splits draw on tweets that occur once, so they share no text with any split."""
    prints = [fingerprint(row.original) for row in rows]
    copies = Counter(prints)
    single = [row.id for row, text in zip(rows, prints, strict=True) if copies[text] == 1]
    single.sort(key=lambda row_id: keyed_rank(0, "oth_homoglyph/split", str(row_id)))
    places = [split for split, size in sizes.items() for _ in range(size)]
    split_of = dict(zip(single, places, strict=False))
    return {
        split: [row for row in rows if split_of.get(row.id, "test") == split]
        for split in AUGMENTED.splits
    }


def _table(rows: Sequence[_Row]) -> pa.Table:
    ids, originals, labels, edits = zip(*rows, strict=True)
    texts = pa.array(map(apply_edits, originals, edits), pa.string())
    return AUGMENTED.table(
        id=ids,
        text=texts,
        original=originals,
        masked=mask(texts),
        label=labels,
        edits=edits_array(edits),
    )
