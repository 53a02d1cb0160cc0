import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wordfreq import top_n_list

from veilbench import Edit, Restorer, VeilbenchError, apply_edits, restore, restore_batch
from veilbench.languages.records import LANGUAGES
from veilbench.restoration.homoglyph.lookalikes import FOLDER


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("сreeр", "creep"),
        ("сreeр привет", "creep привет"),
        ("сreeр, а он не знал", "creep, а он не знал"),
        ("what а fool", "what a fool"),
        ("whαt α fσσl", "what a fool"),
        ("не is а сlown", "he is a clown"),
        ("Whаt а LОSЕR!", "What a LOSER!"),
        ("ѕтυριd", "stupid"),
        ("iᗪᎥot", "idiot"),
        ("уou dоnt", "you don't"),
        ("іts own", "its own"),
        ("stüpíd café", "stupid café"),
        ("stu\u0308pid", "stupid"),
        ("s̶t̶u̶p̶i̶d̶", "stupid"),
        ("j\u200be\u200br\u200bk", "jerk"),
        ("je\u3164rk fo\U000e0020ol", "jerk fool"),
        ("ｌ０ｓｅｒ", "l０ser"),
        ("Ｔａｒｉｑ", "Tariq"),
        ("𝓯𝓸𝓸𝓵 ⓕⓞⓞⓛ ꜰᴏᴏʟ", "fool fool fool"),
        ("cr€€p", "creep"),
        ("“сlown”👊", "“clown”👊"),
        ("f00l сlown", "f00l clown"),
    ],
)
def test_look_alikes_are_replaced(text, expected):
    assert restore(text, "homoglyph").text == expected


@pytest.mark.parametrize(
    "text",
    [
        "", "plain", "привет", "а он не знал", "he said нет to me", "ВСЕ ТОТ САМ", "Καλημέρα κόσμε",
        "ΚΑΙ ΤΟ ΝΑ", "він знає, що це так", "él está más allá", "Straße Maße groß",
        "Dvořák Björk São Paulo Việt Nam", "cafe\u0301", "سلام می\u200cخواهم", "ok 👩‍🚒", "½ - 7",
        "🇺🇸🇬🇧 🇮🇹", "🅰️ Ⓜ️ ™ Love®", "5 μm, Δt, kΩ", "€5 or 10£", "it’s", "theâ\x80¦ iâ€™m",
        "pаypal.com @сreeр #сreeр `сreeр`", "https://example.com/сreeр", "¯\\_(ツ)_/¯",
        "the α value", "сreeр.png",
    ],
)  # fmt: skip
def test_real_words_and_signs_stay(text):
    assert restore(text, "homoglyph") == (text, ())


@pytest.mark.parametrize("language", ["ru", "el", "de", "es", "fr"])
def test_no_common_word_of_another_language_changes(language):
    words = top_n_list(language, 2000, wordlist="small")
    words += [word.title() for word in words] + [word.upper() for word in words[:300]]
    assert [result.text for result in restore_batch(words, "homoglyph") if result.edits] == []


def test_an_edit_covers_the_word_and_nothing_beside_it():
    assert restore("a\t(сlown)  b", "homoglyph").edits == (Edit(3, 8, "clown", ("homoglyph",)),)


@pytest.mark.parametrize("word", ["râpé", "râpe", "pénis", "Düng", "dчck", "fu국k", "sh字t", "ΑΣΣ"])
@pytest.mark.parametrize("frame", ["{}", "we had the {} today", "whаt а niсе dау, {}"])
def test_a_real_word_or_a_guess_gives_no_abuse(word, frame):
    restored = restore(frame.format(word), "homoglyph").text
    assert LANGUAGES["en"].sensitive_words.isdisjoint(restored.lower().split())


def test_a_clearer_disguise_has_a_higher_confidence_and_the_bar_applies():
    text = "whаt а сlоwn, ζq"
    result = restore(text, "homoglyph")
    assert all(0 < confidence < 1 for confidence in result.confidences)
    assert result.confidences[0] > 0.9 > result.confidences[-1]
    assert restore(text, Restorer("homoglyph", min_confidence=0.9)).text == "what a clown, ζq"


def test_own_words_are_read_as_english():
    assert restore("zσrblαt€", "homoglyph").text != "zorblate"
    assert restore("zσrblαt€", Restorer("homoglyph", words=["Zorblate"])).text == "zorblate"


PIECES = "сreeр а он не привет is fool whаt α é café stüpíd ｌ 𝗔 € 바보 ` . @ \u200b"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES.split(), *" " * 12])).map("".join))
def test_edits_replay_and_restoring_twice_equals_restoring_once(text):
    result = restore(text, "homoglyph")
    assert apply_edits(text, result.edits) == result.text
    assert len(result.confidences) == len(result.edits) and None not in result.confidences
    assert restore(result.text, "homoglyph").edits == ()


def test_a_fitted_folder_is_what_is_loaded(tmp_path):
    with pytest.raises(VeilbenchError, match="does not hold a fitted 'homoglyph'"):
        restore("сreeр", Restorer("homoglyph", folder=tmp_path))
    shutil.copy(FOLDER / "statistics.json", tmp_path)
    (tmp_path / "weights.json").write_text('{"mixed scripts": "-9 -9 0"}')
    assert restore("сreeр", Restorer("homoglyph", folder=tmp_path)).edits == ()
