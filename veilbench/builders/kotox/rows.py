"""The authors' pairs to the tables of every config."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from veilbench.builders.corpus import Inputs
from veilbench.builders.kotox.configs import CONFIGS, SINGLE
from veilbench.builders.kotox.derived import derive
from veilbench.builders.kotox.llm_lock import read_renderings
from veilbench.builders.kotox.pairs import SPLITS, AuthorsPair, load_pairs
from veilbench.obfuscation.korean.combine import (
    ObfuscatedPair,
    obfuscate_pair,
    obfuscate_pair_with_rule,
)
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array


def generate(inputs: Inputs) -> Tables:
    authors = {
        split: {level: load_pairs(inputs.files, level, split) for level in LEVELS}
        for split in SPLITS
    }
    pairs = {split: levels["easy"] for split, levels in authors.items()}
    options = {"seed": inputs.seed, "renderings": read_renderings(inputs.lock)}
    levels = inputs.map(partial(_level_tables, pairs, options), LEVELS)
    tables = dict(zip(LEVELS, levels, strict=True))
    tables["paper"] = {split: _paper_table(authors[split]) for split in SPLITS}
    tables["per_rule"] = {"test": _per_rule_table(pairs["test"], options)}
    for config, split, table in list(derive(tables)):
        tables.setdefault(config, {})[split] = table
    return tables


def _level_tables(
    pairs: Mapping[str, Sequence[AuthorsPair]], options: Mapping[str, Any], level: str
) -> dict[str, pa.Table]:
    tables = {}
    for split, chosen in pairs.items():
        rows = []
        for pair in chosen:
            key = f"{pair.pair_id}-{level}"
            result = obfuscate_pair(
                pair.neutral, pair.toxic, count=LEVELS[level], key=key, **options
            )
            rows.append((key, pair, result))
        tables[split] = _table(level, level, rows)
    return tables


def _per_rule_table(pairs: Sequence[AuthorsPair], options: Mapping[str, Any]) -> pa.Table:
    rows = []
    for pair in pairs:
        for rule in RULES:
            key = f"{pair.pair_id}-rule{rule.number:02d}"
            result = obfuscate_pair_with_rule(
                pair.neutral, pair.toxic, rule.number, key=key, **options
            )
            if result:
                rows.append((key, pair, result))
    return _table("per_rule", SINGLE, rows)


def _table(
    config: str, level: str, rows: Sequence[tuple[str, AuthorsPair, ObfuscatedPair]]
) -> pa.Table:
    ids, pairs, results = zip(*rows, strict=True)
    return CONFIGS[config].table(
        id=ids,
        pair_id=[pair.pair_id for pair in pairs],
        level=[level] * len(rows),
        neutral=[pair.neutral for pair in pairs],
        toxic=[pair.toxic for pair in pairs],
        neutral_obfuscated=[result.neutral.text for result in results],
        toxic_obfuscated=[result.toxic.text for result in results],
        rules=[result.rules for result in results],
        neutral_edits=edits_array([result.neutral.edits for result in results]),
        toxic_edits=edits_array([result.toxic.edits for result in results]),
    )


def _paper_table(levels: Mapping[str, Sequence[AuthorsPair]]) -> pa.Table:
    rows = [
        {"id": f"{pair.pair_id}-{level}", "level": level, **pair._asdict()}
        for level, pairs in levels.items()
        for pair in pairs
    ]
    return pa.Table.from_pylist(rows, CONFIGS["paper"].schema)
