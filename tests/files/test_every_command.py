"""Each command gives the same result however the same rows were saved."""

import json

import pytest

from tests.support.tables import read_rows, run, write_csv, write_jsonl, write_xlsx
from veilbench import restore

ROWS = [["text", "label"], ["you idiot", 1], ["what a l0ser", 1], ["nice café", 0]]
OBJECTS = [{"text": text, "label": label} for text, label in ROWS[1:]]
MODEL = "def score(texts): return [float('idiot' in text) for text in texts]"


def saved_as(folder, form):
    """The file, and the options that it needs."""
    if form == "xlsx":
        return write_xlsx(folder / "a.xlsx", Notes=[["About"]], May=ROWS), "--sheet", "May"
    if form == "nested":
        path = write_jsonl(folder / "a.jsonl", [{"message": row} for row in OBJECTS])
        return path, "--column", "message.text"
    if form == "array":
        (folder / "a.json").write_text(json.dumps(OBJECTS, indent=2))
        return (folder / "a.json",)
    path = write_csv(folder / "a.txt", ROWS, delimiter="\t")
    path.write_text(path.read_text("utf-8"), "utf-16", newline="\r\n")
    return path, "--format", "tsv"


each_form = pytest.mark.parametrize("form", ["xlsx", "nested", "array", "utf-16"])


@each_form
@pytest.mark.parametrize(
    ("command", "column"),
    [("obfuscate --recipe en/substitution", "obfuscated"), ("restore --method nfkd", "restored")],
)
def test_obfuscate_and_restore(tmp_path, form, command, column):
    results, out = [], tmp_path / "out.json"
    for source in (saved_as(tmp_path, form), [write_csv(tmp_path / "plain.csv", ROWS)]):
        assert run(*command.split(), *source, "--out", out) == 0
        results.append([row[column] for row in read_rows(out)])
    assert results[0] == results[1]
    assert len(results[0]) == 3


@each_form
def test_audit(tmp_path, form):
    (tmp_path / "model.py").write_text(MODEL)
    options = ["--model", f"{tmp_path}/model.py:score", "--recipe", "en/spacing", "--rates"]
    options += ["--restore", "none", "--out", out := tmp_path / "audit"]
    label = ["--label", "message.label"] if form == "nested" else []
    assert run("audit", *saved_as(tmp_path, form), *label, *options) == 0
    cells = {(c["row"], c["metric"]): c["value"] for c in read_rows(out / "cells.csv")}
    assert float(cells["clean", "recall"]) == 0.5


@pytest.mark.parametrize("format", ["csv", "xlsx", "json", "parquet"])
@pytest.mark.parametrize("method", ["homoglyph", "nfkd"])
def test_confidences_reach_every_format(tmp_path, format, method):
    texts = ["you сlown ｆool", "fine"]
    source = write_csv(tmp_path / "in.csv", [["text"], *zip(texts)])
    out = tmp_path / f"out.{format}"
    assert run("restore", source, "--method", method, "--out", out) == 0
    expected = [list(restore(text, method).confidences) for text in texts]
    assert expected[0]
    assert [row["restored_confidences"] for row in read_rows(out)] == expected
