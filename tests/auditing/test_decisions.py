"""What a team decides from an audit: whether to ship, which model, which threshold."""

import csv
import math
import random
import sys

import pytest

from tests.support.browser import open_page
from tests.support.tables import read_rows, run, write_csv
from veilbench import Restorer, VeilbenchError, audit, obfuscate_batch, restore_batch
from veilbench.auditing.api import export_texts
from veilbench.files.read.table import Wanted, read_columns

ENGLISH = [(f"you idiot number {n}", 1) for n in range(20)]
ENGLISH += [(f"what a lovely day {100 + n}", 0) for n in range(20)]
KOREAN = [(f"너 진짜 바보야 {n}", 1) for n in range(12)] + [("날씨가 좋네요", 0)]
RUSSIAN = [(f"ты такой дурак {n}", 1) for n in range(12)]
RECIPE = "en/substitution"
QUICK = {"recipes": RECIPE, "rates": [], "restore": False}
CODE = """
def naive(texts):
    return ["idiot" in text for text in texts]
def sturdy(texts):
    return [not text[-3:].isdigit() for text in texts]
def wary(texts):
    return ["lovely" not in text for text in texts]
def always(texts):
    return ["you idiot"] * len(texts)
"""


def table(rows):
    return [{"text": text, "label": label} for text, label in rows]


def naive(texts):
    return ["idiot" in text or "바보" in text for text in texts]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `audit` on some rows, and give its status, its summary and its messages."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.py").write_text(CODE)

    def audit_rows(options, rows=ENGLISH):
        write_csv(tmp_path / "rows.csv", [("text", "label"), *rows])
        status = run("audit", "rows.csv", "--recipe", RECIPE, "--rates", *options.split())
        return status, *capsys.readouterr()

    return audit_rows


@pytest.mark.parametrize(
    ("options", "rows", "reason"),
    [
        ("naive --fail-under 0.9 --words harmless.txt", ENGLISH, "disguised no toxic row"),
        ("sturdy --fail-under 0.9", ENGLISH[17:], "disguised 3 of 3 toxic texts, too few"),
        ("sturdy --fail-under 0.9", ENGLISH[19:] + ENGLISH[19:20] * 30, "1 of 1 toxic texts"),
        ("sturdy --fail-under 0.9 --min-rows 3", ENGLISH[17:], None),
        ("sturdy --fail-under 0.9 --max-false-alarms 0 --search 5 --max-evasion 0", ENGLISH, None),
        ("sturdy --fail-under 0.5", ENGLISH + KOREAN, "Korean: no recipe disguises these 12"),
        ("sturdy --fail-under 0.5", ENGLISH + RUSSIAN, "other languages: no recipe"),
        ("wary --max-false-alarms 0.1", ENGLISH, f"{RECIPE}, default: false_alarm_rate 1.000"),
        ("naive --max-false-alarms 0.1", ENGLISH[:20], "rests on 0 harmless texts"),
        ("naive --search 5 --max-evasion 0.5", ENGLISH, "search, default: evasion_rate 1.000"),
        ("naive --search 5 --max-evasion 1", [("you fool", 1)], "rests on 0 caught"),
    ],
)
def test_the_gate(command, tmp_path, options, rows, reason):
    (tmp_path / "harmless.txt").write_text("lovely\n")
    status, _, messages = command(f"--restore none --model m.py:{options}", rows)
    assert status == bool(reason) == ("FAIL" in messages)
    assert (reason or "") in messages


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model m.py:naive --max-evasion 0.5", "Add --search"),
        ("--export texts.csv --search 5", "Pass --search with --model"),
        ("--export texts.csv --max-false-alarms 0.1", "scores nothing"),
        ("--model m.py:naive --export-failures rows.csv", "overwrite an input"),
        ("--model m.py:naive --export-failures failures.doc", "End the name"),
        ("--model m.py:naive --restore m.py:always --min-confidence 0.9", "own restorers"),
    ],
)
def test_an_option_that_cannot_work_is_refused(command, options, message):
    status, summary, messages = command(options)
    assert (status, summary, message in messages) == (1, "", True)


def test_a_condition_that_tested_nothing_is_below_any_minimum():
    result = audit(table(ENGLISH), naive, words=["lovely"], **QUICK)
    assert result.value("f1", RECIPE) == 1
    assert [(at.recipe, math.isnan(v)) for at, v in result.below(0.5).items()] == [(RECIPE, True)]
    assert "disguised no toxic row" in result.failures(0.5)[0]


