import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import Restorer, VeilbenchError, apply_edits, restore
from veilbench.languages.records import LANGUAGES

DISGUISED = [
    ("en", "what a l0ser you are", "what a loser you are"),
    ("de", "Du bist so ein Dummk0pf", "Du bist so ein Dummkopf"),
    ("de", "Das ist doch große Sch3iße", "Das ist doch große Scheiße"),
    ("es", "Eres un imb3cil y lo sabes", "Eres un imbécil y lo sabes"),
    ("es", "No seas e s t ú p i d o conmigo", "No seas estúpido conmigo"),
    ("fr", "Regarde l'id1ot du village", "Regarde l'idiot du village"),
    ("it", "Sei proprio uno stup1do", "Sei proprio uno stupido"),
    ("nl", "Wat ben jij een 1dioot zeg", "Wat ben jij een idioot zeg"),
    ("pl", "Ale z ciebie głup3k jest", "Ale z ciebie głupek jest"),
    ("pt", "Você é um idi0ta mesmo", "Você é um idiota mesmo"),
    ("ko", "너 진짜 ㅂㅏ보 아니야?", "너 진짜 바보 아니야?"),
]
HONEST = [
    ("de", "Die Donaudampfschifffahrt beginnt um acht"),
    ("es", "Dimelo manana, que hoy no puedo"),
    ("fr", "L'idiot n'a qu'un ami, et il est deja la"),
    ("it", "Dammelo domani, perche oggi non posso"),
    ("nl", "De fietsenmaker is vandaag gesloten"),
    ("pl", "Zolty samochod stoi przed domem"),
    ("pt", "Nao sei se voce vem amanha"),
]


@pytest.mark.parametrize(("code", "disguised", "clean"), DISGUISED)
def test_each_language_is_restored_by_name_and_by_auto(code, disguised, clean):
    for method in code, "auto":
        result = restore(disguised, method)
        assert (result.text, result.language) == (clean, code)


def test_every_language_has_a_case():
    assert {code for code, _, _ in DISGUISED} == LANGUAGES.keys()


@pytest.mark.parametrize(("code", "text"), HONEST)
def test_compounds_clitics_and_missing_accents_stay(code, text):
    assert restore(text, code).text == restore(text, "auto").text == text


@pytest.mark.parametrize(
    "text", ["Bugün hava çok güzel değil mi", "привет, как дела", "今天天气很好", "مرحبا بك"]
)
def test_a_language_that_we_lack_stays(text):
    result = restore(text, "auto")
    assert (result.text, result.language) == (text, None)


def test_look_alikes_are_undone_in_a_language_that_we_lack():
    assert restore("Bugün hаva çok güzel değil mi", "auto").text == "Bugün hava çok güzel değil mi"


def test_a_text_in_two_languages_gets_both_restorers():
    mixed = restore("너 진짜 ㅂㅏ보 아니야? what a l0ser you are", "auto")
    assert mixed.text == "너 진짜 바보 아니야? what a loser you are"
    mixed = restore("Du bist wirklich so ein Dummk0pf. What a l0ser you have become", "auto")
    assert mixed.text == "Du bist wirklich so ein Dummkopf. What a loser you have become"


def test_a_fitted_folder_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="one language"):
        restore("hello", Restorer("auto", folder=tmp_path))


WORDS = sorted({word for _, *texts in DISGUISED for text in texts for word in text.split()})


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*WORDS, "сreeр", "`", "\n"]), max_size=8).map(" ".join))
def test_edits_replay_and_are_final(text):
    result = restore(text, "auto")
    assert apply_edits(text, result.edits) == result.text
    assert restore(result.text, "auto").text == result.text
