"""Run tables, and record each in the results folder as soon as it is done."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from veilbench.errors import VeilbenchError, require_extra, unknown_name
from veilbench.eval.checks import check_folder, check_options, options_used
from veilbench.eval.context import Context
from veilbench.eval.corpora import MissingCorpus, ReleasedCorpus
from veilbench.eval.forecast import forecast
from veilbench.eval.options import Options, model_stamp, public_name
from veilbench.eval.own_systems import OwnSystemFailed
from veilbench.eval.profiles import get_profile
from veilbench.eval.recording import record_of, record_table
from veilbench.eval.tables.published import published
from veilbench.eval.tables.registry import get_table, select_tables
from veilbench.eval.tables.table import Table
from veilbench.models.revision import ModelUnavailable, model_revision
from veilbench.results import folder
from veilbench.results.cells import Cell, joined
from veilbench.results.folder import read_results
from veilbench.results.staleness import Stamps

log = logging.getLogger(__name__)


class Finished(NamedTuple):
    tables: list[str]
    problems: list[str]
    """What was asked for by name and could not be done."""


def run_tables(names: Sequence[str], options: Options) -> Finished:
    """With no names, run every table whose corpus the release holds."""
    tables = {name: get_table(name) for name in select_tables(names)}
    check_options(tables, options)
    if options.own_systems:
        tables = _that_use_an_option(tables, options, say_so=bool(names))
    if options.models or not options.own_systems:
        require_extra("eval", "veilbench eval", "torch", "transformers", "sklearn", "matplotlib")
    contexts = open_tables(tables, options, all_needed=bool(names))
    # A missing corpus may have taken away the only table that uses an option.
    check_options({context.table: tables[context.table] for context in contexts}, options)
    check_folder(options, {context.corpus for context in contexts if context.corpus})
    stamps, done = _stamps(options), Finished([], [])
    for context in contexts:
        context.uses_stored = bool(options.own_systems) and _is_stored(
            tables[context.table], context
        )
    forecast(tables, contexts)
    for context in contexts:
        name, table = context.table, tables[context.table]
        try:
            cells = measure(table, context)
        except OwnSystemFailed as error:
            return done._replace(problems=[*done.problems, str(error)])
        except VeilbenchError as error:
            done.problems.append(f"{name}: {error}")
            continue
        record_table(options.out, table, context, record_of(table, context), cells, stamps)
        done.tables.append(name)
        done.problems.extend(context.problems)
    if len(done.tables) == len(contexts):
        done.problems.extend(_unused_training_options(options, contexts))
    return done._replace(problems=list(dict.fromkeys(done.problems)))


def open_tables(tables: dict[str, Table], options: Options, *, all_needed: bool) -> list[Context]:
    """A context for each table whose corpus the release holds."""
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
    # Looking for a GPU imports torch, which a user's function should not wait for.
    quick = options.own_systems and not (options.models or options.llm)
    profile = get_profile(options.profile or ("cpu" if quick else None))
    restored: dict[object, dict[str, str]] = {}
    return [
        Context(name, options, profile, corpora[table.corpus], restored)
        for name, table in tables.items()
        if table.corpus in corpora
    ]


def measure(table: Table, context: Context) -> list[Cell]:
    log.info("%s: %s", context.table, table.title)
    return [_completed(cell, context) for cell in table.compute(context)]


def _completed(cell: Cell, context: Context) -> Cell:
    cell = cell._replace(table=context.table, profile=context.profile.name)
    cell = cell._replace(paper=published().get(cell.key, cell.paper))
    if context.corpus and context.corpus.manifest.sample and cell.value is not None:
        return cell._replace(status="stand-in", note=joined("sample release", cell.note))
    return cell


def _that_use_an_option(
    tables: dict[str, Table], options: Options, *, say_so: bool
) -> dict[str, Table]:
    idle = [name for name, table in tables.items() if not options_used(table, options)]
    if idle and say_so:
        log.warning("Leaving out %s, which cannot use your system.", ", ".join(idle))
    return {name: table for name, table in tables.items() if name not in idle}


def _is_stored(table: Table, context: Context) -> bool:
    """Whether the reference results hold this table, measured on the very rows of this run."""
    if "--annotated" in options_used(table, context.options):
        return False
    record = read_results(folder.REFERENCE).tables.get(context.table)
    if record and (context.corpus is None or record.describes(context.corpus.manifest)):
        return True
    log.warning("%s: no stored figures are for these rows, so the baselines run.", context.table)
    return False


def _stamps(options: Options) -> Stamps:
    stamps = {("model", own.name): own.stamp for own in options.classifiers}
    stamps |= {("restorer", own.name): own.stamp for own in options.restorers}
    stamps |= {("recipe", own.name): own.stamp for own in options.recipes}
    for source in options.models:
        if Path(source).is_dir():
            # A folder that holds no model is reported where it is used.
            with suppress(ModelUnavailable):
                stamps["model", public_name(source)] = model_stamp(source, model_revision(source))
    return stamps


def _unused_training_options(options: Options, contexts: list[Context]) -> list[str]:
    """Only the tables know which models a profile trains, and on which sets."""
    met = dict.fromkeys(name for context in contexts for name in context.training_sets)
    if options.training_sets and not met:
        return ["This run trains no pretrained model. Give --model, or leave out --trained-on."]
    for flag in "--epochs", "--seed":
        if flag in options.given() and not any(flag in context.applied for context in contexts):
            return [f"This run fine-tunes no model. Give --model, or leave out {flag}."]
    unknown = (name for name in options.training_sets if name not in met)
    return [str(unknown_name("training set", name, met)) for name in unknown]
