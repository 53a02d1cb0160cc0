import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from veilbench.eval.text_metrics import (
    character_distance,
    chrf,
    word_cosine,
    word_distance,
)


@pytest.mark.parametrize(
    ("text", "reference", "cosine", "words", "characters"),
    [
        ("", "", 1, 0, 0),
        ("", "you clown", 0, 2, 9),
        ("you clown", "you clown", 1, 0, 0),
        ("yоu clоwn, go", "you clown, go", 0.5, 2, 2),
        ("clown you you", "you clown", 1, 2, 10),
        ("dоn't", "don't", 0.5, 1, 1),
        ("Clown", "clown", 0, 1, 1),
    ],
)
def test_exact_values(text, reference, cosine, words, characters):
    assert word_cosine(text, reference) == pytest.approx(cosine)
    assert word_distance(text, reference) == words
    assert character_distance(text, reference) == characters


def test_chrf_is_sacrebleus_corpus_score():
    texts, references = ["밥오 같은 소리", "", "안녕"], ["바보 같은 소리", "잘 가", "안녕"]
    assert chrf(texts, references) == sacrebleu.corpus_chrf(texts, [references]).score
    assert chrf([], []) == 0
    with pytest.raises(ValueError, match="3 texts against 2"):
        chrf(texts, references[:2])


@given(st.lists(st.tuples(*[st.text("ab 한", max_size=9)] * 2), min_size=1, max_size=4))
def test_chrf_equals_sacrebleus_on_any_text(pairs):
    texts, references = zip(*pairs, strict=True)
    expected = sacrebleu.corpus_chrf(texts, [references]).score
    assert chrf(texts, references) == pytest.approx(expected)
