import json
from pathlib import Path

import pytest

import veilbench
from veilbench.cli import fit
from veilbench.cli.main import main


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text('{"text": "you сlоwn, сreeр"}\n{"text": null}\n', "utf-8")


def restored_rows(*options):
    assert main(["restore", "in.jsonl", "--out", "out.jsonl", *options]) == 0
    return [json.loads(line) for line in Path("out.jsonl").read_text("utf-8").splitlines()]


def test_the_options_reach_the_restorer_and_each_edit_has_a_confidence():
    Path("keep.txt").write_text("сreeр\n", "utf-8")
    row, missing = restored_rows("--method", "homoglyph", "--keep", "keep.txt")
    assert row["restored"] == "you clown, сreeр"
    assert len(row["restored_confidences"]) == len(row["restored_edits"]) == 1
    assert missing["restored"] is None


def test_a_users_function_runs_in_workers_and_is_loaded_anew_for_each_run():
    for case, workers in ("upper", "2"), ("title", "1"), ("lower", "1"):
        Path("mine.py").write_text(f"def fix(texts): return [t.{case}() for t in texts]")
        row, _ = restored_rows("--method", "mine.py:fix", "--workers", workers)
        assert row["restored"] == getattr("you сlоwn, сreeр", case)()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method nfc --min-confidence 0", "--min-confidence does not apply to 'nfc'"),
        ("--method en --min-confidence 90", "from 0 to 1"),
        ("--method en --words nowhere.txt", "nowhere.txt"),
        ("--method mine.py:fix", "Cannot load 'fix' from mine.py"),
        ("--method en --keep keep.txt --out keep.txt", "keep.txt"),
    ],
)
def test_bad_options_are_explained(capsys, options, message):
    Path("keep.txt").write_text("l0ser\n")
    assert main(["restore", "in.jsonl", *options.split()]) == 1
    assert message in capsys.readouterr().err
    assert Path("keep.txt").read_text() == "l0ser\n"


def test_fit_never_writes_into_the_package(capsys):
    inside = Path(veilbench.__file__).parent / "restoration"
    assert main(["fit", "homoglyph", "--out", str(inside)]) == 1
    assert "inside veilbench itself" in capsys.readouterr().err


def test_a_failed_fit_leaves_the_earlier_one_whole(monkeypatch):
    def failing(language, sources, out):
        (out / "statistics.json").write_text("half")
        raise veilbench.VeilbenchError("stopped")

    failing.__name__ = "fit"
    monkeypatch.setattr(fit, "resolve_name", lambda name: failing)
    earlier = Path("fitted-homoglyph/statistics.json")
    earlier.parent.mkdir()
    earlier.write_text("whole")
    assert main(["fit", "homoglyph"]) == 1
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["whole"]
