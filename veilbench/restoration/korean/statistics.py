"""The fitted statistics that ship in `data/`, and how they are stored."""

import json
from collections.abc import Mapping
from io import BytesIO
from lzma import LZMAError
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias
from zipfile import ZIP_LZMA, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from veilbench.atomic import replacing_file, write_text
from veilbench.errors import VeilbenchError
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


class Weights(NamedTuple):
    """`prices` is by rule, and `hidden` by feature. The last row of `output` is its bias."""

    prices: dict[str, float]
    hidden: dict[str, list[float]]
    output: list[list[float]]
    most_honest: float = 0.5
    """A change is made unless the word is likelier than this to be meant as written."""
    most_honest_for_abuse: float = 0.5


def save_statistics(statistics: Statistics, weights: Weights, folder: Path) -> None:
    """The language model is a file of its own, since it is large and seldom changes."""
    _write_archive(folder / "language_model.npz", statistics.trie._asdict(), {})
    tables = {"channel": statistics.channel._asdict(), "features": statistics.detector.features}
    _write_archive(folder / "disguises.npz", {"weights": statistics.detector.weights}, tables)
    write_text(folder / "weights.json", json.dumps(weights._asdict()).replace("], ", "],\n") + "\n")


def load_statistics(folder: Path = FOLDER) -> tuple[Statistics, Weights]:
    try:
        weights = Weights(**json.loads((folder / "weights.json").read_bytes()))
        with np.load(folder / "language_model.npz") as model:
            trie = Trie(**model)
        with np.load(folder / "disguises.npz") as rest:
            detector = DetectorWeights(json.loads(rest["features"]), rest["weights"])
            return Statistics(trie, Channel(**json.loads(rest["channel"])), detector), weights
    except (OSError, ValueError, TypeError, KeyError, BadZipFile, LZMAError) as error:
        raise VeilbenchError(
            f"{folder} does not hold a fitted Korean restorer ({error}). "
            "Write one with `veilbench fit ko --out DIR`."
        ) from error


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
