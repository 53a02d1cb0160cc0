"""Algorithm 1 of the KOTOX paper: draw rules until enough have passed the sanity check."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from veilbench.errors import VeilbenchError
from veilbench.obfuscation.korean.pronunciation import pronounce
from veilbench.obfuscation.korean.rewriter import Rewriter, by_word
from veilbench.obfuscation.korean.rewriters import REWRITERS
from veilbench.obfuscation.korean.rules import RULES, Rule
from veilbench.obfuscation.korean.sentence import Sentence
from veilbench.text.edits import EditedText
from veilbench.text.hangul import LETTERS_OF
from veilbench.text.randomness import DRAW_RANGE, Draw, keyed_draws

Renderings: TypeAlias = Mapping[int, Mapping[str, Sequence[str]]]
"""Rule number, then word, to what an LLM wrote in place of the built-in rule."""

_PAIR_ATTEMPTS = 500
_TEXT_ATTEMPTS = 8
_STRONGER_INITIALS, _PRONOUNCING = 1, 4
_EARLY_RULES = [rule for rule in RULES if rule.kind != "sentence"]
_SENTENCE_RULES = [rule for rule in RULES if rule.kind == "sentence"]


class ObfuscatedPair(NamedTuple):
    rules: tuple[int, ...]
    neutral: EditedText
    toxic: EditedText


def obfuscate_pair(
    neutral: str,
    toxic: str,
    *,
    count: int,
    seed: int,
    key: str,
    renderings: Renderings | None = None,
) -> ObfuscatedPair:
    """Exactly `count` rules, each changing both sides. A dead end starts the pair afresh."""
    draw = keyed_draws(seed, "ko/pair", key)
    for _ in range(_PAIR_ATTEMPTS):
        sides = Sentence(neutral), Sentence(toxic)
        rules = _apply_rules(sides, count, draw, _rewriters(renderings), None)
        if len(rules) == count:
            return ObfuscatedPair(rules, sides[0].result(), sides[1].result())
    raise VeilbenchError(f"The pair {key} has too little Korean text for {count} rules.")


def obfuscate_pair_with_rule(
    neutral: str,
    toxic: str,
    number: int,
    *,
    seed: int,
    key: str,
    renderings: Renderings | None = None,
) -> ObfuscatedPair | None:
    """One rule alone, or None if it cannot change both sides."""
    sides = Sentence(neutral), Sentence(toxic)
    draw = keyed_draws(seed, "ko/pair", key)
    if _apply(sides, RULES[number - 1], _rewriters(renderings)[number], draw, None, alone=True):
        return ObfuscatedPair((number,), sides[0].result(), sides[1].result())
    return None


def obfuscate_text(
    text: str,
    draw: Draw,
    *,
    count: int = 1,
    rule: int | None = None,
    rate: float | None = None,
    words: Collection[str] | None = None,
) -> EditedText:
    """Apply `rule` alone, or else as many of `count` rules as fit.

    Each rule aims at all of `words`, unless `rate` gives a share.
    """
    sentence = Sentence(text, words)
    quota = None if words is None else sentence.size
    if rate is not None:
        # Rounded at random, so that short texts change as often as the rate says, and once for
        # all rules, or else one of them would too often round up.
        quota = int(sentence.size * rate + draw() / DRAW_RANGE)
    if not sentence.size or quota == 0:
        return EditedText(text, ())
    if rule is not None:
        _apply((sentence,), RULES[rule - 1], REWRITERS[rule], draw, quota, alone=True)
        return sentence.result()
    most = len(_apply_rules((sentence,), count, draw, REWRITERS, quota))
    for _ in range(_TEXT_ATTEMPTS):
        if most == count:
            break
        other = Sentence(text, words)
        if (applied := len(_apply_rules((other,), count, draw, REWRITERS, quota))) > most:
            sentence, most = other, applied
    return sentence.result()


def _rewriters(renderings: Renderings | None) -> Mapping[int, Rewriter]:
    if not renderings:
        return REWRITERS
    return REWRITERS | {number: by_word(words) for number, words in renderings.items()}


def _apply_rules(
    sides: Sequence[Sentence],
    count: int,
    draw: Draw,
    rewriters: Mapping[int, Rewriter],
    quota: int | None,
) -> tuple[int, ...]:
    """A drawn rule leaves the pool, accepted or not. Sentence rules join for the last step."""
    pool = _EARLY_RULES.copy()
    applied: tuple[int, ...] = ()
    for step in range(1, count + 1):
        if step == count:
            pool += _SENTENCE_RULES
        while pool:
            rule = pool.pop(draw() % len(pool))
            if _apply(sides, rule, rewriters[rule.number], draw, quota, alone=False):
                applied += (rule.number,)
                if rule.number == _PRONOUNCING and len(sides) > 1 and any(map(_lost_rule_1, sides)):
                    return ()
                break
    return applied


def _lost_rule_1(side: Sentence) -> bool:
    """Speech tenses some initials anyway: 잊고 and 잊꼬 are both spelled 읻꼬 by rule 4."""
    words = side.changed_by(_STRONGER_INITIALS)
    said = side.changed_by(_PRONOUNCING)
    return bool(words) and all(
        (was, now) in said and _consonants(pronounce(was)) == _consonants(now) for was, now in words
    )


def _consonants(word: str) -> list[tuple[str, ...]]:
    return [LETTERS_OF.get(syllable, ())[::2] for syllable in word]


def _apply(
    sides: Sequence[Sentence],
    rule: Rule,
    rewriter: Rewriter,
    draw: Draw,
    quota: int | None,
    *,
    alone: bool,
) -> bool:
    """The sanity check, and then the change: every side must have a word that the rule can take."""
    changed_only = rule.kind == "overlay" and not alone
    candidates = []
    for side in sides:
        if not (found := side.candidates(rule, rewriter, changed_only)):
            return False
        candidates.append(found)
    for side, found in zip(sides, candidates, strict=True):
        side.rewrite(found, quota or int(side.size * rule.rate) or 1, rule, rewriter, draw)
    return True
