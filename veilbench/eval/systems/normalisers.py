"""The rows of the homoglyph tables: every way to normalise a list of disguised texts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.own_prompts import HOMOGLYPH_TASKS
from veilbench.eval.systems.llms import (
    HOMOGLYPH_LLMS,
    is_paper_llm,
    llm_fields,
    llm_name,
    llms_not_run,
)
from veilbench.eval.systems.prompt_search import best_trial, search_size
from veilbench.eval.systems.prompts import prompter_for
from veilbench.eval.systems.restorers import restorers
from veilbench.models.generation.chat import Reply
from veilbench.restoration.llm.rewriting import rewrite
from veilbench.results.signature import Signature

METHODS = {
    "None": "none",
    "Unidecode": "unidecode",
    "cyrtranslit": "cyrtranslit",
    "NFC": "nfc",
    "NFKD": "nfkd",
    "disarm": "disarm",
    "decancer": "decancer",
    "veilbench homoglyph": "homoglyph",
}


class Normalised(NamedTuple):
    row: str
    texts: list[str] | None
    """None for a paper's model that has not been run. An unusable reply is an empty text."""
    fields: dict[str, Any]
    """For the row's cells."""
    replies: Sequence[Reply] = ()


def by_methods(
    context: Context,
    texts: Sequence[str],
    methods: Mapping[str, str] = METHODS,
    *,
    new_rows: bool = False,
) -> Iterator[Normalised]:
    """The existing tools, our own restorer and the user's."""
    for row, restore, fields in restorers(context, methods, new_rows=new_rows):
        yield Normalised(row, restore(texts), fields)


def by_llms(context: Context, texts: Sequence[str] | None, *arguments: str) -> Iterator[Normalised]:
    """The `--llm` with its best examples, and the paper's models with `arguments` in the command.

    Every text is sent, so the caller applies `context.generated_rows`. With None, nothing runs.
    """
    if (llm := context.llm) and texts is not None:
        name, size = llm_name(llm, HOMOGLYPH_LLMS), search_size(context)
        for strategy in HOMOGLYPH_TASKS:
            row = f"{name} {strategy}"
            prompter = prompter_for(context, strategy, row)
            best = best_trial(context, llm, prompter)
            replies = rewrite(llm, [prompter.prompt_for(text, best.examples) for text in texts])
            fields = llm_fields(
                llm,
                prompter,
                replies,
                as_in_paper=size.is_full and is_paper_llm(llm, HOMOGLYPH_LLMS),
                signature=Signature(
                    {
                        "k": len(best.examples),
                        "batch": f"{best.batch} of {size.batches}",
                        "tuning rows": size.rows,
                    }
                ),
            )
            outputs = [reply.usable_text for reply in replies]
            yield Normalised(row, outputs, fields, replies)
    for known in llms_not_run(None if texts is None else llm, HOMOGLYPH_LLMS):
        for strategy in HOMOGLYPH_TASKS:
            fields = known.not_run(context.table, *arguments)
            yield Normalised(f"{known.name} {strategy}", None, fields)
