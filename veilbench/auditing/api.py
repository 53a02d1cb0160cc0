"""`audit`: which disguises break a model on a user's data, and what restoring wins back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from veilbench.auditing.plan import RATES, Plan, make_plan
from veilbench.auditing.predictions import PredictionsScorer, write_texts
from veilbench.auditing.report import prepare_folder, write_report
from veilbench.auditing.result import Audit
from veilbench.auditing.rows import Rows, load_rows
from veilbench.auditing.running import run_audit
from veilbench.errors import VeilbenchError, unknown_name
from veilbench.eval.metrics import THRESHOLD
from veilbench.files.options import ReadOptions
from veilbench.files.write.output import refuse_overwriting
from veilbench.models.user_classifier import load_user_classifier
from veilbench.obfuscation.recipe import Recipe


class Settings(TypedDict, total=False):
    """What decides the texts to score. Each has the meaning of the command's option."""

    column: str | None
    label: str | None
    toxic_value: object
    read: ReadOptions
    sample: int | None
    language: str | None
    recipes: str | Sequence[str | Path | Recipe] | None
    rates: Sequence[float] | None
    words: Sequence[str] | None
    restore: str | bool
    seed: int


def audit(
    data: Any,
    model: Any = None,
    *,
    out: str | Path | None = None,
    toxic_label: object = None,
    threshold: float = THRESHOLD,
    predictions: str | Path | None = None,
    score_column: str | None = None,
    **settings: Unpack[Settings],
) -> Audit:
    """Score `data` clean, disguised and restored. With `out`, write cells.csv and report.html.

    `data` is a path, a Hub id or a table in memory. `model` is a Hub id, a folder, or a function
    from a list of texts to the probability that each is toxic. In its place, `predictions` is a
    file of scores for the texts that `export_texts` wrote with the same settings.
    """
    if (model is None) == (predictions is None):
        raise VeilbenchError("Give either a model or a file of predictions.")
    if not 0 < threshold <= 1:
        raise VeilbenchError(f"The threshold must be above 0 and at most 1, not {threshold}.")
    rows, plan = _prepare(data, settings)
    if out is not None:
        prepare_folder(Path(out))
    labels = [str(label) for label in _several(toxic_label)] or None
    if predictions is None:
        result = run_audit(rows, plan, load_user_classifier(model, labels), threshold)
    else:
        scorer = PredictionsScorer(predictions, score_column, labels)
        result = run_audit(rows, plan, scorer, threshold)
    if out is not None:
        write_report(result, Path(out))
    return result


def export_texts(data: Any, path: str | Path, **settings: Unpack[Settings]) -> int:
    """Write every text that an audit would score, with an id, and return their number."""
    refuse_overwriting(Path(path), [data] if isinstance(data, str | Path) else [])
    rows, plan = _prepare(data, settings)
    trials = (trial for group in plan.trials(rows.texts) for trial in group)
    return write_texts(Path(path), (text for trial in trials for text in trial.texts))


def _prepare(data: Any, settings: Settings) -> tuple[Rows, Plan]:
    for name in settings.keys() - Settings.__annotations__.keys():
        raise unknown_name("setting", name, Settings.__annotations__)
    seed, rates = settings.get("seed", 0), settings.get("rates")
    rows = load_rows(
        data,
        settings.get("column"),
        settings.get("label"),
        _several(settings.get("toxic_value")),
        settings.get("read", ReadOptions()),
        settings.get("sample"),
        seed,
    )
    return rows, make_plan(
        rows.texts,
        settings.get("language"),
        _several(settings.get("recipes")),
        RATES if rates is None else _several(rates),
        settings.get("words"),
        settings.get("restore", True),
        seed,
    )


def _several(given: object) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str | Recipe):
        return list(given)
    return [] if given is None else [given]
