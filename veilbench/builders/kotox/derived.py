"""The configs that only rearrange the rows of others."""

from collections.abc import Iterator

import pyarrow as pa

from veilbench.builders.kotox.configs import CLASSIFICATION, CONFIGS, SIDES
from veilbench.builders.kotox.pairs import SPLITS
from veilbench.obfuscation.korean.rules import LEVELS
from veilbench.storage.release import Tables


def derive(tables: Tables) -> Iterator[tuple[str, str, pa.Table]]:
    """Each (config, split, table) that the levels and `paper` in `tables` determine."""
    for split in SPLITS:
        pairs = {
            name: tables[name][split]
            for name in (*LEVELS, "paper")
            if split in tables.get(name, {})
        }
        if pairs.keys() >= LEVELS.keys():
            pairs["total"] = pa.concat_tables(pairs[level] for level in LEVELS)
            yield "total", split, pairs["total"]
            pairs["clean"] = pairs["easy"]
        for name, table in pairs.items():
            yield CLASSIFICATION + name, split, _two_rows_a_pair(name, table)


def _two_rows_a_pair(name: str, pairs: pa.Table) -> pa.Table:
    texts = SIDES if name == "clean" else [f"{side}_obfuscated" for side in SIDES]
    rows = []
    for pair in pairs.select(["pair_id", "level", "rules", *texts]).to_pylist():
        if name == "clean":
            pair.update(level="clean", rules=[])
        for label, side in enumerate(SIDES):
            row_id = f"{pair['pair_id']}-{pair['level']}-{side}"
            rows.append({**pair, "id": row_id, "text": pair[texts[label]], "label": label})
    return pa.Table.from_pylist(rows, CONFIGS[CLASSIFICATION + name].schema)
