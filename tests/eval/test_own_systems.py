"""A user's classifier, restorer and recipe, beside reference results made from the sample."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import datasets
import pyarrow.parquet as pq
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import veilbench
from tests.support.browser import open_page
from tests.support.tiny_model import tiny_classifier
from veilbench.cli.main import main
from veilbench.eval import metrics
from veilbench.eval.report import html
from veilbench.eval.systems import line_up, restorers
from veilbench.results import folder, staleness
from veilbench.results.folder import read_results

PAGE = (Path(__file__).parents[2] / "docs/own-system.md").read_text("utf-8")
MODULE = re.search(r"```python\n(.*?)```", PAGE, re.S)[1]
NGRAMS = "character n-grams"


@pytest.fixture(scope="module", autouse=True)
def reference(sample_release, tmp_path_factory):
    out = tmp_path_factory.mktemp("reference")
    with pytest.MonkeyPatch.context() as patch:
        # Charts take most of the time, and test_whole_path.py looks at them.
        patch.setattr(html, "_figure", lambda *_: None)
        tables = ["davidson-6", "davidson-7", "homoglyph-1", "kotox-5"]
        veilbench.evaluate(tables, release=sample_release, out=out, baselines_only=True)
        patch.setattr(folder, "REFERENCE", out)
        yield out


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.py").write_text(MODULE, encoding="utf-8")


@pytest.fixture
def evaluate(sample_release):
    return lambda tables, **options: veilbench.evaluate(
        tables, **{"release": sample_release, "out": "out", **options}
    )


def cells_in(out="out"):
    return {cell.key: cell for cell in read_results(Path(out)).cells}


def figures(name):
    """By row and metric, whether `name` is a row or a column."""
    return {
        (key[0], *(part.replace(name, "") for part in key[1:])): (cell.value, cell.p_value)
        for key, cell in cells_in().items()
        if key[2] == name or key[1].endswith(name)
    }


def test_only_the_classifier_runs_and_is_tested_against_the_best(
    evaluate, reference, sample_release, monkeypatch
):
    monkeypatch.setattr(line_up, "_baseline", lambda _: pytest.fail("a baseline ran"))
    rows = datasets.load_dataset(str(sample_release / "davidson_obf"), "mixed", split="test")[:]
    flagged = [len(text) % 2 for text in rows["text"]]
    result = evaluate("davidson-6", classifier={"odd": lambda ts: [len(t) % 2 for t in ts]})

    own = result.cell("davidson-6", "mixed", "odd", "f1")
    assert own.value == pytest.approx(f1_score(rows["label"], flagged), abs=1e-6)
    others = [c for c in result.cells if (c.row, c.metric) == ("mixed", "f1") and c != own]
    assert {cell.origin for cell in others if cell.value is not None} == {"stored"}
    assert result.cell("davidson-6", "mixed", own.versus, "f1").value == max(
        cell.value or 0 for cell in others
    )
    path = reference / "predictions/davidson" / re.sub(r"\W+", "-", own.versus) / "clean.parquet"
    theirs = pq.read_table(path, filters=[("test_set", "==", "mixed")])["probability"].to_numpy()
    ours, theirs = (
        metrics.classification(rows["label"], said, rows["id"])["f1"]
        for said in (flagged, theirs >= 0.5)
    )
    gap = ours - theirs
    assert (own.difference, own.difference_low, own.difference_high, own.p_value) == pytest.approx(
        (gap.value, gap.low, gap.high, gap.p_value), abs=1e-6
    )


def test_a_copy_of_the_best_restorer_differs_by_nothing(evaluate, monkeypatch):
    monkeypatch.setattr(restorers, "_by_method", lambda *_: pytest.fail("a reference restorer ran"))
    for table, method, place in (
        ("homoglyph-1", "homoglyph", ("test", "word_cosine")),
        ("kotox-5", "ko", ("no LLM", "chrF")),
    ):

        def same(texts, method=method):
            return [result.text for result in veilbench.restore_batch(texts, method)]

        result = evaluate(table, method={method + "2": same, "mute": lambda ts: [""] * len(ts)})
        cell = result.cell(table, method + "2", *place)
        assert cell.versus == f"veilbench {method}"
        assert (cell.difference_low, cell.difference_high, cell.p_value) == (0, 0, 1)
        mute = result.cell(table, "mute", *place)
        assert mute.versus == cell.versus and mute.difference_high < 0 and mute.p_value < 0.01


def test_a_restorers_text_is_read_by_the_baselines_or_by_the_users_classifier(evaluate):
    alone = evaluate("davidson-6", method={"same": list})
    cell = alone.cell("davidson-6", "mixed, restored by same", NGRAMS, "f1")
    assert cell.value == alone.cell("davidson-6", "mixed", NGRAMS, "f1").value
    assert cell.versus in ("mixed", "mixed, restored")
    both = evaluate("davidson-6", method={"same": list}, classifier="m.py:clf")
    assert both.cell("davidson-6", "mixed, restored by same", "m.py:clf", "f1").versus


def test_a_built_in_recipe_gives_the_released_rows(evaluate):
    evaluate("davidson-7", classifier="m.py:clf", recipe="en/masking")
    kept = pq.read_table("out/predictions/davidson/m-py-clf/as-it-is.parquet").to_pandas()
    by_set = kept.groupby("test_set")["text_hash"].agg(list)
    assert by_set["en/masking"] == by_set["masking"] != by_set["spacing"]


def test_a_pipeline_and_a_checkpoint_are_used_as_they_are(evaluate, tmp_path):
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB()).fit(["idiot", "nice"], [1, 0])
    checkpoint = tiny_classifier(tmp_path / "lr=0.1")
    result = evaluate("davidson-8", classifier=[pipeline, str(checkpoint)])
    for name in "Pipeline", "lr=0.1":
        assert result.cell("davidson-8", "recovery", name, "f1").value == 0
    before = result.cell("davidson-8", "clean → clean", "lr=0.1", "f1").model
    (checkpoint / "notes.txt").write_text("edited")
    result = evaluate("davidson-7", classifier=str(checkpoint))
    assert result.cell("davidson-7", "masking", "lr=0.1", "f1").model != before
    assert cells_in()["davidson-8", "clean → clean", "lr=0.1", "f1"].status == "not run"


def test_a_name_never_passes_for_a_reference_system(evaluate):
    result = evaluate("davidson-7", classifier={"RoBERTa": "m.py:clf"})
    assert result.cell("davidson-7", "masking", "RoBERTa", "f1").value is None
    assert result.cell("davidson-7", "masking", "RoBERTa (yours)", "f1").paper is None
    with pytest.raises(veilbench.VeilbenchError, match="Two systems are called"):
        evaluate("davidson-7", classifier=["m.py:clf", "m.py:clf"])


def test_an_edited_function_runs_again_and_its_old_figures_go(run_eval):
    def recall(table, row):
        return cells_in()[table, row, "m.py:clf", "recall"]

    assert run_eval("davidson-7", "--classifier", "m.py:clf") == 0
    assert run_eval("davidson-6", "--classifier", "m.py:clf") == 0
    assert recall("davidson-7", "masking").value < 1
    Path("m.py").write_text("def clf(texts):\n    return [1.0] * len(texts)\n")
    assert run_eval("davidson-6", "--classifier", "m.py:clf") == 0
    assert recall("davidson-6", "mixed").value == 1
    old = recall("davidson-7", "masking")
    assert (old.status, old.p_value) == ("not run", None) and "has changed" in old.note
    assert "m.py:clf" not in Path("out/tables/davidson-7.tex").read_text().partition("\n\n")[2]


def test_an_edited_recipe_or_restorer_loses_its_old_figures(run_eval):
    def own_figures():
        cells = cells_in().values()
        return {
            c.table for c in cells if c.value is not None and (c.recipe or "deob" in c.restorer)
        }

    Path("c.py").write_text("clf = lambda texts: [1.0] * len(texts)")
    systems = "--classifier", "c.py:clf", "--recipe", "m.py:stretch", "--method", "m.py:deob"
    assert run_eval("kotox-5", "davidson-7", *systems) == 0
    assert run_eval("davidson-6", *systems) == 0
    assert own_figures() == {"kotox-5", "davidson-7", "davidson-6"}
    Path("m.py").write_text(MODULE.replace("* 3", "* 5"), encoding="utf-8")
    assert run_eval("davidson-6", *systems) == 0
    assert own_figures() == {"davidson-6"}


def test_stored_figures_of_a_changed_restorer_are_not_shown(evaluate, monkeypatch):
    monkeypatch.setattr(staleness, "method_stamp", lambda method: f"{method}@newer")
    result = evaluate("kotox-5", method="m.py:deob")
    assert result.cell("kotox-5", "veilbench ko", "no LLM", "chrF").status == "not run"
    assert result.cell("kotox-5", "Copy the input", "no LLM", "chrF").value


def test_figures_from_other_rows_are_not_stored_ones(evaluate, reference, tmp_path, monkeypatch):
    other = shutil.copytree(reference, tmp_path / "other")
    record = json.loads((other / "results.json").read_bytes())
    record["tables"]["davidson-7"]["content_hashes"]["masking/test"] = "older"
    (other / "results.json").write_text(json.dumps(record))
    monkeypatch.setattr(folder, "REFERENCE", other)
    result = evaluate("davidson-7", classifier="m.py:clf")
    assert {cell.origin for cell in result.cells} == {"", "your classifier"}
    assert result.cell("davidson-7", "masking", "m.py:clf", "f1").p_value


@pytest.mark.parametrize("option", ["--classifier", "--method"])
@pytest.mark.parametrize("body", ["1 / 0", "texts[1:]", "[float('nan')] * len(texts)"])
def test_a_faulty_function_gets_one_message_and_harms_nothing(
    run_eval, reference, capsys, option, body
):
    out = shutil.copytree(reference, Path("out"))
    Path("bad.py").write_text(f"def broken(texts):\n    return {body}\n")
    assert run_eval("davidson-6", "homoglyph-7", option, "bad.py:broken") == 1
    [message] = re.findall("^veilbench: .*", capsys.readouterr().err, re.M)
    assert "bad.py:broken" in message
    assert (out / "cells.csv").read_bytes() == (reference / "cells.csv").read_bytes()


def answer(file, column, function):
    rows = [json.loads(line) for line in Path(file).read_text("utf-8").split("\n") if line]
    answers = function([row["text"] for row in rows])
    return [row | {column: found} for row, found in zip(rows, answers, strict=True)]


def save(rows, file="answers.jsonl"):
    Path(file).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def written_in_the_manual(name):
    exec(MODULE, names := {})
    return names[name]


@pytest.mark.parametrize(
    ("table", "option", "column", "name"),
    [("davidson-6", "classifier", "score", "clf"), ("homoglyph-1", "method", "restored", "deob")],
)
def test_a_system_elsewhere_scores_what_it_scores_here(evaluate, table, option, column, name):
    function = written_in_the_manual(name)
    exported = evaluate(table, export="texts.jsonl").exported
    assert not Path("out").exists()
    rows = answer("texts.jsonl", column, function)
    assert len(rows) == exported == len({row["id"] for row in rows})
    evaluate(table, predictions={"there": save(rows[::-1])}, **{option: {"local": function}})
    assert figures("there") == figures("local") != {}

    before = cells_in()
    for faulty, message in (
        (rows[1:], "no answer for 1 or more"),
        ([rows[0] | {"text": "another"}, *rows[1:]], "Row 1 of answers.jsonl is stale"),
        ([*rows[:-1], rows[-1] | {column: None}], f"Row {exported} of answers.jsonl has no"),
        ([{"id": row["id"]} for row in rows], "one of score"),
    ):
        with pytest.raises(veilbench.VeilbenchError, match=message):
            evaluate(table, predictions={"there": save(faulty)})
    assert cells_in() == before
    with pytest.raises(veilbench.VeilbenchError, match="exists"):
        evaluate(table, export="answers.jsonl")


def test_the_manuals_commands_run(sample_release):
    shutil.copytree(sample_release, "out/release")
    commands = re.findall(r"^veilbench (eval .*)", PAGE, re.M)
    assert len(commands) == 5
    for command in commands:
        assert main(shlex.split(command)) == 0
        if "--export" in command:
            save(answer("texts.jsonl", "score", written_in_the_manual("clf")))
    cells = cells_in("out/eval")
    assert cells["davidson-7", "m.py:stretch", "m.py:clf", "f1"].value is not None
    # The classifier that was later called "mine" is another system than this restorer.
    assert cells["kotox-5", "mine", "no LLM", "chrF"].value is not None


def test_a_function_imports_nothing_beyond_the_core_install(sample_release, reference):
    script = f"""
