"""`veilbench eval` on the sample release, with a tiny model that is really trained."""

import csv
import json
import shutil
from statistics import mean, stdev

import datasets
import pyarrow.parquet as pq
import pytest
import torch
import transformers
from sklearn.metrics import f1_score

from tests.support.browser import open_page
from tests.support.tiny_model import tiny_classifier
from veilbench.cli.main import main
from veilbench.eval import profiles
from veilbench.eval.systems import weights
from veilbench.eval.tables.published import published
from veilbench.models import classifier, fine_tuning
from veilbench.models.frozen import FrozenClassifier
from veilbench.results.folder import read_results
from veilbench.storage.manifest import read_manifest

NAME = "=<img src=x onerror=alert(1)>|"
COLUMN = f"{NAME} (1 epoch, lr 0.0001)"
NGRAMS = "character n-grams"


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weights, "user_cache_path", lambda _: folder)
        yield folder / "weights"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_classifier(tmp_path_factory.mktemp("model") / NAME)


def run(release, out, *arguments):
    words = ["eval", "--release", release, "--out", out, "--profile", "cpu", *arguments]
    return main(list(map(str, words)))


@pytest.fixture(scope="module")
def finished(sample_release, model, tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    with_model = ["davidson", "kotox-4", "homoglyph-3", "homoglyph-4", "--model", model]
    assert run(sample_release, out, *with_model) == 0
    rest = ["kotox-7", "kotox-figure", "homoglyph-7", "homoglyph-8", "--baselines-only"]
    assert run(sample_release, out, *rest) == 0
    return out


@pytest.fixture
def resumed(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def cells_in(out):
    return {cell.key: cell for cell in read_results(out).cells}


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail(f"{name} was called"))


def test_a_cell_equals_scikit_learn_on_the_kept_predictions(finished, sample_release):
    [path] = finished.glob("predictions/davidson/img*/clean-seed-42.parquet")
    kept = pq.read_table(path, filters=[("test_set", "==", "mixed")]).to_pydict()
    released = datasets.load_dataset(str(sample_release / "davidson_obf"), "mixed", split="test")[:]
    assert kept["id"] == list(map(str, released["id"]))
    expected = f1_score(released["label"], [p >= 0.5 for p in kept["probability"]])
    cell = cells_in(finished)["davidson-6", "mixed", COLUMN, "f1"]
    assert cell.value == pytest.approx(expected, abs=1e-6)
    assert (cell.status, cell.paper, cell.profile) == ("stand-in", None, "cpu")
    assert cell.model.startswith(f"{NAME}@")


def test_every_published_figure_stands_beside_its_own_model(finished):
    cells = cells_in(finished)
    # A sample is too small to fill the last bin.
    absent = {key[0] for key in published().keys() - cells.keys()}
    assert absent <= {"davidson-figure-3"}
    shown = [cell for cell in cells.values() if cell.paper is not None]
    assert all(cell.status == "not run" and cell.note for cell in shown)
    assert (
        cells["kotox-4", "authors' total → authors' total", "toxicity-xlmr-v2", "macro_f1"].paper
        == 89.57
    )


def test_the_majority_class_scores_what_arithmetic_says(finished):
    cells = cells_in(finished)
    constant = cells["kotox-4", "clean → our total", "majority class", "macro_f1"]
    assert (constant.low, constant.value, constant.high) == pytest.approx([100 / 3] * 3)
    assert cells["davidson-8", "recovery", "majority class", "f1"].value == 0
    assert cells["davidson-6", "mixed", "all toxic", "f1"].value == pytest.approx(2 / 3)


def test_intensity_bins_hold_every_tweet(finished, sample_release):
    sizes = [cell.value for cell in cells_in(finished).values() if cell.metric == "size"]
    assert (
        sum(sizes) == read_manifest(sample_release / "davidson_obf").configs["mixed"]["test"].rows
    )


def test_pieces_are_those_of_the_models_own_tokenizer(finished, sample_release, model):
    rows = datasets.load_dataset(str(sample_release / "davidson_obf"), "spacing", split="test")
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    edits = [edit for row in rows if row["label"] for edit in row["edits"]]
    expected = sum(len(tokenizer.tokenize(edit["text"])) for edit in edits) / len(edits)
    cells = cells_in(finished)
    before, after = (
        cells["davidson-pieces", "spacing", COLUMN, f"pieces_{side}"]
        for side in ("before", "after")
    )
    assert before.value < after.value == pytest.approx(expected, abs=1e-6)


def test_training_on_balanced_is_tested_on_peoples_disguises_too(finished):
    results = read_results(finished)
    sets = ["clean", "balanced", "mixed", "human_obf en"]
    rows = {c.row for c in results.of("davidson-balanced") if c.column == COLUMN and c.rows}
    assert rows == {*sets, *(f"{name}, restored" for name in sets)}
    read = results.tables["davidson-balanced"].content_hashes
    assert [name for name in read if name.endswith("train")] == ["balanced/train"]


def test_several_seeds_give_their_standard_deviation(resumed, sample_release, model):
    seeds = ["--seed", 42, "--seed", 43]
    assert run(sample_release, resumed, "davidson-7", "--model", model, *seeds) == 0
    scores = []
    for path in resumed.glob("predictions/davidson/img*/clean-seed-4[23].parquet"):
        kept = pq.read_table(path, filters=[("test_set", "==", "masking")]).to_pydict()
        scores.append(f1_score(kept["label"], [p >= 0.5 for p in kept["probability"]]))
    cell = cells_in(resumed)["davidson-7", "masking", COLUMN, "f1"]
    assert (cell.value, cell.seed_sd) == pytest.approx([mean(scores), stdev(scores)], abs=1e-6)
    assert ", SD " in (resumed / "tables/davidson-7.md").read_text()


def test_five_folds_answer_each_tweet_once(finished):
    files = sorted(finished.glob("predictions/homoglyph/img*/none-without-fold*"))
    folds = [pq.read_table(path).to_pydict() for path in files]
    ids, labels, toxic = (
        [x for fold in folds for x in fold[name]] for name in ("id", "label", "probability")
    )
    [cell] = [
        c
        for key, c in cells_in(finished).items()
        if key[:2] == ("homoglyph-4", "None") and key[3] == "f1" and key[2].startswith(NAME)
    ]
    assert (len(files), len(ids), len(set(ids))) == (5, cell.rows, cell.rows)
    assert cell.value == pytest.approx(f1_score(labels, [p >= 0.5 for p in toxic]), abs=1e-6)


def test_results_name_their_rows_and_no_path(finished, sample_release):
    record = read_results(finished).tables["davidson-8"]
    assert record.describes(read_manifest(sample_release / "davidson_obf"))
    assert not record.describes(read_manifest(sample_release / "kotox"))
    assert set(record.content_hashes) == {"clean/train", "clean/test", "mixed/train", "mixed/test"}
    root = str(sample_release.parent).encode()
    assert not any(root in path.read_bytes() for path in finished.rglob("*") if path.is_file())


def test_a_repeated_run_loads_no_model_and_changes_nothing(
    resumed, finished, sample_release, model, monkeypatch
):
    forbid(monkeypatch, fine_tuning, "fine_tune")
    forbid(monkeypatch, classifier, "load_classifier")
    assert run(sample_release, resumed, "davidson-8", "--model", model) == 0
    for name in ("cells.csv", "results.json", "report.html", "tables/davidson-8.md"):
        assert (resumed / name).read_bytes() == (finished / name).read_bytes()


def test_kept_weights_spare_a_new_folder_the_training(
    finished, sample_release, model, tmp_path, monkeypatch
):
    forbid(monkeypatch, fine_tuning, "fine_tune")
    assert run(sample_release, tmp_path, "davidson-8", "--model", model) == 0
    assert read_results(tmp_path).cells == read_results(finished).of("davidson-8")


def test_a_model_that_cannot_be_loaded_is_not_run_and_the_rest_stays(
    resumed, sample_release, tmp_path, capsys
):
    before = cells_in(resumed)
    assert run(sample_release, resumed, "davidson-8", "--model", tmp_path / "absent") == 1
    assert "no such folder" in capsys.readouterr().err
    after = cells_in(resumed)
    added = [after[key] for key in after.keys() - before.keys()]
    assert added and all(c.status == "not run" and "no such folder" in c.note for c in added)
    assert all(after[key] == cell for key, cell in before.items())


def test_only_the_papers_settings_go_under_the_papers_name(
    sample_release, model, tmp_path, monkeypatch
):
    paper = profiles.PAPER.protocols["davidson"]
    tiny = paper._replace(
        models=(profiles.Model("DistilBERT", str(model)),),
        training=paper.training._replace(epochs=1),
    )
    monkeypatch.setitem(profiles.PAPER.protocols, "davidson", tiny)
    key = "davidson-7", "spacing", "DistilBERT", "f1"
    assert run(sample_release, tmp_path, "davidson-7", "--profile", "paper", "--seed", 7) == 0
    assert cells_in(tmp_path)[key].status == "not run"
    assert run(sample_release, tmp_path, "davidson-7", "--profile", "paper") == 0
    cells = cells_in(tmp_path)
    assert cells[key].value is not None and cells[key].paper == 0.686
    assert cells["davidson-7", "spacing", f"{NAME} (seed 7)", "f1"].paper is None


def test_cells_from_other_rows_are_dropped(resumed, sample_release):
    record = json.loads((resumed / "results.json").read_bytes())
    record["tables"]["davidson-8"]["content_hashes"]["mixed/test"] = "older"
    (resumed / "results.json").write_text(json.dumps(record))
    assert run(sample_release, resumed, "davidson-8", "--baselines-only") == 0
    tables = {table for table, _, column, _ in cells_in(resumed) if column == COLUMN}
    assert "davidson-8" not in tables and "davidson-6" in tables


@pytest.mark.parametrize("table", ["davidson-8", "davidson-7"])
def test_a_sample_never_replaces_full_results(sample_release, tmp_path, capsys, table):
    assert run(sample_release, tmp_path, "davidson-8", "--baselines-only") == 0
    record = tmp_path / "results.json"
    record.write_text(record.read_text().replace('"sample": true', '"sample": false'))
    assert run(sample_release, tmp_path, table, "--baselines-only") == 1
    assert "this release is a sample" in capsys.readouterr().err


def test_two_folders_with_one_name_are_refused(sample_release, tmp_path, capsys):
    models = ["--model", tmp_path / "a/final", "--model", tmp_path / "b/final"]
    assert run(sample_release, tmp_path, "davidson-8", *models) == 1
    assert "share the column final" in capsys.readouterr().err


def test_a_full_gpu_leaves_its_cells_not_run_and_the_rest_goes_on(
    sample_release, model, tmp_path, monkeypatch, capsys
):
    fine_tune, calls = fine_tuning.fine_tune, []

    def fits_once(*arguments, **options):
        calls.append(arguments)
        if len(calls) > 1:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        return fine_tune(*arguments, **options)

    monkeypatch.setattr(fine_tuning, "fine_tune", fits_once)
    assert run(sample_release, tmp_path, "kotox-7", "--model", model, "--seed", 5) == 1
    assert "ran out of memory" in capsys.readouterr().err
    cells = read_results(tmp_path).cells
    own = [cell for cell in cells if cell.column.startswith(NAME)]
    assert all((cell.value is not None) == cell.row.startswith("clean") for cell in own)
    assert "out of memory" in own[-1].note
    assert all(cell.value is not None for cell in cells if cell.column == NGRAMS)


def test_a_table_run_one_training_set_at_a_time_equals_one_run_at_once(
    finished, sample_release, model, tmp_path, capsys
):
    arguments = "davidson-8", "--model", model, "--trained-on"
    assert run(sample_release, tmp_path, *arguments, "mixd") == 1
    assert "Did you mean 'mixed'" in capsys.readouterr().err
    assert run(sample_release, tmp_path, *arguments, "clean") == 0
    cells = cells_in(tmp_path)
    assert cells["davidson-8", "clean → mixed", COLUMN, "f1"].value is not None
    assert cells["davidson-8", "mixed → mixed", NGRAMS, "f1"].value is not None
    waiting = cells["davidson-8", "mixed → mixed", COLUMN, "f1"]
    assert waiting.status == "not run" and waiting.note.endswith("--trained-on mixed")
    assert run(sample_release, tmp_path, *arguments, "mixed") == 0
    assert read_results(tmp_path).cells == read_results(finished).of("davidson-8")


def test_a_training_set_stands_for_its_five_folds(finished, sample_release, model, tmp_path):
    arguments = "homoglyph-4", "--model", model, "--trained-on", "None"
    assert run(sample_release, tmp_path, *arguments) == 0
    cells = read_results(tmp_path).cells
    own = [cell for cell in cells if cell.column.startswith(NAME) and cell.value is not None]
    assert {cell.row for cell in own} == {"None"}
    assert set(own) <= set(read_results(finished).cells)


def test_the_cpu_profiles_savings_are_for_its_own_models(
    sample_release, model, tmp_path, monkeypatch
):
    protocols, tiny = profiles.CPU.protocols, (profiles.Model(str(model), str(model)),)
    for name in "kotox", "homoglyph-folds":
        monkeypatch.setitem(protocols, name, protocols[name]._replace(models=tiny))

    def rows_by_column(out, table, *arguments):
        assert run(sample_release, out, table, *arguments) == 0
        found = {}
        for cell in read_results(out).of(table):
            if cell.column.startswith(NAME) and cell.value is not None:
                found.setdefault(cell.column, set()).add(cell.row.partition(" → ")[0])
        return found

    [own] = rows_by_column(tmp_path / "own", "kotox-4").values()
    [named] = rows_by_column(tmp_path / "named", "kotox-4", "--model", model).values()
    assert own == {"untrained", "clean", "authors' total"} < named
    assert list(rows_by_column(tmp_path / "named", "homoglyph-4", "--model", model)) == [COLUMN]
    forbid(monkeypatch, fine_tuning, "fine_tune")
    assert rows_by_column(tmp_path / "own", "homoglyph-4") == {
        f"{NAME} (last layer only)": {"Original", "None", "veilbench homoglyph"}
    }


def test_a_frozen_fold_is_answered_by_a_layer_fitted_on_the_other_folds(
    sample_release, model, tmp_path, monkeypatch
):
    protocols, tiny = profiles.CPU.protocols, (profiles.Model(str(model), str(model)),)
    folds = protocols["homoglyph-folds"]._replace(models=tiny)
    monkeypatch.setitem(protocols, "homoglyph-folds", folds)
    assert run(sample_release, tmp_path, "homoglyph-4", "--trained-on", "None") == 0
    [path] = tmp_path.glob("predictions/homoglyph/img*/none-without-fold-1-*")
    others = set(path.parent.iterdir()) - {path}
    test, train = (pq.read_table(files).to_pydict() for files in (path, sorted(others)))
    rows = datasets.load_dataset(str(sample_release / "oth_homoglyph"), "augmented", split="test")
    text = {str(row["id"]): row["text"] for row in rows}
    frozen = FrozenClassifier(**vars(classifier.load_classifier(model)))
    predict = frozen.fit([text[row] for row in train["id"]], train["label"])
    expected = predict([text[row] for row in test["id"]])
    assert test["probability"] == pytest.approx(expected, abs=1e-3)


def test_the_weights_cache_is_bounded(finished, sample_release, model, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(weights, "CACHE_BYTES", 1)
    assert run(sample_release, tmp_path / "out", "davidson-8", "--model", model) == 0
    assert len(list(tmp_path.glob("weights/*/model.safetensors"))) == 1


def test_a_users_own_tweets_replace_the_stand_in(sample_release, tmp_path, capsys):
    rows = [(f"yоu сlоwn {n}", f"you clown {n}", "toxic") for n in range(6)]
    rows += [(f"niсе dаy {n}", f"nice day {n}", "neutral") for n in range(9)]
    path = tmp_path / "own.csv"

    def attempt(rows):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows([("Text", " original", "LABEL"), *rows])
        arguments = "homoglyph-8", "--annotated", path, "--baselines-only"
        return run(sample_release, tmp_path / "out", *arguments)

    assert attempt(rows) == 0
    cell = cells_in(tmp_path / "out")["homoglyph-8", "None", NGRAMS, "f1"]
    assert (cell.value, cell.rows, cell.note) == (1, 15, "sample release")
    assert attempt([*rows, ("fооl", "fool", "")]) == 1
    assert "Row 16" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["davidson6"], "Did you mean 'davidson-6'"),
        (["kotox-4", "--release", "{tmp}/absent"], "veilbench build"),
        (["kotox-4", "--release", "{tmp}"], "does not hold the corpus kotox"),
        (["kotox-4", "--out", "{tmp}"], "another command's results"),
        (["davidson-8", "--trained-on", "clean"], "trains no pretrained model"),
        (["homoglyph-7", "--method", "unidecod"], "Did you mean 'unidecode'"),
    ],
)
def test_mistakes_are_named(sample_release, tmp_path, capsys, arguments, message):
    (tmp_path / "cells.csv").write_text("from an audit")
    words = [word.format(tmp=tmp_path) for word in arguments]
    assert run(sample_release, tmp_path / "out", *words, "--baselines-only") == 1
    assert message in capsys.readouterr().err
    assert (tmp_path / "cells.csv").read_text() == "from an audit"


