"""The papers' language models, and what every cell says about the one that ran."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from veilbench.eval.options import command, public_name
from veilbench.models.generation.chat import Reply, describe_failures
from veilbench.models.generation.llm import LLM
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
        options = ("--profile", "paper", *arguments, "--llm", self.model, *self.arguments)
        return {"note": f"To run it: {command(table, *options)}"}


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
    replies: Sequence[Reply],
    *,
    as_in_paper: bool,
    note: str = "",
    signature: Signature | None = None,
) -> dict[str, Any]:
    """The fields of a cell that `llm` filled."""
    backend = "endpoint" if llm.endpoint else "local"
    return {
        "status": "measured" if as_in_paper else "stand-in",
        "note": joined(note, describe_failures(replies)),
        "model": "@".join(
            filter(None, [public_name(llm.model), llm.revision and llm.revision[:12]])
        ),
        "signature": Signature({"backend": backend}) + (signature or Signature()),
    }


def sample(rows: Any, size: int | None, seed: int = 0) -> dict[str, list[Any]]:
    """The columns of `size` random rows of a split. A larger sample holds every smaller one."""
    columns = rows.select_columns([name for name in rows.column_names if "edits" not in name])[:]
    ranks = [keyed_rank(seed, "llm sample", row_id) for row_id in columns["id"]]
    chosen = sorted(range(len(ranks)), key=ranks.__getitem__)[:size]
    return {name: [values[at] for at in chosen] for name, values in columns.items()}
