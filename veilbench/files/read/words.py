"""A user's list of words to target."""

from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.files.formats.base import Source
from veilbench.files.formats.decoding import read_lines
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import naming


def read_words(path: Path) -> tuple[str, ...]:
    with naming(f"The word list {path}"):
        lines = list(read_lines(Source(str(path), path, ReadOptions()), remedy="Save it as UTF-8."))
    if not (words := tuple(filter(None, map(str.strip, lines)))):
        raise VeilbenchError(f"The word list {path} is empty. Put one word on each line.")
    return words
