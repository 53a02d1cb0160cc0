import pytest
from wordfreq import top_n_list

from veilbench import Edit, restore, restore_batch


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
