import pyarrow as pa
import pytest

from veilbench.builders.davidson_obf.balance import balanced_disguise
from veilbench.builders.davidson_obf.corpus import CORPUS
from veilbench.storage.release import Release, read_release
from veilbench.validation.checks import label_auc

TEXT = "that silly clown rides the slowest bicycle around town"


def changed_words(targets, key):
    edits = balanced_disguise(TEXT, targets, 0, str(key)).edits
    return [TEXT[edit.start : edit.end] for edit in edits]


def test_targets_come_first_and_do_not_decide_the_count():
    counts = set()
    for key in range(100):
        with_target, without = changed_words(["silly"], key), changed_words([], key)
        assert len(with_target) == len(without)
        assert not with_target or "silly" in with_target
        assert {"that", "the"}.isdisjoint(without)
        counts.add(len(without))
    assert counts == {0, 1, 2, 3, 4}


def test_the_auc_counts_ties_as_half():
    table = pa.table({"label": [1, 1, 0, 0], "edits": [2, 1, 1, 0]})
    assert label_auc(table, "edits") == 3.5 / 4


@pytest.mark.parametrize(
    ("config", "failing"),
    [
        ("balanced", set()),
        ("mixed", {"edit count hides the label"}),
        ("clean", {"share disguised"}),
    ],
)
def test_validation_finds_a_shortcut_or_too_few_disguises(real_release, config, failing):
    release = read_release(real_release / "davidson_obf")
    swapped = Release(release.manifest, {"balanced": {"test": release.tables[config]["test"]}})
    found = {failure.check for check in CORPUS.checks for failure in check(swapped)}
    assert found & {"edit count hides the label", "share disguised"} == failing
