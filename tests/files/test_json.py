import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.tables import obfuscated, run, write_jsonl
from veilbench import VeilbenchError, obfuscate
from veilbench.files.read.table import Wanted, read_columns

RECIPE = ("--recipe", "en/substitution")
DISGUISED = obfuscate("you idiot", "en/substitution").text
CHAT = [
    {"message": {"text": "you idiot", "from": {"id": 1}}, "turns": [{"text": "you idiot"}]},
    {"message": {"text": None, "from": {"id": 2}}, "turns": []},
]


def test_an_array_keeps_its_numbers_and_strings_as_written(tmp_path):
    (source := tmp_path / "in.json").write_text('[\n {\n  "n": 1.10,\n  "text": " a,  ]\\n"\n }\n]')
    assert obfuscated(source, out := tmp_path / "out.json")[0]["text"] == " a,  ]\n"
    assert '"n": 1.10' in out.read_text()


@pytest.mark.parametrize("name", ["in.json", "in.json.gz"])
def test_an_array_over_the_limit_is_refused(tmp_path, monkeypatch, refusal, name):
    monkeypatch.setattr("veilbench.files.formats.json.MAX_SIZE", 500)
    content = json.dumps([{"text": "a"}] * 100, indent=1).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    assert "JSON Lines has no limit" in refusal("obfuscate", tmp_path / name, *RECIPE)


@pytest.mark.parametrize("column", ["message.text", "Message.Text", "turns.0.text"])
@pytest.mark.parametrize("name", ["in.json", "in.jsonl", "in.parquet"])
def test_a_nested_column(tmp_path, name, column):
    (tmp_path / "in.json").write_text(json.dumps(CHAT))
    write_jsonl(tmp_path / "in.jsonl", CHAT)
    pq.write_table(pa.Table.from_pylist(CHAT), tmp_path / "in.parquet")
    rows = obfuscated(tmp_path / name, tmp_path / "out.jsonl", "--column", column)
    assert [row["obfuscated"] for row in rows] == [DISGUISED, None]
    assert [row["message"] for row in rows] == [row["message"] for row in CHAT]
    found = read_columns(tmp_path / name, [Wanted(column), Wanted("message.from.id")])
    assert [each.values for each in found] == [["you idiot", None], [1, 2]]


def test_a_key_with_a_dot_comes_before_a_path(tmp_path):
    rows = [{"a.b": "key", "a": {"b": "path"}}, {"a": {"b": "path"}}]
    source = write_jsonl(tmp_path / "in.jsonl", rows)
    assert read_columns(source, [Wanted("a.b")])[0].values == ["key", "path"]


def test_a_wrong_choice_lists_the_paths(tmp_path, refusal):
    source = write_jsonl(tmp_path / "in.jsonl", CHAT)
    assert "'message.text'" in refusal("obfuscate", source, *RECIPE)
    assert "'message.text'" in refusal("obfuscate", source, *RECIPE, "--column", "message.body")


@pytest.mark.parametrize("command", [("obfuscate", *RECIPE), ("restore", "--method", "nfkd")])
def test_rows_without_the_column_are_counted(tmp_path, capsys, caplog, small_batches, command):
    rows = [{"text": "jerk"}, {"text": None}, {"Text": "jerk"}, *[{"body": "jerk"}] * 9]
    source = write_jsonl(tmp_path / "in.jsonl", rows)
    assert run(*command, source, "--column", "text") == 0
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 12
    assert "9 of 12 rows have no 'text'" in printed.err
    read_columns(source, [Wanted("text")])
    assert "9 of 12 rows have no 'text'" in caplog.text


def test_only_the_wanted_columns_need_to_be_sound(tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "a", "x": 1}, {"text": 5, "x": "b"}])
    texts, ids = read_columns(source, [Wanted(None), Wanted("id", required=False)])
    assert (texts.values, ids.name, ids.values) == (["a", 5], None, [None, None])
    with pytest.raises(VeilbenchError, match=r"in\.jsonl: Row 2 of 'text' is int"):
        read_columns(source, [Wanted(None, text=True)])
