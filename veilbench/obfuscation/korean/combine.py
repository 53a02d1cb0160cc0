"""Algorithm 1 of the KOTOX paper: draw rules until enough of them have passed the sanity check."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.obfuscation.korean.draft import Draft, Step
from veilbench.obfuscation.korean.rewriter import by_word
from veilbench.obfuscation.korean.rewriters import REWRITERS
from veilbench.obfuscation.korean.rules import RULES, Rule
from veilbench.text.edits import EditedText
from veilbench.text.randomness import Draw, keyed_draws, odds

Renderings: TypeAlias = Mapping[int, Mapping[str, Sequence[str]]]
"""Rule number (12 or 14) -> word, as `words_of` gives it -> what the word may become."""

# A draw of rules can close every word of a short text too early. It is then simply drawn again.
_TRIES_AT_FULL_RATE = 20
_TRIES_AT_ONE_WORD = 200
_TRIES_ON_ONE_TEXT = 40


class ObfuscatedPair(NamedTuple):
    """Both sides of a pair, and the numbers of the rules that changed both, in order."""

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
    """Apply exactly `count` distinct rules, each to its full share of the words of both sides."""
    draw = keyed_draws(seed, f"ko/pair/{count}", key)
    drafts = Draft(neutral), Draft(toxic)
    steps = _with_renderings(renderings)
    for attempt in range(_TRIES_AT_FULL_RATE + _TRIES_AT_ONE_WORD):
        quota = None if attempt < _TRIES_AT_FULL_RATE else 1
        rules = _apply_rules(drafts, steps, count, draw, quota, whole_quota=True)
        if len(rules) == count:
            return ObfuscatedPair(tuple(rules), drafts[0].result(), drafts[1].result())
        for draft in drafts:
            draft.reset()
    raise VeilbenchError(
        f"Pair {key!r} has too little Korean text for {count} rules to change both sides. "
        "Leave the pair out, or use fewer rules."
    )


def obfuscate_pair_with_rule(
    neutral: str,
    toxic: str,
    number: int,
    *,
    seed: int,
    key: str,
    renderings: Renderings | None = None,
) -> ObfuscatedPair | None:
    """Apply one rule to up to its share of the words. None unless it changes both sides."""
    draw = keyed_draws(seed, f"ko/rule/{number}", key)
    drafts = Draft(neutral), Draft(toxic)
    step = _alone(number, _with_renderings(renderings))
    if not _try_step(drafts, step, draw, None, whole_quota=False):
        return None
    return ObfuscatedPair((number,), drafts[0].result(), drafts[1].result())


def obfuscate_text(
    text: str,
    draw: Draw,
    *,
    count: int | None = None,
    rule: int | None = None,
    rate: float | None = None,
    words: Iterable[str] | None = None,
) -> EditedText:
    """Apply the rule numbered `rule`, or else as many of `count` rules as fit.

    `words` limits the targets to words that begin with one of them, so particles do not matter.
    Each rule then aims at all the targets, unless `rate` gives a share.
    """
    draft = Draft(text, None if words is None else _begins_with_any(tuple(words)))
    quota = None if words is None else draft.size
    if rate is not None:
        # Rounded at random, once for all rules: else some rule would nearly always round up.
        whole, fraction = divmod(draft.size * rate, 1)
        quota = int(whole) + (draw() < odds(fraction))
    if quota == 0 or not draft.originals:
        return EditedText(text, ())
    if rule is not None:
        _try_step((draft,), _alone(rule, _STEPS), draw, quota, whole_quota=False)
        return draft.result()
    if count is None:
        raise TypeError("obfuscate_text needs `count` or `rule`")
    return _fit_most_rules(draft, count, draw, quota)


def words_of(text: str) -> list[str]:
    """The words that rules see in `text`: its runs of syllables, composed."""
    return Draft(text).originals


def _prepare(rule: Rule) -> Step:
    return Step(
        number=rule.number,
        name=rule.name,
        rate=rule.rate,
        rewriter=REWRITERS[rule.number],
        bit=1 << rule.number,
        blocked_by=~sum(1 << number for number in rule.follows),
        needs_changed_word=rule.kind == "overlay",
        moves_spaces=rule.name == "spacing",
    )


_STEPS = {rule.number: _prepare(rule) for rule in RULES}
_WORD_RULES = [rule.number for rule in RULES if rule.kind != "sentence"]
_SENTENCE_RULES = [rule.number for rule in RULES if rule.kind == "sentence"]


def _with_renderings(renderings: Renderings | None) -> dict[int, Step]:
    if not renderings:
        return _STEPS
    return _STEPS | {
        number: _STEPS[number]._replace(rewriter=by_word(table))
        for number, table in renderings.items()
    }


def _alone(number: int, steps: dict[int, Step]) -> Step:
    if number not in steps:
        raise unknown_name("Korean rule", number, map(str, steps))
    step = steps[number]
    return step._replace(needs_changed_word=False) if step.needs_changed_word else step


@lru_cache(maxsize=8)
def _begins_with_any(listed: tuple[str, ...]) -> Callable[[str], bool]:
    stems = {stem for entry in listed for stem in words_of(entry)}
    lengths = sorted(set(map(len, stems)))
    return lambda word: any(word[:length] in stems for length in lengths)


def _fit_most_rules(draft: Draft, count: int, draw: Draw, quota: int | None) -> EditedText:
    best, most = EditedText("", ()), -1
    for _ in range(_TRIES_ON_ONE_TEXT):
        fitted = len(_apply_rules((draft,), _STEPS, count, draw, quota, whole_quota=False))
        if fitted == count:
            return draft.result()
        if fitted > most:
            best, most = draft.result(), fitted
        draft.reset()
    return best


def _apply_rules(
    drafts: Sequence[Draft],
    steps: dict[int, Step],
    count: int,
    draw: Draw,
    quota: int | None,
    *,
    whole_quota: bool,
) -> list[int]:
    """One run of Algorithm 1. Returns fewer than `count` rules if the pool runs dry."""
    applied: list[int] = []
    pool = _WORD_RULES.copy()
    while pool and len(applied) < count - 1:
        number = pool.pop(draw() % len(pool))
        if _try_step(drafts, steps[number], draw, quota, whole_quota):
            applied.append(number)
    pool += _SENTENCE_RULES
    while pool:
        number = pool.pop(draw() % len(pool))
        if _try_step(drafts, steps[number], draw, quota, whole_quota):
            return [*applied, number]
    return applied


def _try_step(
    drafts: Sequence[Draft], step: Step, draw: Draw, quota: int | None, whole_quota: bool
) -> bool:
    """Apply `step` to every draft or, if one of them fails the sanity check, to none.

    With no `quota`, a draft's is its word count times the rule's rate, rounded down, at least 1.
    """
    plans = []
    for draft in drafts:
        wanted = quota or int(draft.size * step.rate) or 1
        candidates = draft.candidates(step)
        if len(candidates) < (wanted if whole_quota else 1):
            return False
        plans.append((draft, candidates, wanted))
    for draft, candidates, wanted in plans:
        draft.apply(step, candidates, wanted, draw)
    return True
