"""What must hold for davidson_obf beyond its schemas."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

from veilbench.builders.davidson_obf.balance import AUC_TOLERANCE, LEAST_DISGUISED
from veilbench.builders.davidson_obf.configs import BALANCED, CONFIGS, POLICY_CONFIGS
from veilbench.builders.davidson_obf.rows import intensity
from veilbench.obfuscation.english.abbreviations import ABBREVIATION
from veilbench.obfuscation.english.policies import PAPER_TECHNIQUES, POLICIES
from veilbench.storage.release import Release
from veilbench.validation import checks
from veilbench.validation.checks import frequencies_match, label_auc, rows
from veilbench.validation.failure import Check, Failure

_ALLOWED_RULES = {
    "clean": set(),
    "mixed": {*PAPER_TECHNIQUES},
    BALANCED: {*PAPER_TECHNIQUES},
    "realistic": {*PAPER_TECHNIQUES, ABBREVIATION},
    **{name: {name} for name in PAPER_TECHNIQUES},
}


def _edits_fit_config(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits():
        columns = rows(table, "id", "original", "intensity", "targets", "edits")
        for row_id, original, counted, targets, edits in columns:
            fail = partial(Failure, config=config, split=split, row_id=row_id)
            if counted != intensity(edits):
                yield fail("intensity", f"is {counted}, but {intensity(edits)} targets changed")
            for start, end, _, rules in edits:
                # Only a composite names more than one rule: its steps.
                named_once = len(rules) == 1 or rules[:1] == ("composite",)
                if not named_once or rules[0] not in _ALLOWED_RULES[config]:
                    yield fail("technique", f"{list(rules)} does not belong in this config")
                elif config == BALANCED:
                    continue
                elif (original[start:end].lower() in targets) == (rules[0] == ABBREVIATION):
                    yield fail("targets", f"{rules[0]} must not change the word at {start}:{end}")


def _realistic_extends_mixed(release: Release) -> Iterator[Failure]:
    mixed = {
        row_id: (policy, edits)
        for _, _, table in release.splits("mixed")
        for row_id, policy, edits in rows(table, "id", "policy", "edits")
    }
    for config, split, table in release.splits("realistic"):
        for row_id, policy, edits in rows(table, "id", "policy", "edits"):
            found = policy, [edit for edit in edits if ABBREVIATION not in edit.rules]
            if mixed.get(row_id, found) != found:
                detail = "its policy or its disguised targets differ from those in mixed"
                yield Failure("realistic extends mixed", detail, config, split, row_id)


def _policies_followed(release: Release) -> Iterator[Failure]:
    for config in POLICY_CONFIGS:
        policies: Counter[str] = Counter()
        techniques: dict[str, Counter[str]] = {policy: Counter() for policy in POLICIES}
        for _, _, table in release.splits(config):
            for policy, edits in rows(table, "policy", "edits"):
                policies[policy] += 1
                used = [edit.rules[0] for edit in edits if edit.rules]
                if policy in techniques:
                    techniques[policy].update(name for name in used if name in PAPER_TECHNIQUES)
        yield from frequencies_match(
            "policy frequencies", config, policies, dict.fromkeys(POLICIES, 1)
        )
        for policy, weights in POLICIES.items():
            check = f"technique frequencies under {policy}"
            yield from frequencies_match(check, config, techniques[policy], weights)


def _edits_hide_label(release: Release) -> Iterator[Failure]:
    for config, split, table in release.splits(BALANCED):
        # A sample or another seed may stray by chance: five standard errors of either figure.
        is_default = not release.manifest.sample and not release.manifest.seed
        chance = 0 if is_default else 5 / math.sqrt(3 * len(table))
        if abs((auc := label_auc(table, "intensity")) - 0.5) > max(AUC_TOLERANCE, chance):
            detail = f"the edit count's AUC for the label is {auc:.3f}, not 0.5 ± {AUC_TOLERANCE}"
            yield Failure("edit count hides the label", detail, config, split)
        if (disguised := (table["intensity"].to_numpy() > 0).mean()) < LEAST_DISGUISED - chance:
            detail = f"{disguised:.0%} of the rows have an edit, under {LEAST_DISGUISED:.0%}"
            yield Failure("share disguised", detail, config, split)


CHECKS: tuple[Check, ...] = (
    partial(checks.split_sizes, configs=tuple(CONFIGS), sizes={"train": 6660, "test": 1666}),
    partial(checks.edits_replay, original="original", text="text", edits="edits"),
    partial(
        checks.configs_aligned,
        configs=tuple(CONFIGS),
        columns=("id", "original", "label", "targets"),
    ),
    partial(checks.splits_disjoint, columns=("original",)),
    checks.classes_balanced,
    _edits_fit_config,
    _realistic_extends_mixed,
    _policies_followed,
    _edits_hide_label,
)
