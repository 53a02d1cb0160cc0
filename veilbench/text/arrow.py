"""Texts and edits as Arrow columns.

They are built from buffers, since `pa.array` imports pandas, which doubles a short command's time.
"""

import math
from array import array
from collections.abc import Iterable, Sequence, Sized
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from typing import TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc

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


def integers_array(numbers: list[int]) -> pa.Array:
    buffer = pa.py_buffer(array("i", numbers))
    return pa.Array.from_buffers(pa.int32(), len(numbers), [None, buffer])


def texts_array(texts: Sequence[str | None]) -> pa.Array:
    with suppress(TypeError):  # Nulls, and texts that hold the separator, take the usual way.
        joined = "\0".join(cast(Sequence[str], texts)).encode()
        buffers = [None, _offsets([joined]).buffers()[1], pa.py_buffer(joined)]
        split = pc.split_pattern(pa.Array.from_buffers(pa.string(), 1, buffers), "\0").values
        if len(split) == len(texts):
            return split
    return pa.array(texts, pa.string())


def edits_array(rows: Sequence[Sequence[Edit]]) -> pa.Array:
    """Built field by field, which is much faster than letting Arrow walk the tuples."""
    flat = list(chain.from_iterable(rows))
    distinct: dict[tuple[str, ...], int] = {}
    rule_indices = [distinct.setdefault(edit[3], len(distinct)) for edit in flat]
    rules = pa.ListArray.from_arrays(_offsets(distinct), texts_array(list(chain(*distinct))))
    fields = [
        integers_array([edit[0] for edit in flat]),
        integers_array([edit[1] for edit in flat]),
        texts_array([edit[2] for edit in flat]),
        rules.take(integers_array(rule_indices)),
    ]
    edits = pa.StructArray.from_arrays(fields, type=_EDIT_TYPE)
    return pa.ListArray.from_arrays(_offsets(rows), edits)


def confidences_array(rows: Sequence[Sequence[float | None]]) -> pa.Array:
    flat = array("d", [math.nan if p is None else p for p in chain.from_iterable(rows)])
    values = pa.Array.from_buffers(pa.float64(), len(flat), [None, pa.py_buffer(flat)])
    known = pc.if_else(pc.is_nan(values), pa.nulls(len(flat), pa.float64()), values)
    return pa.ListArray.from_arrays(_offsets(rows), known)


def _offsets(items: Iterable[Sized]) -> pa.Array:
    return integers_array(list(accumulate(map(len, items), initial=0)))


def edits_from_array(column: pa.ChunkedArray) -> list[list[Edit]]:
    lists = column.combine_chunks()
    starts, ends, texts, rules = lists.flatten().flatten()
    names = map(tuple, _regroup(rules, rules.flatten().to_pylist()))
    flat = list(map(Edit, starts.to_pylist(), ends.to_pylist(), texts.to_pylist(), names))
    return list(_regroup(lists, flat))


def _regroup(lists: pa.ListArray, flat: list[T]) -> Iterable[list[T]]:
    offsets = accumulate(lists.value_lengths().fill_null(0).to_pylist(), initial=0)
    return (flat[start:end] for start, end in pairwise(offsets))
