"""The three ways in which the KOTOX paper has an LLM rewrite a text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.options import public_name
from veilbench.eval.planned import Planned
from veilbench.eval.systems.llms import sample
from veilbench.eval.systems.prompts import Prompter, prompter_for
from veilbench.models.generation.chat import Reply
from veilbench.models.generation.llm import LLM
from veilbench.models.generation.lora import (
    Chats,
    LoraSettings,
    is_trained,
    lora_folder,
    seconds_to_train,
    train_lora,
)
from veilbench.restoration.llm.rewriting import Examples, rewrite
from veilbench.results.signature import Signature

ZERO_SHOT, FIVE_SHOT, FINE_TUNED = SETTINGS = ("Zero-shot", "Five-shot", "LoRA")
_ADAPTERS = "cache/adapters"


class Task(NamedTuple):
    """Rewrite the column `source` of `config` into its `neutral` column."""

    name: str
    config: str
    source: str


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


def attempts(
    context: Context, llm: LLM, task: Task, prompter: Prompter, texts: Sequence[str]
) -> Iterator[Attempt]:
    """Examples and training rows come from `train` alone. Only a local model can be fine-tuned."""
    plan = _plan(context)
    context.applied.add("--seed")
    seeds = Signature({"seeds": plan.seeds})

    def run(model: LLM, examples: Examples = ()) -> list[Reply]:
        return rewrite(model, [prompter.prompt_for(text, examples) for text in texts])

    # A copy, so that its weights are freed before training loads its own.
    prompted = replace(llm)
    yield Attempt(ZERO_SHOT, [run(prompted)], True, Signature())
    runs = [run(prompted, _pairs(context, task, "train", 5, seed)) for seed in plan.seeds]
    del prompted
    yield Attempt(FIVE_SHOT, runs, plan.seeds == _PAPER_PLAN.seeds, seeds)
    if llm.endpoint or llm.adapter:
        return
    context.applied.add("--epochs")
    train, validation = _chats(context, task, prompter, plan)
    adapters = context.options.out / _ADAPTERS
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


def plan_lora(context: Context, task: Task) -> dict[str, Planned]:
    """The adapters that `attempts` would train, by their folders."""
    llm, plan = context.options.llm, _plan(context)
    if not llm or llm.endpoint or llm.adapter or llm.offline:
        return {}
    name = f"{public_name(llm.model)} with LoRA"
    chats = _chats(context, task, prompter_for(context, task.name, name), plan)
    measure = partial(seconds_to_train, llm, plan.lora)
    run = Planned(name, plan.lora, f"{task.config} {task.name}", len(chats[0]), chats, measure)
    folders = (
        lora_folder(llm, *chats, replace(plan.lora, seed=seed), context.options.out / _ADAPTERS)
        for seed in plan.seeds
    )
    return {folder.name: run for folder in folders if not is_trained(folder)}


def _plan(context: Context) -> _Plan:
    plan, options = _PAPER_PLAN if context.profile.name == "paper" else _BRIEF_PLAN, context.options
    lora = replace(plan.lora, epochs=options.epochs or plan.lora.epochs)
    return plan._replace(seeds=options.seeds or plan.seeds, lora=lora)


def _pairs(context: Context, task: Task, split: str, size: int | None, seed: int = 0) -> Examples:
    rows = sample(context.rows(task.config, split), size, seed)
    return list(zip(rows[task.source], rows["neutral"], strict=True))


def _chats(context: Context, task: Task, prompter: Prompter, plan: _Plan) -> tuple[Chats, Chats]:
    def of(split: str, size: int | None) -> Chats:
        pairs = _pairs(context, task, split, size)
        return [prompter.prompt_for(text, ()).chat(answer) for text, answer in pairs]

    return of("train", plan.train_rows), of("validation", plan.validation_rows)
