"""The fitted statistics that ship in `data/`, and how they are stored."""

import json
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias
from zipfile import ZIP_LZMA, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from veilbench.atomic import replacing_file
from veilbench.restoration.korean.language_model import Trie

FOLDER = Path(__file__).with_name("data")

Origins: TypeAlias = list[tuple[str, list[int], float]]
"""The letters that may have been meant, each with the rules that changed them and the cost."""
Meanings: TypeAlias = list[tuple[str, int, float]]
"""What a string may stand for ("" if it was inserted), each with the rule and the cost."""


class Channel(NamedTuple):
    """How disguises arise, keyed by what is seen. Costs are negative log-probabilities.

    A junction is a final and the initial after it; see `sounds.py` for its keys.
    """

    junctions: dict[str, Origins]
    vowels: dict[str, Origins]
    phrases: dict[str, Meanings]
    initial_glyphs: dict[str, Meanings]
    rhyme_glyphs: dict[str, Meanings]
    """What stands for a vowel, or for a vowel and its final."""


class DetectorWeights(NamedTuple):
    features: list[str]
    weights: NDArray[np.int8]


class Statistics(NamedTuple):
    trie: Trie
    channel: Channel
    detector: DetectorWeights
    training_digest: str
    """Identifies the text that all of this was fitted on."""


def save_statistics(statistics: Statistics, folder: Path) -> None:
    """The language model is a file of its own, since it is large and seldom changes."""
    _write_archive(folder / "language_model.npz", statistics.trie._asdict(), {})
    tables = {
        "channel": statistics.channel._asdict(),
        "features": statistics.detector.features,
        "training_digest": statistics.training_digest,
    }
    _write_archive(folder / "disguises.npz", {"weights": statistics.detector.weights}, tables)


@cache
def load_statistics(folder: Path = FOLDER) -> Statistics:
    with np.load(folder / "language_model.npz") as model, np.load(folder / "disguises.npz") as rest:
        return Statistics(
            Trie(**model),
            Channel(**json.loads(rest["channel"])),
            DetectorWeights(json.loads(rest["features"]), rest["weights"]),
            json.loads(rest["training_digest"]),
        )


def _write_archive(
    path: Path, arrays: Mapping[str, NDArray[Any]], tables: Mapping[str, object]
) -> None:
    """Like `numpy.savez`, but smaller, and without the time of day."""
    with replacing_file(path) as temporary, ZipFile(temporary, "w") as archive:
        for name, values in arrays.items():
            np.save(buffer := BytesIO(), values)
            archive.writestr(ZipInfo(f"{name}.npy"), buffer.getvalue(), ZIP_LZMA)
        for name, table in tables.items():
            text = json.dumps(table, ensure_ascii=False, sort_keys=True)
            archive.writestr(ZipInfo(name), text, ZIP_LZMA)
