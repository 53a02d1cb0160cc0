"""The English word lists."""

from veilbench.languages.records import LANGUAGES

STOPWORDS = LANGUAGES["en"].stopwords
TOXIC_WORDS = LANGUAGES["en"].sensitive_words
