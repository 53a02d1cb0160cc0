import json

import pytest

from veilbench.builders.davidson_obf.corpus import DavidsonObf
from veilbench.builders.kotox.corpus import Kotox
from veilbench.builders.oth_homoglyph.corpus import OthHomoglyph
from veilbench.builders.oth_homoglyph.spellings import (
    KEY_COUNT,
    SPELLINGS_SOURCE,
    is_unseen,
    load_spellings,
)
from veilbench.builders.sources import read_rows
from veilbench.storage.release import read_release


def prepared(builder):
    builder.download_and_prepare()
    return builder.as_dataset()


@pytest.mark.parametrize(
    ("builder", "config"), [(DavidsonObf, "mixed"), (Kotox, "hard"), (OthHomoglyph, "augmented")]
)
def test_a_builder_gives_the_rows_of_the_release(builder, config, sample_release, tmp_path):
    released = read_release(sample_release / builder.corpus.name).tables
    assert [each.name for each in builder.BUILDER_CONFIGS] == list(released)
    options = {"config_name": config, "sample": True, "cache_dir": str(tmp_path)}
    dataset = prepared(builder(**options))
    assert {split: rows.to_list() for split, rows in dataset.items()} == {
        split: table.to_pylist() for split, table in released[config].items()
    }
    assert prepared(builder(seed=7, **options))["test"].to_list() != dataset["test"].to_list()


def test_a_builder_streams(tmp_path):
    stream = Kotox("easy", sample=True, cache_dir=str(tmp_path)).as_streaming_dataset("test")
    assert len(next(iter(stream))["rules"]) == 2


def test_paper_carries_the_authors_text_unchanged(real_sources, real_release):
    rows = read_release(real_release / "kotox").tables["paper"]["test"].to_pylist()[-230:]
    source = read_rows(real_sources / "kotox/hard_test.csv")
    assert [row["toxic_obfuscated"] for row in rows] == [
        row["toxic_obfuscated_texts"] for row in source
    ]
    assert [13 in row["rules"] for row in rows] == [
        "'8-2'" in row["obfuscated_labels"] for row in source
    ]


def test_a_key_matches_without_its_apostrophe_unless_that_is_a_key(tmp_path):
    (tmp_path / "terms.json").write_text("""{"he's": ["1"], "well": ["2"], "we'll": ["3"]}""")
    spellings = load_spellings(tmp_path / "terms.json")
    assert spellings == {"he's": ["1"], "hes": ["1"], "well": ["2"], "we'll": ["3"]}


def test_unseen_keys_have_an_odd_hash():
    # SHA-256 ends in 0xbb for "a" and in 0xc6 for "c".
    assert [is_unseen(key) for key in ("a", "A'", "c")] == [True, True, False]


def test_the_card_counts_the_keys_of_the_source(real_sources):
    assert len(json.loads((real_sources / SPELLINGS_SOURCE).read_bytes())) == KEY_COUNT


def test_unseen_words_can_be_trained_on_without_a_leak(sample_release):
    tables = read_release(sample_release / "oth_homoglyph").tables
    train, test = (
        {
            (row["id"], row["original"][edit["start"] : edit["end"]].lower())
            for row in tables["unseen_words"][split].to_pylist()
            for edit in row["edits"]
        }
        for split in ("train", "test")
    )
    assert {is_unseen(word) for _, word in train} == {False}
    assert {is_unseen(word) for _, word in test} == {True}
    assert {row_id for row_id, _ in train}.isdisjoint(tables["augmented"]["test"]["id"].to_pylist())


@pytest.mark.parametrize("builder", [DavidsonObf, OthHomoglyph])
@pytest.mark.parametrize("mark", ["", "+sample"])
def test_the_splits_of_the_first_version_keep_their_hashes(builder, mark):
    pinned = builder.corpus.pinned_hashes()
    assert pinned[f"1.0.0{mark}"].items() < pinned[f"1.1.0{mark}"].items()
