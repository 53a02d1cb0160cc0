"""Small tables for the `obfuscate`, `restore` and `audit` commands, and ways to run those."""

import csv
import json
import os
import signal
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from openpyxl.utils.escape import unescape

from veilbench.cli.main import main
from veilbench.errors import VeilbenchError
from veilbench.files.run.transforms import Obfuscation


def write_csv(path, rows, **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_xlsx(path, **sheets):
    """With shared strings and escaped control characters, as Excel saves it."""
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def read_rows(path):
    """Read with none of our code, and with edits as lists in every format."""
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    if path.suffix == ".jsonl":
        return list(map(json.loads, path.read_bytes().splitlines()))
    if path.suffix == ".xlsx":
        names, *lines = openpyxl.load_workbook(path).active.values
        cells = (
            [unescape(c) if isinstance(c, str) else "" if c is None else c for c in line]
            for line in lines
        )
        rows = [dict(zip(names, line, strict=True)) for line in cells]
    else:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    lists = ("_edits", "_confidences")
    return [{k: json.loads(v) if k.endswith(lists) else v for k, v in row.items()} for row in rows]


def run(*arguments):
    return main([str(argument) for argument in arguments])


def obfuscated(source, out, *options, recipe="en/substitution"):
    assert run("obfuscate", source, "--recipe", recipe, "--out", out, *options) == 0
    return read_rows(out) if out.is_file() else None


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail, and give its message."""

    def refused(*arguments):
        capsys.readouterr()
        assert run(*arguments) == 1
        return capsys.readouterr().err

    return refused


@dataclass(frozen=True)
class Faulty:
    """Obfuscates, and notes each batch in `folder`.

    On a batch with the word FAULT it dies once if the file `die` is there, or fails if `fail` is.
    """

    folder: Path

    def __call__(self, texts, keys, variant):
        if any("FAULT" in text for text in texts):
            if (self.folder / "die").exists():
                (self.folder / "die").unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            if (self.folder / "fail").exists():
                raise VeilbenchError("told to fail")
        with (self.folder / "seen").open("a") as file:
            file.write(f"{texts[0]}\n")
        return Obfuscation("en/substitution")(texts, keys, variant)
