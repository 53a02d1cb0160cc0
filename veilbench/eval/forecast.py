"""Say what a run will train, and for how long, before it trains anything."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.planned import Planned
from veilbench.eval.tables.table import Table

log = logging.getLogger(__name__)

_LISTED_SETS = 6


def forecast(tables: Mapping[str, Table], contexts: Sequence[Context]) -> None:
    planned = rehearse(tables, contexts)
    if not planned:
        return
    from veilbench.models.device import best_device

    device = best_device()
    log.info("To train, on %s in %s: %s", *device, _counted(len(planned), "run"))
    groups: dict[tuple[str, object], list[Planned]] = {}
    for run in planned:
        groups.setdefault((run.model, run.settings), []).append(run)
    times = [_announce(runs) for runs in groups.values()]
    if timed := [seconds for seconds in times if seconds is not None]:
        rest = ", and what could not be timed" * (len(timed) < len(times))
        log.info(
            "Training will take %s%s. Scoring and LLM replies come on top.",
            duration(sum(timed)),
            rest,
        )


def rehearse(tables: Mapping[str, Table], contexts: Sequence[Context]) -> list[Planned]:
    """Go through the tables with no model running: only they know what they train on.

    What the restorers do here is kept for the run itself.
    """
    planned: dict[str, Planned] = {}
    for context in contexts:
        table, options = tables[context.table], context.options
        pretrained = options.models or not (options.baselines_only or options.own_systems)
        if "--epochs" in table.takes and (pretrained or options.llm):
            rehearsal = replace(context, planned=planned, problems=[], training_sets=[])
            # The run itself meets the same error, and reports it.
            with suppress(VeilbenchError):
                list(table.compute(rehearsal))
    return list(planned.values())


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 90:
        return f"about {minutes} min" if seconds >= 60 else "under a minute"
    return (
        f"about {minutes / 60:.1f} h" if minutes < 48 * 60 else f"about {minutes / 1440:.1f} days"
    )


def _announce(runs: list[Planned]) -> float | None:
    first = runs[0]
    sets = list(dict.fromkeys(f"{run.trained_on} ({run.rows:,} rows)" for run in runs))
    more = f" and {len(sets) - _LISTED_SETS} more sets" * (len(sets) > _LISTED_SETS)
    try:
        seconds = first.measure([run.data for run in runs])
        time = duration(seconds)
    except VeilbenchError as error:
        seconds, time = None, f"not timed. {error}"
    log.info(
        "  %s, %s of %s, on %s: %s",
        first.model,
        _counted(len(runs), "run"),
        _counted(first.settings.epochs, "epoch"),
        ", ".join(sets[:_LISTED_SETS]) + more,
        time,
    )
    return seconds


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
