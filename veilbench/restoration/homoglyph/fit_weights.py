"""Fit the three models of `model.py` by logistic regression."""

from collections import Counter
from collections.abc import Iterable, Iterator

from veilbench.restoration.homoglyph.examples import Example
from veilbench.restoration.homoglyph.model import Model, context_names, contexts, names_of
from veilbench.restoration.homoglyph.words import FOREIGN, Finding, WordReader

_HONEST_WEIGHT = 3  # changing an honest word is worse than leaving a disguised one


def fit_weights(reader: WordReader, examples: Iterable[Example]) -> dict[str, str]:
    """For each feature, its three weights on one line."""
    texts = [(example, list(_findings(reader, example))) for example in examples]
    alone: Counter[tuple[tuple[str, ...], bool]] = Counter()
    right, disguised = alone.copy(), alone.copy()
    for _, found in texts:
        for finding, meant in found:
            names = tuple(names_of(finding.features))
            alone[names, meant is not None] += 1 if meant else _HONEST_WEIGHT
            if meant is not None:
                right[names, _bare(finding.text) == _bare(meant)] += 1
    alone_weights = _regression(alone)
    model = Model({name: [weight, 0.0, 0.0] for name, weight in alone_weights.items()})
    for example, found in texts:
        text = " ".join(written for written, _ in example)
        findings = [finding for finding, _ in found]
        leanings = [model.judge(finding.features).leaning for finding in findings]
        for (finding, meant), context in zip(
            found, contexts(text, findings, leanings), strict=True
        ):
            names = (*names_of(finding.features), *context_names(finding.features, context))
            disguised[names, meant is not None] += 1 if meant else _HONEST_WEIGHT
    models = alone_weights, _regression(disguised), _regression(right)
    return {
        name: " ".join(str(weights.get(name, 0)) for weights in models)
        for name in sorted(set().union(*models))
    }


def _findings(reader: WordReader, example: Example) -> Iterator[tuple[Finding, str | None]]:
    """Each finding in the whole text, with the word that was meant if it is a disguise."""
    offset = 0
    for written, meant in example:
        for start, end, word, features in () if written.isascii() else reader.find(written):
            yield (
                Finding(offset + start, offset + end, word, features),
                None if written == meant else meant,
            )
        offset += len(written) + 1


def _bare(word: str) -> str:
    return word.lower().replace("'", "")


def _regression(counts: Counter[tuple[tuple[str, ...], bool]]) -> dict[str, float]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    rows = sorted(
        (names, label, n) for (names, label), n in counts.items() if names[0] != FOREIGN[0]
    )
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform([dict.fromkeys(names, 1) for names, _, _ in rows])
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    regression.fit(table, [label for _, label, _ in rows], [n for _, _, n in rows])
    fitted = zip(vectoriser.feature_names_, regression.coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in fitted if round(weight, 2)}
