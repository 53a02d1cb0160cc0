import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilbench import VeilbenchError, build
from veilbench.builders.davidson_obf.corpus import CORPUS
from veilbench.builders.davidson_obf.targets import decide, find_targets, read_lock
from veilbench.builders.davidson_obf.tweets import Tweet, clean
from veilbench.builders.splitting import fingerprint, hold_out
from veilbench.cli.main import main
from veilbench.storage.release import read_release
from veilbench.text.protected import protected_spans


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("RT @some_one: tea &amp; cake &#128512;", "RT <user>: tea & cake 😀"),
        ('"see http://example.com/a?b=1&amp;c=2"', '"see <url>"'),
        ("look http://example.com/x&#8221;", "look <url>”"),
        ("cut off htt&#8230;", "cut off <url>"),
        ("twice &amp;lt;3", "twice <3"),
        ("you&amp;not me", "you&not me"),
        ("mail someone@example.com", "mail <user>"),
        ("awww. lunch @ noon\nlater", "awww. lunch @ noon\nlater"),
    ],
)
def test_cleaning(raw, cleaned):
    assert clean(raw) == cleaned


@given(st.lists(st.tuples(st.sampled_from(["a", "A ", "b", "c", "d", "e"]), st.integers(0, 1))))
def test_repeats_stay_on_one_side_and_quotas_hold(rows):
    tweets = [Tweet(number, *row) for number, row in enumerate(rows)]
    rest, held = hold_out(tweets, {0: 2, 1: 2}, "test").values()
    assert sorted(rest + held) == tweets
    assert not {fingerprint(row.text) for row in held} & {fingerprint(row.text) for row in rest}
    assert all([row.label for row in held].count(label) <= 2 for label in (0, 1))


def test_targets_join_the_list_and_the_model_whatever_the_label(tmp_path):
    tweets = [
        Tweet(1, "You Dolt, you oaf, take the trash <user>", 0),
        Tweet(2, "the dolt and the trash", 1),
    ]
    toxic = {tweets[0].text, "dolt", "oaf", "you", "user"}
    lock = decide(tweets, lambda texts: [float(text in toxic) for text in texts], "model", "1")
    (tmp_path / "lock.json").write_text(lock.model_dump_json())
    (tmp_path / "list.txt").write_text("trash\nthe\nuser\n")
    found = find_targets(tweets, tmp_path / "list.txt", tmp_path / "lock.json")
    assert found == {1: ["dolt", "trash"], 2: ["trash"]}


def test_a_lock_for_other_tweets_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="other tweets"):
        build("davidson_obf", tmp_path, sample=True, lock=CORPUS.lock)


def test_the_real_model_reproduces_the_sample_lock(tmp_path):
    assert main(["lock", "davidson_obf", "--sample", "--out", str(tmp_path / "lock.json")]) == 0
    made, shipped = read_lock(tmp_path / "lock.json"), read_lock(CORPUS.own_lock(sample=True))
    assert (made.toxic_ids, made.toxic_words) == (shipped.toxic_ids, shipped.toxic_words)


def test_placeholders_are_never_disguised(real_release):
    for _, _, table in read_release(real_release / "davidson_obf").splits("realistic", "composite"):
        for row in table.select(["original", "edits"]).to_pylist():
            for start, end in protected_spans(row["original"]):
                assert all(edit["end"] <= start or end <= edit["start"] for edit in row["edits"])
