"""The three policies of the structured-obfuscation paper's Table 3."""

from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import keyed_draws

PAPER_TECHNIQUES = ("substitution", "phonetic", "spacing", "masking", "elongation", "composite")

POLICIES: dict[str, dict[str, float]] = {
    name: dict(zip(PAPER_TECHNIQUES, shares, strict=True))
    for name, shares in {
        "real_world": (0.30, 0.20, 0.10, 0.05, 0.15, 0.20),
        "uniform": (1 / 6,) * 6,  # printed as 0.17 each, which sums to 1.02
        "adversarial": (0.10, 0.10, 0.25, 0.15, 0.10, 0.30),
    }.items()
}

# All recipes of a language share one stream, whose first draw picks the policy. So under a `rate`
# they target the same words, and techniques can be compared on equal terms.
SCOPE = "en"


def policy_for(seed: int, key: str) -> str:
    """The name of the policy that `en/mixed` and `en/realistic` follow for this key."""
    return list(POLICIES)[keyed_draws(seed, SCOPE, normalised(key))() % len(POLICIES)]
