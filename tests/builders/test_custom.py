import shutil

import pytest
from datasets import load_dataset

from tests.support.publishing import change_manifest
from veilbench import VeilbenchError, build
from veilbench.cli.main import main

DEFINITION = 'name = "comments"\nfile = "data/in.csv"\nrecipes = ["en/mixed", "en/font"]\n'
ROWS = [f"00{n};you clown number {n};yes;ann@example.com" for n in range(5)] + [
    f"01{n};lovely weather on day {n};no;bob@example.com" for n in range(5)
]


def define(folder, definition=DEFINITION, rows=ROWS):
    (folder / "data").mkdir()
    (folder / "data/in.csv").write_text(
        "\r\n".join(["ref;Comment;Toxic;email", *rows]), "utf-8-sig"
    )
    (folder / "corpus.toml").write_text(definition)
    return str(folder / "corpus.toml")


def test_a_users_corpus_builds_loads_validates_and_verifies(tmp_path):
    folder = build(define(tmp_path, DEFINITION + 'id_column = "ref"'), tmp_path / "out")["comments"]
    dataset = load_dataset(str(folder), "en_mixed")
    assert sorted(dataset["test"]["label"]) == [0, 1]
    assert dataset["train"].column_names == ["id", "text", "original", "label", "edits"]
    assert all(row["id"].startswith("0") and row["edits"] for row in dataset["train"])
    assert str(tmp_path) not in (folder / "manifest.json").read_text()
    assert main(["validate", str(folder)]) == 0
    assert main(["verify", str(folder), "--sources", str(tmp_path / "data")]) == 0


@pytest.mark.parametrize(
    ("definition", "rows", "message"),
    [
        (DEFINITION + "colour = 1", ROWS, "colour: Extra inputs"),
        (DEFINITION.replace("en/font", "en/fonts"), ROWS, "Did you mean 'en/font'"),
        (DEFINITION.replace("in.csv", "other.csv"), ROWS, "no file"),
        (DEFINITION, [*ROWS, "020;no label;;"], "Row 11"),
        (DEFINITION, ROWS[:1], "too few"),
        (DEFINITION + 'id_column = "email"', ROWS, "checks failed"),
    ],
)
def test_a_fault_is_explained(tmp_path, definition, rows, message):
    with pytest.raises(VeilbenchError, match=message):
        build(define(tmp_path, definition, rows), tmp_path / "out")


def test_a_users_corpus_has_no_sample_and_needs_a_folder_of_its_own(tmp_path):
    definition = define(tmp_path, DEFINITION.replace("comments", "kotox"))
    with pytest.raises(VeilbenchError, match="has no sample"):
        build(definition, tmp_path / "out", sample=True)
    with pytest.raises(VeilbenchError, match="share a name"):
        build([definition, shutil.copy(definition, f"{definition}.toml")], tmp_path / "out")


@pytest.mark.parametrize("definition", [None, {"name": "comments"}])
def test_a_damaged_definition_in_a_manifest_is_explained(tmp_path, definition, capsys):
    folder = build(define(tmp_path), tmp_path / "out")["comments"]
    change_manifest(folder, parameters={"definition": definition})
    assert main(["validate", str(folder)]) == 1
    assert "manifest.json: " in capsys.readouterr().err
