import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilbench.cli.diff import config_lines
from veilbench.cli.main import main
from veilbench.errors import VeilbenchError
from veilbench.release.diff import RowChange, diff, diff_releases
from veilbench.release.publish import publish
from veilbench.storage.manifest import read_manifest
from veilbench.storage.release import Release


@pytest.fixture(scope="module")
def compare(two_seeds):
    """Diff one config; each side maps a split to its columns."""
    manifest = read_manifest(two_seeds[0])

    def release(splits):
        tables = {name: pa.table(columns) for name, columns in splits.items()}
        return Release(manifest, {"c": tables} if tables else {})

    return lambda old, new: diff_releases(release(old), release(new)).configs[0]


def test_rows_are_matched_by_id(compare):
    found = compare(
        {"test": {"id": [1, 2, 3], "text": ["gone", "same", "fool"], "n": [0, 0, 0]}},
        {"test": {"id": [2, 3, 4], "text": ["same", "f00l", "new"], "n": [0, 0, 0]}},
    )
    assert (found.added, found.removed, found.changed, found.by_column) == (1, 1, 1, {"text": 1})
    assert found.examples == (
        RowChange("test", 3, {"text": "fool"}, {"text": "f00l"}),
        RowChange("test", 1, {"id": 1, "text": "gone", "n": 0}, None),
        RowChange("test", 4, None, {"id": 4, "text": "new", "n": 0}),
    )


def test_a_row_that_moves_to_another_split_has_changed(compare):
    found = compare(
        {"train": {"id": [1, 2]}, "test": {"id": [3]}},
        {"train": {"id": [2]}, "test": {"id": [1, 3]}},
    )
    assert (found.added, found.removed, found.by_column, found.layout) == (0, 0, {"(split)": 1}, ())


@pytest.mark.parametrize(
    ("new", "layout"),
    [
        ({"id": [2, 1], "n": [0, 0]}, "rows reordered"),
        ({"n": [0, 0], "id": [1, 2]}, "columns reordered"),
        ({"id": [1, 2]}, "column n removed"),
        ({"id": [1, 2], "n": [0, 0], "m": [0, 0]}, "column m added"),
        ({"id": [1, 2], "n": pa.array([0, 0], pa.int8())}, "column n was int64, is int8"),
    ],
)
def test_a_change_of_layout_alone_is_a_difference(compare, new, layout):
    found = compare({"test": {"id": [1, 2], "n": [0, 0]}}, {"test": new})
    assert (found.same, found.changed, found.layout) == (False, 0, (layout,))


def test_a_whole_config_or_a_repeated_row(compare):
    one = {"test": {"id": [1]}}
    assert (compare({}, one).layout, compare({}, one).added) == (("config added",), 1)
    assert (compare(one, {}).layout, compare(one, {}).removed) == (("config removed",), 1)
    assert compare(one, {"test": {"id": [1, 1]}}).added == 1


ROWS = st.dictionaries(st.integers(0, 9), st.sampled_from("ab"), min_size=1)


@given(old=ROWS, new=ROWS)
def test_the_counts_are_those_of_set_arithmetic(compare, old, new):
    found = compare(*({"test": {"id": [*rows], "text": [*rows.values()]}} for rows in (old, new)))
    assert found.added == len(new.keys() - old.keys())
    assert found.removed == len(old.keys() - new.keys())
    assert found.changed == sum(old[key] != new[key] for key in old.keys() & new.keys())
    assert found.same == ([*old.items()] == [*new.items()])


def test_an_example_shows_the_difference_and_no_terminal_controls(compare):
    texts = ["x" * 500 + end for end in ("fool", "\x1b[2Jf00l")]
    found = compare(*({"test": {"id": [1], "text": [text]}} for text in texts))
    *_, old, new = config_lines(found, "old", "new")
    assert old.endswith("xfool'")
    assert new.endswith(r"x\x1b[2Jf00l'")
    assert len(new) < 100


def test_the_command_compares_a_tag_with_a_folder(hub, first, second, capsys):
    publish(first, "org")
    publish(second, "org")
    assert main(["diff", "org/oth_homoglyph@v1.0.0", str(second)]) == 0
    out = capsys.readouterr().out
    assert "data_version: '1.0.0' -> '1.1.0'\nseed: 0 -> 1\naugmented: 0 added, 0 removed, " in out
    assert "text, old" in out
    assert diff("org/oth_homoglyph@main", second).same_rows


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("org/oth_homoglyph", "no folder .* with its tag"),
        ("org/oth_homoglyph@v9.9.9", "no such tag"),
        ("org/absent@main", "no dataset org/absent"),
    ],
)
def test_a_location_that_does_not_exist(hub, first, location, message):
    publish(first, "org")
    with pytest.raises(VeilbenchError, match=message):
        diff(location, first)


def test_a_gated_release_needs_a_token(hub, first, monkeypatch):
    publish(first, "org", public=True, gated=True)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(VeilbenchError, match="is gated"):
        diff("org/oth_homoglyph@v1.0.0", first)


@pytest.mark.parametrize("fault", ["503", "drop"])
def test_a_download_survives_a_failure_of_any_request(hub, first, fault):
    publish(first, "org")
    hub.requests.clear()
    diff("org/oth_homoglyph@v1.0.0", first)
    for failing in range(len(hub.requests)):
        hub.requests.clear()
        hub.fault = lambda request, failing=failing: request.number == failing and fault
        assert diff("org/oth_homoglyph@v1.0.0", first).same_rows


def test_two_corpora_are_not_compared(sample_release):
    with pytest.raises(VeilbenchError, match="two releases of one corpus"):
        diff(sample_release / "kotox", sample_release / "oth_homoglyph")
