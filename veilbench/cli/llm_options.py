"""The options that choose a language model, shared by `eval`, `restore` and `lock`."""

import argparse
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError
from veilbench.models.precision import PRECISION_VARIABLE, PRECISIONS

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM

_ENDPOINT_OPTIONS = ("api_key_env", "fields", "concurrency", "timeout", "retries")
_MODEL_OPTIONS = ("adapter", "replies", "offline", "trust_remote_code")


class _SetPrecision(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        os.environ[PRECISION_VARIABLE] = values


def add_precision_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--precision",
        choices=PRECISIONS,
        action=_SetPrecision,
        default=argparse.SUPPRESS,
        help="for models that run on this machine (default: the fastest that the hardware has)",
    )


def add_llm_arguments(parser: argparse.ArgumentParser) -> None:
    add_precision_argument(parser)
    add = parser.add_argument_group("language model").add_argument
    add("--llm", metavar="MODEL", help="the endpoint's model, or a Hub id or folder to run here")
    add("--endpoint", metavar="URL", help="an OpenAI-compatible server: your texts are sent to it")
    add(
        "--api-key-env",
        metavar="VARIABLE",
        help="the variable that holds the endpoint's key (default: OPENAI_API_KEY for "
        "https://api.openai.com, and no key for any other server)",
    )
    add(
        "--fields",
        metavar="JSON",
        type=_json_object,
        help="fields for each request to the endpoint; null removes one: '{\"temperature\": null}'",
    )
    add("--concurrency", metavar="N", type=int, help="requests in flight (default: 8)")
    add("--timeout", metavar="SECONDS", type=float, help="for each try (default: 120)")
    add("--retries", metavar="N", type=int, help="for each request (default: 5)")
    add("--adapter", metavar="DIR", type=Path, help="a LoRA adapter for the local model")
    add(
        "--trust-remote-code",
        action="store_true",
        default=None,
        help="run the Python code that the local model brings with it",
    )
    add(
        "--replies",
        metavar="FILE",
        type=Path,
        help="where replies are recorded (default: veilbench/replies.sqlite in your cache folder)",
    )
    add(
        "--offline",
        action="store_true",
        default=None,
        help="use recorded replies only; if some are missing, say what they would cost and stop",
    )


def llm_from_options(options: argparse.Namespace) -> "LLM | None":
    """The model that was named, if any. Nothing is loaded or contacted yet."""
    for_endpoint, for_model = _given(options, _ENDPOINT_OPTIONS), _given(options, _MODEL_OPTIONS)
    if options.llm is None:
        _refuse([*_given(options, ("endpoint",)), *for_endpoint, *for_model], "--llm MODEL")
        return None

    from veilbench.models.generation.endpoint import Endpoint
    from veilbench.models.generation.llm import LLM

    if options.endpoint is None:
        _refuse(list(for_endpoint), "--endpoint URL")
        return LLM(options.llm, **for_model)
    return LLM(options.llm, Endpoint(options.endpoint, **for_endpoint), **for_model)


def _given(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _refuse(names: list[str], needed: str) -> None:
    if names:
        raise VeilbenchError(f"--{names[0].replace('_', '-')} also needs {needed}.")


def _json_object(text: str) -> dict[str, Any]:
    try:
        fields = dict(json.loads(text).items())
        json.dumps(fields, allow_nan=False)  # Python reads NaN, which no request can hold.
    except (ValueError, AttributeError):
        raise argparse.ArgumentTypeError('give a JSON object, such as {"seed": 1}') from None
    return fields
