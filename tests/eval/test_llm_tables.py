import csv
import json
import shlex

import pytest

from tests.support.openai_mock import asked_text, completion, openai_mock, rewriting
from tests.support.tiny_chat_model import save_tiny_chat_model
from tests.support.tiny_model import tiny_classifier
from veilbench.cli.main import main, parse_arguments
from veilbench.eval.tables.homoglyph_errors import has_censored_word, has_left_over_blank
from veilbench.results.cells import read_cells
from veilbench.storage.release import read_release


@pytest.fixture
def evaluate(sample_release, tmp_path):
    def run(*arguments, release=sample_release, llm=None):
        out = tmp_path / "results"
        words = ["eval", *arguments, "--release", release, "--out", out, "--profile", "cpu"]
        if llm:
            words += ["--llm", *llm, "--replies", tmp_path / "replies"]
        assert main(list(map(str, words))) == 0
        return {cell.key: cell for cell in read_cells(out / "cells.csv")}

    return run


def rows_of(release, corpus, config):
    splits = read_release(release / corpus).tables[config]
    return {split: table.to_pylist() for split, table in splits.items()}


def examples_in(body):
    return [json.loads(turn["content"])["text"] for turn in body["messages"][1:-1:2]]


def test_the_search_picks_the_best_prompt_and_the_tables_share_its_replies(
    evaluate, sample_release
):
    rows = rows_of(sample_release, "oth_homoglyph", "augmented")
    original = {row["text"].strip(): row["original"] for split in rows.values() for row in split}

    def knows_with_three_examples(body):
        if "missing character" in body["messages"][0]["content"]:
            return rewriting(str)(body)
        if len(examples_in(body)) == 3:
            return rewriting(original.get)(body)
        return completion("I can't assist with that.")

    tables = "homoglyph-figure-2", "homoglyph-1", "homoglyph-5", "homoglyph-a5"
    with openai_mock(knows_with_three_examples) as server:
        llm = "gpt-4o-mini", "--endpoint", server.url
        cells = evaluate(*tables, "--generated-rows", 4, llm=llm)
    direct = "GPT-4o-mini direct"
    assert cells["homoglyph-figure-2", direct, "k = 3", "word_cosine"].value == 1
    refused = cells["homoglyph-figure-2", direct, "k = 1", "word_cosine"]
    assert refused.value == 0
    assert "refused" in refused.note
    best = cells["homoglyph-1", direct, "test", "word_cosine"]
    assert (best.value, best.paper, best.rows, best.status) == (1, 0.96, 4, "stand-in")
    assert "k:3" in best.signature
    assert cells["homoglyph-5", direct, "test", "word_distance"].value == 0
    assert cells["homoglyph-5", "None", "test", "word_distance"].value > 0
    assert cells["homoglyph-a5", "GPT-4o-mini indirect", "left-over blanks", "texts"].value == 4
    assert cells["homoglyph-a5", direct, "left-over blanks", "texts"].value == 0

    assert len(set(map(json.dumps, server.bodies))) == len(server.bodies)
    direct_requests = [body for body in server.bodies if asked_text(body) in original]
    shown = {text for body in direct_requests for text in examples_in(body)}
    assert shown
    assert shown <= {row["text"].strip() for row in rows["prompt"]}


