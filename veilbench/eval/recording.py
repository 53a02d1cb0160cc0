"""Add a table's new cells to a results folder, beside its earlier cells and the stored ones."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from veilbench.eval.checks import options_used
from veilbench.eval.comparison import compared, outcomes_of, worth_keeping
from veilbench.eval.context import Context
from veilbench.eval.options import recorded_command
from veilbench.eval.report.files import write_reports
from veilbench.eval.tables.registry import TABLES
from veilbench.eval.tables.table import Table
from veilbench.results import folder
from veilbench.results.cells import Cell
from veilbench.results.folder import Results, TableRecord, merge_cells, read_results, write_results
from veilbench.results.outcomes import read_outcomes, write_outcomes
from veilbench.results.staleness import Stamps, without_stale

log = logging.getLogger(__name__)


def record_of(table: Table, context: Context) -> TableRecord:
    manifest, options = context.corpus.manifest if context.corpus else None, context.options
    used = options_used(table, options)
    prompts = tuple(own for own in options.prompts if own.serves(table.llm_tasks))
    options = replace(options, prompts=prompts)
    return TableRecord(
        title=table.title,
        corpus=table.corpus,
        data_version=manifest.data_version if manifest else None,
        sample=bool(manifest and manifest.sample),
        content_hashes=context.content_hashes,
        annotated=context.annotated_hash,
        commands=[recorded_command(context.table, context.profile.name, options, used)],
    )


def record_table(
    out: Path,
    table: Table,
    context: Context,
    record: TableRecord,
    new: list[Cell],
    stamps: Stamps,
) -> None:
    """`stamps` says what the user's systems are now: their older figures go, in every table."""
    name = context.table
    out.mkdir(parents=True, exist_ok=True)
    # Several runs may share a folder, say one for each GPU.
    with FileLock(out / ".lock"):
        before = read_results(out)
        results = before._replace(cells=without_stale(before.cells, stamps))
        cells, outcomes = new, {}
        if _same_rows(results.tables.get(name), record, context):
            earlier = results.tables[name]
            # Stored figures are copied anew, since veilbench may have been upgraded.
            kept = [c for c in results.of(name) if c.origin != "stored" or not context.uses_stored]
            cells, outcomes = (
                merge_cells(_same_prompts(kept, context), new),
                read_outcomes(out, name),
            )
            record.content_hashes = earlier.content_hashes | record.content_hashes
            record.commands = list(dict.fromkeys(earlier.commands + record.commands))
        if context.uses_stored:
            reference = read_results(folder.REFERENCE)
            figures = _same_prompts(reference.of(name), context)
            figures = table.ranking.without_samples(figures) if table.ranking else figures
            cells = _beside_stored(cells, figures)
            stored = {cell.key for cell in cells if cell.origin == "stored"}
            found = read_outcomes(folder.REFERENCE, name)
            outcomes |= {key: outcome for key, outcome in found.items() if key in stored}
            record.content_hashes |= reference.tables[name].content_hashes
        if table.ranking:
            outcomes |= dict(outcomes_of(new))
            cells = [compared(cell, table.ranking, cells, outcomes) for cell in cells]
            write_outcomes(out, name, worth_keeping(table.ranking, cells, outcomes))
        save(out, before, results.with_table(name, record, cells), name)


def save(out: Path, before: Results, after: Results, *measured: str) -> None:
    """Write the cells, and the reports of the tables that were measured or have changed."""
    write_results(out, after._replace(cells=without_stale(after.cells)).in_order(TABLES))
    written = read_results(out)
    changed = {name for name in written.tables if written.of(name) != before.of(name)}
    write_reports(out, written, changed.union(measured))


def _same_rows(earlier: TableRecord | None, record: TableRecord, context: Context) -> bool:
    if earlier is None:
        return False
    same_release = context.corpus is None or earlier.describes(context.corpus.manifest)
    if same_release and earlier.annotated == record.annotated:
        return True
    log.warning("%s: replacing cells that were measured on other rows", context.table)
    return False


def _same_prompts(cells: list[Cell], context: Context) -> list[Cell]:
    """A row or column that an LLM has just filled keeps no figure from another prompt."""

    def stands(cell: Cell) -> bool:
        version = "".join(re.findall(r"(?:^|\|)prompt:(\w+)", cell.signature))
        now = (context.prompt_versions.get(label, version) for label in (cell.row, cell.column))
        return cell.value is None or set(now) == {version}

    return list(filter(stands, cells))


def _beside_stored(cells: list[Cell], reference: list[Cell]) -> list[Cell]:
    """In the reference's order, with the user's rows and columns after it."""
    stored = [cell._replace(origin="stored") for cell in without_stale(reference)]
    place = {cell.key: number for number, cell in enumerate(stored)}
    return sorted(merge_cells(stored, cells), key=lambda cell: place.get(cell.key, len(place)))
