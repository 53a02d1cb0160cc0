import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tables import obfuscated, read_rows, write_csv
from veilbench.files.formats.csv import guard
from veilbench.files.options import ReadOptions
from veilbench.files.read.table import Wanted, read_columns
from veilbench.files.write.table import write_rows

HALFWAY = """
import sys
from pathlib import Path
from veilbench.files.write.table import write_rows

def rows():
    yield from [["a"]] * 5000
    print(flush=True)
    sys.stdin.read()

write_rows(Path(sys.argv[1]), ["text"], rows())
"""


@settings(max_examples=60)
@given(st.lists(st.text("'=+-@ 1a\t\r\n\",", max_size=5)), st.sampled_from(["csv", "tsv"]))
def test_guarded_cells_start_no_formula_and_read_back_exactly(tmp_path_factory, texts, format):
    path = tmp_path_factory.getbasetemp() / f"guarded.{format}"
    assert write_rows(path, ["id", "text"], [["x", t] for t in texts], guarded=True) == len(texts)
    for cell in (row["text"] for row in read_rows(path)):
        assert not cell.lstrip().startswith(("=", "+", "-", "@")) or cell[1:].isdigit()
    assert read_columns(path, [Wanted("text")], ReadOptions(guarded=True))[0].values == texts


def test_the_guard_leaves_numbers_and_plain_texts_alone():
    cells = ["-0.5", "'tis", "a=b", "-1+1", "'=A1"]
    assert list(map(guard, cells)) == ["-0.5", "'tis", "a=b", "'-1+1", "''=A1"]


@pytest.mark.parametrize("name", ["out[1].csv", "out.xlsx"])
def test_the_next_run_clears_what_a_killed_one_left_but_not_a_live_one(tmp_path, name):
    source, out = write_csv(tmp_path / "in.csv", [["text"], ["jerk"]]), tmp_path / name
    command = [sys.executable, "-c", HALFWAY, out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        obfuscated(source, out)
        assert len(list(tmp_path.iterdir())) == 3
        other.kill()
    obfuscated(source, out)
    assert sorted(tmp_path.iterdir()) == [source, out]
