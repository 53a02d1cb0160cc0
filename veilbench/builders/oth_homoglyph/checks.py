"""What must hold for oth_homoglyph beyond its schemas."""

from collections.abc import Iterator
from functools import cache, partial

import pyarrow as pa

from veilbench.builders.oth_homoglyph.layout import AUGMENTED, UNSEEN_WORDS
from veilbench.builders.oth_homoglyph.rows import HELD_OUT_SIZES, mask
from veilbench.builders.oth_homoglyph.spellings import is_unseen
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


def _unseen_words_follow_test(release: Release) -> Iterator[Failure]:
    """The same rows as the test split, with exactly its edits of unseen keys."""
    test = release.tables.get(AUGMENTED.name, {}).get("test")
    if test is None:
        return
    unseen = cache(is_unseen)
    for config, split, table in release.splits(UNSEEN_WORDS.name):
        expected = {
            row_id: (original, label, kept)
            for row_id, original, label, edits in rows(test, "id", "original", "label", "edits")
            if (kept := [edit for edit in edits if unseen(original[edit.start : edit.end])])
        }
        fail = partial(Failure, "unseen words", config=config, split=split)
        for row_id, *found in rows(table, "id", "original", "label", "edits"):
            if expected.pop(row_id, None) != tuple(found):
                yield fail("not a test tweet with just its unseen keys changed", row_id=row_id)
        for row_id in expected:
            yield fail("this test tweet holds an unseen key but is missing", row_id=row_id)


CHECKS: tuple[Check, ...] = (
    partial(
        checks.split_sizes, configs=(AUGMENTED.name,), sizes={**HELD_OUT_SIZES, "test": 28_746}
    ),
    partial(checks.edits_replay, original="original", text="text", edits="edits"),
    partial(checks.splits_disjoint, columns=("original",), configs=(AUGMENTED.name,)),
    _masked_follows_text,
    _every_row_changed,
    _unseen_words_follow_test,
)
