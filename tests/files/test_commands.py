import datetime
import decimal
import gzip
import json
import subprocess
import sys
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.hub import Repository, running_hub
from tests.support.openai_mock import asked_text, completion, error, openai_mock, rewriting
from tests.support.tables import obfuscated, read_rows, run, write_csv, write_jsonl, write_xlsx
from veilbench import Edit, apply_edits, obfuscate
from veilbench.files.formats.registry import FORMATS

TABLES = [format for format in FORMATS if format != "lines"]
RECIPE = ("--recipe", "en/substitution")
TEXTS = ["you idiot", 'a "total", loser\nreally', "", "NA", "½ - 7", "bad\rtab\t", *["jerk"] * 6]
ROWS = [{"id": f"{number:03}", "text": text} for number, text in enumerate(TEXTS)]


def write(path, rows=ROWS):
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
        return path
    if path.suffix == ".jsonl":
        return write_jsonl(path, rows)
    if path.suffix == ".json":
        path.write_text(json.dumps(rows, indent=2))
        return path
    if path.suffix == ".xlsx":
        return write_xlsx(path, Sheet1=[rows[0], *(row.values() for row in rows)])
    delimiter = "\t" if path.suffix == ".tsv" else ","
    return write_csv(path, [rows[0], *(row.values() for row in rows)], delimiter=delimiter)


def expected(row, **settings):
    text, edits = obfuscate(row["text"], "en/substitution", **settings)
    listed = [edit._asdict() | {"rules": list(edit.rules)} for edit in edits]
    return row | {"obfuscated": text, "obfuscated_edits": listed}


def piped(content, *arguments):
    command = [sys.executable, "-m", "veilbench", "obfuscate", "-", *RECIPE, *map(str, arguments)]
    return subprocess.run(command, input=content.encode(), capture_output=True, check=True).stdout


@pytest.mark.parametrize("source", TABLES)
@pytest.mark.parametrize("target", TABLES)
def test_every_format_gives_the_rows_of_the_python_call(tmp_path, small_batches, source, target):
    rows = obfuscated(write(tmp_path / f"in.{source}"), tmp_path / f"out.{target}")
    assert rows == list(map(expected, ROWS))
    assert rows[0]["obfuscated"] != rows[0]["text"]


@settings(max_examples=40)
@given(st.lists(st.text('you idt=+-@",\r\n\t바'), min_size=1), st.sampled_from(["csv", "tsv"]))
def test_any_text_survives_and_its_edits_replay(tmp_path_factory, texts, format):
    folder = tmp_path_factory.getbasetemp()
    source = write(folder / "any.jsonl", [{"text": text} for text in texts])
    rows = obfuscated(source, folder / f"any.{format}", "--rate", 1, recipe="en/composite")
    assert [row["text"] for row in rows] == texts
    for row in rows:
        edits = [Edit(**edit) for edit in row["obfuscated_edits"]]
        assert apply_edits(row["text"], edits) == row["obfuscated"]


def test_no_edit_starts_a_formula(tmp_path):
    rows = [{"id": str(number), "text": "annoying brat"} for number in range(200)]
    options = ("--rate", 1, "--id-column", "id")
    found = obfuscated(write(tmp_path / "in.csv", rows), tmp_path / "out.csv", *options)
    assert any("@" in row["obfuscated"] for row in found)
    assert not any(row["obfuscated"].startswith(("=", "+", "-", "@")) for row in found)


def test_decomposed_hangul_gives_the_same_text(tmp_path):
    text = "너 진짜 바보 같은 사람이야"
    rows = [{"text": text}, {"text": unicodedata.normalize("NFD", text)}]
    found = obfuscated(write(tmp_path / "in.csv", rows), tmp_path / "out.csv", recipe="ko/hard")
    assert [row["text"] for row in found] == [row["text"] for row in rows]
    results = {unicodedata.normalize("NFC", row["obfuscated"]) for row in found}
    assert len(results) == 1
    assert results != {text}


def test_json_lines_are_kept_to_the_letter(tmp_path):
    lines = [
        '{"id":12345678901234567890123,"text":"you idiot","price":1.10,"tags":{"a":[1,"b"]}}',
        '{"id": "x", "text": null}',
        "{}",
        '{"Text": "total loser \\ud83d"}',
    ]
    (source := tmp_path / "in.jsonl").write_text("\n".join(lines))
    rows = obfuscated(source, out := tmp_path / "out.jsonl", "--column", "text")
    for before, after in zip(lines, out.read_text().splitlines(), strict=True):
        assert after.startswith(before[:-1])
    assert [row["obfuscated"] for row in rows[1:3]] == [None, None]
    assert rows[3]["obfuscated"] == obfuscate("total loser \ud83d", "en/substitution").text


