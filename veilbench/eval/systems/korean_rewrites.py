"""The three ways in which the KOTOX paper has an LLM rewrite a text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.systems.llms import sample
from veilbench.models.generation.chat import Message, Reply
from veilbench.models.generation.llm import LLM
from veilbench.models.generation.lora import LoraSettings, train_lora
from veilbench.restoration.llm.rewriting import Examples, Prompt, rewrite
from veilbench.results.signature import Signature

ZERO_SHOT, FIVE_SHOT, FINE_TUNED = SETTINGS = ("Zero-shot", "Five-shot", "LoRA")


class Task(NamedTuple):
    """Rewrite the column `source` of `config` into its `neutral` column."""

    config: str
    source: str
    prompt_for: Callable[[str, Examples], Prompt]


class Attempt(NamedTuple):
    setting: str
    runs: list[list[Reply]]
    """The replies for each seed."""
    as_in_paper: bool
    signature: Signature
    note: str = ""


class _Plan(NamedTuple):
    seeds: tuple[int, ...]
    lora: LoraSettings
    train_rows: int | None
    validation_rows: int | None


_PAPER_PLAN = _Plan((42, 43, 44), LoraSettings(), None, None)
_BRIEF_PLAN = _Plan((42,), LoraSettings(epochs=2, batch_size=1, learning_rate=5e-4), 16, 6)


def attempts(context: Context, llm: LLM, task: Task, texts: Sequence[str]) -> Iterator[Attempt]:
    """Examples and training rows come from `train` alone. Only a local model can be fine-tuned."""
    plan = _plan(context)
    context.applied.add("--seed")
    seeds = Signature({"seeds": plan.seeds})

    def run(model: LLM, examples: Examples = ()) -> list[Reply]:
        return rewrite(model, [task.prompt_for(text, examples) for text in texts])

    # A copy, so that its weights are freed before training loads its own.
    prompted = replace(llm)
    yield Attempt(ZERO_SHOT, [run(prompted)], True, Signature())
    runs = [run(prompted, _pairs(context, task, "train", 5, seed)) for seed in plan.seeds]
    del prompted
    yield Attempt(FIVE_SHOT, runs, plan.seeds == _PAPER_PLAN.seeds, seeds)
    if llm.endpoint or llm.adapter:
        return
    context.applied.add("--epochs")
    train = _chats(context, task, "train", plan.train_rows)
    validation = _chats(context, task, "validation", plan.validation_rows)
    adapters = context.options.out / "cache" / "adapters"
    trained = [
        train_lora(llm, train, validation, replace(plan.lora, seed=seed), adapters)
        for seed in plan.seeds
    ]
    falls = (f"{t.validation_losses[0]:.3f} to {min(t.validation_losses[1:]):.3f}" for t in trained)
    note = f"validation loss from {', '.join(falls)}"
    if left_out := trained[0].left_out:
        note += f"; {left_out} over-long examples left out"
    settings = {
        "train": len(train),
        "validation": len(validation),
        "epochs": plan.lora.epochs,
        "batch": plan.lora.batch_size,
        "lr": plan.lora.learning_rate,
        "rank": plan.lora.rank,
    }
    yield Attempt(
        FINE_TUNED,
        [run(replace(llm, adapter=result.adapter)) for result in trained],
        plan == _PAPER_PLAN,
        seeds + Signature(settings),
        note,
    )


def _plan(context: Context) -> _Plan:
    plan, options = _PAPER_PLAN if context.profile.name == "paper" else _BRIEF_PLAN, context.options
    lora = replace(plan.lora, epochs=options.epochs or plan.lora.epochs)
    return plan._replace(seeds=options.seeds or plan.seeds, lora=lora)


def _pairs(context: Context, task: Task, split: str, size: int | None, seed: int = 0) -> Examples:
    rows = sample(context.rows(task.config, split), size, seed)
    return list(zip(rows[task.source], rows["neutral"], strict=True))


def _chats(context: Context, task: Task, split: str, size: int | None) -> list[list[Message]]:
    pairs = _pairs(context, task, split, size)
    return [task.prompt_for(text, ()).chat(answer) for text, answer in pairs]
