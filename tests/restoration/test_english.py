import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import Edit, apply_edits, obfuscate, restore, restore_batch
from veilbench.restoration.english.readings import _piece_cached
from veilbench.text.edits import becomes_formula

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
}  # fmt: skip

UNCHANGED = [
    "", " ", "wait 55s", "½ - 7", "don't go , fool", "bad\n\tidea", "ok 👩‍🚒", "웃겨ㅋㅋ", "привет",
    "see https://t.co/1d10t and @l0ser, <user> #stup1d", "write to l0ser@example.com",
    "mp3 4k 1080p 10am 3rd $5 b2b h1n1 B12 x86 A4 i7 PS5", "python3 win10 top5 user1 base64",
    "2 + 2 = 4, 3*4, 50% off 24/7", "COVID-19 G7 F1 H2O", "Galaxy A55 and S3",
    "x = getValue(my_var) + a*b", "n = (2*i + 1) // h[0]", "os.path.join foo_bar",
    "`1d10t` is code",
    "C++ and C# are *fine* and **bold**", "U.S.A. e.g. a.m. i.e.", "J. R. R. Tolkien",
    "my iPhone and eBay on YouTube", "McDonald PhD LaTeX iOS mRNA", "Tariq met Nguyen and Siobhan",
    "lol idk tbh gonna wanna ppl thx pls u r gr8 b4", "hmmm ahhh www III", "stop hatin",
    "a b c d e f", "plan B or C", "the y axis", "the pen is mightier", "re-sign the e-mail",
    "n/a w/o and/or s/he", "wow!!! stop!just stop", "a dataframe and a webhook", "the money💲",
    "café naïve résumé José Zoë señor über", "Ich hatte direkt viel zu tun, schön",
    "Il faut être assez fier des membres", "5 μm and Δt and kΩ, TNFα", "iPhone手机很好",
    "fromfile", "use startswith or isinstance", "open l0ser.txt", "２０２４年のＡ５５",
    "c\na\nb\nd",
    "hello\u200b! ok", "🇫🇴 🇴🇲 🇱🇸",
    "hatte", "Peki", "saya sudah siap", "no se en que pensar",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"), [case for cases in RESTORED.values() for case in cases]
)
def test_disguises_are_undone(text, expected):
    assert restore(text, "en").text == expected


@pytest.mark.parametrize("text", UNCHANGED)
def test_ordinary_text_is_left_alone(text):
    assert restore(text, "en") == (text, ())


def test_each_edit_covers_one_word_and_names_its_techniques():
    assert restore("  a f00l,\ta m o r o n, a сr33р", "en").edits == (
        Edit(4, 8, "fool", ("substitution",)),
        Edit(12, 21, "moron", ("spacing",)),
        Edit(25, 30, "creep", ("homoglyph", "substitution")),
    )


def test_neighbours_settle_what_a_mask_hides():
    assert restore("a tennis b*ll", "en").text == "a tennis ball"
    assert restore("the phone b*ll", "en").text == "the phone bill"


def test_a_doubtful_word_is_restored_only_beside_a_clear_disguise():
    assert restore("it is i5", "en").text == "it is i5"
    assert restore("th1s i5 b4d", "en").text == "this is bad"


@pytest.mark.parametrize(
    "recipe",
    ["substitution", "phonetic", "spacing", "masking", "elongation", "homoglyph", "zero_width",
     "font", "dropped_vowels", "swapped_letters", "mixed_case"],
)  # fmt: skip
def test_most_of_what_each_recipe_does_is_undone(recipe):
    words = ["stupid", "moron", "pathetic", "loser", "worthless", "coward", "clown", "disgusting"]
    texts = [f"well, {word} then" for word in words for _ in range(5)]
    disguised = [
        obfuscate(text, f"en/{recipe}", key=str(key), words=words).text
        for key, text in enumerate(texts)
    ]
    restored = [result.text for result in restore_batch(disguised, "en")]
    assert sum(map(str.__eq__, disguised, texts)) < 0.2 * len(texts)
    assert sum(map(str.__eq__, restored, texts)) >= 0.85 * len(texts)


FRAGMENTS = [
    *"aiosl013@$!*#|().-_'`=+ \n\0\1сеσéİßﬁ𝐚ⓞ💲\u200b\u0301\ufe0f\ud800",
    "idiot",
    "f00l",
    "  ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join) | st.text(max_size=20))
def test_edits_replay_and_make_no_formula(text):
    for method in "en", "homoglyph":
        result = restore(text, method)
        assert apply_edits(text, result.edits) == result.text
        assert not becomes_formula(text, result.text)
        assert all(edit.text != text[edit.start : edit.end] for edit in result.edits)
        assert all(result.text.count(sign) <= text.count(sign) for sign in "\0\1¢")


@pytest.mark.parametrize(
    "unit", ["a", "a1*", "сr", "a.", "q ", "\u0301\u0323", "a\u200b", "a(", "a'"]
)
def test_a_huge_word_is_handled_and_not_cached(unit):
    restore("you f00l", "en")
    before = _piece_cached.cache_info().currsize
    text = "you f00l, z" + unit * (30_000 // len(unit))
    result = restore(text, "en")
    assert apply_edits(text, result.edits) == result.text
    assert _piece_cached.cache_info().currsize - before < 10


def test_neither_hash_seed_nor_order_matters():
    texts = ["d*** it", "l0s3r", "s t u p 1 d", "th* c*t", "ԁumb"]
    code = f"import veilbench; print(ascii(veilbench.restore_batch({texts[::-1]!a}, 'en')[::-1]))"
    other = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": "7"})
    assert other.decode().strip() == ascii(restore_batch(texts, "en"))
