import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench.errors import VeilbenchError
from veilbench.results.cells import cell, read_cells, write_cells
from veilbench.results.folder import merge_cells, read_results


def test_the_file_begins_with_the_public_columns(tmp_path):
    write_cells(tmp_path / "cells.csv", [cell("r", "c", "f1", -1 / 3, table="t", paper=10.0)])
    header, line = (tmp_path / "cells.csv").read_text().splitlines()
    assert header.startswith("table,row,column,metric,value,low,high,paper,status,note,")
    assert line.startswith("t,r,c,f1,-0.333333,,,10,measured,,")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("=+-@' \t\r\n,\"a한", max_size=5))
def test_any_text_comes_back_and_is_never_a_formula(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    cells = [cell(text, "c", "f1", 0.0, note=text, rows=3), cell("r", text, "f1", None)]
    write_cells(path, cells)
    assert read_cells(path) == cells
    with path.open(encoding="utf-8", newline="") as file:
        fields = [field for line in csv.reader(file) for field in line]
    assert not any(field.lstrip().startswith(tuple("=+-@")) for field in fields)


def test_a_foreign_file_is_refused(tmp_path):
    (tmp_path / "cells.csv").write_text("a,b\n1,2\n")
    with pytest.raises(VeilbenchError, match="not a cells file"):
        read_cells(tmp_path / "cells.csv")


def test_merging_keeps_the_newest_figure_and_the_best_reason():
    earlier = [cell(row, "c", "f1", 0.1) for row in ("again", "skipped", "absent")]
    earlier += [cell("failed", "c", "f1", None, model="m", note="why"), cell("x", "c", "f1", None)]
    later = [
        cell("again", "c", "f1", 0.2),
        *(cell(r, "c", "f1", None) for r in ("skipped", "failed")),
    ]
    merged = {found.row: found.value or found.note for found in merge_cells(earlier, later)}
    assert merged == {"again": 0.2, "skipped": 0.1, "absent": 0.1, "failed": "why"}


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 3}', "later veilbench"), ("[1", "not written by")]
)
def test_newer_or_foreign_results_are_refused(tmp_path, content, message):
    (tmp_path / "results.json").write_text(content)
    with pytest.raises(VeilbenchError, match=message):
        read_results(tmp_path)
