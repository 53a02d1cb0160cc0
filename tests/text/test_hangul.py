from unicodedata import normalize

from hypothesis import given
from hypothesis import strategies as st

from veilbench.text.hangul import (
    FINALS,
    LETTERS_OF,
    SOUND_OF_FINAL,
    SYLLABLE_OF,
    SYLLABLES,
    compose_syllables,
    split_at_runs,
    with_final,
)


def test_every_syllable_comes_back_from_its_letters():
    assert "".join(SYLLABLE_OF[LETTERS_OF[each]] for each in SYLLABLES) == SYLLABLES
    assert (with_final("가", "ㅄ"), with_final("값", "")) == ("값", "가")


def test_every_final_has_one_of_seven_sounds():
    assert set(SOUND_OF_FINAL) == set(FINALS[1:])
    assert len(set(SOUND_OF_FINAL.values())) == 7


def test_composing_touches_only_syllables():
    others = "e\u0301 \uf900 ㅋㅋ \u1100"
    assert compose_syllables(normalize("NFD", SYLLABLES) + others) == SYLLABLES + others
    assert compose_syllables("가\u11a8") == "각"


@given(st.text("가각힣ㅋa \u1100\u1161\u11a8"))
def test_the_odd_pieces_are_all_the_syllables(text):
    pieces = split_at_runs(text)
    assert "".join(pieces) == text
    syllables = [each for each in normalize("NFC", text) if each in LETTERS_OF]
    assert compose_syllables("".join(pieces[1::2])) == "".join(syllables)
