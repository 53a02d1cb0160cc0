"""A training run that is still to be done."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from veilbench.models.generation.lora import LoraSettings
    from veilbench.models.training_settings import Training


class Planned(NamedTuple):
    model: str
    settings: "Training | LoraSettings"
    trained_on: str
    rows: int
    data: Any
    """What it trains and validates on."""
    measure: Callable[[Sequence[Any]], float]
    """The seconds for several runs of this model and these settings, given the `data` of each."""