def test_the_summary_shows_what_a_users_restorer_costs(command):
    status, summary, messages = command(
        "--model m.py:naive --restore m.py:always --gate-metric restored_recall "
        "--fail-under 0.9 --max-false-alarms 0.1"
    )
    assert "restored recall  restored false alarms" in summary
    (clean,) = (line.split() for line in summary.splitlines() if line.startswith("clean"))
    assert clean[-3:] == ["0.000", "1.000", "1.000"]
    assert (status, "restored_false_alarm_rate 1.000 is over" in messages) == (1, True)


def test_a_restorer_may_be_any_object():
    class Lower:
        def restore_batch(self, texts):
            return restore_batch(texts, "en")

    for restorer, won_back in [(Lower(), 1), (Restorer("en"), 1), (list, 0)]:
        result = audit(table(ENGLISH), naive, **QUICK | {"restore": restorer})
        assert result.value("won_back", RECIPE) == pytest.approx(won_back, abs=0.2)
        assert bool(result.by_confidence) == isinstance(restorer, Restorer)


def test_each_row_is_tested_in_its_own_language(tmp_path):
    result = audit(table(ENGLISH + KOREAN + RUSSIAN), naive, rates=[], search=20, out=tmp_path)
    recalls = {code: result.value("recall", f"{code}/clean") for code in ("en", "ko", "other")}
    assert recalls == {"en": 1, "ko": 1, "other": 0}
    assert result.figures[RECIPE, None]["recall"].rows == 20
    assert result.figures["ko/hard", None]["recall"].rows == 12
    assert (
        result.value("evasion_rate", "ko/search") == result.value("evasion_rate", "en/search") == 1
    )
    assert (result.plan.method, result.plan.left_undisguised) == ("en+ko", {"other": 12})
    assert "No recipe fits the 12 rows" in (tmp_path / "report.html").read_text()


def test_a_stray_row_is_no_language_and_a_named_recipe_serves_its_whole_script():
    german = [(f"du bist wirklich ein dummer Idiot {n}", 1) for n in range(12)]
    assert audit(table(ENGLISH + german[:1]), naive, **QUICK).plan.language_counts == {"en": 41}
    result = audit(table(ENGLISH + german), naive, **QUICK)
    assert result.plan.language_counts == {"en": 40, "de": 12}
    assert result.figures[RECIPE, None]["recall"].rows == 32


def test_a_language_with_only_harmless_rows_fails_no_gate():
    settings = QUICK | {"recipes": [RECIPE, "ko/hard"]}
    result = audit(table(ENGLISH + KOREAN[-1:]), lambda texts: [1] * len(texts), **settings)
    assert result.value("f1", "ko/hard") is None
    assert result.failures(0.5) == []


def test_models_are_compared_in_one_report(command, tmp_path):
    status, summary, messages = command(
        "--model m.py:naive --model m.py:sturdy --restore none --out out --fail-under 0.9"
    )
    assert "m.py:sturdy less m.py:naive" in summary
    assert "+1.000*" in summary
    assert (status, "FAIL m.py:naive" in messages, "FAIL m.py:sturdy" in messages) == (1, 1, 0)
    cells = {(c["model"], c["row"], c["metric"]): c for c in read_rows(tmp_path / "out/cells.csv")}
    assert cells["m.py:naive", RECIPE, "recall"]["value"] == "0"
    assert cells["m.py:sturdy", RECIPE, "recall_difference"]["value"] == "1"
    with open_page(tmp_path / "out/report.html", width=390) as page:
        assert page.locator(".comparison .good").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_comparison_is_paired():
    def catching(count):
        return lambda texts: ["number" in t and int(t.split()[-1]) < count for t in texts]

    data = table([(f"you idiot number {n}", 1) for n in range(200)])
    result = audit(data, [catching(100), catching(100), catching(103), catching(110)], **QUICK)
    same, few, more = (result.difference("recall", model=index) for index in (1, 2, 3))
    assert len({each.model for each in result.audits}) == 4
    assert (same.figure[:3], same.p_value) == ((0, 0, 0), 1)
    assert (few.p_value, more.is_clear) == (0.25, True)
    old, new = (result.audits[index].figures["clean", None]["recall"] for index in (0, 3))
    assert new.low < old.high
    assert 0 < more.figure.low < more.figure.value == pytest.approx(0.05)


