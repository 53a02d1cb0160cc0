"""Windows gives a redirected standard output the code page cp1252."""

import io
import sys

from veilbench import build
from veilbench.cli.main import main


def printed(monkeypatch, *arguments):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", output)
    assert main(list(map(str, arguments))) == 0
    output.flush()
    return output.buffer.getvalue().decode()


def test_hangul_is_printed_whole(monkeypatch, sample_release, tmp_path):
    other = build("kotox", tmp_path, sample=True, seed=7)["kotox"]
    for command in (["recipes"], ["diff", sample_release / "kotox", other]):
        assert any("가" <= letter <= "힣" for letter in printed(monkeypatch, *command))
