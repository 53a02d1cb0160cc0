"""Bring a results folder up to date after our restorers have changed, with no training."""

import argparse
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from veilbench.errors import VeilbenchError, require_extra
from veilbench.eval.options import Options
from veilbench.eval.profiles import get_profile
from veilbench.eval.recording import record_table, save
from veilbench.eval.run import Finished, measure, open_tables
from veilbench.eval.systems.predictions import copy_where_weights_match
from veilbench.eval.tables.registry import get_table, select_tables
from veilbench.results.cells import Cell, joined
from veilbench.results.folder import Results, read_results
from veilbench.results.staleness import changed_system, without_stale


def refresh(names: Sequence[str], options: Options) -> Finished:
    """Repeat each table's recorded commands for its stale cells alone.

    A model takes part if it needs no fine-tuning, or if its weights or its predictions for the
    new texts were kept. What cannot be measured becomes `not run`, and every other cell stays.
    """
    require_extra("eval", "veilbench eval", "torch", "transformers", "sklearn", "matplotlib")
    out, before = options.out, read_results(options.out)
    if not before.tables:
        raise VeilbenchError(f"{out} holds no results to refresh. Give their folder with --out.")
    stale = {name: _stale(before, name) for name in select_tables(names) if name in before.tables}
    stale = {name: cells for name, cells in stale.items() if cells}
    tables = {name: get_table(name) for name in stale}
    contexts = open_tables(tables, options, all_needed=True) if tables else []
    for context in contexts:
        if context.corpus and not before.tables[context.table].describes(context.corpus.manifest):
            raise VeilbenchError(
                f"{context.table} was measured on other rows than those of {options.release}. "
                "Give its own release with --release, or run the table again."
            )
    save(out, before, before._replace(cells=without_stale(before.cells)))
    # Weights that were trained again must not replace the predictions behind the cells that stay.
    with TemporaryDirectory() as scratch:
        if (out / "predictions").is_dir():
            shutil.copytree(out / "predictions", Path(scratch, "predictions"))
        for context in contexts:
            name, record = context.table, before.tables[context.table]
            methods = frozenset(cell.restorer.rpartition("@")[0] for cell in stale[name])
            base = replace(options, out=Path(scratch), may_train=False, only_methods=methods)
            for repeated in _repeats(record.commands, base):
                again = replace(context, options=repeated, profile=get_profile(repeated.profile))
                cells = _brought_up_to_date(measure(tables[name], again), read_results(out), name)
                record_table(out, tables[name], again, record, cells, {})
        copy_where_weights_match(Path(scratch, "predictions"), out / "predictions")
    return Finished(list(stale), [])


def _stale(results: Results, table: str) -> list[Cell]:
    """Only the user can run their own systems again, and their own rows are not kept."""
    if results.tables[table].annotated:
        return []
    return [cell for cell in results.of(table) if not cell.origin and changed_system(cell, {})]


def _repeats(commands: Sequence[str], base: Options) -> list[Options]:
    """The distinct profiles, models and settings among a table's commands."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile")
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seed", type=int, action="append", default=[])
    parser.add_argument("--toxic-label", action="append", default=[])
    parser.add_argument("--baselines-only", action="store_true")
    repeats = []
    for command in commands:
        given, others = parser.parse_known_args(shlex.split(command))
        # A language model reads no restored text.
        baselines_only = base.baselines_only or given.baselines_only or "--llm" in others
        repeat = replace(base, profile=given.profile, baselines_only=baselines_only)
        if not baselines_only:
            repeat = replace(
                repeat,
                models=tuple(given.model),
                epochs=given.epochs,
                seeds=tuple(given.seed),
                toxic_labels=tuple(given.toxic_label),
            )
        repeats.append(repeat)
    return list(dict.fromkeys(repeats))


def _brought_up_to_date(measured: list[Cell], results: Results, table: str) -> list[Cell]:
    """The table's cells, with a measured figure in place of each stale one that has it."""
    wanted = {cell.key for cell in _stale(results, table)}
    standing = {cell.key: cell.value for cell in results.of(table) if cell.value is not None}
    figures = [(cell, cell.value) for cell in measured if cell.value is not None]
    retrained = {
        cell.column
        for cell, value in figures
        if cell.model and abs(value - standing.get(cell.key, value)) > 1e-5
    }
    note = "from a second training with the same settings as the column's other rows"
    new = {
        cell.key: cell._replace(note=joined(note, cell.note)) if cell.column in retrained else cell
        for cell, _ in figures
        if cell.key in wanted
    }
    return [new.get(cell.key, cell) for cell in results.of(table)]
