from pathlib import Path

from veilbench.builders.builder import CorpusBuilder
from veilbench.builders.corpus import PINS_FILE, Corpus
from veilbench.builders.oth_homoglyph.card import card_content
from veilbench.builders.oth_homoglyph.checks import CHECKS
from veilbench.builders.oth_homoglyph.configs import AUGMENTED, UNSEEN_WORDS
from veilbench.builders.oth_homoglyph.rows import TWEETS_SOURCE, generate
from veilbench.builders.oth_homoglyph.spellings import SPELLINGS_SOURCE

CORPUS = Corpus(
    name="oth_homoglyph",
    version="1.1.0",
    configs=(AUGMENTED, UNSEEN_WORDS),
    sources=(TWEETS_SOURCE, SPELLINGS_SOURCE),
    parameters={"rate": 1.0, "unseen_keys": "odd SHA-256 of the lower-case, apostrophe-free key"},
    generate=generate,
    checks=CHECKS,
    card=card_content,
    pins=Path(__file__).with_name(PINS_FILE),
)


class OthHomoglyph(CorpusBuilder):
    corpus = CORPUS
