"""Fine-tune an encoder to tell toxic text from neutral. A killed run resumes where it was."""

import math
import time
from collections.abc import Sequence
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from veilbench.atomic import replacing_file
from veilbench.errors import VeilbenchError
from veilbench.models.classifier import Classifier, load_pretrained, token_limit
from veilbench.models.device import Device, best_device, own_random_state
from veilbench.models.memory import needing_memory
from veilbench.models.revision import model_revision
from veilbench.models.skipped_work import only_embeddings_of
from veilbench.models.training_settings import Training, steps_worth

CHECKPOINT_SECONDS = 300
_BATCHES_PER_POOL = 50
# Reading the loss makes a GPU wait, so it is not read at every step.
_STEPS_PER_CHECK = 20
_TIMED_TEXTS, _TIMED_STEPS, _TIMED_SECONDS = 300, 10, 0.5


class Examples(NamedTuple):
    texts: Sequence[str]
    labels: Sequence[int]


@needing_memory("Training")
def fine_tune(
    name: str,
    examples: Examples,
    settings: Training,
    *,
    seed: int,
    validation: Examples | None = None,
    checkpoint: Path | None = None,
    revision: str | None = None,
    device: Device | None = None,
) -> Classifier:
    """With `validation`, the epoch with the lowest loss on it is kept. Else the last is."""
    device = device or best_device()
    with own_random_state():
        torch.manual_seed(seed)
        classifier = _with_binary_head(name, revision or model_revision(name), settings, device)
        rows, _ = classifier.tokenize(examples.texts)
        held_out, _ = classifier.tokenize(validation.texts if validation else [])
        tokens = chain([classifier.tokenizer.pad_token_id], *rows, *held_out)
        with only_embeddings_of(classifier.model, tokens):
            batches = length_grouped_batches(list(map(len, rows)), settings, seed)
            run = _Run(classifier, settings, len(batches), checkpoint)
            run.train(rows, examples.labels, batches, validation if settings.epochs > 1 else None)
    return classifier


@needing_memory("Training")
def seconds_to_fine_tune(
    name: str, revision: str, settings: Training, runs: Sequence[tuple[Sequence[str], int]]
) -> float:
    """An estimate for all the runs, each given as its texts and its number of validation rows.

    A few steps are timed on this device, for the runs with the shortest and the longest texts.
    """
    with own_random_state():
        classifier = _with_binary_head(name, revision, settings, best_device())
        samples = [
            classifier.tokenize(texts[:: math.ceil(len(texts) / _TIMED_TEXTS)])[0]
            for texts, _ in runs
        ]
        widths = [round(np.mean(list(map(len, rows)))) for rows in samples]
        tokens = [token for rows in samples for row in rows for token in row]
        with only_embeddings_of(classifier.model, [classifier.tokenizer.pad_token_id, *tokens]):
            run, stream = _Run(classifier, settings, 10**6, None), cycle(tokens)
            ends = sorted({min(widths), max(widths)})
            timed = [
                run.time_step([tuple(islice(stream, width)) for _ in range(settings.batch_size)])
                for width in ends
            ]
    validated = settings.epochs > 1
    steps = [steps_worth(len(texts), held * validated, settings.batch_size) for texts, held in runs]
    return float(np.interp(widths, ends, timed) @ steps) * settings.epochs


def save_classifier(classifier: Classifier, folder: Path) -> None:
    classifier.model.save_pretrained(folder)
    classifier.tokenizer.save_pretrained(folder)


def length_grouped_batches(lengths: list[int], settings: Training, seed: int) -> list[list[int]]:
    """Every epoch's batches of row numbers. Rows of a batch are alike in length, to pad little."""
    random = np.random.RandomState(seed % 2**32)
    size = settings.batch_size
    batches = []
    for _ in range(settings.epochs):
        order = random.permutation(len(lengths)).tolist()
        for start in range(0, len(order), size * _BATCHES_PER_POOL):
            pool = slice(start, start + size * _BATCHES_PER_POOL)
            order[pool] = sorted(order[pool], key=lengths.__getitem__)
        starts = random.permutation(range(0, len(order), size))
        batches += [order[start : start + size] for start in starts]
    return batches


def _with_binary_head(name: str, revision: str, settings: Training, device: Device) -> Classifier:
    model, tokenizer, _ = load_pretrained(
        name,
        revision,
        id2label={0: "neutral", 1: "toxic"},
        label2id={"neutral": 0, "toxic": 1},
        problem_type="single_label_classification",
        ignore_mismatched_sizes=True,
    )
    limit = tokenizer.model_max_length = token_limit(model, tokenizer, settings.max_tokens)
    device = device.suited_to(model)
    return Classifier(name, revision, model.to(device.kind), tokenizer, device, limit, False, (1,))


