"""Fine-tuned weights, kept in the user's cache so that new test rows need no new training."""

import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from veilbench.eval.labelled import Labelled
from veilbench.models.training_settings import Training

if TYPE_CHECKING:
    from veilbench.models.classifier import Classifier

CACHE_BYTES = 10 * 10**9

log = logging.getLogger(__name__)


def has_weights(signature: str) -> bool:
    return (_cache() / signature).is_dir()


def fine_tuned(
    signature: str,
    source: str,
    revision: str,
    settings: Training,
    seed: int,
    train: Labelled,
    validation: Labelled | None,
) -> "Classifier":
    from veilbench.models.classifier import load_classifier
    from veilbench.models.fine_tuning import Examples, fine_tune, save_classifier

    cache = _cache()
    folder, unfinished = cache / signature, cache / f"{signature}.unfinished"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{signature}.lock"):
        if not folder.is_dir():
            log.info("  training on %s (%s rows), seed %d", train.name, len(train.ids), seed)
            checkpoint = unfinished / "checkpoint.pt"
            trained = fine_tune(
                source,
                Examples(train.texts, train.labels),
                settings,
                seed=seed,
                validation=Examples(validation.texts, validation.labels) if validation else None,
                checkpoint=checkpoint,
                revision=revision,
            )
            save_classifier(trained, unfinished / "model")
            (unfinished / "model").rename(folder)
            shutil.rmtree(unfinished)
        folder.touch()
        _evict(cache, keep=folder)
        return load_classifier(folder)


def _cache() -> Path:
    return user_cache_path("veilbench") / "weights"


def _evict(cache: Path, keep: Path) -> None:
    """The paper profile trains about 100 GB of weights: keep the most recently used."""
    finished = [config.parent for config in cache.glob("*/config.json")]
    used = 0
    for folder in sorted(finished, key=lambda folder: -folder.stat().st_mtime):
        used += sum(file.stat().st_size for file in folder.iterdir())
        if used > CACHE_BYTES and folder != keep:
            shutil.rmtree(folder, ignore_errors=True)
