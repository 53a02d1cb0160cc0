"""Appendix A.5 of the homoglyph paper: what goes wrong in LLM normalisations."""

import re
from collections.abc import Iterator

from veilbench.eval.context import Context
from veilbench.eval.own_prompts import HOMOGLYPH_TASKS
from veilbench.eval.systems.llms import sample
from veilbench.eval.systems.normalisers import by_llms
from veilbench.eval.tables.table import ANNOTATED, LLMS, Table
from veilbench.restoration.llm.homoglyphs import BLANKS
from veilbench.results.cells import Cell, cell, joined

_ROWS = 200
_LEFT_OVER, _CENSORED, _UNUSABLE = "left-over blanks", "censored words", "unusable replies"
_PAPER = {("GPT-4o-mini indirect", _LEFT_OVER): 15, ("Llama 3.1 8B indirect", _LEFT_OVER): 20}
_STARRED_WORD = re.compile(r"(?<!\S)(?=\S*\w)\S*\*")


def has_left_over_blank(output: str, source: str) -> bool:
    """An underscore that the source had, as in a hashtag, is not one."""
    return any(output.count(blank) > source.count(blank) for blank in BLANKS)


def has_censored_word(output: str, source: str) -> bool:
    return len(_STARRED_WORD.findall(output)) > len(_STARRED_WORD.findall(source))


def _compute(context: Context) -> Iterator[Cell]:
    size = min(_ROWS, context.generated_rows or _ROWS)
    if annotated := context.annotated():
        texts, origin = annotated.text[:size], "your own rows"
    else:
        texts, origin = sample(context.rows("augmented", "test"), size)["text"], "test rows"
    for row, outputs, fields, replies in by_llms(context, texts):
        counts: dict[str, int | None] = dict.fromkeys([_LEFT_OVER, _CENSORED, _UNUSABLE])
        if outputs is not None:
            counts[_LEFT_OVER] = sum(map(has_left_over_blank, outputs, texts))
            counts[_CENSORED] = sum(map(has_censored_word, outputs, texts))
            counts[_UNUSABLE] = sum(reply.status != "ok" for reply in replies)
            note = joined(f"of {len(texts)} {origin}", fields["note"])
            fields = fields | {"status": "stand-in", "note": note, "rows": len(texts)}
        for column, count in counts.items():
            comparable = count is None or len(texts) == _ROWS
            paper = _PAPER.get((row, column)) if comparable else None
            yield cell(row, column, "texts", count, paper=paper, **fields)


APPENDIX_5 = Table(
    "Errors in LLM normalisations",
    "How many of 200 texts keep a blank, gain a word with an asterisk, or get no usable reply. "
    "The paper counted on real tweets that are not public, so any other rows are a stand-in.",
    "oth_homoglyph",
    _compute,
    takes=LLMS | ANNOTATED,
    llm_tasks=HOMOGLYPH_TASKS,
)
