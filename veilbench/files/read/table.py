"""Read some columns of any input into memory."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

from veilbench.files.batch import Batch
from veilbench.files.column_names import TEXT_NAMES, NoSuchColumnError
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import Shard, find_shards, naming
from veilbench.files.read.texts import texts_in

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    name: str | None
    """As the user gave it. None takes the one column that has a `usual` name."""
    option: str = "--column"
    """What messages tell the user to set."""
    usual: Sequence[str] = TEXT_NAMES
    required: bool = True
    text: bool = False
    """Refuse a value that is no string, or is over the limit for a text."""


@dataclass
class Found:
    name: str | None = None
    """As the file spells it, or None for a column that is neither required nor there."""
    values: list[Any] = field(default_factory=list)
    label_names: list[str] | None = None


def read_columns(
    source: str | Path | Shard, wanted: Sequence[Wanted], options: ReadOptions | None = None
) -> list[Found]:
    """From a file, a folder, a Hub dataset or standard input. CSV cells stay strings."""
    is_named = isinstance(source, str | Path)
    shards = find_shards(str(source), options or ReadOptions()) if is_named else [source]
    columns = [Found() for _ in wanted]
    for shard in cast(list[Shard], shards):
        rows = 0
        names: list[str | None] = []
        absent: Counter[str] = Counter()
        with naming(shard.name):
            for batch in shard.batches():
                if not batch.names and not len(batch):
                    continue  # An empty JSON file has no columns to choose from.
                if not rows or None in names:
                    names = [_find(batch, wish) for wish in wanted]
                for wish, name, column in zip(wanted, names, columns, strict=True):
                    if name is None:
                        column.values += [None] * len(batch)
                        continue
                    column.name, column.label_names = name, batch.label_names(name)
                    values = texts_in(batch, name, rows + 1) if wish.text else batch.values(name)
                    column.values += values
                    absent[name] += batch.absent(name)
                rows += len(batch)
        for name, count in (+absent).items():
            log.warning("%s: %d of %d rows have no %r.", shard.name, count, rows, name)
    return columns


def _find(batch: Batch, wish: Wanted) -> str | None:
    try:
        return batch.find(wish.name, option=wish.option, usual=wish.usual)
    except NoSuchColumnError:
        if wish.required:
            raise
        return None
