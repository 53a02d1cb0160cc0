import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import veilbench
from veilbench import Restorer, VeilbenchError, apply_edits, restore, restore_batch
from veilbench.restoration.fingerprint import fingerprint
from veilbench.restoration.methods import METHODS, method_name


def no_zeros(texts):
    return [text.replace("0", "o") for text in texts]


@pytest.mark.parametrize(
    "method",
    [
        no_zeros,
        lambda t: np.array(no_zeros(t)),
        lambda t: pd.Series(no_zeros(t)),
        lambda t: iter(no_zeros(t)),
    ],
)
def test_a_function_of_texts_gets_edits_that_replay(method):
    result = restore("a f00l", method)
    assert result.text == apply_edits("a f00l", result.edits) == "a fool"
    assert result.confidences == (None,)


def test_a_file_is_named_and_its_fingerprint_follows_its_code(tmp_path):
    path = tmp_path / "mine.py"
    spec = f"{path}:shout"
    path.write_text("def shout(texts): return [text.upper() for text in texts]")
    before = fingerprint(spec)
    assert restore("hey", spec) == ("HEY", ((0, 3, "HEY", ("mine.py:shout",)),))
    assert method_name(spec) == "mine.py:shout"
    assert fingerprint(spec) == before
    path.write_text("def shout(texts): return [text.title() for text in texts]")
    assert restore("hey", spec).text == "Hey"
    assert fingerprint(spec) != before


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: 1 / 0, "broken raised ZeroDivisionError"),
        (lambda: ["a"], "broken returned 1 results for 2 texts"),
        (lambda: ["a", float("nan")], "broken returned nan for the text 'y'"),
        (lambda: [None, "b"], "broken returned None for the text 'x'"),
        (lambda: "ab", "broken returned str"),
        (lambda: None, "broken returned NoneType"),
        (lambda: pd.DataFrame({"a": [1], "b": [2]}), "broken returned DataFrame"),
    ],
)
def test_a_broken_function_is_named(answer, message):
    def broken(texts):
        return answer()

    with pytest.raises(VeilbenchError, match=message):
        restore_batch(["x", "y"], broken)


def test_each_method_and_each_option_has_its_own_fingerprint():
    methods = [*METHODS, Restorer("en", keep=["a"]), Restorer("en", min_confidence=0.9)]
    assert len(set(map(fingerprint, methods))) == len(methods)
    assert fingerprint(Restorer("en")) == fingerprint("en")


def test_our_fingerprint_follows_code_and_data_but_not_comments_or_line_ends(tmp_path):
    package = tmp_path / "veilbench"
    skipped = shutil.ignore_patterns("__pycache__", "reference", "builders", "*.npz")
    shutil.copytree(Path(veilbench.__file__).parent, package, ignore=skipped)

    def after(name, change):
        path = package / name
        path.write_bytes(change(path.read_bytes()))
        script = "from veilbench.restoration.fingerprint import *; print(fingerprint('homoglyph'))"
        return subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, text=True
        ).strip()

    def windows(content):
        return content.replace(b"\n", b"\r\n")

    data = package / "languages/data/en.toml"
    data.write_bytes(windows(data.read_bytes()))
    assert after("text/edits.py", lambda code: windows(code + b"# note\n")) == fingerprint(
        "homoglyph"
    )
    edited_code = after("text/edits.py", lambda code: code + b"MORE = 1\n")
    edited_data = after("languages/data/en.toml", lambda data: b"more = 1\n" + data)
    assert len({fingerprint("homoglyph"), edited_code, edited_data}) == 3