@pytest.mark.parametrize(("target", "absent", "late"), [("csv", "", "7"), ("parquet", None, 7)])
def test_a_json_key_that_first_appears_late_is_kept(tmp_path, small_batches, target, absent, late):
    source = write(tmp_path / "in.jsonl", [*ROWS, {"text": "jerk", "late": 7}])
    rows = obfuscated(source, tmp_path / f"out.{target}")
    assert [row["late"] for row in rows] == [absent] * len(ROWS) + [late]


def test_parquet_keeps_its_types_nulls_and_metadata(tmp_path):
    table = pa.table(
        {
            "text": pa.array(["you idiot", None]).dictionary_encode(),
            "big": pa.array([2**63 + 1, None], pa.uint64()),
            "when": pa.array([datetime.datetime(2024, 1, 2, tzinfo=datetime.UTC), None]),
            "price": [decimal.Decimal("1.10"), None],
            "share": pa.array([0.1, None], pa.float32()),
            "tags": [["a"], []],
            "raw": [b"\xff", None],
        },
        metadata={"owner": "me"},
    )
    pq.write_table(table, source := tmp_path / "in.parquet")
    assert obfuscated(source, out := tmp_path / "out.parquet")[1]["obfuscated"] is None
    assert pq.read_table(out).select(table.column_names).equals(pq.read_table(source))
    assert pq.read_schema(out).metadata[b"owner"] == b"me"
    cells = list(obfuscated(source, tmp_path / "out.csv")[0].values())[1:7]
    assert cells == [str(2**63 + 1), "2024-01-02 00:00:00+00:00", "1.10", "0.1", '["a"]', "/w=="]


@pytest.mark.parametrize("name", ["in.csv", "in.parquet", "in.jsonl", "in.json", "in.xlsx"])
def test_a_table_with_no_rows_still_gets_its_columns(tmp_path, name):
    (tmp_path / "in.csv").write_text("text\n")
    (tmp_path / "in.jsonl").write_text("")
    (tmp_path / "in.json").write_text("[ ]")
    write_xlsx(tmp_path / "in.xlsx", Sheet1=[["text"]])
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), tmp_path / "in.parquet")
    assert obfuscated(tmp_path / name, out := tmp_path / "out.parquet") == []
    assert pq.read_schema(out).names[-2:] == ["obfuscated", "obfuscated_edits"]


def test_repeated_and_empty_headers_stay_in_a_csv(tmp_path, refusal):
    (source := tmp_path / "in.csv").write_text(",text,a,a\n0,½,1,2\n")
    obfuscated(source, out := tmp_path / "out.csv")
    assert out.read_text() == ",text,a,a,obfuscated,obfuscated_edits\n0,½,1,2,½,[]\n"
    assert "named 'a'" in refusal("obfuscate", source, *RECIPE, "--out", tmp_path / "out.jsonl")


@pytest.mark.parametrize("target", ["csv", "xlsx", "json", "parquet"])
def test_variants_are_independent_draws_in_row_order(tmp_path, target):
    text = "you are such a stupid idiot and a total loser"
    source = write(tmp_path / "in.csv", [{"id": "a", "text": text}, {"id": "b", "text": ""}])
    options = ("--variants", 3, "--rate", 1)
    rows = obfuscated(source, tmp_path / f"out.{target}", *options)
    order = [f"{row['id']}{row['obfuscated_variant']}" for row in rows]
    assert order == ["a0", "a1", "a2", "b0", "b1", "b2"]
    assert rows[0]["obfuscated"] == obfuscate(text, "en/substitution", rate=1).text
    next_seed = obfuscated(source, tmp_path / f"next.{target}", *options, "--seed", 1)
    assert len({row["obfuscated"] for row in rows[:3] + next_seed[:3]}) == 6


def test_ids_words_and_the_seed_reach_the_recipe(tmp_path):
    (words := tmp_path / "words.txt").write_text("\ufeffseaside\r\n\r\n", newline="")
    rows = [{"n": number, "text": "idiot at the seaside"} for number in range(5)]
    options = ("--id-column", "N", "--words", words, "--seed", 4)
    found = obfuscated(write(tmp_path / "in.parquet", rows), tmp_path / "out.jsonl", *options)
    assert found == [expected(row, key=str(row["n"]), words=["seaside"], seed=4) for row in rows]


def test_standard_input_is_lines_or_a_table(tmp_path):
    disguised = obfuscate("you idiot", "en/substitution").text
    assert piped("you idiot\n\n½").decode() == f"{disguised}\n\n½\n"
    table = piped("id;Text\n007;you idiot\n", "--column", "text").decode()
    assert table.startswith("id,Text,obfuscated,obfuscated_edits\n007,you idiot,")
    out = tmp_path / "out.csv"
    piped('{"text": "you idiot"}\n{"late": 1}\n', "--format", "jsonl", "--out", out)
    assert [row["late"] for row in read_rows(out)] == ["", "1"]


