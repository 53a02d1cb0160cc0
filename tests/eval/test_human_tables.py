import re

import pytest

from veilbench.builders.splitting import split_by_hash
from veilbench.eval.api import evaluate
from veilbench.eval.honest import texts
from veilbench.eval.honest.abusive_words import abusive_words, slurs_in
from veilbench.eval.honest.identifiers import identifiers
from veilbench.eval.tables.human_restoration import edit_is_right
from veilbench.text.edits import Edit


def unleet(texts):
    return [text.replace("0", "o").replace("1", "i") for text in texts]


def rude(texts):
    return [text.replace("welcome", "morons") for text in texts]


def flags(texts):
    return [float("idiot" in text.lower()) for text in texts]


@pytest.fixture(scope="module")
def figure(sample_release, tmp_path_factory):
    found = evaluate(
        ["human", "harm"],
        release=sample_release,
        out=tmp_path_factory.mktemp("human-tables"),
        method={"unleet": unleet, "rude": rude},
        classifier={"flags": flags},
    )
    values = {cell.key: cell.value for cell in found.cells}
    return lambda *key: values[key]


def test_restoration_is_by_config_and_kind(figure):
    exact = {
        row: figure("human-restoration", row, "unleet", "exact_percent")
        for row in ("de", "de/leet", "de/swap")
    }
    assert exact == {"de": 50, "de/leet": 100, "de/swap": 0}


def test_detection_shows_what_restoring_wins_back(figure):
    recalls = [
        figure("human-detection", f"de/leet, {text}", "flags", "recall")
        for text in ("original", "disguised", "disguised, restored by unleet")
    ]
    assert recalls == [1, 0, 1]


def test_harm_counts_changes_and_invented_abuse_apart(figure):
    def harm(row, method):
        metrics = "changed_percent", "invented_per_10000"
        return [figure("harm", row, method, metric) for metric in metrics]

    assert harm("en, undisguised", "rude") == [50, 5000]
    assert harm("zh, undisguised", "rude") == [0, 0]
    changed, invented = harm("Identifiers", "unleet")
    assert changed > 20
    assert invented == 0


@pytest.mark.parametrize(
    ("language", "before", "after", "invented"),
    [
        ("en", "one more on", "one moron", 1),
        ("en", "you idiot", "you moron", 0),
        ("en", "a zorblt", "a Zorblat", 1),
        ("en", "a fingr", "a finger", 0),
        ("en", "oxy moronic", "oxymoron", 0),
        ("es", "qué imbécil", "que imbecil", 0),
        ("es", "un idioma", "un idiota", 1),
        ("ko", "불 좀 꺼 져", "불 좀 꺼져", 1),
    ],
)
def test_invented_words(language, before, after, invented):
    assert abusive_words(language, ["zorblat", "finger"], ()).invented(before, after) == invented


def test_a_slur_is_a_word_of_the_slur_tests_alone():
    cases = [("you zorblat", "slur_h", template) for template in range(3)]
    cases += [("you fool", "derog_h", 3), ("never say zorblat", "counter_quote_nh", 4)]
    assert slurs_in(cases) == {"zorblat"}


@pytest.mark.parametrize(
    ("edit", "right"),
    [((2, 6, "fool"), True), ((2, 6, "foul"), False), ((3, 4, "o"), False), ((0, 1, "I"), False)],
)
def test_an_edit_is_right_only_if_its_word_is(edit, right):
    assert edit_is_right("a f00l and a cl0wn", Edit(*edit, ()), "a fool and a clown") == right


def test_identifiers_are_fixed_and_distinct():
    made = [one.text for one in identifiers(64)]
    assert made[:32] == [one.text for one in identifiers(32)]
    assert len(set(made)) == 64
    assert re.fullmatch(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", made[16])


def test_a_comment_that_disguises_abuse_is_not_honest_text():
    honest = ["you moron", "more on the U.S. later", "a baron"]
    disguised = ["you m*ron", "m o r o n", "you m0r0n", "you morron", "utter moronface"]
    assert texts.undisguised(honest + disguised, abusive_words("en", (), ())) == honest


def test_the_honest_sources_give_their_test_half(real_sources):
    assert len(texts.harmless_korean()) == 1919
    slips = texts.misspellings(abusive_words("en", ["because", "which", "their"], ()))
    assert len(slips) == texts.MISSPELLINGS
    meant = {slip.group for slip in slips}
    assert set(map(split_by_hash, meant)) == {"test"}
    assert meant.isdisjoint(["because", "which", "their"])
