"""A config's columns, declared once: schemas, features and card tables all derive from these."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from veilbench.text.arrow import EDITS_TYPE

LABEL_NAMES = ("neutral", "toxic")


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    allowed: tuple[str | int, ...] = ()
    minimum: int | None = None
    nullable: bool = False
    unique: bool = False
    class_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Config:
    name: str
    description: str
    splits: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    @property
    def features(self) -> Any:
        """The `datasets.Features`. The library is imported here because that takes a second."""
        from datasets import ClassLabel, Features

        features = Features.from_arrow_schema(self.schema)
        for column in self.columns:
            if column.class_names:
                features[column.name] = ClassLabel(names=list(column.class_names))
        return features

    def table(self, **values: Any) -> pa.Table:
        return pa.Table.from_pydict(values, self.schema)


LABEL = Column("label", pa.int64(), "0 neutral, 1 toxic", allowed=(0, 1), class_names=LABEL_NAMES)


def text_column(name: str, description: str) -> Column:
    return Column(name, pa.string(), description)


def edits_column(name: str, original: str, text: str) -> Column:
    return Column(
        name,
        EDITS_TYPE,
        f"The edits that turn `{original}` into `{text}`: code-point offsets `start` and `end`, "
        "the new `text`, and the `rules` that made it",
    )
