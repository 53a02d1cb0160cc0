"""The fit learns from its examples, reads no test split, and writes what a restorer can load."""

import json
from functools import partial

import pytest

from veilbench import Restorer, VeilbenchError, restore
from veilbench.cli.main import main
from veilbench.fitting import latin
from veilbench.restoration.homoglyph import lookalikes
from veilbench.restoration.latin.fit import Example, fit_weights, word_pairs
from veilbench.restoration.latin.lexicon import lexicon
from veilbench.restoration.latin.model import SHIPPED, Model
from veilbench.restoration.latin.restorer import LatinRestorer
from veilbench.restoration.shipped import FILE_NAME
from veilbench.text.edits import Edit

BLANK = {"weights": {}, "disguised": {}, "pairs": {}, "abroad": ""}


def fitted_on(examples):
    weights = fit_weights("en", Model(BLANK), examples * 10)
    return LatinRestorer("en", Model(BLANK | {"weights": weights})).restore_once


def test_the_examples_decide_what_is_restored():
    leet, mask = (Example(text, (Edit(4, 9, "moron", ()),)) for text in ("you m0ron", "you m*ron"))
    only_leet = fitted_on([leet, Example(mask.text)])
    only_masks = fitted_on([mask, Example(leet.text)])
    assert only_leet("you l0ser, l*ser").text == "you loser, l*ser"
    assert only_masks("you l0ser, l*ser").text == "you l0ser, loser"


def test_an_unmarked_mask_in_found_text_is_not_learnt_as_honest():
    marked = Example("you m*ron", (Edit(4, 9, "moron", ()),))
    restorer = fitted_on([marked, *[Example("you l*ser", found=True)] * 5])
    assert restorer("you l*ser").text == "you loser"


def test_a_pair_from_a_single_text_is_not_kept():
    pairs = word_pairs([*["you silly clown"] * 3, "so rare so rare so rare"], lexicon("en"))
    assert {"you silly", "silly clown", "silly <abuse>"} <= pairs.keys()
    assert not any("rare" in pair for pair in pairs)


def test_fit_writes_a_folder_that_a_restorer_loads(real_sources, tmp_path, monkeypatch):
    splits = set()

    def load_rows(load, config, split, sources):
        splits.add(split)
        return load(config, split, sources)[::10]

    monkeypatch.setattr(latin, "load_rows", partial(load_rows, latin.load_rows))
    monkeypatch.setattr(latin, "_SALADS", 100)
    assert main(["fit", "it", "--sources", str(real_sources), "--out", str(tmp_path)]) == 0
    assert splits == {"validation"}
    own, shipped = (restore("sei uno stup1do", r) for r in (Restorer("it", folder=tmp_path), "it"))
    assert own.text == shipped.text == "sei uno stupido"
    assert own.confidences != shipped.confidences


def test_a_folder_without_the_language_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="veilbench fit en"):
        restore("you f00l", Restorer("en", folder=tmp_path))


@pytest.mark.parametrize("path", [*sorted(SHIPPED.glob("*.json")), lookalikes.FOLDER / FILE_NAME])
def test_shipped_statistics_are_small_and_carry_their_notices(path):
    assert path.stat().st_size < 2_000_000
    statistics = json.loads(path.read_bytes())
    credited = {
        name for notice in statistics["notices"] for name in notice.split(":")[0].split(", ")
    }
    assert credited >= statistics.keys() - {"format", "notices"}
