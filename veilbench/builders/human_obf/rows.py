"""The source files to the tables of every config."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from veilbench.builders.corpus import Inputs
from veilbench.builders.human_obf.configs import (
    CONFIGS,
    EMOJI,
    SOURCE_FILES,
    SOURCE_NAMES,
    SPLITS,
    WORDS,
    Row,
)
from veilbench.builders.human_obf.suites import hatecheck_rows, hatemoji_rows
from veilbench.builders.human_obf.word_list import word_rows
from veilbench.builders.sources import fetch
from veilbench.builders.splitting import split_by_hash
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array


def generate(inputs: Inputs) -> Tables:
    jobs = [(config, inputs.files[SOURCE_FILES[config]]) for config in CONFIGS]
    return dict(zip(CONFIGS, inputs.map(_config_tables, jobs), strict=True))


def load_rows(config: str, split: str, sources: Path | None = None) -> list[Row]:
    """One split's rows straight from the pinned source, for code that has no release at hand."""
    return _splits(config, fetch(SOURCE_FILES[config], sources))[split]


def split_of(config: str, text: str, template: int) -> str:
    return split_by_hash(text) if config == WORDS else SPLITS[template % 2]


def _splits(config: str, path: Path) -> dict[str, list[Row]]:
    read = {WORDS: word_rows, EMOJI: hatemoji_rows}.get(config, hatecheck_rows)
    splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
    for row in read(path):
        splits[split_of(config, row.text, row.template)].append(row)
    return splits


def _config_tables(job: tuple[str, Path]) -> dict[str, pa.Table]:
    config, path = job
    return {split: _table(config, rows) for split, rows in _splits(config, path).items()}


def _table(config: str, rows: Sequence[Row]) -> pa.Table:
    columns = dict(zip(Row._fields, zip(*rows, strict=True), strict=True))
    columns["edits"] = edits_array(columns["edits"])
    return CONFIGS[config].table(**columns, source=[SOURCE_NAMES[config]] * len(rows))
