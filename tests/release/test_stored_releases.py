"""The releases in stored/ were built by veilbench 1.0.0, and must open in every later one."""

import shutil
from pathlib import Path

import pytest

from veilbench import build
from veilbench.release.validate import validate
from veilbench.release.verify import verify
from veilbench.storage.manifest import read_manifest

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("corpus", ["posts", "oth_homoglyph"])
def test_a_stored_release_validates_and_verifies(corpus):
    assert read_manifest(STORED / corpus).toolkit_version == "1.0.0"
    assert validate(STORED / corpus) == []
    assert verify(STORED / corpus, sources=STORED / "sources").passed


def test_a_stored_release_can_be_rebuilt(tmp_path):
    shutil.copytree(STORED / "oth_homoglyph", tmp_path / "oth_homoglyph")
    assert verify(build("oth_homoglyph", tmp_path, sample=True)["oth_homoglyph"]).passed
