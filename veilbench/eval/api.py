"""`evaluate`: run tables, on the papers' systems or on your own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.eval.annotated import Annotated, read_annotated
from veilbench.eval.loading import Names, as_tuple, named, own_restorer
from veilbench.eval.options import Options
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
    method: Any = None,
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
) -> Evaluation:
    """Do what `veilbench eval` does: the keywords are its options.

    `classifier`, `method` and `recipe` each take what the command line takes, or the object
    itself. For several, give a list, or a dict from the names that they should have.
    """
    names = Names()
    options = Options(
        release=str(release),
        out=Path(out),
        profile=profile,
        models=tuple(map(str, as_tuple(model))),
        baselines_only=baselines_only,
        epochs=epochs,
        seeds=tuple(dict.fromkeys(as_tuple(seed))),
        training_sets=as_tuple(trained_on),
        toxic_labels=as_tuple(toxic_label),
        restorers=tuple(own_restorer(given, names) for given in named(method)),
        annotated=read_annotated(Path(annotated))
        if isinstance(annotated, str | Path)
        else annotated,
        generated_rows=generated_rows,
        llm=llm,
    )
    return evaluation_of(run_tables(as_tuple(tables), options), options.out)


def evaluation_of(finished: Finished, out: Path) -> Evaluation:
    cells = [cell for cell in read_results(out).cells if cell.table in finished.tables]
    evaluation = Evaluation(finished.tables, cells, out / REPORT_FILE, finished.problems)
    if evaluation.problems:
        raise EvaluationIncomplete(evaluation)
    return evaluation
