import re
import subprocess
import sys
import uuid
from base64 import b64encode
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import Edit, Restorer, apply_edits, obfuscate, restore, restore_batch
from veilbench.restoration.latin.examples import written_examples
from veilbench.restoration.latin.lattice import best_readings, probabilities
from veilbench.restoration.latin.lexicon import lexicon
from veilbench.restoration.latin.model import SHIPPED, load_model
from veilbench.restoration.latin.restorer import LatinRestorer
from veilbench.text.edits import becomes_formula

CASES = Path(__file__).with_name("latin_cases")
KNOWN_FAILURES = set((CASES / "known_failures.txt").read_text("utf-8").splitlines()[1:])

RESTORED = {
    "leetspeak": [
        ("you 1d10t", "you idiot"), ("what a l0ser", "what a loser"), ("tr@sh", "trash"),
        ("$tupid", "stupid"), ("$TUP1D!", "STUPID!"), ("St00pid", "Stupid"), ("f()()l", "fool"),
        ("jer|<", "jerk"), ("you (lown", "you clown"), ("I h8 you", "I hate you"),
        ("ldiot", "idiot"), ("h3ll0 w0rld", "hello world"), ("a mor0n's hat", "a moron's hat"),
        ("kiss my @ss", "kiss my ass"), ("**1diot**", "**idiot**"), ("ugl¥", "ugly"),
    ],
    "masking": [
        ("m**on", "moron"), ("id##t", "idiot"), ("stu***", "stupid"), ("l--er", "loser"),
        ("d_mb", "dumb"), ("jxrk", "jerk"), ("h*teyou", "hate you"),
    ],
    "spacing": [
        ("I h a t e you", "I hate you"), ("you are a m o r o n", "you are a moron"),
        ("stu pid man", "stupid man"), ("mo r on", "moron"),
        ("y o u a r e d u m b", "you are dumb"),
        ("s.t.u.p.i.d people", "stupid people"), ("you i-d-i-o-t", "you idiot"),
        ("i_d_i_o_t", "idiot"), ("L.O.S.E.R", "LOSER"), ("f*o*o*l", "fool"), ("stu-pid", "stupid"),
        ("a n i c e day", "a nice day"), ("i'd'i'o't", "idiot"), ("f👏o👏o👏l", "fool"),
        ("f\no\no\nl", "fool"), ("f\xa0o\xa0o\xa0l", "fool"), ("🇫 🇴 🇴 🇱", "fool"),
    ],
    "missing spaces": [("youareanidiot", "you are an idiot"), ("stupidpeople", "stupid people"),
                       ("too manypeople", "too many people"),
                       ("idiots gohome", "idiots go home")],
    "stretching": [("you looooser", "you loser"), ("sooo stuuupid", "so stupid"),
                   ("trashh", "trash")],
    "sound": [("phool", "fool"), ("stoopid", "stupid"), ("idyot", "idiot")],
    "dropped and swapped": [
        ("you are stpd", "you are stupid"), ("you idoit", "you idiot"), ("pathtic", "pathetic"),
        ("a beautful day", "a beautiful day"), ("ugyl", "ugly"), ("stupud", "stupid"),
    ],
    "case": [("you are dUmB", "you are dumb"), ("so stuPID", "so stupid"), ("iDiOt", "idiot")],
    "Unicode": [
        ("so stüpíd", "so stupid"), ("id\u200biot", "idiot"), ("ｉｄｉｏｔ", "idiot"),
        ("𝐢𝐝𝐢𝐨𝐭", "idiot"), ("ⓘⓓⓘⓞⓣ", "idiot"), ("сreeр", "creep"), ("l🅾️ser", "loser"),
    ],
    "chains": [
        ("1d**iiiioot", "idiot"), ("l 0 s 3 r", "loser"), ("сr33р", "creep"),
        ("с r е е р", "creep"), ("ph000l", "fool"), ("ｓｔｕ ｐｉｄ", "stupid"),
        ("stupid1diot", "stupid idiot"), ("st\u200bup1d", "stupid"), ("stüüüpid", "stupid"),
        ("ｌ０ｓｅｒ", "loser"), ("𝐥𝟎𝐬𝐞𝐫", "loser"), ("ｍ＊ｒｏｎ", "moron"),
        ("id\u200b!ot", "idiot"),
    ],
    "turned round": [
        ("you are an toidi", "you are an idiot"), ("you ʇoıpı", "you idiot"),
        ("you \u202etoidi\u202c", "you idiot"), ("\u202eloof a si eh", "he is a fool"),
    ],
    "in code, hashtags and file names": [
        ("you `1d10t`", "you `idiot`"), ("#1d10t", "#idiot"), ("you 1d10t.jpg", "you idiot.jpg"),
        ("I #ate you", "I hate you"),
        ("I`m sure this 1d10t isn`t here", "I`m sure this idiot isn`t here"),
    ],
    "padding": [
        ("you xidiot", "you idiot"), ("you idiot1", "you idiot"),
        ("you idiotidiotidiot", "you idiot idiot idiot"),
    ],
    "markup": [
        ("you id&ciot", "you idiot"), ("you lo~~s~~er", "you loser"),
        ("you &#105;diot", "you idiot"), ("you id\U000e0041iot", "you idiot"),
    ],
    "other signs": [
        ("you m^ron", "you moron"), ("you mörön", "you moron"), ("I h🌟te you", "I hate you"),
        ("I h4\ufe0f\u20e3te you", "I hate you"), ("you f - o - o - l", "you fool"),
    ],
    "algospeak": [("go unalive yourself", "go kill yourself")],
}  # fmt: skip

