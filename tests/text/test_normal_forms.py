from unicodedata import normalize

from veilbench.text.normal_forms import normalised


def test_long_ordinary_text_is_normalised_as_usual():
    text = "naïve 바보 👩‍🚒 " * 100
    assert normalised(text, "NFD") == normalize("NFD", text)
    assert normalised(normalize("NFD", text)) == text


def test_a_huge_pile_of_marks_is_sorted_in_pieces_and_kept_whole():
    pile = "x" + "\u0301\u0316" * 1000
    assert sorted(normalised(pile)) == sorted(pile)
    assert normalised(pile).startswith("x" + "\u0316" * 128 + "\u0301" * 128)
