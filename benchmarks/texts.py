"""Time a recipe, a restorer or a peer on texts, through one interface."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import veilbench
from benchmarks.bench import Bench
from benchmarks.inputs import Input, save_corpus, texts_of
from benchmarks.meter import Reading, apart, time_call, time_veilbench
from benchmarks.peers import PEERS, TextFunction

ENGLISH_RATE = 0.3
RESTORE = "restore "
_PILOT_TEXTS = 300
_WARM_UP = "wаrm up the t4bles, plese 시쟉해 보자"


def time_texts(work: str, interface: str, source: Input, bench: Bench) -> Reading:
    """A batch cannot be stopped midway, so it is cut beforehand to what fits in the time."""
    save_corpus(bench, source)
    size = source.size
    if size > 1:
        pace = _pace(bench, work, source._replace(size=0))
        size = max(2, min(size, round(pace * bench.seconds)))
    workers = {"CLI": 1, "CLI x2": 2}.get(interface)
    path = bench.scratch / f"{source._replace(size=size)}.{'parquet' if workers else 'json'}"
    if not path.exists():
        apart(_save_texts, bench, source, size, path)
    if not workers:
        return apart(_time_in_python, work, interface, path)
    if work.startswith(RESTORE):
        command = ["restore", "--method", work.removeprefix(RESTORE)]
    else:
        rate = _rate(work)
        command = ["obfuscate", "--recipe", work, *(["--rate", rate] if rate else [])]
    out = bench.scratch / "out.parquet"
    out.unlink(missing_ok=True)
    options = ("--column", "text", "--out", out, "--workers", workers)
    return time_veilbench(*command, path, *options, items=size)


def _rate(recipe: str) -> float | None:
    return ENGLISH_RATE if recipe.startswith("en/") else None


@cache
def _pace(bench: Bench, work: str, source: Input) -> float:
    return apart(_pilot, bench, work, source)


def _pilot(bench: Bench, work: str, source: Input) -> float:
    texts = texts_of(bench, source, 3 if source.long else _PILOT_TEXTS, spare=True)
    run = _runner(work, "single")
    run([_WARM_UP])
    return len(texts) / time_call(partial(run, texts), len(texts)).cpu_seconds


def _save_texts(bench: Bench, source: Input, size: int, path: Path) -> None:
    texts = texts_of(bench, source, size)
    if path.suffix == ".json":
        path.write_text(json.dumps(texts))
    else:
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.table({"text": texts}), path)


def _time_in_python(work: str, interface: str, path: Path) -> Reading:
    texts = json.loads(path.read_text())
    warm_up = [_WARM_UP]
    if interface == "Dataset.map":
        import datasets

        datasets.disable_progress_bars()
        texts, warm_up = (datasets.Dataset.from_dict({"text": each}) for each in (texts, warm_up))
    if len(texts) == 1:
        # For one text, the wait is the imports and tables.
        return time_call(lambda: _runner(work, interface)(texts), 1)
    run = _runner(work, interface)
    run(warm_up)
    return time_call(partial(run, texts), len(texts))


def _runner(work: str, interface: str) -> Callable:
    if work in PEERS:
        return partial(_one_by_one, PEERS[work]())
    if work.startswith(RESTORE):
        method = work.removeprefix(RESTORE)
        if interface == "single":
            return partial(_one_by_one, partial(veilbench.restore, method=method))
        if interface == "batch":
            return partial(veilbench.restore_batch, method=method)
        return lambda rows: rows.map(partial(_restored_column, method), batched=True)
    options = {"recipe": work, "rate": _rate(work)}
    if interface == "single":
        return partial(_one_by_one, partial(veilbench.obfuscate, **options))
    batched = veilbench.obfuscate_batch if interface == "batch" else veilbench.obfuscate_dataset
    return partial(batched, **options)


def _one_by_one(function: TextFunction, texts: list[str]) -> None:
    for text in texts:
        function(text)


def _restored_column(method: str, batch: dict[str, list[str]]) -> dict[str, list[str]]:
    return {"restored": [each.text for each in veilbench.restore_batch(batch["text"], method)]}
