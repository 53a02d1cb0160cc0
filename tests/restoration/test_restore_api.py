import gc
import json

import pytest

from veilbench import EditedText, VeilbenchError, restore, restore_batch
from veilbench.restoration.shipped import read_statistics, write_statistics


class Shouting:
    def __init__(self, keep=None):
        self.keep = keep

    def restore_batch(self, texts):
        return [EditedText(text.upper(), ()) for text in texts][: self.keep]


def test_a_batch_may_be_any_iterable_and_keeps_its_order():
    texts = ["сlown", "", "plain", "сlown"]
    assert restore_batch(iter(texts), "homoglyph") == [restore(t, "homoglyph") for t in texts]
    assert restore_batch([], "homoglyph") == []
    assert gc.isenabled()


def test_a_method_may_be_an_object():
    assert restore("hey", Shouting()).text == "HEY"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: restore("a", "homoglyphs"), "Did you mean 'homoglyph'"),
        (lambda: restore("a", None), "method must be a name"),
        (lambda: restore(None, "en"), "not a string"),
        (lambda: restore("é" * 500_001, "en"), "limit of 1 MB"),
        (lambda: restore_batch("text", "en"), "list of strings"),
        (lambda: restore_batch(["a", 7], "en"), r"texts\[1\]"),
        (lambda: restore_batch(["a", "b"], Shouting(keep=1)), "1 results for 2 texts"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(VeilbenchError, match=message):
        call()


def test_statistics_of_a_newer_format_are_refused(tmp_path):
    path = write_statistics(tmp_path, ["a notice"], {"words": {"é": 1}})
    assert read_statistics(tmp_path)["words"] == {"é": 1}
    path.write_text(json.dumps({"format": 2}))
    with pytest.raises(VeilbenchError, match="newer veilbench"):
        read_statistics(tmp_path)