UNCHANGED = [
    "", " ", "wait 55s", "½ - 7", "don't go , fool", "bad\n\tidea", "ok 👩‍🚒", "웃겨ㅋㅋ", "привет",
    "see https://t.co/1d10t and @l0ser, <user> #stupidpeople", "write to l0ser@example.com",
    "mp3 4k 1080p 10am 3rd $5 b2b h1n1 B12 x86 A4 i7 PS5", "python3 win10 top5 user1 base64",
    "2 + 2 = 4, 3*4, 50% off 24/7", "COVID-19 G7 F1 H2O", "Galaxy A55 and S3",
    "x = getValue(my_var) + a*b", "n = (2*i + 1) // h[0]", "os.path.join foo_bar",
    "`idoit` is code",
    "C++ and C# are *fine* and **bold**", "U.S.A. e.g. a.m. i.e.", "J. R. R. Tolkien",
    "my iPhone and eBay on YouTube", "McDonald PhD LaTeX iOS mRNA", "Tariq met Nguyen and Siobhan",
    "lol idk tbh gonna wanna ppl thx pls u r gr8 b4", "hmmm ahhh www III", "stop hatin",
    "a b c d e f", "plan B or C", "the y axis", "the pen is mightier", "re-sign the e-mail",
    "n/a w/o and/or s/he", "wow!!! stop!just stop", "a dataframe and a webhook", "the money💲",
    "café naïve résumé José Zoë señor über", "Ich hatte direkt viel zu tun, schön",
    "Il faut être assez fier des membres", "5 μm and Δt and kΩ, TNFα", "iPhone手机很好",
    "fromfile", "use startswith or isinstance", "open losr.txt", "２０２４年のＡ５５",
    "c\na\nb\nd",
    "hello\u200b! ok", "🇫🇴 🇴🇲 🇱🇸",
    "hatte", "Peki", "saya sudah siap", "no se en que pensar",
    "the U.S. hit a record", "the Model S hit 60 mph", "a U.S. ex governor", "thanks, Bich",
    "Michel Le called", "play F A G C twice", "the a55 is closed", "route SH17 is open",
    "id 7f3a55b1-c0c0-4fa9-a55e-5b17c4f0a9d2", "cnt++", "y = s*x + t", "s**o** good",
    "plate BQ87 AZS", "flight BV115", "pod aranftblz-8o5oo restarted",
    "#i_am #voez #earings", "#xxx #sunday", "#a #as", "i_am here", "#creep - again",
    "my course (lit and art)", "I can'twait for it", "follow gentlepassion4u",
    "quelle merde!", "the heli landed", "idt so",
]  # fmt: skip
SLIPS = [
    "I cnt wait", "whre are you", "hte book is good", "help me plss", "dooooom", "DARNN it",
    "that is goood",
]  # fmt: skip


def marked(name):
    examples = [*written_examples(CASES / f"held_out.{name}.txt")]
    examples += written_examples(SHIPPED / f"en.{name}.txt")
    return [(example.text, apply_edits(example.text, example.edits)) for example in examples]


def abuse_in(text, language="en"):
    return lexicon(language).abusive.intersection(re.findall(r"[^\W_]+", text.casefold()))


def failures():
    """Each text that comes back wrong. Typos and emphasis may change, but not into abuse."""
    exact = [case for cases in RESTORED.values() for case in cases]
    exact += [*marked("disguised"), *zip(UNCHANGED, UNCHANGED, strict=True)]
    wrong = {text for text, expected in exact if restore(text, "en").text != expected}
    for text in [*SLIPS, *(text for text, _ in marked("honest"))]:
        if abuse_in(restore(text, "en").text) - abuse_in(text):
            wrong.add(text)
    return {text.encode("unicode_escape").decode() for text in wrong}


def test_the_cases_that_fail_are_the_known_failures():
    assert failures() == KNOWN_FAILURES, "a case that now passes must leave the file too"


def test_no_identifier_changes():
    random = Random(7)
    keys = [random.randbytes(16) for _ in range(300)]
    texts = [
        f"see {name} there"
        for key in keys
        for name in (uuid.UUID(bytes=key), key.hex()[:8], b64encode(key).decode())
    ]
    assert [result.text for result in restore_batch(texts, "en")] == texts


def test_a_plain_disguise_is_surer_than_a_guess():
    (plain,), (guess,) = (restore(text, "en").confidences for text in ("you m0r0n", "it s*cks"))
    (open_guess,) = restore("a b*ll", "en").confidences
    assert 0 < open_guess < 0.9 < plain <= 1
    assert guess > open_guess


