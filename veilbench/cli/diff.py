import argparse
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from veilbench.release.diff import ConfigDiff, RowChange

LOCATION_HELP = "a built corpus, or org/name@tag on the Hub"
_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help=LOCATION_HELP)
    parser.add_argument("new", metavar="NEW", help=LOCATION_HELP)
    parser.add_argument(
        "--examples", type=int, default=3, metavar="N", help="rows to show of each kind of change"
    )


def run(options: argparse.Namespace) -> int:
    from veilbench.release.diff import diff

    result = diff(options.old, options.new, max(options.examples, 0))
    for name, (old, new) in result.inputs.items():
        print(f"{name}: {old!r} -> {new!r}")
    for config in result.configs:
        print(*config_lines(config, "old", "new"), sep="\n")
    if result.same_rows:
        print("The rows are identical.")
    elif "data_version" not in result.inputs:
        print("The rows differ, yet both have the same data version. One of them needs another.")
    return 0


def config_lines(config: "ConfigDiff", old: str, new: str) -> Iterator[str]:
    """`old` and `new` are what to call the two sides."""
    if config.same:
        yield f"{config.config}: unchanged, {config.new_rows:,} rows"
        return
    columns = ", ".join(f"{column} {count:,}" for column, count in config.by_column.items())
    yield (
        f"{config.config}: {config.added:,} added, {config.removed:,} removed, "
        f"{config.changed:,} changed{f' ({columns})' if columns else ''}; "
        f"{config.old_rows:,} -> {config.new_rows:,} rows"
    )
    yield from (f"  {change}" for change in config.layout)
    for example in config.examples:
        yield from _example_lines(example, old, new)


def _example_lines(row: "RowChange", old: str, new: str) -> Iterator[str]:
    heading = f"  {row.split} id {row.id!r}"
    if row.old is None or row.new is None:
        values = {name: value for name, value in (row.old or row.new or {}).items() if name != "id"}
        yield f"{heading}, only in {old if row.old else new}: {_excerpt(repr(values), 0)}"
        return
    yield heading
    # Lists of edits are long, and say little when the text beside them differs too.
    shown = [name for name, value in row.old.items() if not isinstance(value, list)] or [*row.old]
    for name in shown:
        before, after = repr(row.old[name]), repr(row.new[name])
        differing = (at for at, (a, b) in enumerate(zip_longest(before, after)) if a != b)
        start = next(differing, 0) - _WIDTH // 2
        for side, text in ((old, before), (new, after)):
            yield f"    {name}, {side:<{max(len(old), len(new))}}  {_excerpt(text, start)}"


def _excerpt(text: str, start: int) -> str:
    start = max(start, 0) if len(text) > _WIDTH else 0
    return "…" * bool(start) + text[start : start + _WIDTH] + "…" * (len(text) > start + _WIDTH)
