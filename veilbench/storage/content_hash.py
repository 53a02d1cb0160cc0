"""A table's identity: a hash of its values, since Parquet bytes change with the library version.

Stored manifests depend on this exact encoding.
"""

import hashlib
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc


def content_hash(table: pa.Table) -> str:
    digest = hashlib.sha256()
    for name in table.column_names:
        for part in (name.encode(), *_parts(table[name].combine_chunks())):
            digest.update(len(part).to_bytes(8, "little"))
            digest.update(part)
    return digest.hexdigest()


def _parts(values: pa.Array) -> Iterator[bytes]:
    yield _integers(pc.indices_nonzero(values.is_null()))
    values = values.drop_null()
    if pa.types.is_struct(values.type):
        for field, child in zip(values.type, values.flatten(), strict=True):
            yield field.name.encode()
            yield from _parts(child)
    elif pa.types.is_list(values.type):
        yield _integers(values.value_lengths())
        yield from _parts(values.flatten())
    elif pa.types.is_integer(values.type):
        yield _integers(values)
    else:
        texts = values.cast(pa.large_string()).cast(pa.large_binary())
        yield _integers(pc.binary_length(texts))
        whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
        yield pc.binary_join(whole, pa.scalar(b"", pa.large_binary()))[0].as_py()


def _integers(values: pa.Array) -> bytes:
    return bytes(values.to_numpy().astype("<i8").tobytes())
