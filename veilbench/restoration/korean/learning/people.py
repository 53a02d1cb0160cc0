"""Disguises in the styles that people type, to fit on. The tables are model-written."""

from collections.abc import Callable, Iterator
from random import Random

from veilbench.restoration.korean.abuse import ABUSIVE, WORD_OF_FORM
from veilbench.restoration.korean.listed_words import spellings_of
from veilbench.restoration.korean.skeleton import NEAR_INITIALS, NEAR_VOWELS, PLAIN_VOWEL
from veilbench.text.hangul import (
    CLUSTERS,
    FINALS,
    FINALS_BY_SOUND,
    LETTERS_OF,
    SOUND_OF_FINAL,
    SYLLABLE_OF,
    keystrokes,
    split_at_runs,
)

_FILLERS = [*"111111....@@22,_-*★♡/~^!#0ㅋㅡㅣa", "12", "123", "..", "11"]
_FAR_VOWELS = {
    "ㅗ": "ㅜㅚㅘ",
    "ㅜ": "ㅡㅟㅝㅗ",
    "ㅡ": "ㅜㅠ",
    "ㅓ": "ㅗㅛ",
    "ㅕ": "ㅛㅖㅠ",
    "ㅣ": "ㅠ",
}
_VOWEL_GLYPHS = {"ㅣ": "1lI|", "ㅐ": "H", "ㅏ": "r", "ㅡ": "-"}


def respellings(position: int, letter: str) -> dict[str, float]:
    """What else an initial (0), a vowel (1) or a final (2) is freely respelled as, and how often.

    People mostly make a syllable heavier: a tense initial, a glide, one more final.
    """
    if position == 0:
        group = NEAR_INITIALS.get(letter, letter)
        rates = dict.fromkeys(group, 0.25 if letter == group[0] else 0.06)
    elif position == 1:
        rates = dict.fromkeys(_FAR_VOWELS.get(letter, ""), 0.015)
        for near in NEAR_VOWELS[letter]:
            rates[near] = 0.2 if PLAIN_VOWEL.get(near) == PLAIN_VOWEL.get(letter, letter) else 0.04
    elif letter:
        rates = dict.fromkeys(FINALS, 0.001) | {"": 0.005}
        rates |= {cluster: 0.04 for cluster, letters in CLUSTERS.items() if letter in letters}
        rates |= dict.fromkeys(FINALS_BY_SOUND[SOUND_OF_FINAL[letter]], 0.1)
    else:
        rates = dict.fromkeys(FINALS, 0.015)
    return {other: rate for other, rate in rates.items() if other != letter}


def respelled(text: str, random: Random) -> str:
    """Most letters changed. Each text has its own taste for initials, vowels and finals."""
    tastes = [random.uniform(0.2, 2.5) for _ in range(3)]

    def changed(position: int, letter: str) -> str:
        rates = respellings(position, letter)
        stays = max(1 / tastes[position] - sum(rates.values()), 0.02)
        return random.choices([letter, *rates], [stays, *rates.values()])[0]

    return "".join(
        SYLLABLE_OF[changed(0, letters[0]), changed(1, letters[1]), changed(2, letters[2])]
        if (letters := LETTERS_OF.get(character))
        else character
        for character in text
    )


def evaded(text: str, random: Random) -> str:
    """One style of evasion on the abusive words, or on some word if there are none."""
    style = random.choice(list(_styles(random)))
    if ABUSIVE.search(text):
        return ABUSIVE.sub(lambda word: style(word[0]), text)
    parts = split_at_runs(text)
    if words := [place for place in range(1, len(parts), 2) if len(parts[place]) > 1]:
        place = random.choice(words)
        parts[place] = style(parts[place])
    return "".join(parts)


def _styles(random: Random) -> Iterator[Callable[[str], str]]:
    def in_one_syllable(change: Callable[[str], str]) -> Callable[[str], str]:
        def style(word: str) -> str:
            place = random.randrange(len(word))
            return word[:place] + change(word[place]) + word[place + 1 :]

        return style

    def sound_alike(syllable: str) -> str:
        letters = list(LETTERS_OF[syllable])
        for position in random.sample([0, 1, 1, 2], random.choice([1, 1, 2])):
            if rates := respellings(position, LETTERS_OF[syllable][position]):
                letters[position] = random.choices(list(rates), [r * r for r in rates.values()])[0]
        return SYLLABLE_OF[letters[0], letters[1], letters[2]]

    def with_glyph(syllable: str) -> str:
        initial, vowel, final = LETTERS_OF[syllable]
        return initial + random.choice(_VOWEL_GLYPHS.get(vowel, vowel)) + final

    def stretched(syllable: str) -> str:
        initial, vowel, final = LETTERS_OF[syllable]
        echo = SYLLABLE_OF["ㅇ", vowel, ""] * random.randrange(3) + SYLLABLE_OF["ㅇ", vowel, final]
        return SYLLABLE_OF[initial, vowel, ""] + echo

    def loose_final(syllable: str) -> str:
        initial, vowel, final = LETTERS_OF[syllable]
        return SYLLABLE_OF[initial, vowel, ""] + final

    def by_convention(word: str) -> str:
        forms = [form for form, meant in WORD_OF_FORM.items() if meant == word] or [word]
        return random.choice([forms[0], random.choice(forms)])

    filler = random.choice(_FILLERS)
    yield from [by_convention] * 4
    yield from [in_one_syllable(sound_alike)] * 3
    yield from [in_one_syllable(lambda syllable: LETTERS_OF[syllable][0])] * 2
    yield from [
        keystrokes,
        keystrokes,
        filler.join,
        lambda word: word[0] + filler + word[1:],
        " ".join,
    ]
    yield lambda word: "".join(map(sound_alike, word))
    yield lambda word: random.choice([filler, " "]).join(by_convention(word))
    yield lambda word: "".join(letter for syllable in word for letter in LETTERS_OF[syllable])
    yield in_one_syllable(lambda syllable: random.choice(spellings_of(syllable)))
    yield from map(in_one_syllable, [with_glyph, stretched, loose_final])
