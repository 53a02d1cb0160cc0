"""Choose where models run, and in what precision."""

from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import torch

_HALF_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}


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


def best_device() -> Device:
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Device("cuda", "bf16" if native else "fp16")
    if torch.backends.mps.is_available():
        return Device("mps", "fp32")
    # Without these instructions bf16 is emulated, and several times slower than fp32.
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    return Device("cpu", "bf16" if native else "fp32")
