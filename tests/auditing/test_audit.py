import csv
import sys

import datasets
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from tests.support.browser import open_page
from tests.support.tables import read_rows, run, write_csv, write_jsonl
from veilbench import Edit, VeilbenchError, audit, obfuscate_batch, restore_batch
from veilbench.auditing.highlighting import stretches

TOXIC = [f"you {insult} number {n}" for n in range(6) for insult in ("idiot", "loser", "clown")]
HARMLESS = [f"what a lovely day {n}" for n in range(9)] + ["the idiot is a novel"]
DATA = {"text": TOXIC + HARMLESS, "label": [1] * len(TOXIC) + [0] * len(HARMLESS)}
RECIPE = "en/substitution"
QUICK = {"recipes": RECIPE, "rates": [], "restore": False}
QUICK_OPTIONS = ("--recipe", RECIPE, "--restore", "none", "--rates")
MODEL_FILE = """
WORDS = {"idiot", "loser"}
def score(texts):
    return [bool(WORDS & set(text.split())) for text in texts]
"""


def keywords(texts):
    """Knows two of the three insults."""
    return [0.9 if "idiot" in text or "loser" in text else 0.1 for text in texts]


def flags(texts):
    return [score > 0.5 for score in keywords(texts)]


@pytest.fixture
def source(tmp_path):
    return write_csv(tmp_path / "rows.csv", [DATA, *zip(*DATA.values(), strict=True)])


