"""Ready a pretrained model to score texts: as it comes, fine-tuned, or with a new last layer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.metrics import Floats
from veilbench.eval.options import public_name, recorded_command
from veilbench.eval.planned import Planned
from veilbench.eval.profiles import Protocol
from veilbench.eval.systems.detectors import NotRun
from veilbench.eval.systems.predictions import Scorer
from veilbench.eval.systems.weights import fine_tuned, has_weights
from veilbench.models.memory import OutOfMemory, needing_memory
from veilbench.models.revision import ModelUnavailable
from veilbench.models.training_settings import Training

if TYPE_CHECKING:
    from veilbench.models.frozen import FrozenClassifier


def model_scorer(
    context: Context,
    source: str,
    revision: str,
    protocol: Protocol,
    signature: str,
    seed: int,
    train: Labelled | None,
    validation: Labelled | None,
) -> Scorer:
    from veilbench.models.classifier import Classifier, load_classifier

    if train and _is_left_for_later(protocol, train):
        raise _left_for_later(context, train)
    settings, labels = protocol.training, context.options.toxic_labels
    if (
        settings
        and not protocol.frozen
        and not context.options.may_train
        and not has_weights(signature)
    ):
        raise NotRun("Its weights were not kept.")
    classifier: Classifier
    refitted = None
    with _or_not_run(context, source):
        if protocol.frozen:
            classifier = _frozen(source, revision, labels)
            refitted = classifier.fit(train.texts, train.labels) if train else None
        elif train and settings:
            classifier = fine_tuned(signature, source, revision, settings, seed, train, validation)
        else:
            limit = settings.max_tokens if settings else None
            classifier = load_classifier(
                source, toxic_label=labels, max_tokens=limit, revision=revision
            )

    def score(texts: Sequence[str]) -> tuple[Floats, list[bool]]:
        with _or_not_run(context, source):
            toxic = refitted(texts) if refitted else classifier.score(texts).probabilities
            return toxic, classifier.tokenize(texts)[1]

    return Scorer(score, classifier.revision)


def count_pieces(source: str, revision: str, words: Sequence[str]) -> list[int]:
    from veilbench.models.pieces import pieces_per_word

    return pieces_per_word(source, revision, words)


def plan_training(
    context: Context,
    source: str,
    revision: str,
    protocol: Protocol,
    signature: str,
    train: Labelled,
    validation: Labelled | None,
) -> None:
    assert context.planned is not None
    settings = protocol.training
    if not settings or protocol.frozen or _is_left_for_later(protocol, train):
        return
    if not has_weights(signature):
        data = train.texts, len(validation.ids) if validation else 0
        measure = partial(_seconds, source, revision, settings)
        context.planned[signature] = Planned(
            public_name(source), settings, train.name, len(train.ids), data, measure
        )


def _seconds(
    source: str, revision: str, settings: Training, runs: Sequence[tuple[Sequence[str], int]]
) -> float:
    from veilbench.models.fine_tuning import seconds_to_fine_tune

    return seconds_to_fine_tune(source, revision, settings, runs)


def _is_left_for_later(protocol: Protocol, train: Labelled) -> bool:
    return bool(protocol.training_sets) and train.set_name not in protocol.training_sets


def _left_for_later(context: Context, train: Labelled) -> NotRun:
    options = replace(context.options, training_sets=(train.set_name,))
    return NotRun(f"To run it: {recorded_command(context.table, context.profile.name, options)}")


# Kept from table to table, with what it has read.
@lru_cache(maxsize=1)
def _frozen(source: str, revision: str, toxic_labels: tuple[str, ...]) -> "FrozenClassifier":
    from veilbench.models.classifier import load_classifier
    from veilbench.models.frozen import FrozenClassifier

    loaded = load_classifier(source, toxic_label=toxic_labels, revision=revision)
    return FrozenClassifier(**vars(loaded))


@contextmanager
def _or_not_run(context: Context, source: str) -> Iterator[None]:
    """One model's failure must not end the run."""
    try:
        with needing_memory(public_name(source)):
            yield
    except VeilbenchError as error:
        asked_for = context.options.models and isinstance(error, ModelUnavailable)
        if asked_for or isinstance(error, OutOfMemory):
            context.problems.append(str(error))
        raise NotRun(str(error).replace(source, public_name(source))) from error
