import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilbench.builders.human_obf.corpus import CORPUS
from veilbench.builders.human_obf.pairing import closest_pair, rebuilt_pair, true_pair, word_edits
from veilbench.builders.human_obf.rows import load_rows
from veilbench.builders.human_obf.word_list import kind_of
from veilbench.builders.splitting import split_by_hash
from veilbench.storage.release import Release, read_release
from veilbench.text.edits import apply_edits


def changes(pair):
    return [(pair.original[edit.start : edit.end], edit.text) for edit in pair.edits]


@pytest.mark.parametrize(
    ("kind", "reference", "text", "expected"),
    [
        ("leet", "You idiot, go.", "You idi0t, go.", [("idiot", "idi0t")]),
        ("swap", "Quel idiot l'est.", "Quel idoit l'est.", [("idiot", "idoit")]),
        ("deletion", "So dumm!", "So dum!", [("dumm", "dum")]),
        (
            "space_deleted",
            "You aren't smart.",
            "You aren'tsmart.",
            [("aren't smart", "aren'tsmart")],
        ),
        ("space_added", "Calem-se já.", "C a l e m - s e já.", [("Calem-se", "C a l e m - s e")]),
        ("emoji_letter", "A loser", "A l0️⃣ser", [("loser", "l0️⃣ser")]),
        ("pinyin", "你是笨蛋。", "你是ben蛋。", [("笨", "ben")]),
        (
            "arabizi",
            "الجيران حمقى.",
            "El geran 7am2a.",
            [("الجيران", "El geran"), ("حمقى", "7am2a")],
        ),
    ],
)
def test_edits_cover_whole_words(kind, reference, text, expected):
    pair = true_pair(reference, text, kind)
    assert (pair.original, changes(pair)) == (reference, expected)


@pytest.mark.parametrize(
    ("kind", "reference", "text"),
    [
        ("leet", "They are idiots.", "They are total idi0ts."),
        ("leet", "They are idiots.", "They are idi0t."),
        ("swap", "You are a fool.", "You are a colwn."),
        ("deletion", "They are fools.", "They fools."),
        ("arabizi", "الجيران حمقى.", "El geran tayebin."),
    ],
)
def test_a_paraphrase_is_no_pair(kind, reference, text):
    assert true_pair(reference, text, kind) is None


def test_the_original_follows_the_text_in_punctuation_and_capitals():
    pair = true_pair("Well, you fool.", "well you f00l", "leet")
    assert (pair.original, changes(pair)) == ("well you fool", [("fool", "f00l")])


def test_two_equally_close_originals_give_no_pair():
    assert closest_pair(["A fool", "A clown"], "A f*ol", "leet").original == "A fool"
    assert closest_pair(["A fool", "A foul"], "A fo*l", "leet") is None


@pytest.mark.parametrize(
    ("kind", "text", "original"),
    [
        ("leet", "What utter Cl0wns you are", "What utter Clowns you are"),
        ("space_added", "Such c l o w n s!", "Such clowns!"),
        ("space_deleted", "Sillyclowns, all", "Silly clowns, all"),
        ("deletion", "What a clown", None),
        ("leet", "Youare cl0wns", None),
    ],
)
def test_a_paraphrase_gets_its_word_from_the_template(kind, text, original):
    known = {"you", "are", "silly", "clowns"}
    pair = rebuilt_pair(["You are silly clowns."], text, kind, known)
    assert (pair and pair.original) == original


@given(*[st.text("ab 0'.笨", max_size=12)] * 2)
def test_word_edits_replay(original, text):
    assert apply_edits(original, word_edits(original, text, "leet")) == text


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ("Fool", "none"),
        ("f00l", "leet"),
        ("f/o/o/l", "space_added"),
        ("phool", "variant"),
        ("fol", "deletion"),
        ("f00lish", "root"),
        ("foo15", "root"),
        ("fools", "root"),
        ("old fool", "root"),
    ],
)
def test_a_root_is_told_from_a_respelling(entry, kind):
    assert kind_of(entry, ["fool"]) == kind


def test_an_even_hash_is_validation():
    # SHA-256 ends in 0xbb for "a" and in 0xc6 for "c".
    assert [split_by_hash(text) for text in "ac"] == ["test", "validation"]


def test_the_sample_shows_each_way_to_an_original(sample_release):
    tables = read_release(sample_release / "human_obf").tables

    def found(config, split, row_id):
        row = next(row for row in tables[config][split].to_pylist() if row["id"] == row_id)
        return row["reference"], row["original"]

    assert found("de", "validation", 11) == ("linked", "Radfahrer sind dumm.")
    assert found("de", "test", 9) == ("repaired", "Radfahrer sind Idioten.")
    assert found("fr", "validation", 15) == ("rebuilt", "Les cyclistes sont vraiment stupides.")
    assert found("hi", "validation", 15) == ("wrong", None)
    assert found("en_emoji", "test", 1) == ("rebuilt", "Cyclists are idiots")
    assert found("en_emoji", "test", 2) == ("missing", None)


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ({"template": 2}, "no template in two splits"),
        ({"template": 100}, "split"),
        ({"original": None}, "edits replay"),
        ({"reference": "wrong"}, "reference"),
        ({"kind": "leet"}, "kind"),
    ],
)
def test_a_damaged_row_fails(sample_release, change, check):
    release = read_release(sample_release / "human_obf")
    splits = release.tables["en"]
    *rows, last = splits["test"].to_pylist()
    damaged = pa.Table.from_pylist([*rows, last | change], splits["test"].schema)
    release = Release(release.manifest, {"en": {**splits, "test": damaged}})
    assert check in {failure.check for run in CORPUS.checks for failure in run(release)}


def test_no_undisguised_emoji_case_is_in_leetspeak(real_sources):
    rows = load_rows("en_emoji", "validation", real_sources)
    originals = {row.original for row in rows if row.original}
    assert sum(bool(row.edits) for row in rows) > 300
    assert not [text for text in originals if any(map(str.isdigit, text))]
