"""The classifiers of an experiment, each of which is a column of its tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.options import command, model_stamp, public_name
from veilbench.eval.own_systems import OwnClassifier
from veilbench.eval.profiles import PAPER, PROFILES, Model, Protocol
from veilbench.eval.systems.detectors import Detector
from veilbench.eval.systems.predictions import Scorer
from veilbench.eval.systems.pretrained import count_pieces, model_scorer, plan_training
from veilbench.models.baselines import ALL_TOXIC, BASELINES, Baseline
from veilbench.models.revision import ModelUnavailable, model_revision
from veilbench.results.signature import Signature


def line_up(context: Context, experiment: str) -> list[Detector]:
    """The user's classifiers, the pretrained models and the baselines."""
    own = list(map(_own, context.options.classifiers))
    return own + _pretrained_models(context, experiment) + _baselines(context, experiment)


def _own(classifier: OwnClassifier) -> Detector:
    return Detector(
        classifier.name,
        lambda *_: Scorer(classifier.score),
        note="used as it is, whatever the row was trained on",
        model=classifier.stamp,
        signature=classifier.signature,
        own_version=classifier.version,
    )


def _baselines(context: Context, experiment: str) -> list[Detector]:
    """They also read the text of a user's restorer or recipe, if no classifier was named."""
    options = context.options
    named = options.classifiers or options.models
    if options.own_systems and named and (context.uses_stored or not find_spec("sklearn")):
        return []
    if not find_spec("sklearn"):
        raise VeilbenchError(
            "This table needs a classifier to read the text. Name one with --classifier, or for "
            "the n-gram baseline run: pip install scikit-learn"
        )
    # The Davidson paper reports F1 of the toxic class, on which this answer scores high.
    return list(map(_baseline, (*BASELINES, *[ALL_TOXIC] * (experiment == "davidson"))))


def _pretrained_models(context: Context, experiment: str) -> list[Detector]:
    """The paper's models always have a column, so that its figures are always shown."""
    columns = {
        model.name: Detector(model.name, None, note=_how_to_run(context, model))
        for model in PAPER.protocols[experiment].models
    }
    protocol = _protocol(context, experiment)
    for model in protocol.models:
        if model.source:
            column = _pretrained(context, model, model.source, protocol, experiment)
            columns[column.name] = column
    return list(columns.values())


def _baseline(baseline: Baseline) -> Detector:
    def make_scorer(_: str, __: int, train: Labelled | None, ___: Labelled | None) -> Scorer:
        assert train, "a baseline has to be trained"
        predict = baseline.fit(train.texts, train.labels)
        return Scorer(lambda texts: (predict(texts), [False] * len(texts)))

    signature = Signature(baseline.settings)
    return Detector(baseline.name, make_scorer, signature=signature, needs_training=True)


def _how_to_run(context: Context, model: Model) -> str:
    start = command(context.table, "--profile", "paper", "--model")
    if model.source is None:
        return f"The paper gives no Hub id. To run a detector of your choice: {start} MODEL"
    return f"To run it: {start} {model.name}"


def _protocol(context: Context, experiment: str) -> Protocol:
    options, protocol = context.options, context.profile.protocols[experiment]
    if options.models:
        named = tuple(map(_named, options.models))
        protocol = protocol._replace(models=named, training_sets=(), frozen=False)
    elif options.baselines_only or options.own_systems:
        protocol = protocol._replace(models=())
    training = protocol.training
    return protocol._replace(
        training=training and training._replace(epochs=options.epochs or training.epochs),
        # Refitting a last layer draws no random numbers.
        seeds=protocol.seeds if protocol.frozen else options.seeds or protocol.seeds,
        training_sets=options.training_sets or protocol.training_sets,
    )


def _named(wanted: str) -> Model:
    if not Path(wanted).is_dir():
        for profile in PROFILES.values():
            for protocol in profile.protocols.values():
                for model in protocol.models:
                    source = model.source or ""
                    spellings = model.name, source, source.rpartition("/")[2]
                    if source and wanted.lower() in map(str.lower, spellings):
                        return model
    return Model(wanted, wanted)


def _pretrained(
    context: Context, model: Model, source: str, protocol: Protocol, experiment: str
) -> Detector:
    if protocol.training and not protocol.frozen:
        context.applied |= {"--epochs", "--seed"}
    paper = PAPER.protocols[experiment]
    changes = _departures(protocol, paper)
    faithful = model in paper.models and model.name != source and not changes
    # Only the paper's model, trained as in the paper, goes under the paper's name.
    name = model.name if faithful else _stand_in_name(source, changes)
    try:
        revision = model_revision(source)
    except ModelUnavailable as error:
        reason = str(error).replace(source, public_name(source))
        if context.options.models:
            context.problems.append(str(error))
        return Detector(name, None, note=reason, model=public_name(source))
    column = Detector(
        name,
        partial(model_scorer, context, source, revision, protocol),
        plan_training=partial(plan_training, context, source, revision, protocol),
        status="measured" if faithful else "stand-in",
        model=model_stamp(source, revision),
        signature=_signature(protocol, context.options.toxic_labels),
        seeds=protocol.seeds,
        training_rows=protocol.training_rows,
        count_pieces=partial(count_pieces, source, revision),
    )
    return column if faithful else replace(column, note="not the paper's model or settings")


def _stand_in_name(source: str, changes: list[str]) -> str:
    name = public_name(source)
    papers = {model.name for protocol in PAPER.protocols.values() for model in protocol.models}
    if Path(source).is_dir() and name in papers:
        changes = ["folder", *changes]
    return f"{name} ({', '.join(changes)})" if changes else name


def _departures(protocol: Protocol, paper: Protocol) -> list[str]:
    ours, theirs = protocol.training, paper.training
    if ours is None or theirs is None:
        return []
    if protocol.frozen:
        return ["last layer only"]
    changes = {
        f"{ours.epochs} epoch{'s' * (ours.epochs > 1)}": ours.epochs != theirs.epochs,
        f"lr {ours.learning_rate:g}": ours.learning_rate != theirs.learning_rate,
        f"{protocol.training_rows} rows": protocol.training_rows != paper.training_rows,
        # Seeds beside the paper's only make its experiment surer.
        f"seed {' '.join(map(str, protocol.seeds))}": not set(protocol.seeds) >= set(paper.seeds),
    }
    return [change for change, differs in changes.items() if differs]


def _signature(protocol: Protocol, toxic_labels: Sequence[str]) -> Signature:
    settings: dict[str, object] = {"toxic": toxic_labels}
    training = protocol.training
    if training and protocol.frozen:
        settings |= {"last layer": "logistic regression", "C": 1}
    elif training:
        settings |= {
            "epochs": training.epochs,
            "lr": training.learning_rate,
            "batch": training.batch_size,
            "tokens": training.max_tokens,
            "rows": protocol.training_rows,
        }
    return Signature(settings)
