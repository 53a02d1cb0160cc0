"""What our own generator teaches: disguised examples, and its tables read backwards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random

import regex

from veilbench.obfuscation.korean.arrangement import SYMBOLS
from veilbench.obfuscation.korean.combine import obfuscate_text
from veilbench.obfuscation.korean.latin import latin_spellings
from veilbench.obfuscation.korean.lexicon import translations
from veilbench.obfuscation.korean.rules import RULES
from veilbench.obfuscation.korean.shapes import CROSS_SCRIPT
from veilbench.obfuscation.korean.tables import HANJA, LOOKALIKES
from veilbench.restoration.korean.learning.alignment import stems
from veilbench.restoration.korean.learning.examples import Example
from veilbench.restoration.korean.learning.people import respelled
from veilbench.restoration.korean.learning.phrases import Rates
from veilbench.restoration.korean.rules import RESPELLING
from veilbench.text.hangul import split_at_runs
from veilbench.text.randomness import keyed_draws

_NUMBERS = {rule.name: rule.number for rule in RULES}
_RATES = (None, None, None, None, 0.9)


def generated_examples(texts: Iterable[str]) -> list[Example]:
    """One to four rules for each text, now and then on nearly every word, as people do."""
    examples = []
    for row, text in enumerate(texts):
        draw = keyed_draws(row, "fit/ko", text)
        count, rate = 1 + draw() % 4, _RATES[draw() % len(_RATES)]
        disguised, edits = obfuscate_text(text, draw, count=count, rate=rate)
        rules = frozenset(_NUMBERS[name] for edit in edits for name in edit.rules)
        examples.append(Example(text, disguised, rules))
    return examples


def respelled_examples(texts: Iterable[str]) -> list[Example]:
    """Freely respelled throughout, and half of them first spelled as they are spoken."""
    examples = []
    for row, text in enumerate(texts):
        draw = keyed_draws(row, "fit/ko/respelled", text)
        rule = (None, None, None, 4, 5, 8, 8)[draw() % 7]
        spoken, edits = obfuscate_text(text, draw, rule=rule, rate=0.9 if rule else 0)
        rules = {RESPELLING, *(_NUMBERS[name] for edit in edits for name in edit.rules)}
        examples.append(Example(text, respelled(spoken, Random(draw())), frozenset(rules)))
    return examples


def generator_phrases(texts: Iterable[str]) -> Rates:
    """`texts` say which syllables and word forms are worth an entry."""
    words = Counter(word for text in texts for word in split_at_runs(text)[1::2])
    syllables = Counter("".join(words))
    tables: dict[int, Mapping[str, Sequence[str]]] = {
        9: LOOKALIKES,
        10: CROSS_SCRIPT,
        12: {s: latin_spellings(s) for s, count in syllables.items() if count >= 5},
        13: HANJA,
    }
    rates = {
        (seen, meant, rule): RULES[rule - 1].rate / 2 / len(alternatives)
        for rule, table in tables.items()
        for meant, alternatives in table.items()
        for seen in alternatives
    }
    for word in words:
        renderings = translations(word)
        for rendering in renderings:
            meant, seen = stems(word, rendering)
            if meant and len(seen) > 1:
                rates[seen, meant, 14] = 0.2 / len(renderings)
    return rates | {(symbol, "", 17): 0.002 for symbol in _symbols()}


def _symbols() -> Iterator[str]:
    """Emoji carry meaning, so they are never taken for padding."""
    for place, symbols in SYMBOLS.items():
        for symbol in symbols:
            if not regex.search(r"\p{Emoji_Presentation}", symbol):
                yield from symbol if place == "around" else [symbol]
