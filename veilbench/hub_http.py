"""The HTTP library behind huggingface_hub, whose errors its calls let through."""

from importlib import import_module
from typing import Any

from huggingface_hub import utils

# Version 2 of the client runs on a fork of httpx, which it exports. Version 1 uses httpx itself.
httpx: Any = getattr(utils, "httpx", None) or import_module("httpx")
