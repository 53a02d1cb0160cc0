"""One run's per-row predictions, kept as Parquet. They double as its cache, and hold no text."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from veilbench.atomic import replacing_file
from veilbench.errors import VeilbenchError
from veilbench.eval.labelled import Labelled
from veilbench.eval.metrics import THRESHOLD, Floats

FORMAT = 1
_SCHEMA = pa.schema(
    {
        "test_set": pa.string(),
        "id": pa.string(),
        "label": pa.int8(),
        "probability": pa.float32(),
        "truncated": pa.bool_(),
        "text_hash": pa.int64(),
    }
)


class Scorer(NamedTuple):
    score: Callable[[Sequence[str]], tuple[Floats, Sequence[bool]]]
    """Each text's probability of being toxic, and whether it was truncated."""
    weights: str = ""
    """A hash of the weights: the same training gives other weights on another device."""


class Predicted(NamedTuple):
    probabilities: Floats
    truncated: int


_Known: TypeAlias = dict[int, tuple[float, bool]]


def predict(
    path: Path, signature: str, tests: Sequence[Labelled], make_scorer: Callable[[], Scorer]
) -> list[Predicted]:
    """Score only the texts that `path` lacks. If it has them all, no model is made."""
    stored, weights = _read(path, signature)
    known = _by_text(stored)
    hashes = [list(map(_text_hash, rows.texts)) for rows in tests]
    if any(digest not in known for row in hashes for digest in row):
        scorer = make_scorer()
        if scorer.weights != weights:
            stored, weights, known = _SCHEMA.empty_table(), scorer.weights, {}
        for rows, digests in zip(tests, hashes, strict=True):
            missing = {d: t for d, t in zip(digests, rows.texts, strict=True) if d not in known}
            if missing:
                probabilities, truncated = scorer.score(list(missing.values()))
                rounded = _rounded(probabilities)
                known.update(zip(missing, zip(rounded, truncated, strict=True), strict=True))
                stored = _with_rows(stored, rows, digests, known)
                _write(path, stored, signature, weights)
    for rows, digests in zip(tests, hashes, strict=True):
        stored = _with_rows(stored, rows, digests, known)
    _write(path, stored, signature, weights)
    return [
        Predicted(np.array([known[d][0] for d in row]), sum(known[d][1] for d in row))
        for row in hashes
    ]


def has_answers(path: Path, signature: str, tests: Sequence[Labelled]) -> bool:
    """Whether `predict` would need no model."""
    known = set(_read(path, signature)[0]["text_hash"].to_pylist())
    return all(_text_hash(text) in known for rows in tests for text in rows.texts)


def copy_where_weights_match(source: Path, target: Path) -> None:
    """Bring the files in `target` up to date, but for those whose model was trained again."""
    for path in source.rglob("*.parquet"):
        old = target / path.relative_to(source)
        if old.is_file() and pq.read_schema(old).metadata == pq.read_schema(path).metadata:
            with replacing_file(old) as temporary:
                temporary.write_bytes(path.read_bytes())


def _rounded(probabilities: Floats) -> list[float]:
    """Four digits keep the file small, and none is rounded across the threshold."""
    ceiling = np.where(probabilities < THRESHOLD, THRESHOLD - 1e-4, 1)
    return list(np.minimum(probabilities, ceiling).astype(np.float32).round(4).tolist())


def _text_hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=6).digest()
    return int.from_bytes(digest)


def _by_text(table: pa.Table) -> _Known:
    columns = table.select(["text_hash", "probability", "truncated"]).to_pydict().values()
    return {digest: (probability, cut) for digest, probability, cut in zip(*columns, strict=True)}


def _with_rows(stored: pa.Table, rows: Labelled, digests: list[int], known: _Known) -> pa.Table:
    names, ids = [rows.name] * len(digests), list(map(str, rows.ids))
    answers = zip(*map(known.__getitem__, digests), strict=True)
    new = pa.table([names, ids, rows.labels, *answers, digests], schema=_SCHEMA)
    others = stored.filter(pc.field("test_set") != rows.name)
    return pa.concat_tables([others, new]).sort_by("test_set")


def _read(path: Path, signature: str) -> tuple[pa.Table, str]:
    if path.is_file():
        try:
            table = pq.read_table(path)
        except pa.ArrowException as error:
            raise VeilbenchError(
                f"{path} is damaged. Delete it to score its rows again."
            ) from error
        about = {
            key.decode(): value.decode() for key, value in (table.schema.metadata or {}).items()
        }
        if about.get("format") != str(FORMAT):
            raise VeilbenchError(
                f"{path} has format {about.get('format')}, and this veilbench reads format "
                f"{FORMAT}. Install a later veilbench."
            )
        if about["signature"] == signature:
            return table, about["weights"]
    return _SCHEMA.empty_table(), ""


def _write(path: Path, table: pa.Table, signature: str, weights: str) -> None:
    about = {"format": str(FORMAT), "signature": signature, "weights": weights}
    with replacing_file(path) as temporary:
        whole = table.replace_schema_metadata(about).combine_chunks()
        pq.write_table(whole, temporary, compression="zstd", compression_level=9)