def test_a_users_file_is_scored_and_each_missing_cell_has_a_command(evaluate, tmp_path):
    cells = evaluate("homoglyph-2", "homoglyph-6")
    assert {cell.status for cell in cells.values()} == {"not run"}
    for cell in cells.values():
        words = shlex.split(cell.note[cell.note.index("veilbench eval") :])[1:]
        assert parse_arguments(words).tables == [cell.table]

    with (tmp_path / "mine.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "original", "label"), ("you сlоwn", "you clown", 1)])
    with openai_mock(rewriting(lambda _: "you clown")) as server:
        mine = "--annotated", tmp_path / "mine.csv", "--generated-rows", 1
        cells = evaluate("homoglyph-2", "homoglyph-6", *mine, llm=("m", "--endpoint", server.url))
    assert cells["homoglyph-2", "None", "tweets", "word_cosine"].value == 0.5
    assert cells["homoglyph-2", "m (endpoint) direct", "tweets", "word_cosine"].value == 1
    assert cells["homoglyph-6", "Unidecode", "tweets", "character_distance"].value == 1
    assert cells["homoglyph-2", "Llama 3.1 8B direct", "tweets", "word_cosine"].value is None


def test_an_llms_normalisations_reach_the_detection_table(evaluate, tmp_path):
    lines = ["text,original,label", "you сlоwn,you clown,1", "niсe dаy,nice day,0"]
    (tmp_path / "mine.csv").write_text("\n".join(lines), encoding="utf-8")
    options = "--annotated", tmp_path / "mine.csv", "--model", tiny_classifier(tmp_path / "tiny")
    with openai_mock(rewriting(lambda text: text.translate(str.maketrans("соа", "coa")))) as server:
        llm = "m", "--endpoint", server.url
        cells = evaluate("homoglyph-3", *options, "--generated-rows", 2, llm=llm)
    change = cells["homoglyph-3", "m (endpoint) direct", "tiny", "f1_change"]
    assert (change.value, change.rows) == (0, 2)


def test_korean_tasks_take_five_examples_from_train_alone(
    evaluate, sample_release, tmp_path, monkeypatch
):
    encoder = str(tiny_classifier(tmp_path / "encoder", labels=None))
    monkeypatch.setattr("veilbench.eval.tables.rewrite_scores.BERTSCORE_MODEL", encoder)
    rows = rows_of(sample_release, "kotox", "paper")
    neutral = {row["toxic_obfuscated"]: row["neutral"] for row in rows["test"]}

    def needs_examples(body):
        return rewriting(neutral.get)(body) if examples_in(body) else completion("", "length")

    with openai_mock(needs_examples) as server:
        cells = evaluate("kotox-6", llm=("gpt-4.1", "--endpoint", server.url))

    def value(row, metric, column="GPT-4.1"):
        return cells["kotox-6", row, column, metric].value

    toxicity = "toxicity by character n-grams"
    assert value("Five-shot", "chrF") == value("Five-shot", "BERTScore") == pytest.approx(100)
    assert value("Five-shot", toxicity) == value("The neutral sentence", toxicity, "no LLM")
    assert value("Five-shot", toxicity) < value("Copy the input", toxicity, "no LLM")
    assert (value("Zero-shot", "chrF"), value("Zero-shot", toxicity)) == (0, None)
    assert "cut off" in cells["kotox-6", "Zero-shot", "GPT-4.1", "chrF"].note
    assert cells["kotox-6", "LoRA", "Bllossom", "chrF"].paper == 45.65
    shown = {text for body in server.bodies for text in examples_in(body)}
    assert len(shown) == 5
    assert shown <= {row["toxic_obfuscated"] for row in rows["train"]}


def test_a_local_model_is_also_fine_tuned(evaluate, tmp_path, capsys):
    model = save_tiny_chat_model(tmp_path / "tiny")
    options = "--baselines-only", "--generated-rows", 1, "--epochs", 1
    tuned = evaluate("kotox-total-5", *options, llm=[model])[
        "kotox-total-5", "LoRA", "tiny", "chrF"
    ]
    assert "validation loss from" in tuned.note
    assert (tuned.status, tuned.paper) == ("stand-in", None)
    assert str(tmp_path) not in (tmp_path / "results" / "results.json").read_text()
    said = capsys.readouterr()
    assert "tiny with LoRA, 1 run of 1 epoch, on total deobfuscation (16 rows): " in said.err
    assert "Training will take" in said.err and "runtime" not in said.out
    evaluate("kotox-total-5", *options, llm=[model])
    assert "To train" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("output", "source", "blank", "censored"),
    [
        ("you cl_wn", "you clоwn", True, False),
        ("#bad_day cl□wn", "#bad_day clоwn", True, False),
        ("#bad_day clown", "#bad_day clоwn", False, False),
        ("d*** it", "dаmn it", False, True),
        ("*sigh* 2 * 3", "*sіgh* 2 * 3", False, False),
    ],
)
def test_error_kinds(output, source, blank, censored):
    assert has_left_over_blank(output, source) is blank
    assert has_censored_word(output, source) is censored


def test_scorers_that_cannot_be_loaded_leave_the_other_metrics(
    sample_release, tmp_path, monkeypatch
):
    absent = str(tmp_path / "absent")
    monkeypatch.setattr("veilbench.eval.tables.rewrite_scores.BERTSCORE_MODEL", absent)
    words = ["eval", "--release", str(sample_release), "--out", str(tmp_path), "--profile", "cpu"]
    assert main([*words, "kotox-5"]) == 0
    assert main([*words, "kotox-6", "--model", absent]) == 1
    copied = [cell for cell in read_cells(tmp_path / "cells.csv") if cell.row == "Copy the input"]
    missing = {cell.metric for cell in copied if "no such folder" in cell.note}
    assert missing == {"BERTScore", "toxicity by absent"}
    assert [cell.value is not None for cell in copied if cell.metric == "chrF"] == [True, True]
