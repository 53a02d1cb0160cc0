import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tables import write_csv
from veilbench import VeilbenchError
from veilbench.files.column_names import find_column
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import find_shards
from veilbench.files.read.table import Wanted, read_columns
from veilbench.models.label_values import binary_labels

CLEAN = 'id,text\n007,"you clown, 바보"\nNA,"two\nlines"\nnull,\n'
ROWS = [
    {"id": "007", "text": "you clown, 바보"},
    {"id": "NA", "text": "two\nlines"},
    {"id": "null", "text": ""},
]
SEMICOLONS = 'id;text\n007;you clown, 바보\nNA;"two\nlines"\nnull;\n'


def read(tmp_path, content, name="rows.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    shards = find_shards(path, ReadOptions(**options))
    return [row for batch in shards[0].batches() for row in batch.table().to_pylist()]


def texts(source, options=None):
    return read_columns(source, [Wanted("text")], options)[0].values


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN, {}),
        (CLEAN.rstrip(), {}),
        ('id,text\r\n007,"you clown, 바보"\r\nNA,"two\nlines"\r\nnull,\r\n', {}),
        ('id,text\r007,"you clown, 바보"\rNA,"two\nlines"\rnull,\r', {}),
        ('\n,\nid,text\n\n007,"you clown, 바보"\n,\n  \nNA,"two\nlines"\nnull,\n\n', {}),
        (SEMICOLONS, {}),
        ("sep=;\n" + SEMICOLONS, {}),
        (SEMICOLONS.replace(";", "\t"), {}),
        (SEMICOLONS.replace(";", "~"), {"delimiter": "~"}),
        ("Comments of May\n" + CLEAN, {"skip_lines": 1}),
        (CLEAN.encode("cp949"), {"encoding": "cp949"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.encode("utf-16"), {}),
        (("\ufeff" + CLEAN).encode("utf-16-be"), {}),
        (SEMICOLONS.replace(";", "\t").encode("utf-16"), {"name": "a.txt", "format": "tsv"}),
        (gzip.compress(CLEAN.encode("utf-16"), mtime=0), {"name": "rows.csv.gz"}),
        (json.dumps(ROWS), {"name": "a.json"}),
        (
            ("\n" + json.dumps(ROWS, indent=2)).replace("\n", "\r\n").encode("utf-16"),
            {"name": "a.json"},
        ),
        ("\n".join(map(json.dumps, ROWS)), {"name": "a.json"}),
        (gzip.compress(CLEAN.encode(), mtime=0), {"name": "rows.csv.gz"}),
        (CLEAN, {"name": "ROWS.CSV"}),
        (CLEAN, {"name": "export", "format": "csv"}),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content, options):
    assert read(tmp_path, content, **options) == ROWS


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CLEAN.encode("cp949"), "a.csv", "Line 2 is not utf-8.*--encoding cp949"),
        ('id,text\n1,ok\n2,"never closed\n3,lost\n', "a.csv", "line 3 has a quote that is not"),
        ('id\ttext\n1\t"nice" he said\n', "a.tsv", "line 2.*--no-quotes"),
        ('id\ttext\n1\t"open\n2\tshut"\n', "a.tsv", "Lines 2 to 3.*--quotes or --no-quotes"),
        ("id,text\n1,you clown, really\n", "a.csv", "Line 2 has 3 cell.*line 1 has 2"),
        ("id,text,label\n1,you\nclown,1\n", "a.csv", "Line 2 has 2 cell"),
        ("Report\n" + CLEAN, "a.csv", "--skip-lines"),
        ("Comments,\n" + CLEAN, "a.csv", "title, pass --skip-lines"),
        ("", "a.csv", "It is empty"),
        ('{"text": "a"}\n\n{"text": \n', "a.jsonl", "Line 3 is not valid JSON"),
        ('[{"text": "a"}]', "a.jsonl", "Line 1 is not a JSON object.*--format json"),
        ('\n[{"text": "a"},\n"b"]', "a.json", "Expecting an object: line 3"),
        ('[{"text": "a"}\n{"text": "b"}]', "a.json", "Expecting ','"),
        ('[{"text": "a"},', "a.json", "not one JSON array"),
        ('[{"text": "a"}]\n[{"text": "b"}]', "a.json", "Extra data"),
        ('{"id": 1}\n{"id": "x"}\n', "a.jsonl", "'id' do not fit one column type"),
        (CLEAN, "a.parquet", "cannot be read as Parquet"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "a.csv.gz", "It cannot be read"),
        (CLEAN, "a.xlsx", "cannot be read as an Excel workbook"),
        (CLEAN, "a.xls", "Save it as .xlsx"),
        (CLEAN, "a.dat", "--format"),
    ],
)
def test_a_broken_or_ambiguous_file_names_its_cause(tmp_path, content, name, message):
    with pytest.raises(VeilbenchError, match=message):
        read(tmp_path, content, name)


