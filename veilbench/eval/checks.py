"""Refuse, before any work, an option that would be ignored or a folder that would be harmed."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from veilbench.errors import VeilbenchError
from veilbench.eval.corpora import ReleasedCorpus
from veilbench.eval.options import PREDICTIONS, Options, public_name
from veilbench.eval.report.files import REPORT_FILE
from veilbench.eval.tables.registry import TABLES, get_table
from veilbench.eval.tables.table import Table
from veilbench.results.cells import CELLS_FILE
from veilbench.results.folder import RECORD_FILE, read_results


def options_used(table: Table, options: Options) -> set[str]:
    """Which of the given options this table uses."""
    if table.needs_annotated and not options.annotated:
        return set()
    used = set(table.takes.intersection(options.given()))
    if not any(own.recipe.language in table.languages for own in options.recipes):
        used.discard("--recipe")
    if not any(own.serves(table.llm_tasks) for own in options.prompts):
        used.discard("--prompt")
    return used


def check_options(tables: Mapping[str, Table], options: Options) -> None:
    for own in options.recipes:
        language = own.recipe.language
        if not any(language in table.languages for table in tables.values()):
            raise unused(f"--recipe {own.argument}", lambda table: language in table.languages)  # noqa: B023
    for prompt in options.prompts:
        if prompt.task and not any(prompt.serves(table.llm_tasks) for table in tables.values()):
            raise unused(f"--prompt {prompt.argument}", lambda t: prompt.serves(t.llm_tasks))  # noqa: B023
    for flag, values in options.given().items():
        if not any(flag in options_used(table, options) for table in tables.values()):
            shown = values[0] if values[0].startswith(PREDICTIONS) else flag
            raise unused(shown, lambda table: flag in table.takes)  # noqa: B023
    _check_combination(options)
    _check_model_names(options.models)


def unused(option: str, can_use: Callable[[Table], bool]) -> VeilbenchError:
    tables = {name: get_table(name) for name in TABLES}
    names = [
        name + " (with --annotated)" * (table.needs_annotated and option != "--annotated")
        for name, table in tables.items()
        if can_use(table)
    ]
    if not names:
        return VeilbenchError(f"No table can use {option}. Leave it out.")
    return VeilbenchError(f"No chosen table can use {option}. These can: {', '.join(names)}.")


def _check_combination(options: Options) -> None:
    """Some options only say how to run a system that another option names."""
    # A user's system runs in place of the profile's models.
    pretrained = options.models or not (options.baselines_only or options.own_systems)
    needs = {
        "--generated-rows": (options.llm, "--llm"),
        "--prompt": (options.llm, "--llm"),
        "--epochs": (pretrained or options.llm, "--model or --llm"),
        "--seed": (pretrained or options.llm, "--model or --llm"),
        "--toxic-label": (pretrained or options.classifiers, "--model or --classifier"),
    }
    for flag, (met, needed) in needs.items():
        if flag in options.given() and not met:
            raise VeilbenchError(f"{flag} has no use in this run. Give {needed}, or leave it out.")
    if options.models and options.baselines_only:
        raise VeilbenchError("--baselines-only runs no pretrained model. Leave out it or --model.")


def _check_model_names(models: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for model in models:
        if (first := seen.setdefault(public_name(model), model)) != model:
            raise VeilbenchError(
                f"{first} and {model} would share the column {public_name(model)}. "
                "Give the folders different names."
            )


def check_folder(options: Options, corpora: Iterable[ReleasedCorpus]) -> None:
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
