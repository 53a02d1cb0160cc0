"""The code behind each rule number."""

from veilbench.obfuscation.korean import (
    arrangement,
    junctions,
    latin,
    letters,
    lexicon,
    shapes,
    tables,
)
from veilbench.obfuscation.korean.pronunciation import pronounce
from veilbench.obfuscation.korean.rewriter import by_function, by_syllable

REWRITERS = {
    1: by_syllable(letters.INITIAL_REPLACEMENTS),
    2: by_syllable(letters.VOWEL_REPLACEMENTS),
    3: by_syllable(letters.FINAL_REPLACEMENTS),
    4: by_function(pronounce),
    5: junctions.INITIAL_INSERTION,
    6: by_syllable(letters.VOWEL_INSERTIONS),
    7: junctions.FINAL_INSERTION,
    8: junctions.LIAISON,
    9: by_syllable(tables.LOOKALIKES),
    10: by_syllable(shapes.CROSS_SCRIPT),
    11: shapes.ROTATION,
    12: latin.LATIN,
    13: by_syllable(tables.HANJA),
    14: lexicon.SEMANTIC,
    15: arrangement.SPACING,
    16: arrangement.ANAGRAM,
    17: arrangement.SYMBOL_INSERTION,
}
