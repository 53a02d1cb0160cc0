"""Pin the rows of a corpus's new data version: `python -m veilbench.release.pinning CORPUS`."""

import json
import sys

from veilbench.atomic import write_text
from veilbench.builders.corpus import Corpus, content_hashes
from veilbench.builders.registry import get_corpus
from veilbench.errors import VeilbenchError


def pin(corpus: Corpus) -> None:
    if corpus.pins is None:
        raise VeilbenchError(f"{corpus.name} has no file of pinned hashes.")
    pinned = corpus.pinned_hashes()
    for sample in (False, True):
        inputs = corpus.inputs(sample=sample)
        version, found = corpus.data_version(inputs), content_hashes(corpus.generate(inputs))
        if pinned.setdefault(version, found) != found:
            raise VeilbenchError(
                f"{corpus.name} {version} is pinned to other rows. Raise the corpus's version."
            )
    write_text(corpus.pins, json.dumps(pinned, indent=1) + "\n")


if __name__ == "__main__":
    pin(get_corpus(sys.argv[1]))
