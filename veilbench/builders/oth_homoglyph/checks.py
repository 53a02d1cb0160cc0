"""What must hold for oth_homoglyph beyond its schemas."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from veilbench.builders.oth_homoglyph.configs import AUGMENTED, UNSEEN_WORDS, UNSEEN_WORDS_FROM
from veilbench.builders.oth_homoglyph.rows import SPLIT_SIZES, edits_for, mask
from veilbench.storage.release import Release
from veilbench.validation import checks
from veilbench.validation.checks import rows, rows_match
from veilbench.validation.failure import Check, Failure


def _masked_follows_text(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits():
        expected = pa.table({"masked": mask(table["text"])})
        yield from rows_match("masked", config, split, table, expected, "the masked text")


def _every_row_changed(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits():
        for row_id, text, original in rows(table, "id", "text", "original"):
            if text == original:
                yield Failure("changed", "text equals original", config, split, row_id)


def _unseen_words_follow_augmented(release: Release) -> Iterator[Failure]:
    augmented = release.tables.get(AUGMENTED.name, {})
    for config, split, table in release.splits(UNSEEN_WORDS.name):
        if not augmented.keys() >= set(UNSEEN_WORDS_FROM[split]):
            continue
        source = pa.concat_tables(augmented[name] for name in UNSEEN_WORDS_FROM[split])
        expected = {
            row_id: (original, label, kept)
            for row_id, original, label, edits in rows(source, "id", "original", "label", "edits")
            if (kept := edits_for(split, original, edits))
        }
        fail = partial(Failure, "unseen words", config=config, split=split)
        for row_id, *found in rows(table, "id", "original", "label", "edits"):
            if expected.pop(row_id, None) != tuple(found):
                yield fail("not a tweet of augmented with just this split's keys", row_id=row_id)
        for row_id in expected:
            yield fail("this tweet holds one of this split's keys but is missing", row_id=row_id)


CHECKS: tuple[Check, ...] = (
    partial(checks.split_sizes, configs=(AUGMENTED.name,), sizes=SPLIT_SIZES),
    partial(checks.edits_replay, original="original", text="text", edits="edits"),
    partial(checks.splits_disjoint, columns=("original",), configs=(AUGMENTED.name,)),
    _masked_follows_text,
    _every_row_changed,
    _unseen_words_follow_augmented,
)
