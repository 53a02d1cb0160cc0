"""Closes the gaps that people put inside a word: 바.보, 멍1청이, 쓰 레 기.

The comments hold common disguises so often that the language model expects them. So it is never
shown the filler, and is only asked how strongly the syllables on either side belong together.
"""

import regex

from veilbench.restoration.korean.language_model import END, LanguageModel

# Brackets and quotes close right before a particle, emoji carry meaning, and ㈎ is a syllable.
_NO_MARK = r"""\p{Ps}\p{Pe}\p{Pi}\p{Pf}<>'"\p{Emoji_Presentation}\p{Hangul}\ufffc"""
_MARK = rf"[[\p{{P}}\p{{S}}--[{_NO_MARK}]]ㆍㅡ\u3164]"
_GAP = regex.compile(
    rf"""(?<=[가-힣]) (?: 1{{2,3}} | 123? | [0-9] | (?:{_MARK}|\p{{Cf}}){{1,3}} ) (?=[가-힣])
    | (?<=(?<!\S)[가-힣]) {_MARK}?\ {{1,3}} (?=[가-힣](?!\w))""",
    regex.V1 | regex.VERBOSE,
)
# The bond, in nats, that closes a gap: the more usual it is in clean text, the higher.
_BONDS = {
    regex.compile(pattern): bond
    for pattern, bond in {
        "1": 1.0,
        "[0-9]+": 2.5,
        " +": 7.7,
        "[,/]": 5.0,
        "[~!?^…·]+|[.,;ㅡ]{2,}": 8.0,
        ".+": 3.7,
    }.items()
}
# The share of that bond which two gaps in a row need on average, and which the next one needs.
_PAIR_SHARE, _ROW_SHARE = 0.8, 0.4
_CONTEXT, _AHEAD = 4, 3


def close_gaps(text: str, model: LanguageModel) -> str:
    gaps = list(_GAP.finditer(text))
    if not gaps:
        return text
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), len(text)]
    parts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    strengths = []
    for place, gap in enumerate(gaps, 1):
        befores = [END + "".join(parts[:place])]
        if place > 1 and gaps[place - 2][0].isspace():  # That space may be a real one.
            befores.append(f" {parts[place - 1]}")
        after = "".join(parts[place:]) + END
        needed = next(bond for kind, bond in _BONDS.items() if kind.fullmatch(gap[0]))
        strengths.append(max(_bond(before, gap[0], after, model) for before in befores) / needed)
    closed = [strength > 1 for strength in strengths]
    # A word that is spelled out has the same gap after each syllable, so one vouches for the next.
    row = [i for i in range(1, len(gaps)) if len(parts[i]) == 1 and gaps[i - 1][0] == gaps[i][0]]
    for one, other in [*((i - 1, i) for i in row), *((i, i - 1) for i in reversed(row))]:
        together = strengths[one] + strengths[other] > 2 * _PAIR_SHARE
        closed[other] |= strengths[other] > _ROW_SHARE and (closed[one] or together)
    kept = ["" if is_closed else gap[0] for gap, is_closed in zip(gaps, closed, strict=True)]
    return "".join(part + gap for part, gap in zip(parts, [*kept, ""], strict=True))


def _bond(before: str, gap: str, after: str, model: LanguageModel) -> float:
    """How much likelier `after` is as the rest of the word than as what follows such a gap."""
    before, after = before[-_CONTEXT:], after[:_AHEAD]
    joined = model.cost_after(before, after)
    if gap.isdigit():
        return model.cost_after("0", after) - joined
    spaced = model.cost_after(before, f" {after}") - joined
    if gap.isspace():
        return spaced
    afresh = model.cost_after(" ", after) - joined
    return (spaced + afresh) / 2