@pytest.mark.parametrize("content", ['{"text": "you idiot"}\n', "id,Text\n1,you idiot\n"])
def test_piped_columns_are_not_disguised_as_lines_unasked(content):
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        piped(content)
    assert b"Pass --format" in stopped.value.stderr
    assert len(piped("hello, comment\n" + content).splitlines()) == content.count("\n") + 1


def test_one_text_needs_no_heavy_import():
    code = (
        "import sys; from veilbench.cli.main import main;"
        "main(['obfuscate', '--text', 'you idiot', '--recipe', 'en/substitution']);"
        "main(['restore', '--text', 'ｆool', '--method', 'nfkd']);"
        "import veilbench.cli.audit; print({'pyarrow', 'numpy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert printed.splitlines() == [obfuscate("you idiot", "en/substitution").text, "fool", "set()"]


def test_one_text_with_its_edits(capsys):
    assert run("obfuscate", "--text", "you idiot", *RECIPE, "--out-format", "jsonl") == 0
    assert json.loads(capsys.readouterr().out) == expected({"text": "you idiot"})


def test_restore_follows_obfuscate_through_a_compressed_file(tmp_path):
    source = write(tmp_path / "in.csv", [{"text": "you stupid idiot"}])
    assert run("obfuscate", source, *RECIPE, "--out", middle := tmp_path / "middle.csv.gz") == 0
    assert gzip.decompress(middle.read_bytes()).startswith(b"text,obfuscated,")
    options = ("--method", "en", "--column", "obfuscated", "--out", out := tmp_path / "out.csv")
    assert run("restore", middle, *options) == 0
    (row,) = read_rows(out)
    assert row["restored"].lower() == row["text"] != row["obfuscated"]
    assert list(row)[-3:] == ["restored", "restored_edits", "restored_confidences"]


def test_restore_asks_the_llm_that_was_named(tmp_path):
    source = write(tmp_path / "in.csv", [{"text": "you сlown"}, {"text": ""}])
    with openai_mock(rewriting(lambda text: text.replace("с", "c"))) as server:
        llm = ("--llm", "mock", "--endpoint", server.url, "--replies", tmp_path / "replies")
        out = tmp_path / "out.csv"
        assert run("restore", source, "--method", "llm-direct", *llm, "--out", out) == 0
    assert [row["restored"] for row in read_rows(out)] == ["you clown", ""]


def test_unusable_replies_are_written_but_are_no_success(tmp_path, capsys):
    source, out = write(tmp_path / "in.csv", [{"text": "сat"}, {"text": "ok"}]), tmp_path / "o.csv"
    with openai_mock(lambda _: completion(None, refusal="No.")) as server:
        llm = ("--llm", "mock", "--endpoint", server.url, "--replies", tmp_path / "replies")
        assert run("restore", source, "--method", "llm-direct", *llm, "--out", out) == 1
        assert "1 of 2 rows got no usable reply" in capsys.readouterr().err
        assert run("restore", "--text", "сat", "--method", "llm-direct", *llm) == 1
    assert [row["restored"] for row in read_rows(out)] == ["", "ok"]
    assert run("restore", "--text", "🙄", "--method", "unidecode") == 0


def test_a_resumed_folder_asks_again_for_what_failed(tmp_path):
    (source := tmp_path / "in").mkdir()
    write(source / "a.csv", [{"text": "сat"}, {"text": "сow"}])
    write(source / "b.csv", [{"text": "сup"}])
    mend, troubles = rewriting(lambda text: text.replace("с", "c")), {"сow": 500, "сup": 402}
    with openai_mock(
        lambda body: error(status) if (status := troubles.get(asked_text(body))) else mend(body)
    ) as server:
        llm = ("--llm", "mock", "--endpoint", server.url, "--replies", tmp_path / "replies")
        command = ("restore", source, "--method", "llm-direct", *llm, "--retries", 0)
        assert run(*command, "--out", tmp_path / "out") == 1
        troubles.clear()
        assert run(*command, "--out", tmp_path / "out") == 0
    assert [row["restored"] for row in read_rows(tmp_path / "out" / "a.csv")] == ["cat", "cow"]
    assert list(map(asked_text, server.bodies)).count("сat") == 1


def test_a_hub_dataset_is_streamed_by_split(tmp_path, refusal):
    data = write(tmp_path / "in.parquet").read_bytes()
    with running_hub(tmp_path / "cache") as hub:
        hub.repositories["org/comments"] = repository = Repository(private=False)
        repository.commit({"train.parquet": data, "test.parquet": data})
        rows = obfuscated("org/comments", tmp_path / "out.csv", "--split", "test")
        assert rows == list(map(expected, ROWS))
        assert "--split: train, test" in refusal("obfuscate", "org/comments", *RECIPE)
        assert "could not be opened" in refusal("obfuscate", "org/missing", *RECIPE)


@pytest.mark.parametrize(
    ("last", "options", "message"),
    [
        ({"text": "é" * 500_001}, (), "Row 13 of 'text' is over the limit of 1 MB"),
        ({"text": 5}, (), "Row 13 of 'text' is int"),
        ({"text": "a"}, ("--id-column", "id"), "Row 13 has no id"),
        ({"text": "\ud83d"}, (), "half a character"),
        ({"Obfuscated": ""}, (), "'Obfuscated' is already taken"),
        ({}, ("--output-column", "id"), "'id' is already taken"),
        ({}, ("--column", "body"), "Columns: 'id', 'text'"),
        ({}, ("--rate", 2), "rate"),
        ({}, ("--out-format", "lines"), "line break"),
    ],
)
def test_a_refusal_leaves_the_old_output_alone(
    tmp_path, small_batches, refusal, last, options, message
):
    source = write(tmp_path / "in.jsonl", [*ROWS, last])
    (out := tmp_path / "out.csv").write_text("old")
    assert message in refusal("obfuscate", source, *RECIPE, "--out", out, *options)
    assert out.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, out]


