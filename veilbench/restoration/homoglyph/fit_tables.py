"""Fit the tables: what each character stands for, and which words are real."""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf, log
from typing import Any

from tqdm import tqdm

from veilbench.obfuscation.english.unicode_disguises import CONFUSABLES
from veilbench.restoration.homoglyph.letter_shapes import LIKELY, POSSIBLE, SCIENTIFIC, TWINS
from veilbench.restoration.homoglyph.lookalikes import Kind, Lookalikes
from veilbench.restoration.word_costs import WORDFREQ_NOTICE, english_costs, read_word_costs

NOTICES = [
    "letters, idioms: character counts from the seen keys of Cooper, Blanco and Surdeanu 2025, "
    "'The Lies Characters Tell' (released publicly, with no licence file), and its few irregular "
    "spellings; Unicode's character names and confusables data (Unicode License v3, "
    "https://www.unicode.org/license.txt); and model-written shapes.",
    f"real_words: {WORDFREQ_NOTICE}",
]
_WORD_LISTS = (
    "bg ca cs da de el en es fi fr hu is it lt lv mk nb nl pl pt ro ru sh sk sl sv tr uk vi"
)
WORD_LISTS = _WORD_LISTS.split()

_RAREST_REAL_WORD = 16.5  # below this, the lists are mostly typing mistakes
_LONGEST_MISTAKEN = 8  # a longer Russian or Greek word does not spell English by chance
_RAREST_KEY = 14.0
_NAMED_LETTER = re.compile(
    r"(?:LATIN|MODIFIER) .*?(?:LETTER|CAPITAL|SMALL) (?:[A-Z-]+ )*?([A-Z])(?: WITH .*| BAR)?"
    r"|REGIONAL INDICATOR SYMBOL LETTER ([A-Z])"
)
_STYLE = re.compile(
    r"(?:NEGATIVE )?(?:CIRCLED|SQUARED|PARENTHESIZED) LATIN (?:CAPITAL|SMALL) LETTER ([A-Z])"
    r"|LATIN LETTER SMALL CAPITAL ([A-Z])"
)


def fit_tables(spellings: Mapping[str, Sequence[str]], languages: Sequence[str]) -> dict[str, Any]:
    letters = _letters(spellings)
    lookalikes = Lookalikes(letters)
    return {
        "letters": letters,
        "idioms": _idioms(spellings, lookalikes),
        "real_words": _real_words(lookalikes, languages),
    }


def _idioms(spellings: Mapping[str, Sequence[str]], lookalikes: Lookalikes) -> dict[str, str]:
    """The few spellings that mean something other than their letters say."""
    return {
        spelling: key
        for key, written in spellings.items()
        if english_costs().get(key, inf) < _RAREST_KEY or key == ":)"
        for spelling in written
        if spelling.isalpha()
        and not re.fullmatch("[а-яё]+", spelling)
        and lookalikes.read(spelling).letters.replace("'", "") != key.replace("'", "")
    }


