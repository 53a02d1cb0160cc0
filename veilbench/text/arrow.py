"""Edits as an Arrow column."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import pyarrow as pa

from veilbench.text.edits import Edit

T = TypeVar("T")

_EDIT_TYPE = pa.struct(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("rules", pa.list_(pa.string())),
    ]
)
EDITS_TYPE = pa.list_(_EDIT_TYPE)


def edits_array(rows: Sequence[Sequence[Edit]]) -> pa.Array:
    """Built field by field, which is much faster than letting Arrow walk the tuples."""
    offsets = pa.array(accumulate(map(len, rows), initial=0), pa.int32())
    flat = list(chain.from_iterable(rows))
    distinct: dict[tuple[str, ...], int] = {}
    rule_indices = [distinct.setdefault(edit[3], len(distinct)) for edit in flat]
    fields = [
        pa.array([edit[0] for edit in flat], pa.int32()),
        pa.array([edit[1] for edit in flat], pa.int32()),
        pa.array([edit[2] for edit in flat], pa.string()),
        pa.array(list(distinct), pa.list_(pa.string())).take(pa.array(rule_indices, pa.int32())),
    ]
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(fields, type=_EDIT_TYPE))


def edits_from_array(column: pa.ChunkedArray) -> list[list[Edit]]:
    lists = column.combine_chunks()
    starts, ends, texts, rules = lists.flatten().flatten()
    names = map(tuple, _regroup(rules, rules.flatten().to_pylist()))
    flat = list(map(Edit, starts.to_pylist(), ends.to_pylist(), texts.to_pylist(), names))
    return list(_regroup(lists, flat))


def _regroup(lists: pa.ListArray, flat: list[T]) -> Iterable[list[T]]:
    offsets = accumulate(lists.value_lengths().fill_null(0).to_pylist(), initial=0)
    return (flat[start:end] for start, end in pairwise(offsets))
