"""The homoglyph paper's search for examples: drawn from `prompt`, scored on `tuning`."""

from statistics import fmean
from typing import NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.systems.llms import sample
from veilbench.eval.systems.prompts import Prompter
from veilbench.eval.text_metrics import word_cosine
from veilbench.models.generation.chat import Reply
from veilbench.models.generation.llm import LLM
from veilbench.restoration.llm.rewriting import Examples, rewrite

EXAMPLE_COUNTS = (1, 3, 5, 10)


class Trial(NamedTuple):
    batch: int
    examples: Examples
    replies: list[Reply]
    cosine: float


class SearchSize(NamedTuple):
    batches: int
    rows: int
    is_full: bool


def search_size(context: Context) -> SearchSize:
    """The paper's 10 batches on all rows, or under a row limit 2 batches on a quarter of it."""
    limit, available = context.generated_rows, len(context.rows("augmented", "tuning"))
    if limit is None or limit >= 1000:
        return SearchSize(10, available, is_full=True)
    return SearchSize(2, min(available, max(1, limit // 4)), is_full=False)


def search_prompts(context: Context, llm: LLM, prompter: Prompter) -> list[Trial]:
    """One trial for each batch and number of examples. A repeat costs nothing: it is recorded."""
    size = search_size(context)
    pool = sample(context.rows("augmented", "prompt"), None)
    tuning = sample(context.rows("augmented", "tuning"), size.rows)
    pairs, most = list(zip(pool["text"], pool["original"], strict=True)), max(EXAMPLE_COUNTS)
    starts = range(0, len(pairs), most)[: size.batches]
    candidates = [
        (batch, pairs[start : start + count])
        for batch, start in enumerate(starts, 1)
        for count in EXAMPLE_COUNTS
        if start + count <= len(pairs)
    ]
    prompt_for, texts = prompter.prompt_for, tuning["text"]
    # All at once, so that the whole cost is announced before any of it is spent.
    replies = rewrite(llm, [prompt_for(text, shown) for _, shown in candidates for text in texts])
    trials = []
    for number, (batch, examples) in enumerate(candidates):
        own = replies[number * len(texts) : (number + 1) * len(texts)]
        outputs = [reply.usable_text for reply in own]
        cosine = fmean(map(word_cosine, outputs, tuning["original"]))
        trials.append(Trial(batch, examples, own, cosine))
    return trials


def best_trial(context: Context, llm: LLM, prompter: Prompter) -> Trial:
    return max(search_prompts(context, llm, prompter), key=lambda trial: trial.cosine)
