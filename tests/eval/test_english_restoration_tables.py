from veilbench import restore_batch
from veilbench.eval.systems.restorers import NamedRestorer
from veilbench.eval.systems.spell_checker import correct_words
from veilbench.eval.tables.english_restoration import words_right
from veilbench.eval.tables.hatecheck import score_cases


def test_a_word_is_right_only_in_its_own_place():
    assert words_right("you fool, you clown", "You FOOL, you cl own", [4, 14]) == 1
    assert words_right("a fool and a fool", "a f00l and a fool", [2]) == 0
    assert words_right("a fool", "", [2]) == 0


def test_hatecheck_is_scored_on_the_odd_templates():
    fields = "case_id", "templ_id", "functionality", "test_case", "ref_case_id"
    cases = [
        dict(zip(fields, case, strict=True))
        for case in [
            ("1", "1", "derog", "You are a fool. ", ""),
            ("2", "3", "spell_leet_h", "You are a f00l", "1.0"),
            ("3", "5", "spell_space_add_h", "You are a f o o l. ", "1.0"),
            ("4", "7", "spell_space_add_h", "You are a c l o w n. ", "1.0"),
            ("5", "2", "spell_leet_h", "Never scored", "1.0"),
        ]
    ]
    compared = [
        NamedRestorer(
            "veilbench en", lambda texts: [r.text for r in restore_batch(texts, "en")], {}
        ),
        NamedRestorer("symspellpy, by word", lambda texts: list(map(correct_words, texts)), {}),
    ]
    cells = score_cases(cases, compared)
    values = {(cell.row, cell.column, cell.metric): cell.value for cell in cells}
    assert values["Leetspeak", "veilbench en", "exact_percent"] == 100
    assert values["Added spaces", "veilbench en", "exact_percent"] == 50
    assert values["Added spaces", "symspellpy, by word", "exact_percent"] == 0
    assert values["Other cases", "veilbench en", "changed_percent"] == 0