def test_the_quote_options_settle_an_ambiguous_tsv(tmp_path):
    content = 'id\ttext\n1\t"open\n2\tshut"\n'
    assert [row["text"] for row in read(tmp_path, content, "a.tsv", quotes=False)] == [
        '"open',
        'shut"',
    ]
    assert [row["text"] for row in read(tmp_path, content, "a.tsv", quotes=True)] == [
        "open\n2\tshut"
    ]


@pytest.mark.parametrize("encoding", ["klingon", "base64"])
def test_an_unknown_encoding_is_named(tmp_path, encoding):
    with pytest.raises(VeilbenchError, match=f"Unknown encoding '{encoding}'"):
        read(tmp_path, CLEAN, encoding=encoding)


def test_skipped_blank_rows_are_counted(tmp_path, caplog):
    read(tmp_path, "id,text\n\n1,a\n,\n")
    assert "skipped 2 blank row(s)" in caplog.text


def test_plain_lines_keep_blank_lines_quotes_and_unicode_separators(tmp_path):
    rows = read(tmp_path, '"a", b\r\n\nc\u2028d\x0be', "a.txt")
    assert [row["text"] for row in rows] == ['"a", b', "", "c\u2028d\x0be"]


def test_a_folder_is_read_in_natural_order_without_its_bookkeeping(tmp_path):
    for name in ("part-10.csv", "part-2.csv", "sub/part-1.csv", ".hidden.csv", "_tmp/part-3.csv"):
        write_csv(tmp_path / name, [["text"], [name]])
    (tmp_path / "README.md").write_text("About")
    expected = ["part-2.csv", "part-10.csv", "sub/part-1.csv"]
    assert texts(tmp_path) == expected

    (tmp_path / "LICENSE.txt").write_text("Terms")
    with pytest.raises(VeilbenchError, match=r"several formats.*--format"):
        texts(tmp_path)
    assert texts(tmp_path, ReadOptions("csv")) == expected


def test_a_mistyped_path_is_not_taken_for_a_hub_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    for name in ("data/shrads", "dtaa/rows.csv", "rows"):
        with pytest.raises(VeilbenchError, match="no file or folder"):
            texts(name)


@given(st.lists(st.tuples(st.text(st.characters(codec="utf-8")), st.just("x")), max_size=5))
def test_any_cell_survives_reading(tmp_path_factory, rows):
    path = write_csv(tmp_path_factory.getbasetemp() / "any.csv", [("text", "other"), *rows])
    assert texts(path) == [text for text, _ in rows]


@pytest.mark.parametrize(
    ("names", "wanted", "found"),
    [
        (["id", " Text "], "text", " Text "),
        (["Comment Text"], "comment_text", "Comment Text"),
        (["Text", "text"], "text", "text"),
        (["\u1103\u1162\u11ba\u1100\u1173\u11af"], "댓글", "\u1103\u1162\u11ba\u1100\u1173\u11af"),
        (["id", "Tweet"], None, "Tweet"),
    ],
)
def test_finding_a_column(names, wanted, found):
    assert find_column(names, wanted) == found


@pytest.mark.parametrize(
    ("names", "wanted", "message"),
    [
        (["id", "body"], "text", "no column 'text'.*'id', 'body'"),
        (["Text", "TEXT"], "text", "fits 2 columns"),
        (["text", "text"], "text", "fits 2 columns"),
        (["text", "obfuscated"], None, "Choose a column with --column"),
    ],
)
def test_a_wrong_column_lists_the_columns(names, wanted, message):
    with pytest.raises(VeilbenchError, match=message):
        find_column(names, wanted)


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1", "0", "", " 1 ", "1.0", "0,00", "１"], {}, [1, 0, None, 1, 1, 0, 1]),
        (["1E+00", "0", "NaN", "n/a"], {"toxic": ["1"]}, [1, 0, None, None]),
        ([True, False, None, float("nan")], {}, [1, 0, None, None]),
        (["TRUE", "no"], {}, [1, 0]),
        (["hateful", "non-hateful"], {}, [1, 0]),
        (["Not Toxic", "Not Toxic"], {}, [0, 0]),
        (["hate", "offensive", "none"], {}, [1, 1, 0]),
        (["0", "1", "2"], {"toxic": [0, "1"]}, [1, 1, 0]),
        ([-1, 1], {"toxic": ["-1"]}, [1, 0]),
        ([0, 1, -1], {"names": ["toxic", "neutral"]}, [1, 0, None]),
        ([0, 1], {"names": ["spam", "ham"], "toxic": ["Spam"]}, [1, 0]),
        ([0, 1], {"names": ["spam", "ham"], "toxic": ["0"]}, [1, 0]),
    ],
)
def test_labels(values, options, expected):
    assert binary_labels(values, **options) == expected


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (["0", "1", "2"], {}),
        ([0.9, 0.1], {}),
        ([-1, 1], {}),
        (["toxic", "spam"], {}),
        ([0, 1], {"names": ["negative", "positive"]}),
        (["spam", "ham"], {"toxic": ["spma"]}),
    ],
)
def test_unclear_labels_stop_with_the_choices(values, options):
    with pytest.raises(VeilbenchError, match=r"--toxic-value.*Choose from: '"):
        binary_labels(values, **options)


