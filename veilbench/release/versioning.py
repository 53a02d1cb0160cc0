"""The data version of a build. A version stands for one set of rows."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import replace

from veilbench.builders.corpus import Corpus, Inputs, content_hashes, with_mark
from veilbench.storage.manifest import Lock

logger = logging.getLogger(__name__)


def version_of(corpus: Corpus, inputs: Inputs, lock: Lock | None, hashes: Mapping[str, str]) -> str:
    """The version that the inputs call for, marked `local` if the code now makes other rows."""
    version = corpus.data_version(inputs, lock)
    if _makes_pinned_rows(corpus, inputs, version, hashes):
        return version
    digest = hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()
    local = with_mark(version, f"local{digest[:8]}")
    logger.warning(
        "This copy of veilbench does not make the pinned rows of %s %s, so these are version %s. "
        "If you did not change its code or data, install it again.",
        corpus.name,
        corpus.version,
        local,
    )
    return local


def _makes_pinned_rows(
    corpus: Corpus, inputs: Inputs, version: str, hashes: Mapping[str, str]
) -> bool:
    if corpus.pins is None:
        return True
    pinned = corpus.pinned_hashes()
    if version in pinned:
        return hashes == pinned[version]
    # Other seeds and locks have no pins, so the code is tried on inputs that do. The sample
    # serves when `veilbench lock` has rewritten the pinned lock.
    usual = replace(inputs, seed=0, lock=corpus.own_lock(inputs.sample))
    for probe in (usual, corpus.inputs(sample=True)):
        if expected := pinned.get(corpus.data_version(probe)):
            return content_hashes(corpus.generate(probe)) == expected
    return False
