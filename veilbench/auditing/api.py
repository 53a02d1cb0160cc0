"""`audit`: which disguises break a model on a user's data, and what restoring wins back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from veilbench.auditing import exports
from veilbench.auditing.comparison import Comparison
from veilbench.auditing.examples import Example
from veilbench.auditing.plan import RATES, Plan, make_plan
from veilbench.auditing.predictions import PredictionsScorer
from veilbench.auditing.report import prepare_folder, write_report
from veilbench.auditing.result import Audit
from veilbench.auditing.rows import Rows, load_rows
from veilbench.auditing.running import run_audits
from veilbench.auditing.trials import outgrowing, trials
from veilbench.errors import VeilbenchError, checked_share, unknown_name
from veilbench.eval.metrics import THRESHOLD
from veilbench.files.options import ReadOptions
from veilbench.files.write.output import refuse_overwriting
from veilbench.models.user_classifier import UserClassifier, load_user_classifier
from veilbench.obfuscation.recipe import Recipe

FALSE_ALARM_RATE = 0.05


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
    restore: object
    min_confidence: float | None
    seed: int


class Options(Settings, total=False):
    """`Settings`, and what decides how the texts are scored and reported."""

    out: str | Path | None
    toxic_label: object
    threshold: float
    score_column: str | None
    search: int | None
    false_alarm_rate: float
    export_failures: str | Path | None


@overload
def audit(
    data: Any, model: list[Any] | tuple[Any, ...], **options: Unpack[Options]
) -> Comparison: ...
@overload
def audit(
    data: Any, *, predictions: list[str | Path], **options: Unpack[Options]
) -> Comparison: ...
@overload
def audit(
    data: Any,
    model: object = None,
    *,
    predictions: str | Path | None = None,
    **options: Unpack[Options],
) -> Audit: ...
def audit(
    data: Any, model: Any = None, *, predictions: Any = None, **options: Unpack[Options]
) -> Audit | Comparison:
    """Score `data` clean, disguised and restored. With `out`, write cells.csv and report.html.

    `data` is a path, a Hub id or a table in memory. `model` is a Hub id, a folder, or a function
    from a list of texts to the probability that each is toxic. In its place, `predictions` is a
    file of scores for the texts that `export_texts` wrote with the same settings. A list of
    either gives a `Comparison`. `search=N` spends up to N queries on each toxic row that is caught.
    """
    _refuse_unknown(options, Options)
    if (model is None) == (predictions is None):
        raise VeilbenchError("Give either a model or a file of predictions.")
    given = model if predictions is None else predictions
    is_list = isinstance(given, list | tuple)
    if not (sources := list(given) if is_list else [given]):
        raise VeilbenchError("The list of models is empty. Give at least one.")
    if not 0 < (threshold := options.get("threshold", THRESHOLD)) <= 1:
        raise VeilbenchError(f"The threshold must be above 0 and at most 1, not {threshold}.")
    rate = checked_share("false_alarm_rate", options.get("false_alarm_rate", FALSE_ALARM_RATE))
    budget = _checked_budget(options.get("search"), can_ask=predictions is None)
    out, failures_file = options.get("out"), options.get("export_failures")
    if failures_file is not None:
        refuse_overwriting(Path(failures_file), _paths([data, *sources]))
        exports.check_destination(Path(failures_file), exports.FAILURE_COLUMNS)

    rows, plan = _prepare(data, options)
    if out is not None:
        prepare_folder(Path(out))
    models = _load_models(sources, options, are_files=predictions is not None)
    evasions: list[Example] | None = None if failures_file is None else []
    audits = run_audits(rows, plan, models, threshold, budget, rate, evasions)
    comparison = Comparison(tuple(audits))
    if out is not None:
        write_report(comparison, Path(out))
    if failures_file is not None:
        exports.write_failures(Path(failures_file), rows, evasions or [])
    return comparison if is_list else audits[0]


def export_texts(data: Any, path: str | Path, **settings: Unpack[Settings]) -> int:
    """Write every text that an audit would score, with an id, and return their number."""
    _refuse_unknown(settings, Settings)
    refuse_overwriting(Path(path), _paths([data]))
    exports.check_destination(Path(path), exports.TEXT_COLUMNS)
    rows, plan = _prepare(data, settings)
    every_trial = (trial for group in trials(plan, rows.texts) for trial in group)
    return exports.write_texts(Path(path), (text for each in every_trial for text in each.texts))


def _prepare(data: Any, settings: Settings) -> tuple[Rows, Plan]:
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
    plan = make_plan(
        rows.texts,
        settings.get("language"),
        _several(settings.get("recipes")),
        RATES if rates is None else _several(rates),
        settings.get("words"),
        settings.get("restore", True),
        settings.get("min_confidence"),
        seed,
    )
    if too_long := outgrowing(plan, rows.texts):
        kept = [place for place in range(len(rows.texts)) if place not in too_long]
        languages = [plan.languages[place] for place in kept]
        disguised_as = [plan.disguised_as[place] for place in kept]
        return rows.only(kept), replace(plan, languages=languages, disguised_as=disguised_as)
    return rows, plan


def _load_models(
    sources: list[Any], options: Options, *, are_files: bool
) -> dict[str, UserClassifier]:
    """By name. Two models of one name are numbered."""
    models: dict[str, UserClassifier] = {}
    for number, (source, labels) in enumerate(_with_labels(sources, options.get("toxic_label")), 1):
        model = (
            PredictionsScorer(source, options.get("score_column"), labels)
            if are_files
            else load_user_classifier(source, labels)
        )
        models[f"{model.name} ({number})" if model.name in models else model.name] = model
    return models


def _with_labels(sources: list[Any], given: object) -> list[tuple[Any, list[str] | None]]:
    """Each model's toxic labels. `2=LABEL_1` is for the second of several alone."""
    numbers = [str(number) for number in range(1, len(sources) + 1)]
    labels: list[list[str]] = [[] for _ in sources]
    for label in map(str, _several(given)):
        number, _, name = label.partition("=")
        if name and number in numbers:
            labels[int(number) - 1].append(name)
        else:
            for each in labels:
                each.append(label)
    return [(source, found or None) for source, found in zip(sources, labels, strict=True)]


def _checked_budget(search: object, *, can_ask: bool) -> int | None:
    if search is None:
        return None
    if isinstance(search, bool) or not isinstance(search, Integral) or int(search) < 1:
        raise VeilbenchError(f"search must be a number of queries, such as 50, not {search!r}.")
    if not can_ask:
        raise VeilbenchError(
            "--search chooses each text from the answers so far, so it needs --model. Wrap the "
            "call to your model in a function, and pass --model file.py:name."
        )
    return int(search)


def _refuse_unknown(given: Mapping[str, object], known: type) -> None:
    for name in given.keys() - known.__annotations__.keys():
        raise unknown_name("setting", name, known.__annotations__)


def _paths(given: Iterable[object]) -> list[str | Path]:
    return [each for each in given if isinstance(each, str | Path)]


def _several(given: object) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str | Recipe):
        return list(given)
    return [] if given is None else [given]
