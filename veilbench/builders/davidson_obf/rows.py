"""Tweets and their targets to the tables of every config."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import pyarrow as pa

from veilbench.builders.corpus import Inputs
from veilbench.builders.davidson_obf.balance import balanced_disguise
from veilbench.builders.davidson_obf.configs import BALANCED, CONFIGS, POLICY_CONFIGS
from veilbench.builders.davidson_obf.targets import WORD_LIST_SOURCE, find_targets
from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, Tweet, load_tweets
from veilbench.obfuscation.api import obfuscate
from veilbench.obfuscation.english.abbreviations import ABBREVIATION
from veilbench.obfuscation.english.policies import policy_for
from veilbench.storage.release import Tables
from veilbench.text.arrow import edits_array
from veilbench.text.edits import Edit, EditedText


def generate(inputs: Inputs) -> Tables:
    assert inputs.lock is not None
    splits = load_tweets(inputs.files[TWEETS_SOURCE])
    tweets = [*splits["train"], *splits["test"]]
    targets = find_targets(tweets, inputs.files[WORD_LIST_SOURCE], inputs.lock)
    tables = inputs.map(partial(_config_tables, splits, targets, inputs.seed), CONFIGS)
    return dict(zip(CONFIGS, tables, strict=True))


def intensity(edits: Iterable[Edit]) -> int:
    return sum(ABBREVIATION not in edit.rules for edit in edits)


def _disguise(config: str, text: str, targets: list[str], seed: int, key: str) -> EditedText:
    if config == "clean":
        return EditedText(text, ())
    if config == BALANCED:
        return balanced_disguise(text, targets, seed, key)
    return obfuscate(text, f"en/{config}", seed=seed, key=key, words=targets)


def _config_tables(
    splits: Mapping[str, Sequence[Tweet]], targets: Mapping[int, list[str]], seed: int, config: str
) -> dict[str, pa.Table]:
    tables = {}
    for split, tweets in splits.items():
        ids, originals, labels = zip(*tweets, strict=True)
        results = [
            _disguise(config, text, targets[row_id], seed, str(row_id))
            for row_id, text, _ in tweets
        ]
        has_policy = config in POLICY_CONFIGS
        tables[split] = CONFIGS[config].table(
            id=ids,
            text=[result.text for result in results],
            original=originals,
            label=labels,
            policy=[policy_for(seed, str(row_id)) if has_policy else None for row_id in ids],
            intensity=[intensity(result.edits) for result in results],
            targets=[targets[row_id] for row_id in ids],
            edits=edits_array([result.edits for result in results]),
        )
    return tables
