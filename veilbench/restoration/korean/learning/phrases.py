"""Counts what is written in place of Hangul: look-alikes, Latin spellings and translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import TypeAlias

from veilbench.restoration.korean.glyphs import REAL_LETTER
from veilbench.restoration.korean.learning.alignment import Pair, align_words, differences, stems
from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.learning.symbols import count_symbols, matcher
from veilbench.restoration.korean.rules import CROSS_SCRIPT, LATIN, SEMANTIC, SPACING, SYMBOLS
from veilbench.restoration.korean.skeleton import PLAIN_INITIAL, skeleton
from veilbench.restoration.korean.statistics import Meanings
from veilbench.text.hangul import INITIALS, LETTERS_OF, VOWELS

Rates: TypeAlias = dict[tuple[str, str, int], float]
"""How often what was meant is seen as something else, by (seen, meant, rule)."""
Table: TypeAlias = dict[str, Meanings]

_SHAPE_RULES = frozenset({9, 10, 11, 13})
_RULES_THAT_MOVE_CONSONANTS = frozenset({4, 5, 8})
_PUNCTUATION = ".,?!~"
_LONGEST = 8
_all_syllables = re.compile(f"[가-힣]{{1,{_LONGEST}}}").fullmatch
_all_latin = re.compile("[a-z]+|[A-Za-z]+[ㅏ-ㅣ]").fullmatch
_has_syllable = re.compile("[가-힣]").search
_has_letter = re.compile("[A-Za-zㄱ-ㅣ가-힣]").search


def count_phrases(examples: Sequence[Example]) -> Rates:
    symbols = count_symbols(examples)
    any_symbol = matcher(symbols)
    spaced = [example for example in examples if SPACING not in example.rules]
    suspects: dict[Pair, Counter[int]] = defaultdict(Counter)
    totals: Counter[Pair] = Counter()
    for clean, disguised, rules in spaced:
        if SYMBOLS in rules:
            clean, disguised = any_symbol.sub("", clean), any_symbol.sub("", disguised)
        for pair, possible in _replacements(clean.split(), disguised.split(), rules):
            suspects[pair].update(possible)
            totals[pair] += 1
    chances = _chances(spaced)
    rates = {(symbol, "", SYMBOLS): rate for symbol, rate in symbols.items()}
    for (meant, seen), by_rule in suspects.items():
        count, rule = max((count, rule) for rule, count in by_rule.items())
        rate = (count - 0.6) / (chances[rule][meant] + 1)
        # A true look-alike comes with its rule, and is no rarity where that rule is used.
        least = max(3 if _has_syllable(seen) else 1, 0.85 * totals[meant, seen])
        if rule not in _SHAPE_RULES or (count >= least and rate > 0.004):
            rates[seen, meant, rule] = rate
    return rates


def _replacements(
    meant: list[str], seen: list[str], rules: frozenset[int]
) -> Iterator[tuple[Pair, Iterable[int]]]:
    """What was replaced in one sentence, each with the rules that could have done it."""
    if rules & {LATIN, SEMANTIC}:
        for words in align_words(meant, seen):
            one, other = (word.strip(_PUNCTUATION) for word in words)
            if LATIN in rules:
                yield from ((pair, [LATIN]) for pair in _latin_spellings(one, other))
            if SEMANTIC in rules and _is_translation(one, other, rules):
                pairs = dict.fromkeys([(one, other), stems(one, other)])
                yield from ((pair, [SEMANTIC]) for pair in pairs if all(pair))
    elif rules & _SHAPE_RULES and len(meant) == len(seen):
        for one, other in zip(meant, seen, strict=True):
            yield from ((pair, rules & _SHAPE_RULES) for pair in _look_alikes(one, other))


def _latin_spellings(meant: str, seen: str) -> Iterator[Pair]:
    for one, other in dict.fromkeys([stems(meant, seen), *differences(meant, seen)]):
        if _all_syllables(one) and _all_latin(other):
            yield one, other


def _is_translation(meant: str, seen: str, rules: frozenset[int]) -> bool:
    """Whether two words differ by more than sounds and the order of syllables."""
    if not (_all_syllables(meant) and _all_syllables(seen)):
        return False
    one, other = ([LETTERS_OF[s] for s in skeleton(word)] for word in (meant, seen))
    if rules & _RULES_THAT_MOVE_CONSONANTS and [s[1] for s in one] == [s[1] for s in other]:
        return False
    return sorted(one) != sorted(other)


def _look_alikes(meant: str, seen: str) -> Iterator[Pair]:
    for one, other in differences(meant, seen):
        if not (_all_syllables(one) and other):
            continue
        if len(one) == len(other) and not _has_letter(other):
            yield from zip(one, other, strict=True)
        else:
            yield one, other


def _chances(examples: Sequence[Example]) -> dict[int, Counter[str]]:
    """For each rule, how often each part of a word stood in a sentence that it was used on."""
    words: dict[int, Counter[str]] = defaultdict(Counter)
    for clean, _, rules in examples:
        for rule in rules & {*_SHAPE_RULES, LATIN, SEMANTIC}:
            words[rule].update(clean.split())
    chances: dict[int, Counter[str]] = defaultdict(Counter)
    for rule, counts in words.items():
        for word, count in counts.items():
            for start in range(len(word)):
                for end in range(start + 1, min(len(word), start + _LONGEST) + 1):
                    chances[rule][word[start:end]] += count
    return chances


def phrase_tables(sources: Iterable[Rates]) -> tuple[Table, Table, Table]:
    """Whole phrases, glyphs for initials, and glyphs for rhymes.

    A syllable written as one real letter and one glyph teaches that glyph for every syllable.
    """
    phrases: Rates = {}
    initials: Rates = {(letter, letter, REAL_LETTER): 1.0 for letter in INITIALS}
    rhymes: Rates = {(letter, letter, REAL_LETTER): 1.0 for letter in VOWELS}
    for rates in sources:
        for (seen, meant, rule), rate in rates.items():
            table = phrases
            if rule in (CROSS_SCRIPT, LATIN) and len(meant) == 1 and not _has_syllable(seen):
                initial, vowel, final = LETTERS_OF[meant]
                if PLAIN_INITIAL.get(seen[0], seen[0]) == PLAIN_INITIAL.get(initial, initial):
                    table, seen, meant = rhymes, seen[1:], vowel + final
                elif seen.endswith(vowel + final):
                    table, seen, meant = initials, seen.removesuffix(vowel + final), initial
            is_number = table is phrases and meant and seen.isdigit()
            if seen and seen != meant and not is_number:
                table[seen, meant, rule] = max(rate, table.get((seen, meant, rule), 0))
    return _table(phrases), _table(initials), _table(rhymes)


def _table(rates: Rates) -> Table:
    table: Table = {}
    for (seen, meant, rule), rate in sorted(rates.items()):
        table.setdefault(seen, []).append((meant, rule, round(log(1 / min(rate, 1)), 1)))
    return table