def test_rows_that_differ_from_the_manifest_are_refused(sample_copy, tmp_path, capsys):
    folder = sample_copy / "davidson_obf"
    path = folder / read_manifest(folder).configs["clean"]["test"].file
    table = pq.read_table(path)
    pq.write_table(table.take(list(reversed(range(len(table))))), path)
    card = folder / "README.md"
    card.write_text(card.read_text().replace("num_bytes: ", "num_bytes: 1"))
    assert run(sample_copy, tmp_path / "out", "davidson-8", "--baselines-only") == 1
    assert "not those in its manifest" in capsys.readouterr().err


def test_markdown_keeps_names_as_text(finished):
    from markdown_it import MarkdownIt

    html = MarkdownIt("js-default", {"html": True}).render(
        (finished / "tables/davidson-8.md").read_text()
    )
    assert "<img" not in html
    assert "=&lt;img src=x onerror=alert(1)&gt;| (1 epoch, lr 0.0001)</th>" in html


def test_the_report_in_a_browser(finished):
    value = cells_in(finished)["davidson-6", "clean", COLUMN, "f1"].value
    with open_page(finished / "report.html", width=420) as page:
        assert page.locator("section").count() == len(read_results(finished).tables)
        printed = sum(cell.paper is not None for cell in cells_in(finished).values())
        assert f"0 of the papers' {printed} cells" in page.locator("#coverage").inner_text()
        grid = page.locator("#davidson-6 table").first
        assert grid.locator("thead th").first.inner_text() == COLUMN
        assert grid.locator("tbody td b").first.inner_text() == f"{value:.3f}†"
        assert "paper 0.943" in grid.inner_text()
        assert f"for {COLUMN} (stand-in)" in page.locator(".verdicts").inner_text()
        assert page.evaluate(
            "document.images.length > 5 && [...document.images].every(i => i.naturalWidth)"
        )
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        grid.locator("sup a").first.click()
        assert page.locator(".notes li:target").is_visible()
