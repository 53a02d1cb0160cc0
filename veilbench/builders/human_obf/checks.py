"""What must hold for human_obf beyond its schemas."""

from collections.abc import Iterator
from functools import partial

from veilbench.builders.human_obf.configs import MISSING, SPLITS, WORDS, WRONG
from veilbench.builders.human_obf.kinds import NONE, respells
from veilbench.builders.human_obf.rows import split_of
from veilbench.storage.release import Release
from veilbench.validation import checks
from veilbench.validation.checks import rows
from veilbench.validation.failure import Check, Failure

_SIZES = {
    "en": (1866, 1862),
    "de": (1833, 1812),
    "es": (1895, 1850),
    "fr": (1863, 1855),
    "it": (1856, 1834),
    "nl": (1898, 1867),
    "pl": (1926, 1889),
    "pt": (1854, 1837),
    "ar": (1785, 1785),
    "hi": (1786, 1779),
    "zh": (1693, 1685),
    "en_emoji": (1978, 1952),
    "en_words": (805, 793),
}


def _splits_follow_parity(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits():
        for row_id, text, template in rows(table, "id", "text", "template"):
            if (expected := split_of(config, text, template)) != split:
                yield Failure("split", f"this row belongs in {expected}", config, split, row_id)


def _pairs_fit_kind(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits():
        columns = rows(table, "id", "original", "kind", "reference", "edits")
        for row_id, original, kind, reference, edits in columns:
            fail = partial(Failure, config=config, split=split, row_id=row_id)
            if (original is None) != (reference in (WRONG, MISSING)):
                yield fail("reference", f"{reference!r} does not fit original {original!r}")
            elif original is not None and bool(edits) == (kind == NONE):
                yield fail("kind", f"{kind!r} with {len(edits)} edits")
            elif original is not None:
                for start, end, text, rules in edits:
                    # The word list is sorted into kinds by rules of its own.
                    fits = config == WORDS or respells(kind, original[start:end], text)
                    if rules != (kind,) or not fits:
                        yield fail("kind", f"the edit at {start}:{end} is no {kind}")


CHECKS: tuple[Check, ...] = (
    *(
        partial(checks.split_sizes, configs=(config,), sizes=dict(zip(SPLITS, sizes, strict=True)))
        for config, sizes in _SIZES.items()
    ),
    partial(checks.edits_replay, original="original", text="text", edits="edits", generated=False),
    partial(checks.groups_disjoint, column="template"),
    _splits_follow_parity,
    _pairs_fit_kind,
)
