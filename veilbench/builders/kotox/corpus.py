from pathlib import Path

from veilbench.builders.builder import CorpusBuilder
from veilbench.builders.corpus import PINS_FILE, Corpus
from veilbench.builders.kotox.card import card_content
from veilbench.builders.kotox.checks import CHECKS
from veilbench.builders.kotox.configs import CONFIGS
from veilbench.builders.kotox.pairs import SPLITS, source_name
from veilbench.builders.kotox.rows import generate
from veilbench.obfuscation.korean.rules import LEVELS, RULES

CORPUS = Corpus(
    name="kotox",
    version="1.0.0",
    configs=tuple(CONFIGS.values()),
    sources=tuple(source_name(level, split) for level in LEVELS for split in SPLITS),
    parameters={"rules_per_level": LEVELS, "rates": {rule.name: rule.rate for rule in RULES}},
    generate=generate,
    checks=CHECKS,
    card=card_content,
    pins=Path(__file__).with_name(PINS_FILE),
    takes_lock=True,
)


class Kotox(CorpusBuilder):
    corpus = CORPUS
