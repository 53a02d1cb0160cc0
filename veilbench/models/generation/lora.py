"""Fine-tune a chat model with LoRA, with the loss on the answers only."""

import gc
import json
import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from veilbench.atomic import write_text
from veilbench.errors import VeilbenchError, require_extra
from veilbench.models.generation.chat import Message
from veilbench.models.generation.llm import LLM
from veilbench.models.memory import needing_memory
from veilbench.models.training_settings import steps_worth

FORMAT = 1
_IGNORED = -100
_SUMMARY = "run.json"
_SHORT_OF_MEMORY = ("cuda",)
"""Where activations are computed again in the backward pass, rather than kept."""
Chats = Sequence[Sequence[Message]]


@dataclass(frozen=True)
class LoraSettings:
    """The defaults are those of the KOTOX paper's appendix D.5."""

    rank: int = 64
    alpha: int = 16
    dropout: float = 0.1
    epochs: int = 5
    batch_size: int = 16
    learning_rate: float = 2e-5
    weight_decay: float = 0.01
    warmup_share: float = 0.03
    max_tokens: int = 1024
    seed: int = 42


class LoraRun(NamedTuple):
    adapter: Path
    """The epoch with the lowest validation loss, as `peft` saves it."""
    validation_losses: list[float]
    """Before training, then after each epoch."""
    left_out: int
    """Chats longer than `max_tokens`. Cutting one would teach the model never to stop."""


def train_lora(
    llm: LLM, train: Chats, validation: Chats, settings: LoraSettings, adapters: Path
) -> LoraRun:
    """Train into a folder under `adapters` that is named after everything that shapes the run.

    A finished run is reused, and a killed one goes on from its last whole epoch.
    """
    if llm.endpoint:
        raise VeilbenchError("LoRA needs a local model. Leave out --endpoint.")
    folder = lora_folder(llm, train, validation, settings, adapters)
    summary = folder / _SUMMARY
    if not is_trained(folder):
        if llm.offline:
            raise VeilbenchError(f"{folder} holds no adapter. Run without --offline to train it.")
        _require_libraries()
        with needing_memory("LoRA"):
            outcome = _train(llm, train, validation, settings, folder)
        gc.collect()  # The trainer's reference cycles would keep the model in memory.
        about = {"format": FORMAT, "model": llm.model, "revision": llm.revision, **asdict(settings)}
        write_text(summary, json.dumps(about | outcome, indent=1) + "\n")
        rmtree(folder / "checkpoints")
    saved = json.loads(summary.read_text(encoding="utf-8"))
    if saved["format"] > FORMAT:
        raise VeilbenchError(
            f"{summary} is in format {saved['format']}, and this veilbench reads up to {FORMAT}. "
            "Upgrade veilbench, or remove its folder to train again."
        )
    return LoraRun(folder / "adapter", saved["validation_losses"], saved["left_out"])


def lora_folder(
    llm: LLM, train: Chats, validation: Chats, settings: LoraSettings, adapters: Path
) -> Path:
    recipe = json.dumps([llm.revision, asdict(settings), train, validation])
    return adapters / sha256(recipe.encode()).hexdigest()[:16]


def is_trained(folder: Path) -> bool:
    return (folder / _SUMMARY).exists()