def test_no_input_is_overwritten(tmp_path, refusal):
    source = write(tmp_path / "shards" / "in.csv")
    (words := tmp_path / "words.txt").write_text("idiot")
    (link := tmp_path / "link.csv").symlink_to(source)
    before = source.read_bytes()
    for out in (source, link, words):
        assert "overwrite" in refusal("obfuscate", source, *RECIPE, "--words", words, "--out", out)
    assert "inside the input" in refusal("obfuscate", source.parent, *RECIPE, "--out", source)
    assert (source.read_bytes(), words.read_text()) == (before, "idiot")


def test_a_replaced_output_keeps_its_link_and_stays_private(tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    assert len(obfuscated(write(tmp_path / "in.csv"), link)) == len(ROWS)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_shards_join_by_column_name(tmp_path, refusal, format):
    (folder := tmp_path / "shards").mkdir()
    write(folder / f"1.{format}", ROWS[:1])
    write(folder / f"2.{format}", [dict(reversed(ROWS[1].items()))])
    out = tmp_path / f"out.{format}"
    assert obfuscated(folder, out) == list(map(expected, ROWS[:2]))
    write(folder / f"3.{format}", [ROWS[2] | {"extra": "x"}])
    assert f"3.{format}: Its columns" in refusal("obfuscate", folder, *RECIPE, "--out", out)


def test_parquet_to_parquet_does_not_wait_for_pandas(tmp_path):
    source, out = write(tmp_path / "in.parquet"), tmp_path / "out.parquet"
    command = [sys.executable, "-X", "importtime", "-m", "veilbench", "obfuscate", source]
    done = subprocess.run([*command, *RECIPE, "--out", out], capture_output=True, check=True)
    assert b"pyarrow.parquet" in done.stderr
    assert b"pandas.core" not in done.stderr


def test_json_numbers_reach_csv_as_they_were_written(tmp_path):
    numbers = ["1.10", "0.12345678901234567890123", "1e999"]
    source = tmp_path / "in.jsonl"
    source.write_text("".join(f'{{"text": "jerk", "n": {n}, "m": [0.5]}}\n' for n in numbers))
    rows = obfuscated(source, tmp_path / "out.csv")
    assert [(row["n"], row["m"]) for row in rows] == [(n, "[0.5]") for n in numbers]


def test_parquet_floats_reach_json_lines_as_valid_json(tmp_path):
    nan, source = float("nan"), tmp_path / "in.parquet"
    columns = {
        "text": ["jerk"] * 3,
        "score": pa.array([0.1, nan, float("-inf")], pa.float32()),
        "nested": [{"scores": [0.5, nan]}, {"scores": []}, None],
        "tensor": pa.array([[nan, 1]] * 3, pa.fixed_shape_tensor(pa.float64(), [2])),
    }
    pq.write_table(pa.table(columns), source)
    rows = obfuscated(source, tmp_path / "out.jsonl")
    assert rows[0]["tensor"] == [None, 1]
    assert [row["score"] for row in rows] == [0.1, None, None]
    assert [row["nested"] for row in rows] == [{"scores": [0.5, None]}, {"scores": []}, None]
