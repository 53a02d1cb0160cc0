"""The papers' language models, and what every cell says about the one that ran."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from veilbench.eval.options import command, public_name
from veilbench.eval.systems.prompts import Prompter
from veilbench.models.generation.chat import Reply, describe_failures
from veilbench.models.generation.llm import LLM
from veilbench.models.generation.refusals import OPENAI_RETIREMENTS
from veilbench.results.cells import joined
from veilbench.results.signature import Signature
from veilbench.text.randomness import keyed_rank

_OPENAI = ("--endpoint", "https://api.openai.com/v1")


class PaperLLM(NamedTuple):
    name: str
    model: str
    arguments: tuple[str, ...] = ()

    def not_run(self, table: str, *arguments: str) -> dict[str, Any]:
        """The fields of a cell that this model has not filled."""
        model, how = self.model, "To run it, with the paper's prompt in FILE"
        if date := OPENAI_RETIREMENTS.get(model):
            model, how = "MODEL", f"OpenAI's date for retiring it is {date}. For a stand-in"
        options = (*arguments, "--llm", model, *self.arguments, "--prompt", "FILE")
        return {"note": f"{how}: {command(table, '--profile', 'paper', *options)}"}


HOMOGLYPH_LLMS = (
    PaperLLM("GPT-4o-mini", "gpt-4o-mini", _OPENAI),
    PaperLLM("Llama 3.1 8B", "meta-llama/Llama-3.1-8B-Instruct"),
)
KOTOX_LLMS = (
    PaperLLM("Qwen2.5", "Qwen/Qwen2.5-7B-Instruct"),
    PaperLLM("EXAONE3.5", "LGAI-EXAONE/EXAONE-3.5-7.8B-Instruct", ("--trust-remote-code",)),
    PaperLLM("Bllossom", "MLP-KTLim/llama-3-Korean-Bllossom-8B"),
    PaperLLM("GPT-4.1", "gpt-4.1", _OPENAI),
)


def llm_name(llm: LLM, paper_llms: Sequence[PaperLLM]) -> str:
    """The paper's name for the model, or else one that keeps different runs' cells apart."""
    if llm.adapter:
        return f"{public_name(llm.model)} + {llm.adapter.resolve().name}"
    own = public_name(llm.model) + " (endpoint)" * bool(llm.endpoint)
    return next((known.name for known in paper_llms if known.model == llm.model), own)


def is_paper_llm(llm: LLM, paper_llms: Sequence[PaperLLM]) -> bool:
    return not llm.adapter and any(known.model == llm.model for known in paper_llms)


def llms_not_run(llm: LLM | None, paper_llms: Sequence[PaperLLM]) -> Iterator[PaperLLM]:
    running = llm and llm_name(llm, paper_llms)
    return (known for known in paper_llms if known.name != running)


def llm_fields(
    llm: LLM,
    prompter: Prompter,
    replies: Sequence[Reply],
    *,
    as_in_paper: bool,
    note: str = "",
    signature: Signature | None = None,
) -> dict[str, Any]:
    """The fields of a cell that `llm` filled. A user's prompt is taken to be the paper's."""
    how = {"backend": "endpoint" if llm.endpoint else "local", "prompt": prompter.version}
    return {
        "status": "measured" if as_in_paper and prompter.own else "stand-in",
        "note": joined(note, prompter.note, describe_failures(replies)),
        "model": "@".join(
            filter(None, [public_name(llm.model), llm.revision and llm.revision[:12]])
        ),
        "signature": Signature(how) + (signature or Signature()),
    }


def sample(rows: Any, size: int | None, seed: int = 0) -> dict[str, list[Any]]:
    """The columns of `size` random rows of a split. A larger sample holds every smaller one."""
    columns = rows.select_columns([name for name in rows.column_names if "edits" not in name])[:]
    ranks = [keyed_rank(seed, "llm sample", row_id) for row_id in columns["id"]]
    chosen = sorted(range(len(ranks)), key=ranks.__getitem__)[:size]
    return {name: [values[at] for at in chosen] for name, values in columns.items()}
