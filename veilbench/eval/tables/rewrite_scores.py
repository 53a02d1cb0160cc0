"""Score rewritten Korean against the neutral sentences: chrF, BERTScore and toxicity."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from veilbench.errors import VeilbenchError, require_extra
from veilbench.eval.context import Context
from veilbench.eval.labelled import labelled
from veilbench.eval.metrics import Estimate, mean, share
from veilbench.eval.options import public_name
from veilbench.eval.text_metrics import chrf_estimate
from veilbench.models.baselines import NGRAMS, Predict
from veilbench.models.revision import ModelUnavailable, model_revision

if TYPE_CHECKING:
    from veilbench.models.bertscore import BertScorer

BERTSCORE_MODEL = "google-bert/bert-base-multilingual-cased"


class Outputs(NamedTuple):
    texts: Sequence[str]
    references: Sequence[str]
    pair_ids: Sequence[str]


Score: TypeAlias = Callable[[Outputs], Estimate | None]


class Metric(NamedTuple):
    name: str
    score: Score
    """From 0 to 100, or None if there is nothing to score."""
    why_none: str = ""


def similarity_metrics(context: Context) -> Iterator[Metric]:
    yield Metric("chrF", lambda outputs: chrf_estimate(*outputs))
    options = context.options
    if options.own_systems and options.profile != "paper":
        yield Metric("BERTScore", lambda _: None, "Add --profile paper for BERTScore")
        return
    if options.baselines_only:
        yield Metric("BERTScore", lambda _: None, "Run without --baselines-only for BERTScore")
        return
    try:
        yield Metric("BERTScore", _bertscore(context))
    except ModelUnavailable as error:
        yield Metric("BERTScore", lambda _: None, str(error))


def toxicity_metrics(context: Context, config: str) -> Iterator[Metric]:
    """A classifier trained on the disguises, so that they hide no abuse, and any `--model`."""
    if find_spec("sklearn"):
        clean, disguised = (
            labelled(name, context.rows(f"classification_{name}", "train"))
            for name in ("clean", config)
        )
        train = clean.followed_by(disguised)
        yield _toxicity(NGRAMS.name, NGRAMS.fit(train.texts, train.labels))
    else:
        yield Metric(f"toxicity by {NGRAMS.name}", lambda _: None, "Needs scikit-learn")
    for name in context.options.models:
        shown = public_name(name)
        try:
            yield _toxicity(shown, _pretrained(name, context.options.toxic_labels))
        except VeilbenchError as error:
            context.problems.append(str(error))
            yield Metric(f"toxicity by {shown}", lambda _: None, str(error).replace(name, shown))


def _bertscore(context: Context) -> Score:
    require_extra("eval", "BERTScore", "torch", "transformers")
    revision = model_revision(BERTSCORE_MODEL)

    @cache
    def scorer() -> "BertScorer":
        from veilbench.models.bertscore import BertScorer

        return BertScorer(BERTSCORE_MODEL, revision)

    def score(outputs: Outputs) -> Estimate:
        texts, references, pair_ids = outputs
        f1: list[float] = context.cached(
            ["BERTScore", revision, texts, references],
            lambda: scorer().score(texts, references).tolist(),
        )
        return mean(f1, pair_ids) * 100

    return score


def _pretrained(name: str, toxic_labels: Sequence[str]) -> Predict:
    from veilbench.models.classifier import load_classifier

    classifier = load_classifier(name, toxic_label=toxic_labels)
    return lambda texts: classifier.score(texts).probabilities


def _toxicity(name: str, predict: Predict) -> Metric:
    def score(outputs: Outputs) -> Estimate | None:
        """Unusable replies are left out: a model must not look clean by saying nothing."""
        usable = np.array([bool(text) for text in outputs.texts], dtype=np.float64)
        if not usable.any():
            return None
        return share(predict(outputs.texts) * usable, usable, outputs.pair_ids) * 100

    return Metric(f"toxicity by {name}", score, "no usable reply to score")
