import shutil
from pathlib import Path

import pytest
from datasets import load_dataset

from tests.support.publishing import change_manifest
from veilbench import VeilbenchError, build
from veilbench.builders.custom.masking import mask_addresses
from veilbench.cli.main import main
from veilbench.storage.release import read_release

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
        (DEFINITION + 'id_column = "email"', ROWS, "id of row 1 is an e-mail address"),
        (DEFINITION + 'id_column = "Toxic"', ROWS, "checks failed"),
        (DEFINITION.replace("en/font", "ko/liaison"), ROWS, "ko/liaison changed no row"),
        (DEFINITION.replace("en/font", "absent.toml"), ROWS, "absent.toml"),
        (DEFINITION.replace("en/font", "os:getcwd"), ROWS, "Unknown recipe"),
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


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("ask ann.lee+x@example.co.uk, clown", "ask <user>, clown"),
        ("@ann_1 and RT@bob: hi", "<user> and RT<user>: hi"),
        ("(see https://example.com/@ann?x=1).", "(see <url>)."),
        ("www.example.de or example.org/ann!", "<url> or <url>!"),
        ("josé@example.es y @niño", "<user> y <user>"),
        ("@민수 바보 https://example.kr/민수", "<user> 바보 <url>"),
        ("tr@sh <user> <url> e.g. 1.5", "tr@sh <user> <url> e.g. 1.5"),
    ],
)
def test_addresses_are_masked(text, masked):
    assert mask_addresses(text) == masked


@pytest.mark.parametrize("keep", [False, True])
def test_addresses_are_released_only_when_asked(tmp_path, keep):
    rows = [row.replace("number", "@ann ann@example.com https://example.com/ann") for row in ROWS]
    definition = define(tmp_path, DEFINITION + "keep_addresses = true" * keep, rows)
    folder = build(definition, tmp_path / "out")["comments"]
    for _, _, table in read_release(folder).splits():
        assert ("ann" in str(table.to_pylist())) == keep
    assert ("are replaced by `<user>`" in (folder / "README.md").read_text("utf-8")) != keep
    assert main(["verify", str(folder), "--sources", str(tmp_path / "data")]) == 0


def test_the_readers_options_are_passed_on(tmp_path):
    definition = define(tmp_path, DEFINITION + 'skip_lines = 2\ndelimiter = "~"')
    lines = ["Export", "of May", "ref~Comment~Toxic~email", *(r.replace(";", "~") for r in ROWS)]
    (tmp_path / "data/in.csv").write_text("\n".join(lines))
    folder = build(definition, tmp_path / "out")["comments"]
    texts = [t for _, _, rows in read_release(folder).splits("clean") for t in rows["text"]]
    assert sorted(map(str, texts)) == sorted(row.split(";")[1] for row in ROWS)


def test_a_toml_recipe_is_a_config_and_verifies_without_its_file(tmp_path):
    definition = define(tmp_path, DEFINITION.replace("en/font", "my stars.toml"))
    (tmp_path / "my stars.toml").write_text("[techniques]\nmasking = 1")
    folder = build(definition, tmp_path / "out")["comments"]
    (tmp_path / "my stars.toml").unlink()
    edits = read_release(folder).tables["my_stars"]["train"]["edits"].to_pylist()
    assert {rule for row in edits for edit in row for rule in edit["rules"]} == {"masking"}
    assert main(["verify", str(folder), "--sources", str(tmp_path / "data")]) == 0


def test_other_rows_under_the_same_version_are_pointed_out(tmp_path, caplog):
    definition = define(tmp_path)
    build(definition, tmp_path / "out")
    Path(definition).write_text(DEFINITION + "test_share = 0.4")
    build(definition, tmp_path / "out")
    assert "held other rows under version 1.0.0" in caplog.text
