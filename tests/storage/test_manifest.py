import json

import pytest

from veilbench import VeilbenchError
from veilbench.storage.manifest import parse_manifest, read_manifest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "toolkit_version": "9.0.0"}, "Install veilbench 9.0.0"),
        ({"files": ["../outside.txt"]}, "files.0"),
        ({"files": ["/outside.txt"]}, "files.0"),
        ({"configs": None}, "configs"),
    ],
)
def test_a_bad_manifest_names_its_fault(sample_release, change, message):
    fields = json.loads((sample_release / "kotox/manifest.json").read_bytes()) | change
    with pytest.raises(VeilbenchError, match=message):
        parse_manifest(json.dumps(fields).encode(), "manifest.json")


def test_a_cut_off_manifest_is_not_a_traceback():
    with pytest.raises(VeilbenchError, match="not a veilbench manifest"):
        parse_manifest(b'{"format": 1, "cor', "manifest.json")


def test_the_parent_folder_lists_its_corpora(sample_release):
    with pytest.raises(VeilbenchError, match=r"Name one corpus: .*davidson_obf, .*kotox"):
        read_manifest(sample_release)
