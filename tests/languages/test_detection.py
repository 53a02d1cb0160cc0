from unicodedata import normalize

import pytest

from veilbench import VeilbenchError
from veilbench.languages.detection import language_of, languages_of, stretches
from veilbench.languages.records import LANGUAGES, language


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_record_is_whole_and_its_example_is_recognised(code):
    record = language(code)
    assert record.name and record.stopwords
    assert any(word in record.example.lower() for word in record.sensitive_words)
    assert language_of(record.example) == language_of(normalize("NFD", record.example)) == code


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("du b1st s0 dumm", "de"),
        ("you are an i d i o t", "en"),
        ("jestes glupi i tyle", "pl"),
        ("c'est l'idiot du village", "fr"),
        ("너 진짜 ㅂㅏ보 same 같아", "ko"),
        ("ｙｏｕ ａｒｅ ａ ｆｏｏｌ", "en"),
        ("@der_die_das https://example.com/und/oder you fool", "en"),
        ("bugün hava çok güzel değil mi", None),
        ("jag vet inte vad du menar", None),
        ("привет, как дела", None),
        ("今天天气很好", None),
        ("", "en"),
        ("12 :)", "en"),
    ],
)
def test_the_language_of_a_text(text, expected):
    assert language_of(text) == expected


def test_an_unclear_text_follows_its_batch_and_a_clear_one_does_not():
    german = ["das ist doch nicht wahr", "ich habe keine Zeit", "wo bist du denn"]
    assert language_of("Idiot") == "en"
    assert languages_of([*german * 3, "Idiot", "what a lovely day"]) == ["de"] * 10 + ["en"]
    assert languages_of([]) == []


@pytest.mark.parametrize(
    ("text", "is_sure"), [("idiota", False), ("xqzt", False), ("eres un idiota y lo sabes", True)]
)
def test_it_takes_evidence_to_be_sure(text, is_sure):
    assert [stretch.is_sure for stretch in stretches(text)] == [is_sure]


def test_a_text_is_cut_where_its_language_changes_and_not_at_a_borrowed_word():
    text = " ich habe dir doch schon gesagt, what would you know about that "
    assert [(text[start:end], code) for start, end, code, _ in stretches(text)] == [
        (" ich habe dir doch schon gesagt, ", "de"),
        ("what would you know about that ", "en"),
    ]
    assert len(stretches("das Meeting war wirklich cool und sehr nice")) == 1


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(VeilbenchError, match="Choose from: en, de"):
        language("xx")