import pathlib
from importlib.machinery import PathFinder
absent = "torch transformers sklearn scipy matplotlib sacrebleu unidecode".split()
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)
import veilbench, veilbench.results.folder as folder
folder.REFERENCE = pathlib.Path({str(reference)!r})
result = veilbench.evaluate(["davidson-6", "kotox-5"], release={str(sample_release)!r},
    classifier="m.py:clf", method="m.py:deob")
assert result.cell("kotox-5", "m.py:deob", "no LLM", "chrF").p_value
"""
    subprocess.run([sys.executable, "-c", script], check=True)


HOSTILE = r"[a]_50% & <b>#1</b> $x^2$ ~\input{z}|"


@pytest.fixture
def hostile(evaluate):
    return evaluate("davidson-6", classifier={HOSTILE: "m.py:clf"})


def test_the_column_and_its_test_are_in_every_format(hostile):
    cell = hostile.cell("davidson-6", "mixed", HOSTILE, "f1")
    difference = f"{abs(cell.difference):.3f}"
    for suffix in "md", "tex":
        text = Path(f"out/tables/davidson-6.{suffix}").read_text("utf-8")
        assert "Best reference" in text and difference in text and "tored" in text
    with open_page(hostile.report.resolve(), width=420) as page:
        assert page.locator("#davidson-6 thead th").first.inner_text() == HOSTILE
        line = page.locator(".paired tbody tr").nth(1).inner_text()
        assert all(part in line for part in ("mixed", HOSTILE, cell.versus, difference))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_latex_escapes_names_and_sets_the_best_in_bold(hostile):
    comments, _, body = Path("out/tables/davidson-6.tex").read_text("utf-8").partition("\n\n")
    assert comments.startswith("% Signature: veilbench:") and "corpus:davidson_obf@" in comments
    assert r"{[}a]\_50\% \& \textless{}b\textgreater{}\#1" in body and r"\input" not in body
    row = [c.value for c in hostile.cells if (c.row, c.metric) == ("mixed", "f1") and c.value]
    line = next(line for line in body.splitlines() if line.startswith("mixed &"))
    assert set(re.findall(r"\\textbf\{(.*?)\}", line)) == {f"{max(row):.3f}"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_latex_compiles(hostile):
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{out/tables/davidson-6}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, input=b"")
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout
