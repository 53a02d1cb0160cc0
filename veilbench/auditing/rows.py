"""The labelled rows that an audit scores."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.files.column_names import LABEL_NAMES, find_column
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import STANDARD_STREAM, MemoryShard, Shard
from veilbench.files.read.table import Wanted, read_columns
from veilbench.models.label_values import binary_labels
from veilbench.text.randomness import keyed_rank

# Tokenizers fail on half a character, which a tweet cut inside an emoji ends with.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_LABEL_CHOICE: dict[str, Any] = {"option": "--label", "usual": LABEL_NAMES}


@dataclass(frozen=True)
class Rows:
    source: str
    numbers: list[int]
    """Each row's place in the input, from 1."""
    texts: list[str]
    toxic: list[bool]
    labels: list[Any]
    """Each row's label, as the input has it."""
    toxic_values: list[str]
    harmless_values: list[str]
    available: int
    skipped: int
    """Rows with no text or no label."""
    too_long: int = 0
    """Rows that a disguise would take over the limit for one text."""

    def only(self, kept: Collection[int]) -> "Rows":
        """The rows at these places. The others are counted as too long."""
        if not any(self.toxic[place] for place in kept):
            raise VeilbenchError(
                "Every toxic row is over 1 MB once it is disguised. Split them into shorter texts."
            )
        columns: dict[str, Any] = {
            name: [getattr(self, name)[place] for place in kept]
            for name in ("numbers", "texts", "toxic", "labels")
        }
        left_out = len(self.texts) - len(kept)
        return replace(self, available=self.available - left_out, too_long=left_out, **columns)


def load_rows(
    data: Any,
    column: str | None,
    label: str | None,
    toxic_values: Collection[object] | None,
    read: ReadOptions,
    sample: int | None,
    seed: int,
) -> Rows:
    if sample is not None and not (isinstance(sample, Integral) and sample > 0):
        raise VeilbenchError(f"sample must be a number of rows, such as 500, not {sample!r}.")
    is_named = isinstance(data, str | Path)
    wanted = [Wanted(column, text=True), Wanted(label, **_LABEL_CHOICE)]
    text_column, label_column = read_columns(
        data if is_named else _in_memory(data, column, label), wanted, read
    )
    texts, values, names = text_column.values, label_column.values, label_column.label_names

    labels = binary_labels(values, toxic_values, names)
    usable = {
        index: _HALF_CHARACTER.sub("\ufffd", text)
        for index, text in enumerate(texts)
        if text and text.strip() and labels[index] is not None
    }
    if not usable:
        raise VeilbenchError("No row has both a text and a label. Check --column and --label.")
    chosen = list(usable) if sample is None else _sampled(usable, sample, seed)
    if not any(labels[index] for index in chosen):
        raise VeilbenchError(
            f"None of the {len(chosen):,} rows to audit is labelled toxic, so there is nothing to "
            "miss. Check --label, --toxic-value and --sample."
        )
    name_of = {str(number): name for number, name in enumerate(names or ())}
    counted = {(labels[index], str(values[index])) for index in chosen}
    return Rows(
        _shown_name(data) if is_named else "a table",
        [index + 1 for index in chosen],
        [usable[index] for index in chosen],
        [bool(labels[index]) for index in chosen],
        [values[index] for index in chosen],
        sorted(name_of.get(value, value) for toxic, value in counted if toxic),
        sorted(name_of.get(value, value) for toxic, value in counted if not toxic),
        len(usable),
        len(texts) - len(usable),
    )


def _sampled(texts: dict[int, str], size: int, seed: int) -> list[int]:
    """The same texts in whatever order they come. Each copy of a text has its own chance."""
    copies: Counter[str] = Counter()

    def rank(index: int) -> int:
        copies[text := texts[index]] += 1
        return keyed_rank(seed, "audit" if copies[text] == 1 else f"copy {copies[text]}", text)

    return sorted(heapq.nsmallest(size, texts, rank))


def _shown_name(source: str | Path) -> str:
    """A report gets passed around, so it leaves out the folders above a file."""
    if source == STANDARD_STREAM:
        return "standard input"
    return Path(source).resolve().name if Path(source).exists() else str(source)


def _in_memory(data: Any, column: str | None, label: str | None) -> Shard:
    import pyarrow as pa

    from veilbench.files.arrow_batch import ArrowBatch

    if isinstance(data, list) and all(isinstance(row, Mapping) for row in data):
        every_key = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in every_key}
    try:
        if hasattr(data, "features") and hasattr(data, "with_format"):
            table = data.with_format("arrow")[:]
            table = table.replace_schema_metadata(data.features.arrow_schema.metadata)
        elif hasattr(data, "keys") and not hasattr(data, "column_names"):
            # Only the two columns in use, since another may mix types, as ids often do.
            keys = {str(key): key for key in data}
            names = list(keys)
            used = find_column(names, column), find_column(names, label, **_LABEL_CHOICE)
            table = pa.table({name: pa.array(data[keys[name]], from_pandas=True) for name in used})
        else:
            table = pa.table(data)
    except (pa.ArrowException, TypeError, ValueError, NotImplementedError) as error:
        raise VeilbenchError(
            f"The data ({type(data).__name__}) cannot be read as a table: {error}. Give a path, a "
            "Hub id, one split of a Dataset, a DataFrame, a list of dicts or a dict of columns."
        ) from None
    return MemoryShard("The data", ArrowBatch.of(table))
