"""Run tables, and fold each into the results folder as soon as it is done."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from filelock import FileLock

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.eval.context import Context
from veilbench.eval.corpora import MissingCorpus, ReleasedCorpus
from veilbench.eval.options import Options, public_name, recorded_command
from veilbench.eval.profiles import get_profile
from veilbench.eval.published import published
from veilbench.eval.registry import TABLES, get_table, select_tables
from veilbench.eval.report import REPORT_FILE, write_reports
from veilbench.eval.table import Table
from veilbench.results.cells import CELLS_FILE, Cell
from veilbench.results.folder import (
    RECORD_FILE,
    Results,
    TableRecord,
    merge_cells,
    read_results,
    write_results,
)

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    results: Results
    """All that the folder now holds, earlier runs included."""
    finished: list[str]
    problems: list[str]
    """What was asked for by name and could not be done."""


def evaluate(names: Sequence[str], options: Options) -> Outcome:
    """With no names, run every table whose corpus the release holds."""
    tables = {name: get_table(name) for name in select_tables(names)}
    corpora = _open_corpora(tables, options, all_needed=bool(names))
    tables = {name: table for name, table in tables.items() if table.corpus in corpora}
    _check_models(options.models)
    _check_folder(options, filter(None, corpora.values()))
    profile = get_profile(options.profile)
    restored: dict[str, dict[str, str]] = {}
    finished, problems, training_sets = [], [], []
    for name, table in tables.items():
        log.info("%s: %s", name, table.title)
        context = Context(name, options, profile, corpora[table.corpus], restored)
        try:
            cells = [_stamped(cell, context) for cell in table.compute(context)]
        except VeilbenchError as error:
            problems.append(f"{name}: {error}")
            continue
        _fold_in(table, context, cells)
        finished.append(name)
        problems += context.problems
        training_sets += context.training_sets
    if len(finished) == len(tables):
        problems += _unknown_training_sets(options.training_sets, training_sets)
    return Outcome(read_results(options.out), finished, list(dict.fromkeys(problems)))


def _unknown_training_sets(wanted: Sequence[str], met: list[str]) -> list[str]:
    if wanted and not met:
        return ["This run trains no pretrained model. Give --model, or leave out --trained-on."]
    known = dict.fromkeys(met)
    return [str(unknown_name("training set", name, known)) for name in wanted if name not in known]


def _open_corpora(
    tables: dict[str, Table], options: Options, *, all_needed: bool
) -> dict[str | None, ReleasedCorpus | None]:
    corpora: dict[str | None, ReleasedCorpus | None] = {None: None}
    missing = []
    for corpus in dict.fromkeys(table.corpus for table in tables.values() if table.corpus):
        try:
            corpora[corpus] = ReleasedCorpus(options.release, corpus)
        except MissingCorpus as error:
            missing.append(error)
    if missing and (all_needed or len(corpora) == 1):
        raise missing[0]
    for absent in missing:
        log.warning("Leaving out some tables. %s", absent)
    return corpora


def _check_models(models: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for model in models:
        if (first := seen.setdefault(public_name(model), model)) != model:
            raise VeilbenchError(
                f"{first} and {model} would share the column {public_name(model)}. "
                "Give the folders different names."
            )


def _check_folder(options: Options, corpora: Iterable[ReleasedCorpus]) -> None:
    """Refuse, before any work, to write over what cannot be made again from this run."""
    out = options.out
    if out.is_file():
        raise VeilbenchError(f"{out} is a file. Give a folder for the results.")
    if not (out / RECORD_FILE).exists() and any(
        (out / name).exists() for name in (CELLS_FILE, REPORT_FILE)
    ):
        raise VeilbenchError(f"{out} holds another command's results. Choose another folder.")
    samples = {corpus.manifest.corpus for corpus in corpora if corpus.manifest.sample}
    # The tables of a corpus share their files of predictions.
    for name, earlier in read_results(out).tables.items():
        if earlier.corpus in samples and not earlier.sample:
            raise VeilbenchError(
                f"{out} holds {name} from a full release, and this release is a sample. "
                "Choose another folder."
            )


def _stamped(cell: Cell, context: Context) -> Cell:
    cell = cell._replace(table=context.table, profile=context.profile.name)
    cell = cell._replace(paper=published().get(cell.key, cell.paper))
    if context.corpus and context.corpus.manifest.sample and cell.value is not None:
        note = "; ".join(filter(None, ["sample release", cell.note]))
        return cell._replace(status="stand-in", note=note)
    return cell


def _fold_in(table: Table, context: Context, cells: list[Cell]) -> None:
    out, name = context.options.out, context.table
    manifest = context.corpus.manifest if context.corpus else None
    record = TableRecord(
        title=table.title,
        corpus=table.corpus,
        data_version=manifest.data_version if manifest else None,
        sample=bool(manifest and manifest.sample),
        content_hashes=context.content_hashes,
        annotated=context.annotated_hash,
        commands=[recorded_command(name, context.profile.name, context.options)],
    )
    out.mkdir(parents=True, exist_ok=True)
    # Several runs may share a folder, say one for each GPU.
    with FileLock(out / ".lock"):
        results = read_results(out)
        if earlier := results.tables.get(name):
            same_rows = manifest is None or earlier.describes(manifest)
            if same_rows and earlier.annotated == record.annotated:
                cells = merge_cells(results.of(name), cells)
                record.content_hashes = earlier.content_hashes | record.content_hashes
                record.commands = list(dict.fromkeys(earlier.commands + record.commands))
            else:
                log.warning("%s: replacing cells that were measured on other rows", name)
        write_results(out, results.with_table(name, record, cells).in_order(TABLES))
        write_reports(out, read_results(out), name)