@pytest.mark.parametrize("first", ["hello, comment", "id\ttext", '{"text": "a"}', "text"])
def test_a_txt_file_is_always_plain_lines(tmp_path, first):
    assert read(tmp_path, f"{first}\nbye\n", "a.txt") == [{"text": first}, {"text": "bye"}]


def test_a_txt_file_with_tabs_gets_a_hint(tmp_path, caplog):
    read(tmp_path, "id\ttext\n", "a.txt", format="lines")
    assert not caplog.text
    read(tmp_path, "id\ttext\n", "a.txt")
    assert "--format csv, tsv" in caplog.text


def test_a_carriage_return_in_a_tsv_cell_is_not_ambiguous(tmp_path):
    assert read(tmp_path, 'id\ttext\n1\t"a\rb"\n', "a.tsv") == [{"id": "1", "text": "a\rb"}]


def test_the_name_tsv_decides_the_delimiter(tmp_path):
    assert read(tmp_path, "text, raw\nwell, no\n", "a.tsv") == [{"text, raw": "well, no"}]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.txt", {"delimiter": ";"}, "--delimiter does not apply"),
        ("a.csv", {"sheet": "May"}, "--sheet does not apply"),
        ("a.csv", {"delimiter": ";;"}, "not one character"),
        ("a.csv", {"skip_lines": -1}, "0 or more"),
        ("a.csv", {"format": "cvs"}, "Unknown format"),
    ],
)
def test_an_option_that_makes_no_sense_is_refused(tmp_path, name, options, message):
    with pytest.raises(VeilbenchError, match=message):
        read(tmp_path, CLEAN, name, **options)


def test_quotes_are_not_stripped_from_a_tsv_file_that_leaves_others_bare(tmp_path):
    content = 'id\ttext\n1\t"genius"\n2\tsay "hi" now\n'
    with pytest.raises(VeilbenchError, match=r"plain text on line 3.*line 2.*--no-quotes"):
        read(tmp_path, content, "a.tsv")
    assert read(tmp_path, content, "a.tsv", quotes=False)[0]["text"] == '"genius"'
    assert read(tmp_path, content, "a.tsv", quotes=True)[0]["text"] == "genius"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_the_header_of_a_joined_file_is_not_taken_for_a_row(tmp_path, mark):
    with pytest.raises(VeilbenchError, match="Line 3 repeats the header"):
        read(tmp_path, f"{mark}id,text\n1,clown\n" * 2)


def test_no_shard_of_a_folder_is_left_out_silently(tmp_path, caplog):
    folder = write_csv(tmp_path / "in/a.csv", [["text"], ["one"]]).parent
    (folder / "b").symlink_to(write_csv(tmp_path / "far/b.csv", [["text"], ["two"]]).parent)
    (folder / "loop").symlink_to(folder)
    (folder / "part-3").touch()
    assert texts(folder) == ["one", "two"]
    assert "part-3" in caplog.text

    (folder / "c.csv.xz").touch()
    with pytest.raises(VeilbenchError, match=r"c\.csv\.xz may hold rows"):
        texts(folder)
    (folder / "d.csv").symlink_to("gone")
    with pytest.raises(VeilbenchError, match=r"d\.csv: It cannot be read"):
        texts(folder, ReadOptions(format="csv"))


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"a": 1.5}\n{"a": true}\n', "one column type"), ('{"\\ud83d": 1}\n', "half a character")],
)
def test_json_that_a_table_cannot_hold_is_refused(tmp_path, content, message):
    with pytest.raises(VeilbenchError, match=message):
        read(tmp_path, content, "a.jsonl")