def _letters(spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each character its kind, then its readings and their costs: `script n 0.5 u 2.5`."""
    costs: dict[str, dict[str, float]] = defaultdict(dict)
    for character, letters, cost in (*_from_unicode(), *_from_shapes(), *_counted(spellings)):
        costs[character][letters] = min(cost, costs[character].get(letters, cost))
    for character, readings in list(costs.items()):
        # Text is often put in one case after it was disguised.
        other = character.swapcase()
        if len(other) == 1 and not other.isascii() and other not in costs:
            costs[other] = {letters: cost + 1 for letters, cost in readings.items()}
    for character in _characters():
        if (base := unicodedata.normalize("NFKD", character)[0]) in costs and character.isalpha():
            for letters, cost in list(costs[base].items()):
                costs[character].setdefault(letters, cost + 0.5)
    return {
        character: " ".join(
            [_kind(character)]
            + [
                f"{letters} {cost + 3 * (character in SCIENTIFIC):.1f}"
                for cost, letters in sorted((cost, letters) for letters, cost in readings.items())
            ]
        )
        for character, readings in sorted(costs.items())
    }


def _real_words(lookalikes: Lookalikes, languages: Sequence[str]) -> dict[str, Any]:
    """The words of other languages that could be taken for disguised English, by whole cost."""
    found: dict[str, float] = {}
    for language in tqdm(languages, "Real words", disable=None):
        for word, cost in read_word_costs(language).items():
            if cost > _RAREST_REAL_WORD:
                break
            if word.isascii() or (len(word) > _LONGEST_MISTAKEN and _script(word[0]) != "LATIN"):
                continue
            # wordfreq folds case, and the Greek final sigma with it. Capitals have other shapes.
            forms = {word, re.sub("σ$", "ς", word), word.upper()}
            if any(lookalikes.read(form).is_english for form in forms) and _is_one_script(word):
                # A borrowing such as café is as good as any English word.
                borrowed = language == "en" and len(word) > 3 and _script(word[0]) == "LATIN"
                found[word] = min(0 if borrowed else cost, found.get(word, cost))
    by_cost = defaultdict(list)
    for word, cost in sorted(found.items()):
        by_cost[round(cost)].append(word)
    return {str(cost): words for cost, words in sorted(by_cost.items())}


def _characters() -> Iterator[str]:
    return (chr(code) for code in range(128, min(0x20000, sys.maxunicode)))


def _script(character: str) -> str:
    return unicodedata.name(character, "?").split()[0]


def _is_one_script(word: str) -> bool:
    return len({_script(character) for character in word if character != "'"}) == 1


def _plain_letters(character: str) -> str:
    """What Unicode's decomposition leaves without the accents, if that is Latin letters."""
    parts = unicodedata.normalize("NFKD", character)
    letters = "".join(part for part in parts if not unicodedata.combining(part))
    return letters.lower() if letters.isascii() and letters.isalpha() else ""


def _kind(character: str) -> Kind:
    name, tag = unicodedata.name(character, ""), unicodedata.decomposition(character)
    is_styled = tag.startswith(("<font>", "<wide>")) or name.startswith("LATIN SMALL LIGATURE")
    if _STYLE.fullmatch(name) or (is_styled and _plain_letters(character)):
        return Kind.STYLED
    is_small = tag.startswith(("<super>", "<sub>"))
    if is_small or not character.isalpha() or unicodedata.east_asian_width(character) in "WH":
        return Kind.SYMBOL
    return Kind.ACCENT if name.startswith("LATIN") else Kind.SCRIPT


def _from_unicode() -> Iterator[tuple[str, str, float]]:
    from disarm import normalize_confusables, transliterate

    for character in _characters():
        name = unicodedata.name(character, "")
        if not name or unicodedata.category(character)[0] in "MZC":
            continue
        letters = _plain_letters(character)
        named = _STYLE.fullmatch(name) or _NAMED_LETTER.fullmatch(name)
        if len(letters) == 1 or (letters and _kind(character) is Kind.STYLED):
            yield character, letters, 0
        elif named:
            yield character, (named[1] or named[2]).lower(), 0 if named.re is _STYLE else 0.7
        elif not letters and len(twin := _plain_letters(normalize_confusables(character)[:2])) == 1:
            yield character, twin, 1
            if twin in "il":  # Unicode files every upright stroke under one of these
                yield character, "il".replace(twin, ""), 1.2
        # Some writers pick a letter for its sound.
        if _script(character) in ("LATIN", "GREEK", "CYRILLIC") and not letters:
            sound = transliterate(character).lower()
            if sound.isalpha() and len(sound) < 3:
                yield character, sound, 4


def _from_shapes() -> Iterator[tuple[str, str, float]]:
    for letter, confusables in CONFUSABLES.items():
        yield from ((character, letter.lower(), 0.8) for character in confusables)
    for table, cost in ((TWINS, 0), (LIKELY, 0.6), (POSSIBLE, 3.5)):
        for letter, characters in table.items():
            yield from ((character, letter, cost) for character in characters)


def _counted(spellings: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str, float]]:
    """From the spellings that have one character for each letter of their key."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, written in spellings.items():
        for spelling in (spelling for spelling in written if len(spelling) == len(key)):
            for character, letter in zip(spelling, key, strict=True):
                if character.isascii() or not (character.isalpha() and letter.isalpha()):
                    continue
                if english_costs().get(key, inf) < _RAREST_KEY:
                    counts[character][letter] += 1
                else:  # many are Russian words, filed under the letters that they resemble
                    yield character, letter, 3.5
    for character, letters in counts.items():
        for letter, count in letters.items():
            if count >= letters.total() / 20:
                yield character, letter, 0.3 - 1.5 * log(count / (letters.total() + 1))
