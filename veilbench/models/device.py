"""Choose where models run, and in what precision."""

import os
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import torch

from veilbench.errors import unknown_name
from veilbench.models.precision import PRECISION_VARIABLE, PRECISIONS

_HALF_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}
# Their attention masks overflow in 16 bits.
_NEED_FP32 = ("deberta", "deberta-v2")


class Device(NamedTuple):
    kind: str
    """`cuda`, `mps` or `cpu`."""
    precision: str
    """`bf16`, `fp16` or `fp32`. A classifier's weights stay in fp32 either way."""

    def autocast(self) -> AbstractContextManager[Any]:
        half = _HALF_TYPES.get(self.precision)
        context: AbstractContextManager[Any] = torch.autocast(
            self.kind, dtype=half, enabled=half is not None
        )
        return context

    def suited_to(self, model: Any) -> "Device":
        return self._replace(precision="fp32") if model.config.model_type in _NEED_FP32 else self


def best_device() -> Device:
    """The fastest there is, in the precision that the user chose, or else in its fastest."""
    device = _fastest_device()
    precision = os.environ.get(PRECISION_VARIABLE) or device.precision
    if precision not in PRECISIONS:
        raise unknown_name("precision", precision, PRECISIONS)
    return device._replace(precision=precision)


def own_random_state() -> AbstractContextManager[Any]:
    """Put the generators back afterwards. Unless the GPUs are listed, torch warns of several."""
    context: AbstractContextManager[Any] = torch.random.fork_rng(range(torch.cuda.device_count()))
    return context


def _fastest_device() -> Device:
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Device("cuda", "bf16" if native else "fp16")
    if torch.backends.mps.is_available():
        return Device("mps", "fp32")
    # Without these instructions bf16 is emulated, and several times slower than fp32.
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    return Device("cpu", "bf16" if native else "fp32")
