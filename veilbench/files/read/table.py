"""Read a whole input into memory."""

from pathlib import Path

import pyarrow as pa

from veilbench.errors import VeilbenchError
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import find_shards, naming


def read_table(source: str | Path, options: ReadOptions | None = None) -> pa.Table:
    """Every row of a file, folder, Hub dataset or standard input. CSV cells stay strings."""
    tables = []
    for shard in find_shards(source, options or ReadOptions()):
        with naming(shard.name):
            tables += [batch.table() for batch in shard.batches()]
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise VeilbenchError(f"{source}: a column changes its type midway ({error}).") from None
