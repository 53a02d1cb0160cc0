from pathlib import Path

from veilbench.builders.builder import CorpusBuilder
from veilbench.builders.corpus import LOCK_FILE, PINS_FILE, Corpus
from veilbench.builders.davidson_obf.balance import EDIT_COUNT_SHARES
from veilbench.builders.davidson_obf.card import card_content
from veilbench.builders.davidson_obf.checks import CHECKS
from veilbench.builders.davidson_obf.configs import CONFIGS
from veilbench.builders.davidson_obf.rows import generate
from veilbench.builders.davidson_obf.targets import (
    SHORTEST_SCORED_WORD,
    THRESHOLD,
    WORD_LIST_SOURCE,
)
from veilbench.builders.davidson_obf.tweets import TEST_SHARE, TWEETS_SOURCE
from veilbench.obfuscation.english.policies import POLICIES

CORPUS = Corpus(
    name="davidson_obf",
    version="1.1.0",
    configs=tuple(CONFIGS.values()),
    sources=(TWEETS_SOURCE, WORD_LIST_SOURCE),
    parameters={
        "test_share": TEST_SHARE,
        "toxicity_threshold": THRESHOLD,
        "shortest_scored_word": SHORTEST_SCORED_WORD,
        "policies": {name: dict(weights) for name, weights in POLICIES.items()},
        "balanced_edit_count_shares": list(EDIT_COUNT_SHARES),
    },
    generate=generate,
    checks=CHECKS,
    card=card_content,
    pins=Path(__file__).with_name(PINS_FILE),
    lock=Path(__file__).with_name(LOCK_FILE),
    lock_sha256="56354fd7957bc6773a02c2334a0df57f15bafa92fdbc426272024efe3c822e0f",
    takes_lock=True,
)


class DavidsonObf(CorpusBuilder):
    corpus = CORPUS
