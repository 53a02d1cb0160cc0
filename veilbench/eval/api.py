"""`evaluate`: run tables, on the papers' systems or on your own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.eval.annotated import Annotated, read_annotated
from veilbench.eval.exchange import export_texts, read_predictions
from veilbench.eval.loading import Names, as_tuple, named, own_classifier, own_recipe, own_restorer
from veilbench.eval.options import Options
from veilbench.eval.own_prompts import read_prompts
from veilbench.eval.own_systems import OwnClassifier
from veilbench.eval.report.files import REPORT_FILE
from veilbench.eval.run import Finished, run_tables
from veilbench.results.cells import Cell
from veilbench.results.folder import read_results

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM


@dataclass(frozen=True)
class Evaluation:
    tables: list[str]
    """The tables that were run."""
    cells: list[Cell]
    """Their cells, with the stored ones and those of earlier runs into the same folder."""
    report: Path
    problems: list[str]
    exported: int = 0
    """How many texts `export` wrote."""

    def cell(self, table: str, row: str, column: str, metric: str) -> Cell:
        found = self.cells
        wanted = {"table": table, "row": row, "column": column, "metric": metric}
        for field, name in wanted.items():
            names = dict.fromkeys(getattr(cell, field) for cell in found)
            if name not in names:
                raise unknown_name(field, name, names)
            found = [cell for cell in found if getattr(cell, field) == name]
        return found[0]


class EvaluationIncomplete(VeilbenchError):
    """Something that was asked for could not be done. `evaluation` holds what was."""

    def __init__(self, evaluation: Evaluation) -> None:
        super().__init__("\n".join(evaluation.problems))
        self.evaluation = evaluation


def evaluate(
    tables: str | Sequence[str] = (),
    *,
    release: str | Path = "out/release",
    out: str | Path = "out/eval",
    classifier: Any = None,
    method: Any = None,
    recipe: Any = None,
    export: str | Path | None = None,
    predictions: Any = None,
    profile: str | None = None,
    model: str | Path | Sequence[str | Path] = (),
    baselines_only: bool = False,
    epochs: int | None = None,
    seed: int | Sequence[int] = (),
    trained_on: str | Sequence[str] = (),
    toxic_label: str | Sequence[str] = (),
    annotated: str | Path | Annotated | None = None,
    generated_rows: int | None = None,
    llm: "LLM | None" = None,
    prompt: Any = None,
) -> Evaluation:
    """Do what `veilbench eval` does: the keywords are its options.

    `classifier`, `method` and `recipe` each take what the command line takes, or the object
    itself. For several, give a list, or a dict from the names that they should have. If anything
    cannot be done this raises `VeilbenchError`, and the finished tables stay in `out`.
    """
    if export and predictions:
        raise VeilbenchError("Run with --export first, and then with --predictions.")
    names, toxic_labels = Names(), as_tuple(toxic_label)
    systems = [
        *(own_classifier(given, names, toxic_labels) for given in named(classifier)),
        *(own_restorer(given, names) for given in named(method)),
        *(read_predictions(given, names, toxic_labels) for given in named(predictions)),
    ]
    options = Options(
        release=str(release),
        out=Path(out),
        profile=profile,
        models=tuple(map(str, as_tuple(model))),
        baselines_only=baselines_only,
        epochs=epochs,
        seeds=tuple(dict.fromkeys(as_tuple(seed))),
        training_sets=as_tuple(trained_on),
        toxic_labels=toxic_labels,
        classifiers=tuple(own for own in systems if isinstance(own, OwnClassifier)),
        restorers=tuple(own for own in systems if not isinstance(own, OwnClassifier)),
        recipes=tuple(own_recipe(given, names) for given in named(recipe)),
        annotated=read_annotated(Path(annotated))
        if isinstance(annotated, str | Path)
        else annotated,
        generated_rows=generated_rows,
        llm=llm,
        prompts=read_prompts(list(named(prompt))),
    )
    if export:
        exported = export_texts(Path(export), as_tuple(tables), options)
        return Evaluation([], [], options.out / REPORT_FILE, [], exported)
    return evaluation_of(run_tables(as_tuple(tables), options), options.out)


def evaluation_of(finished: Finished, out: Path) -> Evaluation:
    cells = [cell for cell in read_results(out).cells if cell.table in finished.tables]
    evaluation = Evaluation(finished.tables, cells, out / REPORT_FILE, finished.problems)
    if evaluation.problems:
        raise EvaluationIncomplete(evaluation)
    return evaluation
