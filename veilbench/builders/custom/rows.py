"""A user's file to the tables of every config."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from veilbench.builders.corpus import Inputs
from veilbench.builders.custom.definition import Definition
from veilbench.builders.splitting import hold_out
from veilbench.errors import VeilbenchError
from veilbench.files.column_names import LABEL_NAMES, find_column
from veilbench.files.options import ReadOptions
from veilbench.files.read.table import read_table
from veilbench.models.label_values import binary_labels
from veilbench.obfuscation.api import obfuscate_batch
from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array
from veilbench.text.edits import EditedText
from veilbench.text.limits import check_text

CLEAN = "clean"
_COLUMNS = (
    Column("id", pa.string(), "The row's id, or its number in the source", unique=True),
    text_column("text", "The text as this config disguises it"),
    text_column("original", "The text as in the source"),
    LABEL,
    edits_column("edits", "original", "text"),
)


class _Row(NamedTuple):
    id: str
    text: str
    label: int


def configs_by_recipe(definition: Definition) -> dict[str, Config]:
    """`en/mixed` becomes the config `en_mixed`."""
    descriptions = {CLEAN: "The undisguised texts"} | {
        recipe: f"Disguised by the recipe `{recipe}`" for recipe in definition.recipes
    }
    return {
        recipe: Config(recipe.replace("/", "_"), description, ("train", "test"), _COLUMNS)
        for recipe, description in descriptions.items()
    }


def generate(definition: Definition, inputs: Inputs) -> Tables:
    (path,) = inputs.files.values()
    splits = _split(_read(path, definition), definition)
    configs = configs_by_recipe(definition)
    tables = inputs.map(partial(_recipe_tables, definition, splits, inputs.seed), configs)
    return {config.name: each for config, each in zip(configs.values(), tables, strict=True)}


def _read(path: Path, definition: Definition) -> list[_Row]:
    """Only the id, text and label are taken, so no other column can be published by accident."""
    table = read_table(path, ReadOptions(encoding=definition.encoding))
    names = table.column_names
    texts = table[find_column(names, definition.text_column, option="text_column")].to_pylist()
    label = find_column(names, definition.label_column, option="label_column", usual=LABEL_NAMES)
    labels = binary_labels(table[label].to_pylist(), definition.toxic_values, option="toxic_values")
    ids = (
        table[find_column(names, definition.id_column, option="id_column")].to_pylist()
        if definition.id_column
        else range(1, len(texts) + 1)
    )
    rows = []
    for number, (row_id, text, toxic) in enumerate(zip(ids, texts, labels, strict=True), start=1):
        if not text and toxic is None:
            continue
        if not text or toxic is None or row_id in (None, ""):
            raise VeilbenchError(
                f"Row {number} of {path} lacks its text, label or id. Fill it in or remove the row."
            )
        rows.append(_Row(str(row_id), check_text(text, where=f"Row {number}"), toxic))
    return rows


def _split(rows: list[_Row], definition: Definition) -> dict[str, list[_Row]]:
    counts = Counter(row.label for row in rows)
    quotas = {label: round(n * definition.test_share) for label, n in counts.items()}
    splits = hold_out(rows, quotas, f"{definition.name}/test")
    if not all(splits.values()):
        raise VeilbenchError(
            f"{len(rows)} rows are too few, or too alike, for a test_share of "
            f"{definition.test_share}. Add rows or change it."
        )
    return splits


def _recipe_tables(
    definition: Definition, splits: Mapping[str, Sequence[_Row]], seed: int, recipe: str
) -> dict[str, pa.Table]:
    tables = {}
    for split, rows in splits.items():
        ids, originals, labels = zip(*rows, strict=True)
        keys = ids if definition.id_column else None
        results = (
            [EditedText(text, ()) for text in originals]
            if recipe == CLEAN
            else obfuscate_batch(originals, recipe, seed=seed, keys=keys, rate=definition.rate)
        )
        tables[split] = configs_by_recipe(definition)[recipe].table(
            id=ids,
            text=[result.text for result in results],
            original=originals,
            label=labels,
            edits=edits_array([result.edits for result in results]),
        )
    return tables