@needing_memory("LoRA")
def seconds_to_train(
    llm: LLM, settings: LoraSettings, runs: Sequence[tuple[Chats, Chats]]
) -> float:
    """An estimate for all the runs, from the second of two steps on this device."""
    _require_libraries()
    import torch
    import transformers

    ends: list[float] = []

    def note_the_time(*_: Any, **__: Any) -> None:
        torch.get_device_module(trainer.model.device.type).synchronize()
        ends.append(time.perf_counter())

    with TemporaryDirectory() as scratch:
        chats = [chat for train, _ in runs for chat in train[:200]]
        trainer = _trainer(llm, chats, chats, settings, Path(scratch))
        rows, size = sorted(trainer.train_dataset, key=_length), settings.batch_size
        # A batch is as wide as its longest row.
        trainer.train_dataset = [rows[len(rows) * size // (size + 1)]] * size
        trainer.args.num_train_epochs = 2
        trainer.args.eval_strategy = trainer.args.save_strategy = "no"
        trainer.remove_callback(transformers.ProgressCallback)
        clock = transformers.TrainerCallback()
        clock.on_step_end = note_the_time
        trainer.add_callback(clock)
        trainer.train()
    steps = sum(steps_worth(len(train), len(held_out), size) for train, held_out in runs)
    return (ends[1] - ends[0]) * steps * settings.epochs


def _length(row: dict[str, list[int]]) -> int:
    return len(row["labels"])


def _require_libraries() -> None:
    require_extra("llm", "LoRA", "torch", "transformers", "peft", "accelerate")


def answer_only_example(tokenizer: Any, chat: Sequence[Message]) -> dict[str, list[int]]:
    from veilbench.models.generation.local import chat_tokens

    prompt, whole = chat_tokens(tokenizer, chat[:-1]), chat_tokens(tokenizer, chat)
    if whole[: len(prompt)] != prompt:
        raise VeilbenchError(
            "This model's chat template rewrites the prompt once an answer follows it, so the "
            "answer cannot be told apart. Choose another model for LoRA."
        )
    return {"input_ids": whole, "labels": [_IGNORED] * len(prompt) + whole[len(prompt) :]}


def _train(
    llm: LLM, train: Chats, validation: Chats, settings: LoraSettings, folder: Path
) -> dict[str, Any]:
    import transformers

    from veilbench.models.device import best_device

    checkpoints = folder / "checkpoints"
    trainer = _trainer(llm, train, validation, settings, checkpoints)

    def require_finite_loss(*_: Any, metrics: dict[str, float], **__: Any) -> None:
        if not math.isfinite(metrics["eval_loss"]):
            precision = best_device().precision
            fp32 = precision == "fp32"
            remedy = "Check the model's weights" if fp32 else "Train with --precision fp32"
            raise VeilbenchError(f"LoRA's loss is not finite, in {precision}. {remedy}.")

    # An epoch is evaluated before it is saved, so no checkpoint holds such weights.
    check = transformers.TrainerCallback()
    check.on_evaluate = require_finite_loss
    trainer.add_callback(check)
    untrained = trainer.evaluate()["eval_loss"]
    # The state file is written last, so a checkpoint that has one is whole.
    states = checkpoints.glob("checkpoint-*/trainer_state.json")
    latest = max(states, key=lambda path: int(path.parent.name.split("-")[1]), default=None)
    trainer.train(resume_from_checkpoint=latest and str(latest.parent))
    losses = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
    trainer.model.save_pretrained(folder / "adapter", save_embedding_layers=False)
    kept = len(trainer.train_dataset) + len(trainer.eval_dataset)
    return {
        "validation_losses": [untrained, *losses],
        "left_out": len(train) + len(validation) - kept,
    }


def _trainer(
    llm: LLM, train: Chats, validation: Chats, settings: LoraSettings, checkpoints: Path
) -> Any:
    import peft
    import torch
    import transformers

    from veilbench.models.generation.local import load_chat_model

    model, tokenizer = load_chat_model(llm.model, llm.revision, llm.trust_remote_code)
    train_rows, validation_rows = (
        [
            row
            for chat in chats
            if len((row := answer_only_example(tokenizer, chat))["labels"]) <= settings.max_tokens
        ]
        for chats in (train, validation)
    )
    if not train_rows or not validation_rows:
        raise VeilbenchError(
            f"LoRA needs training and validation examples of at most {settings.max_tokens} tokens."
        )
    transformers.set_seed(settings.seed)
    config = peft.LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.rank,
        lora_alpha=settings.alpha,
        lora_dropout=settings.dropout,
        target_modules="all-linear",
    )
    on_gpu = model.device.type == "cuda"
    # Older releases of transformers have only the second name.
    renamed = hasattr(transformers.TrainingArguments, "activation_checkpointing")
    recompute = "activation_checkpointing" if renamed else "gradient_checkpointing"
    arguments = transformers.TrainingArguments(
        output_dir=str(checkpoints),
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        weight_decay=settings.weight_decay,
        warmup_steps=settings.warmup_share,
        lr_scheduler_type="cosine",
        bf16=on_gpu and model.dtype == torch.bfloat16,
        fp16=on_gpu and model.dtype == torch.float16,
        use_cpu=model.device.type == "cpu",
        dataloader_pin_memory=on_gpu,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=2,
        load_best_model_at_end=True,
        prediction_loss_only=True,
        logging_strategy="no",
        report_to="none",
        seed=settings.seed,
        **{recompute: model.device.type in _SHORT_OF_MEMORY},
    )
    # Trainer would use every visible GPU, and multiply the batch by their number.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    trainer = transformers.Trainer(
        model=peft.get_peft_model(model, config),
        args=arguments,
        train_dataset=train_rows,
        eval_dataset=validation_rows,
        data_collator=transformers.DataCollatorForSeq2Seq(tokenizer),
    )
    # Keep the progress bar, without the logs that it prints to stdout.
    for callback in trainer.callback_handler.callbacks:
        callback.on_log = lambda *_, **__: None
    return trainer
