"""The tables by name, in the report's order. Each is imported when it is first used."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from veilbench.errors import unknown_name

if TYPE_CHECKING:
    from veilbench.eval.tables.table import Table

# name -> `module:name` of a Table under eval/tables/
TABLES: dict[str, str] = {
    "davidson-6": "davidson:TABLE_6",
    "davidson-7": "davidson:TABLE_7",
    "davidson-8": "davidson:TABLE_8",
    "davidson-figure-3": "davidson_intensity:TABLE",
    "davidson-cues": "davidson_cues:TABLE",
    "davidson-pieces": "davidson_pieces:TABLE",
    "davidson-balanced": "davidson_balanced:TABLE",
    "kotox-4": "kotox:TABLE_4",
    "kotox-5": "kotox_rewriting:TABLE_5",
    "kotox-6": "kotox_rewriting:TABLE_6",
    "kotox-7": "kotox:TABLE_7",
    "kotox-figure-4": "kotox_rules:FIGURE_4",
    "kotox-figure-11": "kotox_rules:FIGURE_11",
    "kotox-total-5": "kotox_rewriting:TOTAL_5",
    "kotox-total-6": "kotox_rewriting:TOTAL_6",
    "kotox-restoration": "kotox_restoration:RESTORATION",
    "kotox-harm": "kotox_restoration:HARM",
    "homoglyph-1": "homoglyph_quality:TABLE_1",
    "homoglyph-2": "homoglyph_quality:TABLE_2",
    "homoglyph-3": "homoglyph_detection:TABLE_3",
    "homoglyph-4": "homoglyph_detection:TABLE_4",
    "homoglyph-5": "homoglyph_quality:TABLE_5",
    "homoglyph-6": "homoglyph_quality:TABLE_6",
    "homoglyph-7": "homoglyph_detection:TABLE_7",
    "homoglyph-8": "homoglyph_detection:TABLE_8",
    "homoglyph-figure-2": "homoglyph_search:FIGURE_2",
    "homoglyph-a5": "homoglyph_errors:APPENDIX_5",
    "homoglyph-words": "english_restoration:HOMOGLYPH_WORDS",
    "davidson-words": "english_restoration:ENGLISH_WORDS",
    "hatecheck": "hatecheck:TABLE",
    "human-detection": "human_detection:TABLE",
    "human-restoration": "human_restoration:TABLE",
    "harm": "harm:TABLE",
}


def select_tables(names: Sequence[str]) -> list[str]:
    """`kotox` stands for all the tables whose names begin `kotox-`, and no name for every table."""
    chosen = []
    for name in names:
        chosen += [table for table in TABLES if table.startswith(f"{name}-")] or [name]
    return list(dict.fromkeys(chosen or TABLES))


def get_table(name: str) -> "Table":
    if name not in TABLES:
        raise unknown_name("table", name, TABLES)
    table: Table = resolve_name(f"veilbench.eval.tables.{TABLES[name]}")
    return table
