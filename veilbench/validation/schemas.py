"""pandera schemas, derived from each config's declared columns."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pandera.pandas as pandera
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from veilbench.storage.layout import Column, Config
from veilbench.validation.failure import Failure


def schema_for(config: Config) -> pandera.DataFrameSchema:
    """Covers the flat columns. Lists are typed by Arrow and have checks of their own."""
    flat = [column for column in config.columns if not pa.types.is_nested(column.type)]
    columns = {column.name: _column_schema(column) for column in flat}
    return pandera.DataFrameSchema(columns, name=config.name, strict=True, ordered=True)


def _column_schema(column: Column) -> pandera.Column:
    is_text = pa.types.is_string(column.type)
    checks = [pandera.Check.str_length(min_value=1)] if is_text else []
    if column.allowed:
        checks.append(pandera.Check.isin(list(column.allowed)))
    if column.minimum is not None:
        checks.append(pandera.Check.greater_than_or_equal_to(column.minimum))
    return pandera.Column(
        pd.ArrowDtype(column.type), checks, nullable=column.nullable, unique=column.unique
    )


def frame_for(schema: pandera.DataFrameSchema, table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.select(list(schema.columns)).to_pandas(types_mapper=pd.ArrowDtype)
    return frame


def type_failures(config: Config, split: str, table: pa.Table) -> Iterator[Failure]:
    if table.column_names != config.schema.names:
        detail = f"found {table.column_names}, expected {config.schema.names}"
        yield Failure("columns", detail, config.name, split)
        return
    for found, column in zip(table.schema, config.columns, strict=True):
        if found.type != column.type:
            detail = f"{column.name} is {found.type}, expected {column.type}"
            yield Failure("columns", detail, config.name, split)
        elif not column.nullable:
            missing = _holds_null(table[column.name].combine_chunks())
            for row_id in table["id"].filter(missing).to_pylist():
                yield Failure("missing value", column.name, config.name, split, row_id)


def _holds_null(values: pa.Array) -> NDArray[np.bool_]:
    """For each value, whether it or anything inside it is null."""
    found: NDArray[np.bool_] = values.is_null().to_numpy(zero_copy_only=False)
    if pa.types.is_struct(values.type):
        for child in values.flatten():
            found |= _holds_null(child)
    elif pa.types.is_list(values.type):
        found[pc.list_parent_indices(values).to_numpy()[_holds_null(values.flatten())]] = True
    return found


def value_failures(config: Config, split: str, table: pa.Table) -> Iterator[Failure]:
    schema = schema_for(config)
    try:
        schema.validate(frame_for(schema, table), lazy=True, inplace=True)
    except pandera.errors.SchemaErrors as errors:
        for case in errors.failure_cases.to_dict("records"):
            row_id = None if pd.isna(case["index"]) else table["id"][int(case["index"])].as_py()
            detail = f"{case['column']} = {case['failure_case']!r} fails {case['check']}"
            yield Failure("schema", detail, config.name, split, row_id)
