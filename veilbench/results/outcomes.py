"""What a paired test needs to know about a system that is not run again.

For a classifier that is one bit per row id. For any other figure it is its value on each resample.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from veilbench.atomic import replacing_file
from veilbench.errors import VeilbenchError
from veilbench.results.cells import Key


class Decisions(NamedTuple):
    ids: Sequence[str]
    flagged: Sequence[Sequence[bool]]
    """For each training seed, which of the rows were called toxic."""


Offsets: TypeAlias = NDArray[np.float16]
"""How far a figure is from its value on each resample."""
Outcome: TypeAlias = Decisions | Offsets

_SCHEMA = pa.schema(
    {
        "row": pa.string(),
        "column": pa.string(),
        "metrics": pa.list_(pa.string()),
        "ids": pa.list_(pa.string()),
        "flagged": pa.list_(pa.list_(pa.bool_())),
        "offsets": pa.list_(pa.float16()),
    }
)


def read_outcomes(folder: Path, table: str) -> dict[Key, Outcome]:
    path = _path(folder, table)
    if not path.is_file():
        return {}
    try:
        lines = pq.read_table(path, schema=_SCHEMA).to_pylist()
    except pa.ArrowException as error:
        raise VeilbenchError(f"{path} is damaged. Delete it, and run {table} again.") from error
    outcomes: dict[Key, Outcome] = {}
    for line in lines:
        outcome = (
            Decisions(line["ids"], line["flagged"])
            if line["ids"]
            else np.array(line["offsets"], np.float16)
        )
        for metric in line["metrics"]:
            outcomes[table, line["row"], line["column"], metric] = outcome
    return outcomes


def write_outcomes(folder: Path, table: str, outcomes: Mapping[Key, Outcome]) -> None:
    lines: list[dict[str, object]] = []
    metrics: list[str] = []
    last = None
    for (_, row, column, metric), outcome in sorted(outcomes.items(), key=lambda item: item[0]):
        held = outcome._asdict() if isinstance(outcome, Decisions) else {"offsets": list(outcome)}
        line = {"row": row, "column": column, **held}
        # F1, recall and the rest come from the same decisions, which are stored once.
        if line != last:
            last, metrics = line, []
            lines.append(line | {"metrics": metrics})
        metrics.append(metric)
    path = _path(folder, table)
    if not lines:
        path.unlink(missing_ok=True)
        return
    with replacing_file(path) as temporary:
        # Without a dictionary, zstd finds that whole lists of ids repeat.
        settings = {"compression": "zstd", "compression_level": 15, "use_dictionary": False}
        pq.write_table(pa.Table.from_pylist(lines, _SCHEMA), temporary, **settings)


def _path(folder: Path, table: str) -> Path:
    return folder / "outcomes" / f"{table}.parquet"
