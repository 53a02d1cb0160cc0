"""For a system that runs elsewhere: export the texts that it must answer, and read its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from veilbench.errors import VeilbenchError
from veilbench.eval.checks import check_options, options_used, unused
from veilbench.eval.context import fingerprint
from veilbench.eval.loading import Named, Names
from veilbench.eval.metrics import Floats
from veilbench.eval.options import PREDICTIONS, Options
from veilbench.eval.own_systems import OwnClassifier, OwnRestorer, OwnSystemFailed
from veilbench.eval.run import open_tables
from veilbench.eval.tables.registry import get_table, select_tables
from veilbench.eval.tables.table import Table
from veilbench.files.options import ReadOptions
from veilbench.files.read.table import Wanted, read_columns
from veilbench.files.write.table import write_rows
from veilbench.models.answers import AnswerReader
from veilbench.results.signature import Signature

T = TypeVar("T")

_SYSTEMS = frozenset({"--classifier", "--method"})
_COLUMNS = [
    Wanted("id", "--predictions", required=False),
    Wanted("text", "--predictions", required=False),
    Wanted(None, "--predictions", ("score", "probability", "prediction"), required=False),
    Wanted("restored", "--predictions", required=False),
]


def text_id(text: str) -> str:
    """A hash, so that no answer can land on another text. The letter keeps it a string."""
    return "t" + sha256(text.encode(errors="replace")).hexdigest()[:20]


def export_texts(path: Path, names: Sequence[str], options: Options) -> int:
    """Write each distinct text that the tables would give a classifier or a restorer."""
    if path.exists():
        raise VeilbenchError(f"{path} exists, and may hold answers. Delete it, or give a new name.")
    if others := sorted(options.given().keys() - {"--method", "--recipe", "--annotated"}):
        raise VeilbenchError(f"--export runs no model, so it cannot use {others[0]}. Leave it out.")
    texts: dict[str, None] = {}

    def classify(asked: Sequence[str]) -> tuple[Floats, list[bool]]:
        return np.zeros(len(restore(asked))), [False] * len(asked)

    def restore(asked: Sequence[str]) -> list[str]:
        texts.update(dict.fromkeys(asked))
        return list(asked)

    tables = {name: get_table(name) for name in select_tables(names)}
    with TemporaryDirectory() as scratch:
        listening = replace(
            options,
            out=Path(scratch),
            classifiers=(OwnClassifier("export", "", "", classify, "export", Signature()),),
            restorers=(*options.restorers, OwnRestorer("export", "export", "", restore)),
        )
        tables = {n: t for n, t in tables.items() if _SYSTEMS & options_used(t, listening)}
        if not tables:
            raise unused("--export", _takes_a_system)
        check_options(tables, options)
        for context in open_tables(tables, listening, all_needed=bool(names)):
            context.uses_stored = True
            list(tables[context.table].compute(context))
    return write_rows(path, ["id", "text"], ([text_id(t), t] for t in texts), guarded=True)


def _takes_a_system(table: Table) -> bool:
    return bool(_SYSTEMS & table.takes)


def read_predictions(
    given: Named, names: Names, toxic_labels: Sequence[str]
) -> OwnClassifier | OwnRestorer:
    """A file with a column `score` is a classifier, and one with `restored` is a restorer."""
    file = Path(given.spec).name
    ids, texts, scores, restored = read_columns(given.spec, _COLUMNS, ReadOptions(guarded=True))
    if bool(scores.name) == bool(restored.name) or not (ids.name or texts.name):
        raise VeilbenchError(
            f"{file} needs the column id that --export wrote, and one of score (for a classifier) "
            "and restored (for a restorer)."
        )
    keys = _keys(file, ids.values, texts.values)
    answers = scores.values if scores.name else restored.values
    for number, answer in enumerate(answers, 1):
        if answer in (None, "") if scores.name else not isinstance(answer, str):
            column = scores.name or restored.name
            raise VeilbenchError(f"Row {number} of {file} has no {column}. Answer every text.")
    if scores.name:
        try:
            answers = AnswerReader(toxic_labels).probabilities(answers)
        except VeilbenchError as error:
            raise VeilbenchError(f"{file}: {error}") from None
    by_id: dict[str, Any] = {}
    for key, answer in zip(keys, answers, strict=True):
        if by_id.setdefault(key, answer) != answer:
            raise VeilbenchError(f"{file} gives the text {key} two answers. Keep one.")
    name, version = names.claim(given.chosen_name or file), fingerprint(by_id)
    about = name, f"{name}@{version[:12]}", PREDICTIONS + given.argument(file)
    if restored.name:
        return OwnRestorer(*about, lambda asked: _look_up(file, by_id, asked))
    return OwnClassifier(
        *about,
        lambda asked: (np.array(_look_up(file, by_id, asked)), [False] * len(asked)),
        version,
        Signature({"toxic": toxic_labels}),
    )


def _keys(file: str, ids: Sequence[object], texts: Sequence[object]) -> list[str]:
    keys = []
    for number, (given, text) in enumerate(zip(ids, texts, strict=True), 1):
        of_text = None if text is None else text_id(str(text))
        key = of_text if given is None else str(given).strip()
        if key is None or of_text not in (None, key):
            raise VeilbenchError(
                f"Row {number} of {file} is stale: its id is not that of its text. Keep both as "
                "--export wrote them, or keep the id alone."
            )
        keys.append(key)
    return keys


def _look_up(file: str, answers: Mapping[str, T], texts: Sequence[str]) -> list[T]:
    keys = list(map(text_id, texts))
    if missing := [key for key in keys if key not in answers]:
        raise OwnSystemFailed(
            f"{file} has no answer for {len(missing):,} or more texts, such as id {missing[0]}. "
            "Rows are missing, or it is stale: export again with the same tables, release and "
            "options, and answer every row."
        )
    return [answers[key] for key in keys]
