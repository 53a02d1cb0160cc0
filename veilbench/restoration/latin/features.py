"""Describe a reading, and the writing that it would replace, by named features."""

import re
from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from veilbench.restoration.latin.candidates import Candidate, Finder
from veilbench.restoration.latin.lexicon import UNKNOWN, Lexicon
from veilbench.restoration.latin.model import Features, Group, Model
from veilbench.restoration.latin.steps import Steps

# A reading belongs to the first family whose technique it has. The rest are "stretched", "slipped"
# (what a typo could have done) or "respelt".
_FAMILIES = {
    "spacing": "spaced", "masking": "masked", "substitution": "signs", "homoglyph": "signs",
    "markup": "signs", "joining": "joined", "case": "case",
}  # fmt: skip
DELIBERATE = frozenset({"masked", "signs"})
_LETTERS_ONLY = re.compile(r"masking:[a-z]$|substitution:[a-z]+>").match

_SHAPES = re.compile(
    r"""(?P<lower>[a-z]+)$ | (?P<title>[A-Z][a-z]+)$ | (?P<capitals>[A-Z]+s?)$
    | (?P<camel>[A-Za-z]?[a-z]+(?:[A-Z][a-z]+)+)$ | (?P<name_prefix>[a-z][A-Z]+|[A-Z]+[a-z]+)$
    | (?P<odd_case>[A-Za-z]+)$ | (?P<number>[\d.,:/ -]+)$ | (?P<no_letters>[^A-Za-z]+)$
    | (?P<model_number>[A-Z]+-?\d+[A-Z]?)$ | (?P<letter_digits>[a-z]\d+)$
    | (?P<digits_last>[A-Za-z]+\d+)$ | (?P<digits_letter>\d+[A-Za-z])$
    | (?P<digits_first>\d+[A-Za-z]+)$ | (?P<capitals_digits>[A-Z\d]+)$
    | (?P<digit_inside>[A-Za-z]+\d[A-Za-z]+)$ | (?P<letters_digits>[A-Za-z\d]+)$
    | (?P<product>[a-z][*^+&%][a-z\d])$ | (?P<initials>[A-Z](?:(?:\.\ ?|&|/)[A-Z])+)$
    | (?P<notes>[A-G][\#b]?(?:[ -][A-G][\#b]?)+)$ | (?P<capital_letters>[A-Z](?:\ [A-Z])+)$
    | (?P<capital_inside>.*[a-z].*\ [A-Z].*|[A-Z]\ [a-z]{2,})$ | (?P<other>)
    """,
    re.VERBOSE,
).match
_as_ascii = re.compile(r"[^\W\0-\x7f]").sub
_count_rises = re.compile("[a-z][A-Z]").findall


class Reading(NamedTuple):
    """`start:end` may stand for `text`. `score` is what `features` give it, before any context."""

    start: int
    end: int
    text: str
    rules: tuple[str, ...]
    words: list[str]
    group: Group
    features: Features
    score: float


def written_features(written: str, lexicon: Lexicon, model: Model) -> Features:
    """Signs that `written` is just what its writer meant: a rare word, a name or a number."""
    lower = written.casefold()
    plain = _as_ascii(lambda letter: "X" if letter[0].isupper() else "x", written)
    shape = _SHAPES(plain)
    letters = sum(map(str.isalpha, written))
    features = {
        "bias": 1.0,
        f"shape {shape and shape.lastgroup}": 1.0,
        f"length {min(len(written), 7)}": 1.0,
        f"letters {min(letters, 4)}": 1.0,
    }
    if (cost := lexicon.cost(lower)) < UNKNOWN:
        features["written is known"] = 1.0
        features["written frequency"] = (UNKNOWN - cost) / 3
        features["written is common abroad"] = lower in model.abroad
    elif lower in model.abroad:
        features["written is common abroad"] = 1.0
    if letters == len(written):
        mean, worst = lexicon.familiarity(lower)
        features["written familiarity"] = (mean - 4) / 2
        features["written worst triple"] = worst / 3
    if not (written.islower() or written.isupper() or written[1:].islower()):
        name = "digits and mixed case" if written.isalnum() > written.isalpha() else "rises in case"
        features[name] = min(len(_count_rises(plain)) + 1, 3)
    return features


def rival_features(candidate: Candidate, found: list[Candidate], finder: Finder) -> Features:
    """`found` is ranked. A harmless rival hints at a slip, even if it is not worth an edit."""
    features = {"behind the first": (candidate.rank - found[0].rank) / 3}
    for rival in found:
        if (
            rival is not candidate
            and " " not in rival.text
            and rival.text not in finder.lexicon.abusive
        ):
            features["has a harmless rival"] = 1.0
            features["rival frequency"] = (13 - finder.lexicon.cost(rival.text)) / 3
            features["rival is simpler"] = len(set(rival.steps)) < len(set(candidate.steps))
            break
    return features


