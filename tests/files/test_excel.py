import datetime
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.tables import Faulty, obfuscated, run, write_csv, write_jsonl, write_xlsx
from veilbench import VeilbenchError, obfuscate
from veilbench.files.formats import xlsx
from veilbench.files.options import ReadOptions
from veilbench.files.read.table import Wanted, read_columns
from veilbench.files.write.table import write_rows

RECIPE = ("--recipe", "en/substitution")
TRICKY = [
    "=1+1", "+1", "-1", "@you", "{=A1}", "#N/A", "007", "TRUE", "https://example.org", " edges ",
    "<r><t>markup</t></r>", "<r> & </r>", "a\r\nb\0\x1b", "_x000D_", "바보 👩‍🚒",
]  # fmt: skip


def texts(path, **options):
    return read_columns(path, [Wanted("text")], ReadOptions(**options))[0].values


def saved(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_a_text_stays_that_text(tmp_path):
    write_rows(out := tmp_path / "out.xlsx", ["text"], [[text] for text in TRICKY])
    assert {cell.data_type for (cell,) in openpyxl.load_workbook(out).active} == {"s"}
    assert texts(out) == TRICKY


def test_neither_the_input_nor_its_header_becomes_a_formula(tmp_path):
    source = write_csv(tmp_path / "in.csv", [["=A1", "text"], ["=B1", "=SUM(1) idiot"]])
    (row,) = obfuscated(source, out := tmp_path / "out.xlsx")
    assert (row["=A1"], row["obfuscated"][:7]) == ("=B1", "=SUM(1)")
    assert b"<f>" not in zipfile.ZipFile(out).read("xl/worksheets/sheet1.xml")


def test_a_sheet_is_chosen_only_if_there_are_several(tmp_path, refusal):
    may, june = [["text"], ["you idiot"]], [["text"], ["you clown"]]
    assert texts(write_xlsx(tmp_path / "one.xlsx", Empty=[], May=may)) == ["you idiot"]
    source = write_xlsx(tmp_path / "two.xlsx", May=may, June=june)
    assert "--sheet: 'May', 'June'" in refusal("obfuscate", source, *RECIPE)
    assert "no sheet 'July'" in refusal("obfuscate", source, *RECIPE, "--sheet", "July")
    assert obfuscated(source, tmp_path / "out.csv", "--sheet", "june")[0]["text"] == "you clown"


def test_numbers_and_dates_stay_so_in_a_workbook_and_are_text_elsewhere(tmp_path):
    row = [7, 42, 0.5, datetime.datetime(2024, 1, 2), True, None]
    book = openpyxl.load_workbook(saved(tmp_path / "in.xlsx", ["id", "text", *"abcd"], row))
    book.active["A2"].number_format = "000"
    book.save(source := tmp_path / "in.xlsx")
    assert list(obfuscated(source, tmp_path / "out.xlsx")[0].values()) == [*row[:5], "", "42", []]
    cells = list(obfuscated(source, tmp_path / "out.csv")[0].values())
    assert cells == ["007", "42", "0.5", "2024-01-02", "true", "", "42", []]


def test_a_long_id_is_written_as_text_and_a_short_one_as_a_number(tmp_path):
    rows = [{"id": id, "text": "jerk"} for id in (7, 1234567890123456789, float("nan"))]
    found = obfuscated(write_jsonl(tmp_path / "in.jsonl", rows), tmp_path / "out.xlsx")
    assert [row["id"] for row in found] == [7, "1234567890123456789", "nan"]


def test_a_formula_gives_its_result_or_else_its_text(tmp_path):
    assert texts(saved(tmp_path / "a.xlsx", ["text"], ["a"], ["=D you clown"])) == [
        "a",
        "=D you clown",
    ]
    with xlsx.xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "a"])
        sheet.write_formula(3, 0, '=A2&"b"', value="ab")
    assert texts(path) == ["a", "ab"]


def test_a_title_blank_rows_and_short_rows(tmp_path):
    path = saved(tmp_path / "a.xlsx", ["May"], [], ["id", "text"], [1, "a"], [], [2])
    with pytest.raises(VeilbenchError, match=r"Row 3 has 2 cell.*--skip-lines"):
        texts(path)
    assert texts(path, skip_lines=1) == ["a", ""]


def test_a_folder_of_workbooks_leaves_out_excels_lock_file(tmp_path):
    (folder := tmp_path / "in").mkdir()
    saved(folder / "a.xlsx", ["text"], ["you idiot"])
    (folder / "~$a.xlsx").write_text("open")
    assert run("obfuscate", folder, *RECIPE, "--out", tmp_path / "out") == 0
    (column,) = read_columns(tmp_path / "out", [Wanted("obfuscated")])
    assert column.values == [obfuscate("you idiot", "en/substitution").text]


def test_too_many_rows_are_refused_before_any_work(tmp_path, monkeypatch, refusal, small_batches):
    monkeypatch.setattr(xlsx.Xlsx, "max_rows", 20)
    monkeypatch.setattr("veilbench.files.run.transforms.Obfuscation", lambda *_: Faulty(tmp_path))
    monkeypatch.setattr(Faulty, "__call__", lambda _, texts, *rest: texts and pytest.fail("ran"))
    pq.write_table(pa.table({"text": ["a"] * 11}), tmp_path / "in.parquet")
    write_csv(tmp_path / "in.csv", [["text"], *[["a"]] * 11])
    for name in ("in.csv", "in.parquet"):
        options = ("--variants", 2, "--out", tmp_path / "out.xlsx")
        assert "limit of 20 rows" in refusal("obfuscate", tmp_path / name, *RECIPE, *options)


def test_the_other_limits_are_refused_and_nothing_is_cut(tmp_path, monkeypatch):
    out = tmp_path / "out.xlsx"
    write_rows(out, ["text"], [["a" * 32_767]])
    with pytest.raises(VeilbenchError, match="32,767 characters"):
        write_rows(out, ["text"], [["👩" * 16_384]])
    assert texts(out) == ["a" * 32_767]
    assert list(tmp_path.iterdir()) == [out]
    monkeypatch.setattr(xlsx, "MAX_UNPACKED", 30_000)
    with pytest.raises(VeilbenchError, match="unpacks to more than the limit"):
        texts(out)
