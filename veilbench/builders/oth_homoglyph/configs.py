"""The configs and columns of oth_homoglyph."""

import pyarrow as pa

from veilbench.storage.layout import LABEL, Column, Config, edits_column, text_column

UNSEEN_WORDS_FROM = {"train": ("prompt", "tuning"), "test": ("test",)}
"""The splits of `augmented` whose tweets each split of `unseen_words` takes."""

_COLUMNS = (
    Column("id", pa.int64(), "The tweet's id in the source", minimum=1, unique=True),
    text_column("text", "The tweet with its known words respelled"),
    text_column("original", "The tweet exactly as in the source"),
    text_column("masked", "`text` with each non-ASCII character as `_`"),
    LABEL,
    edits_column("edits", "original", "text"),
)
AUGMENTED = Config(
    "augmented",
    "Every word with a known homoglyph spelling is replaced by one",
    ("prompt", "tuning", "test"),
    _COLUMNS,
)
UNSEEN_WORDS = Config(
    "unseen_words",
    "`test` is changed only through unseen keys, and `train` only through the others",
    ("train", "test"),
    _COLUMNS,
)