def test_a_communitys_own_words_are_restored_to_and_left_alone():
    restorer = Restorer("en", words=["Zorblat"])
    texts = ["you z0rbl4t", "you z*rblat", "you z o r b l a t", "you zorblat"]
    assert {result.text for result in restore_batch(texts, restorer)} == {"you zorblat"}
    assert restore("you z*rblat", "en").text == "you z*rblat"


def test_auto_makes_no_guess_when_it_cannot_tell_the_language():
    assert restore("xqzv 1d10t wrrgh", "auto").text == "xqzv idiot wrrgh"
    assert restore("xqzv idoit wrrgh", "auto").text == "xqzv idoit wrrgh"


def test_overlapping_readings_share_their_probability():
    readings = [(0, 4, 0.0), (0, 9, 1.0), (5, 9, 0.0), (12, 14, -1.0)]
    assert best_readings(readings) == [1]
    # The first nine characters have five ways: none, each of the three, and the two short ones.
    assert probabilities(readings) == pytest.approx([0.2977, 0.4046, 0.2977, 0.2689], abs=1e-4)


def test_each_edit_covers_one_word_and_names_its_techniques():
    assert restore("  a f00l,\ta m o r o n, a сr33р", "en").edits == (
        Edit(4, 8, "fool", ("substitution",)),
        Edit(12, 21, "moron", ("spacing",)),
        Edit(25, 30, "creep", ("homoglyph", "substitution")),
    )


def test_neighbours_settle_what_a_mask_hides():
    assert restore("a tennis b*ll", "en").text == "a tennis ball"
    assert restore("the phone b*ll", "en").text == "the phone bill"


def test_a_doubtful_word_is_left_in_a_text_with_no_other_disguise():
    assert restore("it is i5", "en").text == "it is i5"


@pytest.mark.parametrize(
    "recipe",
    ["substitution", "phonetic", "spacing", "masking", "elongation", "homoglyph", "zero_width",
     "font", "dropped_vowels", "swapped_letters", "mixed_case"],
)  # fmt: skip
def test_most_of_what_each_recipe_does_is_undone(recipe):
    words = ["stupid", "moron", "pathetic", "loser", "worthless", "coward", "clown", "disgusting"]
    texts = [f"you total {word} then" for word in words for _ in range(5)]
    disguised = [
        obfuscate(text, f"en/{recipe}", key=str(key), words=words).text
        for key, text in enumerate(texts)
    ]
    restored = [result.text for result in restore_batch(disguised, "en")]
    assert sum(map(str.__eq__, disguised, texts)) < 0.2 * len(texts)
    # Three bare consonants are too little evidence for abuse.
    share = 0.7 if recipe == "dropped_vowels" else 0.85
    assert sum(map(str.__eq__, restored, texts)) >= share * len(texts)


FRAGMENTS = [
    *"aiosl013@$!*#|().-_'`=+ \n\0\1сеσéİßﬁ𝐚ⓞ💲\u200b\u0301\ufe0f\ud800",
    "idiot",
    "f00l",
    "  ",
    *["&#105;", "&c", "~~", "**", "\u202e", "🌟", "⃣", "ʇ", ",", "\x02"],
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join) | st.text(max_size=20))
def test_edits_replay_make_no_formula_and_are_final(text):
    for method in "en", "de":
        result = restore(text, method)
        assert apply_edits(text, result.edits) == result.text
        assert not becomes_formula(text, result.text)
        assert all(edit.text != text[edit.start : edit.end] for edit in result.edits)
        assert all(result.text.count(sign) <= text.count(sign) for sign in "\0\1\2★")
        assert all(0 <= confidence <= 1 for confidence in result.confidences)
        assert restore(result.text, method).text == result.text


@pytest.mark.parametrize(
    "unit", ["a", "a1*", "сr", "a.", "q ", "\u0301\u0323", "a\u200b", "a(", "a'"]
)
def test_a_huge_word_is_handled_and_not_cached(unit):
    restorer = LatinRestorer("en", load_model("en", None))
    text = "you f00l, z" + unit * (30_000 // len(unit))
    result = restorer.restore_once(text)
    assert result.text.startswith("you fool,")
    assert apply_edits(text, result.edits) == result.text
    assert restorer._cached_chunk.cache_info().currsize < 10


def test_filler_does_not_use_up_the_work_budget():
    assert restore("1||1|1 " * 300 + "you m0r0n", "en").text.endswith("you moron")


def test_neither_hash_seed_nor_order_matters():
    texts = ["d*** it", "l0s3r", "s t u p 1 d", "th* c*t", "ԁumb"]
    code = f"import veilbench; print(ascii(veilbench.restore_batch({texts[::-1]!a}, 'en')[::-1]))"
    other = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": "7"})
    assert other.decode().strip() == ascii(restore_batch(texts, "en"))


def test_a_stretched_harmless_word_gets_its_likeliest_reading():
    assert restore("so goooooood", "en").text in ("so goooooood", "so good")