@pytest.fixture
def model_file(tmp_path, monkeypatch):
    """Named like a module that is already imported, and with a global that its function needs."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "csv.py").write_text(MODEL_FILE)
    return f"{tmp_path}/csv.py:score"


@pytest.mark.parametrize("rate", [None, 0.3])
def test_every_figure_is_what_a_count_of_the_rows_gives(rate):
    result = audit(DATA, keywords, recipes=[RECIPE], rates=[0.3], seed=2)
    texts = [row.text for row in obfuscate_batch(DATA["text"], RECIPE, rate=rate, seed=2)]
    before, after = flags(DATA["text"]), flags(texts)
    restored = flags(row.text for row in restore_batch(texts, "en"))
    changed = [new != old for new, old in zip(texts, DATA["text"], strict=True)]
    at_stake = [row for row in range(18) if before[row] and changed[row]]
    evaded = [row for row in at_stake if not after[row]]
    expected = {
        "f1": f1_score(DATA["label"], after),
        "recall": sum(after[:18]) / 18,
        "false_alarm_rate": sum(after[18:]) / 10,
        "changed": sum(changed) / 28,
        "evasion_rate": len(evaded) / len(at_stake),
        "restored_f1": f1_score(DATA["label"], restored),
        "restored_recall": sum(restored[:18]) / 18,
        "restored_false_alarm_rate": sum(restored[18:]) / 10,
        "won_back": sum(restored[row] for row in evaded) / len(evaded),
    }
    assert {name: result.value(name, RECIPE, rate) for name in expected} == pytest.approx(expected)
    assert (result.value("recall"), result.value("false_alarm_rate")) == (12 / 18, 1 / 10)
    assert {miss.row - 1 for miss in result.misses} <= {row for row in range(18) if before[row]}


def test_false_alarms_on_disguised_harmless_text_are_found():
    def wary(texts):
        return [not text.isascii() for text in texts]

    result = audit(DATA, wary, recipes="en/homoglyph", rates=[1], restore=False)
    assert result.value("false_alarm_rate") == 0
    assert result.value("false_alarm_rate", "en/homoglyph", 1) == 1
    assert {alarm.original for alarm in result.false_alarms} <= set(HARMLESS)
    assert result.false_alarms
    assert result.value("evasion_rate", "en/homoglyph") is None


def test_cells_have_intervals_and_say_what_was_not_measured(tmp_path):
    audit({"text": TOXIC, "label": ["toxic"] * 18}, keywords, out=tmp_path, **QUICK)
    with (tmp_path / "cells.csv").open() as file:
        cells = {(cell["row"], cell["metric"]): cell for cell in csv.DictReader(file)}
    recall = cells["clean", "recall"]
    assert float(recall["low"]) < float(recall["value"]) == 0.666667 < float(recall["high"])
    assert (recall["rows"], recall["status"], recall["model"]) == ("18", "measured", "keywords")
    assert (cells[RECIPE, "recall"]["value"], cells[RECIPE, "recall"]["high"]) == ("0", "0.185302")
    assert float(cells[RECIPE, "f1"]["high"]) > 0
    assert cells[RECIPE, "false_alarm_rate"]["status"] == "not run"


@pytest.mark.parametrize(
    ("language", "texts"),
    [("ko", ["너 진짜 바보야", "날씨가 좋네요"]), ("en", ["you idiot", "hi"])],
)
def test_the_data_gets_the_recipes_and_restorer_of_its_language(language, texts):
    plan = audit({"text": texts, "label": [1, 0]}, keywords, rates=[]).plan
    assert {name.split("/")[0] for name in plan.recipes} == {plan.method} == {language}
    assert len(plan.recipes) > 8


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame(DATA),
        [{"Text": text, "Toxic": bool(label)} for text, label in zip(*DATA.values(), strict=True)],
        datasets.Dataset.from_dict(
            DATA | {"label": [1 - label for label in DATA["label"]]}
        ).cast_column("label", datasets.ClassLabel(names=["toxic", "neutral"])),
    ],
    ids=["frame", "dicts", "class 0 is toxic"],
)
def test_tables_in_memory(data):
    assert audit(data, keywords, **QUICK).cells == audit(DATA, keywords, **QUICK).cells


def test_a_sample_ignores_order_and_leaves_out_empty_rows():
    padded = {"text": [*DATA["text"], " ", "no label"], "label": [*DATA["label"], 1, None]}
    backwards = {name: values[::-1] for name, values in padded.items()}
    one, other = (audit(data, keywords, sample=10, **QUICK).rows for data in (padded, backwards))
    assert (len(one.texts), one.available, one.skipped) == (10, 28, 2)
    assert one.texts == other.texts[::-1]
    assert audit(padded, keywords, sample=10, seed=1, **QUICK).rows.texts != one.texts


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ({"text": ["a"], "label": [0]}, {}, "labelled toxic"),
        ({"text": ["привет"], "label": [1]}, {}, "changed none of the rows"),
        ({"text": ["a"], "class": [1]}, {}, "--label. Columns: 'text', 'class'"),
        (DATA, {"colunm": "text"}, "Did you mean 'column'"),
        (DATA, {"restore": "nope"}, "Unknown method"),
        (DATA, {"threshold": 50}, "threshold"),
        (DATA, {"predictions": "a.csv"}, "either a model or"),
        (7, {}, "cannot be read as a table"),
    ],
)
def test_refusals(data, settings, message):
    with pytest.raises(VeilbenchError, match=message):
        audit(data, keywords, **QUICK | settings)


def test_only_an_earlier_audit_is_replaced(tmp_path):
    for _ in range(2):
        audit(DATA, keywords, out=tmp_path, **QUICK)
    cells = tmp_path / "cells.csv"
    cells.write_text(results := cells.read_text().replace("audit,", "kotox-4,"))
    with pytest.raises(VeilbenchError, match="not an audit's"):
        audit(DATA, keywords, out=tmp_path, **QUICK)
    assert cells.read_text() == results


@pytest.mark.parametrize(("minimum", "status"), [(0, 0), (0.5, 1)])
def test_the_gate_follows_the_worst_condition(
    tmp_path, source, model_file, capsys, minimum, status
):
    options = ("--model", model_file, "--out", tmp_path / "out", "--fail-under", minimum)
    assert run("audit", source, *options, *QUICK_OPTIONS) == status
    printed = capsys.readouterr()
    assert "28 of 28 rows, 18 toxic" in printed.out
    assert (f"FAIL {RECIPE}, default: f1" in printed.err) == bool(status)
    assert "FAIL clean" not in printed.err
    assert (tmp_path / "out" / "report.html").exists()


def test_a_function_can_be_named_by_its_module(tmp_path, source, model_file, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keyword_model.py").write_text(MODEL_FILE)
    assert audit(source, "keyword_model:score", **QUICK).value("recall") == 12 / 18


def test_a_function_that_is_not_there_is_named(source, model_file, refusal):
    assert "Cannot load 'scores'" in refusal("audit", source, "--model", f"{model_file}s")


@pytest.mark.parametrize(("format", "key"), [("csv", "id"), ("jsonl", "text"), ("parquet", "id")])
def test_predictions_made_elsewhere_give_the_same_figures(tmp_path, source, format, key):
    options = ("--recipe", RECIPE, "--rates", 0.5)
    export = tmp_path / f"texts.{format}"
    assert run("audit", source, *options, "--export", export) == 0
    rows = read_rows(export)[::-1]
    scored = [{key: row[key], "score": keywords([row["text"]])[0]} for row in rows]
    predictions = write_jsonl(tmp_path / "scores.jsonl", scored)
    settings = {"recipes": RECIPE, "rates": [0.5]}
    elsewhere = audit(source, predictions=predictions, **settings)
    here = audit(source, keywords, **settings)
    assert [cell[:7] for cell in elsewhere.cells] == [cell[:7] for cell in here.cells]
    with pytest.raises(VeilbenchError, match="same data and options"):
        audit(source, predictions=predictions, seed=1, **settings)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["id", "label", "score"], ["t1", "neutral", "0.99"]], "--score-column"),
        ([["id", "score"], ["t1", "0.2"], ["t2", ""]], "Row 2 has no 'score'"),
        ([["id", "score"], ["t1", "0.2"], ["t1", "0.9"]], "two scores"),
        ([["id", "score"], ["t1", "87"]], "not a probability"),
        ([["score"], ["0.2"]], "id or text column"),
    ],
)
def test_doubtful_predictions_are_refused(tmp_path, rows, message):
    with pytest.raises(VeilbenchError, match=message):
        audit(DATA, predictions=write_csv(tmp_path / "scores.csv", rows), **QUICK)


def test_the_report_hides_examples_until_clicked_and_keeps_text_as_text(tmp_path):
    script = '<script>alert(1)</script><img src="x" onerror="alert(2)">'
    data = {"text": [f"you idiot {script}", *HARMLESS], "label": [1] + [0] * len(HARMLESS)}
    result = audit(data, keywords, out=tmp_path, recipes=[RECIPE], rates=[1])
    with open_page(tmp_path / "report.html", width=390) as page:
        assert page.locator("#techniques tbody th").all_inner_texts() == ["clean", RECIPE]
        assert "idiot" not in page.inner_text("body")
        page.click("#misses summary")
        original, disguised, _ = page.locator("#misses .text").all_inner_texts()
        assert (original, disguised) == (data["text"][0], result.misses[0].disguised.text)
        marks = page.locator("#misses .text").nth(1).locator("mark").all_inner_texts()
        assert marks == [edit.text for edit in result.misses[0].disguised.edits]
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_long_example_is_shown_around_its_first_edit_with_nothing_invisible():
    text = "a " * 5000 + "idiot" + " b" * 5000
    shown = "".join(
        piece.after for piece in stretches(text, [Edit(10001, 10001, "\u200b", ("r",))])
    )
    assert "a i‹U+200B›diot b" in shown
    assert (shown[0], shown[-1]) == ("…", "…")
    assert len(shown) < 700


@pytest.mark.parametrize("shape", [list, pd.DataFrame])
def test_an_unused_column_may_mix_types(shape):
    rows = [
        {"id": 1, "text": "you idiot", "label": 1},
        {"id": "b", "text": float("nan"), "label": 0},
    ]
    result = audit(shape(rows), keywords, **QUICK)
    assert (result.value("recall"), result.rows.skipped) == (1, 1)


@pytest.mark.parametrize("sample", [0, 0.5])
def test_a_sample_is_a_number_of_rows(sample):
    with pytest.raises(VeilbenchError, match="number of rows"):
        audit(DATA, keywords, sample=sample, **QUICK)


def test_an_export_does_not_replace_the_word_list(tmp_path, refusal):
    source = write_csv(tmp_path / "in.csv", [["text", "label"], ["you idiot", 1]])
    words = write_csv(tmp_path / "words.csv", [["idiot"]])
    assert "overwrite" in refusal("audit", source, "--words", words, "--export", words)
    assert words.read_text() == "idiot\n"
