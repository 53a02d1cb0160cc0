"""Benchmarks of obfuscated toxic text, and tools to disguise and restore text."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

if TYPE_CHECKING:
    from veilbench.auditing.api import audit as audit
    from veilbench.errors import VeilbenchError as VeilbenchError
    from veilbench.eval.api import evaluate as evaluate
    from veilbench.models.generation.endpoint import Endpoint as Endpoint
    from veilbench.models.generation.llm import LLM as LLM
    from veilbench.obfuscation.api import obfuscate as obfuscate
    from veilbench.obfuscation.api import obfuscate_batch as obfuscate_batch
    from veilbench.obfuscation.mapping import obfuscate_dataset as obfuscate_dataset
    from veilbench.obfuscation.recipe import Recipe as Recipe
    from veilbench.release.build import build as build
    from veilbench.restoration.api import restore as restore
    from veilbench.restoration.api import restore_batch as restore_batch
    from veilbench.restoration.engine import Restored as Restored
    from veilbench.restoration.restorer import Restorer as Restorer
    from veilbench.restoration.transformer import RestoringTransformer as RestoringTransformer
    from veilbench.text.edits import Edit as Edit
    from veilbench.text.edits import EditedText as EditedText
    from veilbench.text.edits import apply_edits as apply_edits

# Names load on first use, so that `import veilbench` does not pay for datasets or pyarrow.
_HOMES = {
    "Edit": "text.edits",
    "EditedText": "text.edits",
    "Endpoint": "models.generation.endpoint",
    "LLM": "models.generation.llm",
    "Recipe": "obfuscation.recipe",
    "Restored": "restoration.engine",
    "Restorer": "restoration.restorer",
    "RestoringTransformer": "restoration.transformer",
    "VeilbenchError": "errors",
    "apply_edits": "text.edits",
    "audit": "auditing.api",
    "build": "release.build",
    "evaluate": "eval.api",
    "obfuscate": "obfuscation.api",
    "obfuscate_batch": "obfuscation.api",
    "obfuscate_dataset": "obfuscation.mapping",
    "restore": "restoration.api",
    "restore_batch": "restoration.api",
}

if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would accept any misspelt name.
    __all__ = [name for name in _HOMES if name != "RestoringTransformer"]  # it needs an extra

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'veilbench' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"veilbench.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
