"""Checks across rows, splits and configs, for a corpus to pick from."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from veilbench.storage.release import Release
from veilbench.text.arrow import edits_from_array
from veilbench.text.edits import apply_edits, becomes_formula
from veilbench.validation.failure import Failure

# A sound build fails one frequency test less than once in ten million.
_FALSE_ALARM_RATE = 1e-7


def rows(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    """The named columns row by row, with edits as `Edit` records."""
    values = (
        edits_from_array(table[name]) if name.endswith("edits") else table[name].to_pylist()
        for name in columns
    )
    return zip(*values, strict=True)


def split_sizes(
    release: Release, configs: Sequence[str], sizes: Mapping[str, int]
) -> Iterator[Failure]:
    """The sizes that the real sources give. Samples are smaller."""
    for config, split, table in release.splits(*configs):
        if not release.manifest.sample and table.num_rows != sizes.get(split):
            detail = f"{table.num_rows} rows, expected {sizes.get(split)}"
            yield Failure("split size", detail, config, split)


def edits_replay(
    release: Release, original: str, text: str, edits: str, generated: bool = True
) -> Iterator[Failure]:
    """A row with no original must have no edits. Only people's own edits may make a formula."""
    for config, split, table in release.splits():
        if edits not in table.column_names:
            continue
        for row_id, before, after, row_edits in rows(table, "id", original, text, edits):
            if before is None and not row_edits:
                continue
            try:
                replays = apply_edits(before, row_edits) == after
            except (ValueError, TypeError):
                replays = False
            if not replays:
                detail = f"{edits} do not turn {original} into {text}"
                yield Failure("edits replay", detail, config, split, row_id)
            elif generated and becomes_formula(before, after):
                detail = f"an edit makes {text} begin with {after.lstrip()[0]!r}"
                yield Failure("spreadsheet formula", detail, config, split, row_id)


def ids_unique(release: Release) -> Iterator[Failure]:
    """Across the splits of a config. The schema already looks within each split."""
    return _on_one_side(release, "unique ids", ("id",), ())


def splits_disjoint(
    release: Release, columns: Sequence[str], configs: Sequence[str] = ()
) -> Iterator[Failure]:
    return _on_one_side(release, "no text shared between splits", columns, configs)


def groups_disjoint(release: Release, column: str) -> Iterator[Failure]:
    """Rows with the same value in `column` belong in one split."""
    return _on_one_side(release, f"no {column} in two splits", (column,), ())


def _on_one_side(
    release: Release, check: str, columns: Sequence[str], configs: Sequence[str]
) -> Iterator[Failure]:
    first_seen: dict[str, dict[object, tuple[str, object]]] = {}
    for config, split, table in release.splits(*configs):
        seen = first_seen.setdefault(config, {})
        for column in columns:
            for row_id, value in rows(table, "id", column):
                other_split, other_id = seen.setdefault(value, (split, row_id))
                if other_split != split:
                    detail = f"the same {column} is in {other_split} (id {other_id})"
                    yield Failure(check, detail, config, split, row_id)


def rows_match(
    check: str, config: str, split: str, table: pa.Table, expected: pa.Table, source: str
) -> Iterator[Failure]:
    """`table` must hold the values of `expected`, which come from `source`, in the same order."""
    if table.num_rows != expected.num_rows:
        detail = f"{table.num_rows} rows, but {source} gives {expected.num_rows}"
        yield Failure(check, detail, config, split)
        return
    for column in expected.column_names:
        if not table[column].equals(expected[column]):
            found = rows(table, "id", column)
            for (row_id, value), (wanted,) in zip(found, rows(expected, column), strict=True):
                if value != wanted:
                    yield Failure(check, f"{column} differs from {source}", config, split, row_id)


def configs_aligned(
    release: Release, configs: Sequence[str], columns: Sequence[str]
) -> Iterator[Failure]:
    """Every config has the same `columns` as the first."""
    reference = release.tables.get(configs[0], {})
    for config, split, table in release.splits(*configs[1:]):
        if split in reference:
            expected = reference[split].select(columns)
            yield from rows_match("rows aligned", config, split, table, expected, configs[0])


def classes_balanced(release: Release, configs: Sequence[str] = ()) -> Iterator[Failure]:
    for config, split, table in release.splits(*configs):
        counts = Counter(table["label"].to_pylist())
        if counts[0] != counts[1]:
            detail = f"{counts[0]} neutral and {counts[1]} toxic rows"
            yield Failure("class balance", detail, config, split)


def frequencies_match(
    check: str, config: str, counts: Counter[str], weights: Mapping[str, float]
) -> Iterator[Failure]:
    """Bernstein's bound on each count, which holds for small samples as well as large."""
    total = counts.total()
    log_odds = math.log(2 / _FALSE_ALARM_RATE)
    for name, weight in weights.items():
        share = weight / sum(weights.values())
        variance = total * share * (1 - share)
        tolerance = log_odds / 3 + math.sqrt(log_odds**2 / 9 + 2 * variance * log_odds)
        if abs(counts[name] - total * share) > tolerance:
            detail = (
                f"{name} occurs {counts[name]} times in {total}, "
                f"expected {total * share:.0f} ± {tolerance:.0f}"
            )
            yield Failure(check, detail, config)


def label_auc(table: pa.Table, column: str) -> float:
    """The chance that a toxic row has a higher value than a neutral one; ties count half."""
    values, labels = table[column].to_numpy(), table["label"].to_numpy()
    toxic, neutral = values[labels == 1], np.sort(values[labels == 0])
    beaten = (neutral.searchsorted(toxic, "left") + neutral.searchsorted(toxic, "right")) / 2
    return float(beaten.sum() / max(len(toxic) * len(neutral), 1))
