from itertools import product
from math import exp

import pytest

from veilbench import Restorer, restore
from veilbench.builders.korean_comments import read_comments
from veilbench.builders.kotox.pairs import load_pairs, source_name
from veilbench.errors import VeilbenchError
from veilbench.fitting.korean import read_texts
from veilbench.restoration.korean.fit import fit_statistics
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.learning.alignment import align_words, differences, stems
from veilbench.restoration.korean.learning.examples import Example, Texts, without_evasions
from veilbench.restoration.korean.learning.generator import generated_examples
from veilbench.restoration.korean.statistics import load_statistics, save_statistics

SENTENCES = [
    " ".join(words)
    for words in product(
        ["나는", "친구가", "그 사람은", "동생이"],
        ["오늘도", "정말", "집에서", "어제부터"],
        ["바보 같은 소리를", "재미없는 이야기를", "멍청한 생각을"],
        ["하고 있어", "했는데", "많이 한다"],
    )
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    novel = [Example(text, text.replace("소리", "소☂"), frozenset({9})) for text in SENTENCES]
    texts = Texts(generated_examples(SENTENCES) + novel, SENTENCES, SENTENCES)
    folder = tmp_path_factory.mktemp("fitted")
    save_statistics(*fit_statistics(texts, texts), folder)
    return folder


def test_a_fit_learns_a_glyph_that_no_table_lists(folder):
    text = "나는 정말 바보 같은 소☂를 하고 있어"
    assert restore(text, Restorer("ko", folder=folder)).text == text.replace("☂", "리")
    assert "소리" not in restore(text, "ko").text


def test_statistics_are_stored_byte_for_byte(folder, tmp_path):
    save_statistics(*load_statistics(folder), tmp_path)
    one, two = ([file.read_bytes() for file in sorted(at.iterdir())] for at in (folder, tmp_path))
    assert len(one) == 3
    assert one == two


def test_the_language_model_is_not_shown_evasions():
    lines = ["ㅁㅊ 쓰1레기", "ㅆ레기 ㅂㅏ보", "바ㅂ 같다", "ㅋㅋ 좋다.정말"]
    assert without_evasions(lines) == ["미친 쓰레기", "바보 같다", "ㅋㅋ 좋다.정말"]


@pytest.mark.parametrize("context", ["", "바보 같", "정말 ", "뷁뷁"])
def test_the_shipped_probabilities_add_up(context):
    model = LanguageModel(load_statistics()[0].trie)
    _, state = model.read(model.start, model.encode(context)[0])
    total = sum(exp(-model.read(state, symbol)[0]) for symbol in model.alphabet)
    assert total == pytest.approx(1, abs=0.08)  # Costs are rounded to an eighth of a nat.


def test_words_and_their_parts_are_lined_up():
    meant, seen = ["내", "친구가", "정말", "바보야"], ["프렌드가", "쩡말", "아임", "바보야"]
    assert align_words(meant[1:], seen) == [
        ("친구가", "프렌드가"),
        ("정말", "쩡말"),
        ("바보야", "바보야"),
    ]
    assert stems("친구가", "프렌드까") == ("친구", "프렌드")
    assert list(differences("하지마", "下찌㉲")) == [("하", "下"), ("마", "㉲")]


def test_no_test_sentence_is_fitted_on(real_sources):
    name = source_name("easy", "test")
    pairs = load_pairs({name: real_sources / name}, "easy", "test")
    tests = {*read_comments(real_sources).test, *(t for p in pairs for t in (p.neutral, p.toxic))}
    tests = {text for text in tests if len(text) > 8}  # Anyone may write a stock phrase.
    assert len(tests) > 1200
    for texts in read_texts(real_sources):
        assert tests.isdisjoint(texts.sentences + texts.comments + texts.reviews)


def test_missing_reviews_are_named(tmp_path):
    with pytest.raises(VeilbenchError, match="nsmc"):
        read_texts(tmp_path)


def test_the_shipped_tables_hold_no_sentence():
    phrases = load_statistics()[0].channel.phrases
    strings = [*phrases, *(meant for found in phrases.values() for meant, _, _ in found)]
    assert len(strings) > 1000
    assert not [string for string in strings if " " in string]
