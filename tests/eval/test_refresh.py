"""Results after one of our restorers has changed."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.support.tiny_model import tiny_classifier
from veilbench.eval.report import html
from veilbench.eval.systems import restorers, weights
from veilbench.models import fine_tuning
from veilbench.results import staleness
from veilbench.results.folder import read_results

FORMAT_1 = Path(__file__).parent / "format_1"
"""What veilbench 1.0.0 wrote for two tables on the sample, with --baselines-only."""


@pytest.fixture(autouse=True)
def quick_and_private(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "_figure", lambda *_: None)
    monkeypatch.setattr(weights, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


def change_the_english_restorer(monkeypatch, version):
    stamp = staleness.method_stamp
    for module in staleness, restorers:
        monkeypatch.setattr(
            module, "method_stamp", lambda m: f"en@{version}" if m == "en" else stamp(m)
        )
    monkeypatch.setattr(restorers, "_by_method", lambda _, texts: [f"{version} {t}" for t in texts])


def cells_in(tmp_path):
    return {cell.key: cell for cell in read_results(tmp_path / "out").cells}


def test_a_refresh_measures_what_needs_no_training_and_keeps_the_rest(
    run_eval, tmp_path, monkeypatch, capsys
):
    tiny_classifier(tmp_path / "tiny")
    assert run_eval("davidson-6", "--model", "tiny", "--profile", "cpu") == 0
    before = cells_in(tmp_path)
    restored = {key for key, cell in before.items() if cell.restorer}
    assert restored == {k for k, c in before.items() if "restored" in c.row and c.value is not None}
    assert run_eval("--refresh") == 0
    assert "Nothing in" in capsys.readouterr().out
    monkeypatch.setattr(fine_tuning, "fine_tune", lambda *_, **__: pytest.fail("it trained"))

    change_the_english_restorer(monkeypatch, "two")
    assert run_eval("--refresh") == 0
    after = cells_in(tmp_path)
    assert {key for key in after if after[key] != before[key]} == restored
    assert {(after[key].restorer, after[key].value is None) for key in restored} == {
        ("en@two", False)
    }

    shutil.rmtree(tmp_path / "cache")
    change_the_english_restorer(monkeypatch, "three")
    assert run_eval("--refresh") == 0
    after = cells_in(tmp_path)
    assert {key for key in after if after[key] != before[key]} == restored
    assert all((after[key].status == "not run") == key[2].startswith("tiny") for key in restored)


def test_results_of_format_1_open_whole_and_say_what_restored_them(run_eval, tmp_path):
    out = tmp_path / "out"
    shutil.copytree(FORMAT_1, out)
    assert json.loads((out / "results.json").read_bytes())["format"] == 1
    with (out / "cells.csv").open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    before = cells_in(tmp_path)
    assert len(before) == len(lines)
    for cell, line in zip(before.values(), lines, strict=True):
        for name, text in line.items():
            value = getattr(cell, name)
            assert value == (text if isinstance(value, str) else float(text) if text else None)
    stamps = {(cell.table, cell.restorer) for cell in before.values() if cell.restorer}
    assert stamps == {("davidson-6", "en@1.0.0"), ("kotox-5", "ko@1.0.0")}

    assert run_eval("--refresh") == 0
    after = cells_in(tmp_path)
    assert after.keys() == before.keys()
    for key, cell in before.items():
        if cell.restorer:
            assert after[key].value is not None and after[key].restorer != cell.restorer
        else:
            assert after[key] == cell
