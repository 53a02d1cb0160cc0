"""Released test rows, disguised anew by the user's recipes."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.labelled import Labelled
from veilbench.eval.own_systems import OwnSystemFailed, stopping_the_run
from veilbench.obfuscation.api import obfuscate
from veilbench.text.edits import EditedText


class Attacked(NamedTuple):
    name: str
    results: list[EditedText]
    fields: dict[str, Any]
    """For each cell that is measured on these texts."""

    @property
    def texts(self) -> list[str]:
        return [result.text for result in self.results]


def attacks(
    context: Context,
    language: str,
    texts: Sequence[str],
    keys: Sequence[object],
    targets: Sequence[Sequence[str]] | None = None,
) -> Iterator[Attacked]:
    """One for each recipe in `language`. With the release's seed, keys and targets, a built-in
    recipe gives the released rows."""
    seed = context.corpus.manifest.seed if context.corpus else 0
    rows = list(zip(texts, map(str, keys), targets or repeat(None), strict=False))
    for own in context.options.recipes:
        if own.recipe.language == language:
            with stopping_the_run():
                results = [
                    obfuscate(text, own.recipe, seed=seed, key=key, words=words)
                    for text, key, words in rows
                ]
            if not any(result.edits for result in results):
                raise OwnSystemFailed(
                    f"The recipe {own.name} changed none of {len(texts):,} texts. "
                    "Check its techniques and its rate."
                )
            yield Attacked(own.name, results, {"recipe": own.stamp, "origin": "your recipe"})


def attacked_sets(
    context: Context, language: str, clean: Labelled, targets: Sequence[Sequence[str]] | None = None
) -> list[Labelled]:
    found = attacks(context, language, clean.texts, clean.ids, targets)
    return [clean.rewritten(attack.name, attack.texts, attack.fields) for attack in found]