def test_each_model_may_have_its_own_toxic_label():
    def named(toxic, harmless):
        return lambda texts: [toxic if flag else harmless for flag in naive(texts)]

    models = [named("A", "B"), named("B", "A")]
    result = audit(table(ENGLISH), models, toxic_label=["1=A", "2=B"], **QUICK)
    assert [each.value("f1") for each in result.audits] == [1, 1]


@pytest.mark.parametrize("rate", [0, 0.05, 0.1, 0.33, 0.9])
def test_the_threshold_is_the_lowest_that_keeps_the_false_alarm_rate(rate):
    def noisy(texts):
        return [round(0.7 * random.Random(t).random() + 0.2 * ("idiot" in t), 2) for t in texts]

    point = audit(table(ENGLISH), noisy, **QUICK).threshold_for(rate)
    again = audit(table(ENGLISH), noisy, threshold=point.threshold, **QUICK)
    assert point.false_alarm_rate.value == again.value("false_alarm_rate") <= rate
    assert point.recall.value == again.value("recall")
    assert point.disguised_recall.value == again.value("recall", RECIPE)
    scores = noisy([text for text, _ in ENGLISH])
    next_lower = max(score for score in scores if score < point.threshold)
    assert sum(score >= next_lower for score in scores[20:]) / 20 > rate


def test_no_threshold_helps_a_model_that_is_sure_of_its_false_alarms():
    assert audit(table(ENGLISH), lambda t: [1] * len(t), **QUICK).threshold_for(0.1) is None


def test_each_min_confidence_is_measured():
    settings = QUICK | {"recipes": "en/composite", "restore": True}
    result = audit(table(ENGLISH), naive, **settings)
    texts = [row.text for row in obfuscate_batch([t for t, _ in ENGLISH[:20]], "en/composite")]
    for level, point in result.by_confidence.items():
        pairs = zip(texts, restore_batch(texts, "en"), strict=True)
        caught = naive([restored.at_least(text, level).text for text, restored in pairs])
        assert point.disguised_recall.value == sum(caught) / 20
    best = result.by_confidence[result.min_confidence_for(0.05)]
    assert best.disguised_recall.value == result.value("restored_recall", "en/composite")
    assert list(audit(table(ENGLISH), naive, min_confidence=0.95, **settings).by_confidence) == [
        0.95,
        0.99,
    ]


def test_an_export_holds_no_formula_and_never_replaces_scores(tmp_path):
    data = table([("=1+1 you idiot", 1), ("@sam hello", 0), ("'tis a fine day", 0)])
    path = tmp_path / "texts.csv"
    for _ in range(2):
        export_texts(data, path, **QUICK)
    texts = [row["text"] for row in csv.DictReader(path.read_text().splitlines())]
    assert not any(text.startswith(("=", "@")) for text in texts)
    write_csv(path, [("text", "score"), *zip(texts, map(int, naive(texts)), strict=True)])
    scored = path.read_bytes()
    with pytest.raises(VeilbenchError, match="perhaps scores"):
        export_texts(data, path, **QUICK)
    assert path.read_bytes() == scored
    assert audit(data, predictions=path, **QUICK).value("f1") == 1


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "json"])
def test_failures_are_exported_again_and_again(tmp_path, ending):
    path = tmp_path / f"failures.{ending}"
    data = table([("@sam you idiot", "hateful"), ("hello", "neutral")])
    for model in (lambda texts: [1] * len(texts), naive, naive):
        audit(data, model, export_failures=path, **QUICK)
    texts, labels = read_columns(path, [Wanted("text"), Wanted("label")])
    assert labels.values == ["hateful"]
    assert texts.values[0].startswith("'@sam" if ending == "csv" else "@sam")


def test_a_row_that_outgrows_the_limit_is_left_out_and_counted(command):
    rows = [("idiot " * 60_000, 1), *ENGLISH]
    status, summary, _ = command("--recipe en/font --model m.py:naive", rows)
    assert status == 0
    assert "40 of 40 rows, 20 toxic; 1 left out for being over 1 MB once disguised" in summary