class _Run:
    def __init__(
        self, classifier: Classifier, settings: Training, steps: int, checkpoint: Path | None
    ) -> None:
        self.classifier, self.model, self.checkpoint = classifier, classifier.model, checkpoint
        self.steps_per_epoch = steps // settings.epochs
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), lr=settings.learning_rate, weight_decay=0.0, fused=True
        )
        self.schedule = torch.optim.lr_scheduler.LambdaLR(self.optimizer, lambda n: 1 - n / steps)
        device = classifier.device
        self.scaler = torch.amp.GradScaler(device.kind, enabled=device.precision == "fp16")
        self.step, self.best_loss = 0, math.inf
        self.total_loss = torch.zeros((), device=device.kind)
        self.best_weights: dict[str, Any] | None = None
        if checkpoint and checkpoint.is_file():
            self._resume(torch.load(checkpoint, map_location="cpu"))

    def train(
        self,
        rows: list[tuple[int, ...]],
        labels: Sequence[int],
        batches: list[list[int]],
        validation: Examples | None,
    ) -> None:
        saved = time.monotonic()
        remaining = batches[self.step :]
        for batch in tqdm(
            remaining, "training", len(batches), False, initial=self.step, unit="step", delay=2
        ):
            self._learn([rows[row] for row in batch], [labels[row] for row in batch])
            epoch_ended = self.step % self.steps_per_epoch == 0
            save_due = time.monotonic() - saved >= CHECKPOINT_SECONDS
            if epoch_ended or self.step % _STEPS_PER_CHECK == 0 or (self.checkpoint and save_due):
                self._require_finite_loss()
            if validation and epoch_ended:
                self._keep_if_best(validation)
            if self.checkpoint and save_due:
                self._save(self.checkpoint)
                saved = time.monotonic()
        if self.best_weights:
            self.model.load_state_dict(self.best_weights)

    def time_step(self, rows: list[tuple[int, ...]]) -> float:
        """The first step is left out, as it allocates memory and chooses kernels."""
        ends: list[float] = []
        while len(ends) < 2 or (len(ends) <= _TIMED_STEPS and ends[-1] - ends[0] < _TIMED_SECONDS):
            self._learn(rows, [number % 2 for number in range(len(rows))])
            self.total_loss.item()  # Waits for a GPU.
            ends.append(time.perf_counter())
        return (ends[-1] - ends[0]) / (len(ends) - 1)

    def _learn(self, rows: list[tuple[int, ...]], labels: list[int]) -> None:
        self.model.train()
        with self.classifier.device.autocast():
            logits = self.classifier.logits(rows)
        wanted = torch.tensor(labels, device=logits.device)
        loss = torch.nn.functional.cross_entropy(logits.float(), wanted)
        self.total_loss += loss.detach()
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.schedule.step()
        self.optimizer.zero_grad()
        self.step += 1

    def _require_finite_loss(self) -> None:
        if not self.total_loss.isfinite():
            precision = self.classifier.device.precision
            remedy = "Check its weights" if precision == "fp32" else "Train with --precision fp32"
            raise VeilbenchError(
                f"The loss of {self.classifier.name} is not finite by step {self.step}, "
                f"in {precision}. {remedy}."
            )

    def _keep_if_best(self, validation: Examples) -> None:
        toxic = self.classifier.score(validation.texts).probabilities
        right = np.where(validation.labels, toxic, 1 - toxic)
        loss = float(-np.log(right.clip(1e-7)).mean())
        if loss < self.best_loss:
            weights = self.model.state_dict()
            self.best_loss = loss
            self.best_weights = {name: weights[name].to("cpu", copy=True) for name in weights}

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("model", "optimizer", "schedule", "scaler")}

    def _save(self, path: Path) -> None:
        state = {name: part.state_dict() for name, part in self._parts().items()}
        state["progress"] = self.step, self.best_loss, self.best_weights
        state["random"] = torch.get_rng_state()
        # Dropout draws from the generator of the device that it runs on.
        if (kind := self.classifier.device.kind) != "cpu":
            state[f"random {kind}"] = torch.get_device_module(kind).get_rng_state()
        with replacing_file(path) as temporary:
            torch.save(state, temporary)

    def _resume(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            # The scaler has no state if the run began on a device that needs none.
            if state[name]:
                part.load_state_dict(state[name])
        self.step, self.best_loss, self.best_weights = state["progress"]
        torch.set_rng_state(state["random"])
        kind = self.classifier.device.kind
        if f"random {kind}" in state:
            torch.get_device_module(kind).set_rng_state(state[f"random {kind}"])
