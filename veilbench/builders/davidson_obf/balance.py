"""`balanced`: how many words of a tweet are disguised says nothing about its label."""

from bisect import bisect
from collections.abc import Sequence

from veilbench.obfuscation.api import obfuscate
from veilbench.obfuscation.english.lexicon import STOPWORDS
from veilbench.obfuscation.english.targets import words_in
from veilbench.text.edits import EditedText, apply_edits
from veilbench.text.randomness import cumulative_odds, keyed_draws, shuffle

EDIT_COUNT_SHARES = (0.30, 0.35, 0.20, 0.10, 0.05)
"""The share of tweets with no edit, with one, and so on."""
AUC_TOLERANCE = 0.04
LEAST_DISGUISED = 0.4

_BOUNDS = cumulative_odds(EDIT_COUNT_SHARES)


def balanced_disguise(text: str, targets: Sequence[str], seed: int, key: str) -> EditedText:
    """Disguise a drawn number of words: targets first, then other content words."""
    draw = keyed_draws(seed, "davidson_obf/balanced", key)
    if not (count := bisect(_BOUNDS, draw())):
        return EditedText(text, ())
    # A technique cannot change every word, so all are tried and the edits are chosen afterwards.
    words = [word for word in words_in(text) if word in targets or word not in STOPWORDS]
    edits = list(obfuscate(text, "en/mixed", seed=seed, key=key, words=words).edits)
    shuffle(draw, edits)
    edits.sort(key=lambda edit: text[edit.start : edit.end].lower() not in targets)
    chosen = tuple(sorted(edits[:count]))
    return EditedText(apply_edits(text, chosen), chosen)