@lru_cache(maxsize=1 << 13)
def _step_features(steps: Steps) -> tuple[Features, tuple[str, ...], str]:
    """What follows from the steps alone: their features, the edit's rules and the family."""
    features = dict.fromkeys(steps, 1.0)
    techniques = [step.partition(":")[0] for step in steps]
    rules = tuple(dict.fromkeys(techniques))
    for rule in rules:
        features[rule] = 1.0
        features[f"more {rule}"] = log(techniques.count(rule))
    features["three in a row"] = "stretched" in "".join(steps)
    features["techniques"] = len(rules) - 1
    visible = {step.partition(":")[0] for step in steps if not _LETTERS_ONLY(step)}
    usual = "slipped" if "typo" in rules else "respelt"
    if rules == ("elongation",):
        usual = "stretched"
    return features, rules, next((_FAMILIES[r] for r in _FAMILIES if r in visible), usual)


def describe(
    candidate: Candidate, written: str, start: int, site: Features, finder: Finder, model: Model
) -> Reading:
    """`site` describes `written`, which begins at `start`."""
    lexicon = finder.lexicon
    steps, rules, family = _step_features(candidate.steps)
    features = site | steps
    words = candidate.text.split(" ")
    costs = [13.0 if word in finder.own else lexicon.cost(word) for word in words]
    if any(map(finder.holds_abuse, words)):
        kind = "abusive"
    else:
        kind = "ordinary" if finder.watched.isdisjoint(words) else "sensitive"
    features["word frequency"] = (12 - max(costs)) / 3
    features[f"word length {min(len(candidate.text), 7)}"] = 1.0
    if len(words) > 1:
        features["commonest part"] = (9 - min(costs)) / 3
        features["parts"] = len(words) - 2
        features[f"shortest part {min(4, *map(len, words))}"] = 1.0
        features[f"last part {min(4, len(words[-1]))}"] = 1.0
        features["has a little word"] = min(costs) < 7.5
        features["known pairs"] = sum(
            2 * (f"{a} {b}" in model.pairs) - 1 for a, b in pairwise(words)
        )
        features["cost a letter"] = sum(costs) / len(written) - 2
        features["short abusive part"] = any(len(w) < 5 and w in lexicon.abusive for w in words)
        features["repeats a word"] = len(set(words)) == 1
    elif words[0] in finder.watched:
        seen = 20 if words[0] in finder.own else model.disguised.get(words[0], 0)
        features["often disguised"] = log(max(seen, 1)) / 3
    elif costs[0] == UNKNOWN:
        features["word is unknown"] = 1.0
        features["word worst triple"] = lexicon.familiarity(words[0])[1] / 3
    else:
        features["word is rare"] = not lexicon.is_plain(words[0])
    features["only signs"] = family == "signs" and len(rules) == 1
    features["steps a letter"] = 2 * len(set(candidate.steps)) / len(candidate.text)
    group = family, kind
    text = _spelt_like(written, words, lexicon)
    score = model.score(group, features)
    return Reading(start, start + len(written), text, rules, words, group, features, score)


def _spelt_like(written: str, words: list[str], lexicon: Lexicon) -> str:
    """The words with the capitals of their disguise, and with ß unless it was typed as ss."""
    letters = "".join(filter(str.isalpha, written))
    if len(words) > 1 and len(written) == sum(map(len, words)):
        ends = [sum(map(len, words[:count])) for count in range(len(words) + 1)]
        parts = zip(ends, ends[1:], words, strict=False)
        return " ".join(_spelt_like(written[a:b], [word], lexicon) for a, b, word in parts)
    text = " ".join(words)
    listed = lexicon.spellings.get(text, text)
    if "ß" in lexicon.letters and "ss" not in letters.lower():
        text = listed.lower() if "ß" in listed else text.replace("ss", "ß", letters.count("ß"))
    if len(words) > 1 and letters.casefold() == "".join(words) and " " not in written:
        second = len(text.partition(" ")[0])  # a ß has shifted the letters
        return f"{written[:second]} {_spelt_like(written[second:], words[1:], lexicon)}"
    if len(letters) > 1 and letters.isupper():
        return text.upper()
    is_capital = written[0].isupper() or (listed[0].isupper() and not written[0].isalpha())
    return text[0].upper() + text[1:] if is_capital else text
