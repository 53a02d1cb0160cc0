"""A user's file to the tables of every config."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from veilbench.builders.corpus import Inputs
from veilbench.builders.custom.definition import CLEAN, Definition
from veilbench.builders.custom.masking import mask_addresses
from veilbench.builders.splitting import hold_out
from veilbench.errors import VeilbenchError
from veilbench.files.column_names import LABEL_NAMES
from veilbench.files.read.table import Wanted, read_columns
from veilbench.languages.records import language
from veilbench.models.label_values import binary_labels
from veilbench.obfuscation.api import obfuscate_batch
from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array
from veilbench.text.edits import EditedText
from veilbench.text.limits import check_text

_COLUMNS = (
    Column("id", pa.string(), "The row's id, or its number in the source", unique=True),
    text_column("text", "The text as this config disguises it"),
    text_column("original", "The text before any disguise"),
    LABEL,
    edits_column("edits", "original", "text"),
)


class _Row(NamedTuple):
    id: str
    text: str
    label: int


def configs_of(definition: Definition) -> dict[str, Config]:
    descriptions = {CLEAN: "The undisguised texts"} | {
        config: f"Disguised by the recipe `{recipe.name}`"
        for config, recipe in definition.recipes_by_config().items()
    }
    return {
        config: Config(config, description, ("train", "test"), _COLUMNS)
        for config, description in descriptions.items()
    }


def generate(definition: Definition, inputs: Inputs) -> Tables:
    (path,) = inputs.files.values()
    splits = _split(_read(path, definition), definition)
    configs = configs_of(definition)
    tables = inputs.map(partial(_config_tables, definition, splits, inputs.seed), configs.values())
    return dict(zip(configs, tables, strict=True))


def generate_disguised(definition: Definition, inputs: Inputs) -> Tables:
    """As `generate`, but refuse a config that equals `clean`: it would mislead its users."""
    tables = generate(definition, inputs)
    for config, recipe in definition.recipes_by_config().items():
        if all(rows["text"] == rows["original"] for rows in tables[config].values()):
            raise VeilbenchError(
                f"The recipe {recipe.name} changed no row. Check that `text_column` holds "
                f"{language(recipe.language).name}, raise `rate`, or take the recipe out."
            )
    return tables


def _read(path: Path, definition: Definition) -> list[_Row]:
    """Only the id, text and label are taken, so no other column can be published by accident."""
    wanted = [
        Wanted(definition.text_column, "text_column"),
        Wanted(definition.label_column, "label_column", LABEL_NAMES),
        *[Wanted(definition.id_column, "id_column")] * bool(definition.id_column),
    ]
    texts, cells, *given = (c.values for c in read_columns(path, wanted, definition.read_options()))
    labels = binary_labels(cells, definition.toxic_values, option="toxic_values")
    ids = given[0] if given else range(1, len(texts) + 1)
    rows = []
    for number, (row_id, text, toxic) in enumerate(zip(ids, texts, labels, strict=True), start=1):
        if not text and toxic is None:
            continue
        if not text or toxic is None or row_id in (None, ""):
            raise VeilbenchError(
                f"Row {number} of {path} lacks its text, label or id. Fill it in or remove the row."
            )
        row = _Row(str(row_id), check_text(text, where=f"Row {number}"), toxic)
        rows.append(row if definition.keep_addresses else _masked(row, number))
    return rows


def _masked(row: _Row, number: int) -> _Row:
    if mask_addresses(row.id) != row.id:
        raise VeilbenchError(
            f"The id of row {number} is an e-mail address, handle or link, and would be released. "
            "Choose another `id_column`, leave it out, or set `keep_addresses = true`."
        )
    return row._replace(text=mask_addresses(row.text))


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


def _config_tables(
    definition: Definition, splits: Mapping[str, Sequence[_Row]], seed: int, config: Config
) -> dict[str, pa.Table]:
    recipe = definition.recipes_by_config().get(config.name)
    tables = {}
    for split, rows in splits.items():
        ids, originals, labels = zip(*rows, strict=True)
        keys = ids if definition.id_column else None
        results = (
            [EditedText(text, ()) for text in originals]
            if recipe is None
            else obfuscate_batch(originals, recipe, seed=seed, keys=keys, rate=definition.rate)
        )
        tables[split] = config.table(
            id=ids,
            text=[result.text for result in results],
            original=originals,
            label=labels,
            edits=edits_array([result.edits for result in results]),
        )
    return tables
