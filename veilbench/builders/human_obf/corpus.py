from pathlib import Path

from veilbench.builders.builder import CorpusBuilder
from veilbench.builders.corpus import PINS_FILE, Corpus
from veilbench.builders.human_obf.card import card_content
from veilbench.builders.human_obf.checks import CHECKS
from veilbench.builders.human_obf.configs import CONFIGS, SOURCE_FILES
from veilbench.builders.human_obf.rows import generate

CORPUS = Corpus(
    name="human_obf",
    version="1.0.0",
    configs=tuple(CONFIGS.values()),
    sources=tuple(SOURCE_FILES.values()),
    parameters={"validation": "an even templ_id; in en_words, an even SHA-256 of the entry"},
    generate=generate,
    checks=CHECKS,
    card=card_content,
    pins=Path(__file__).with_name(PINS_FILE),
)


class HumanObf(CorpusBuilder):
    corpus = CORPUS
