"""What must hold for kotox beyond its schemas."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from veilbench.builders.kotox.configs import SIDES, SINGLE
from veilbench.builders.kotox.derived import derive
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.storage.release import Release
from veilbench.validation import checks
from veilbench.validation.checks import rows, rows_match
from veilbench.validation.failure import Check, Failure

_RAREST_RULE_SHARE = 0.02
_NAMES = {rule.number: rule.name for rule in RULES}
_RULE_COUNTS = {**LEVELS, SINGLE: 1}
_PAIR_COLUMNS = ("pair_id", *SIDES)


def _rule_counts(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits(*LEVELS, "paper", "per_rule"):
        for row_id, level, rules in rows(table, "id", "level", "rules"):
            expected = _RULE_COUNTS.get(level)
            if not len(rules) == len(_NAMES.keys() & rules) == expected:
                detail = (
                    f"{level} needs {expected} distinct rules of the {len(RULES)}, found {rules}"
                )
                yield Failure("rule count", detail, config, split, row_id)


def _rules_show_on_both_sides(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits(*LEVELS, "per_rule"):
        for side in SIDES:
            for row_id, rules, text, edits in rows(table, "id", "rules", side, f"{side}_edits"):
                shown = {
                    name
                    for start, end, new, names in edits
                    if text[start:end] != new
                    for name in names
                }
                if shown != {_NAMES.get(number) for number in rules}:
                    detail = f"the {side} side is changed by {sorted(shown)}, not by rules {rules}"
                    yield Failure("rules applied", detail, config, split, row_id)


def _rules_all_occur(release: Release) -> Iterator[Failure]:
    if release.manifest.sample:
        return
    for config in (*LEVELS, "total"):
        pairs = [
            rules for _, _, table in release.splits(config) for rules in table["rules"].to_pylist()
        ]
        counts = Counter(number for rules in pairs for number in rules)
        least = len(pairs) * _RAREST_RULE_SHARE if config == "total" else 1
        for number in _NAMES:
            if counts[number] < least:
                detail = f"rule {number} is in {counts[number]} of {len(pairs)} pairs"
                yield Failure("rule frequencies", detail, config)


def _derived_configs_follow(release: Release) -> Iterator[Failure]:
    for config, split, expected in derive(release.tables):
        if (table := release.tables.get(config, {}).get(split)) is not None:
            yield from rows_match("rows aligned", config, split, table, expected, "its pairs")


def _per_rule_uses_test_pairs(release: Release) -> Iterator[Failure]:
    test = release.tables.get("easy", {}).get("test")
    if test is None:
        return
    known = set(rows(test, *_PAIR_COLUMNS))
    for config, split, table in release.splits("per_rule"):
        for row_id, *pair in rows(table, "id", *_PAIR_COLUMNS):
            if tuple(pair) not in known:
                yield Failure("rows aligned", "not a test pair", config, split, row_id)


CHECKS: tuple[Check, ...] = (
    partial(
        checks.split_sizes,
        configs=tuple(LEVELS),
        sizes={"train": 1835, "validation": 229, "test": 230},
    ),
    *(
        partial(
            checks.edits_replay, original=side, text=f"{side}_obfuscated", edits=f"{side}_edits"
        )
        for side in SIDES
    ),
    partial(checks.configs_aligned, configs=tuple(LEVELS), columns=_PAIR_COLUMNS),
    partial(checks.configs_aligned, configs=("total", "paper"), columns=("id", *_PAIR_COLUMNS)),
    partial(checks.splits_disjoint, columns=_PAIR_COLUMNS, configs=(*LEVELS, "paper")),
    _rule_counts,
    _rules_show_on_both_sides,
    _rules_all_occur,
    _derived_configs_follow,
    _per_rule_uses_test_pairs,
)
