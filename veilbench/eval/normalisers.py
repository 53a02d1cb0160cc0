"""The rows of the homoglyph tables: every way to normalise a list of disguised texts."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.llms import HOMOGLYPH_LLMS, is_paper_llm, llm_fields, llm_name, llms_not_run
from veilbench.eval.prompt_search import STRATEGIES, best_trial, search_size
from veilbench.models.generation.chat import Reply
from veilbench.restoration.llm.rewriting import rewrite

# row -> the `restore` method, and the package whose version decides its output
_METHODS = {
    "None": ("none", None),
    "Unidecode": ("unidecode", "Unidecode"),
    "cyrtranslit": ("cyrtranslit", "cyrtranslit"),
    "NFC": ("nfc", None),
    "NFKD": ("nfkd", None),
    "disarm": ("disarm", "disarm"),
    "decancer": ("decancer", "decancer-py"),
    "veilbench homoglyph": ("homoglyph", "veilbench"),
}


class Normalised(NamedTuple):
    row: str
    texts: list[str] | None
    """None for a paper's model that has not been run. An unusable reply is an empty text."""
    fields: dict[str, Any]
    """For the row's cells: any of status, note, model and signature."""
    replies: Sequence[Reply] = ()


def by_methods(context: Context, texts: Sequence[str]) -> Iterator[Normalised]:
    """The baselines, our own restorer and any `--method`."""
    known = {method for method, _ in _METHODS.values()}
    extra = {method: (method, None) for method in context.options.methods if method not in known}
    for row, (method, package) in (_METHODS | extra).items():
        restored = context.restore(texts, method)
        signature = f"{package}:{version(package)}" if package else ""
        yield Normalised(row, restored, {"signature": signature})


def by_llms(context: Context, texts: Sequence[str] | None, *arguments: str) -> Iterator[Normalised]:
    """The `--llm` with its best examples, and the paper's models with `arguments` in the command.

    Every text is sent, so the caller applies `context.generated_rows`. With None, nothing runs.
    """
    if (llm := context.llm) and texts is not None:
        name, size = llm_name(llm, HOMOGLYPH_LLMS), search_size(context)
        for strategy, prompt_for in STRATEGIES.items():
            best = best_trial(context, llm, strategy)
            replies = rewrite(llm, [prompt_for(text, best.examples) for text in texts])
            fields = llm_fields(
                llm,
                replies,
                as_in_paper=size.is_full and is_paper_llm(llm, HOMOGLYPH_LLMS),
                signature=f"k:{len(best.examples)}|batch:{best.batch} of {size.batches}"
                f"|tuning rows:{size.rows}",
            )
            outputs = [reply.usable_text for reply in replies]
            yield Normalised(f"{name} {strategy}", outputs, fields, replies)
    for known in llms_not_run(None if texts is None else llm, HOMOGLYPH_LLMS):
        for strategy in STRATEGIES:
            fields = known.not_run(context.table, *arguments)
            yield Normalised(f"{known.name} {strategy}", None, fields)
