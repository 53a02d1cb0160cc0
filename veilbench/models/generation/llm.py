"""One interface to every language model: requests in, recorded replies out."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from tqdm import tqdm

from veilbench.errors import VeilbenchError, require_extra
from veilbench.models.generation.chat import Backend, Reply, Request
from veilbench.models.generation.endpoint import Endpoint, EndpointBackend
from veilbench.models.generation.recording import open_recording, request_key
from veilbench.models.revision import ModelUnavailable, model_revision

_log = logging.getLogger(__name__)

# So many neighbouring failures mean that the server is at fault, not the texts.
_FAILURES_IN_A_ROW = 16
_BYTES_PER_TOKEN = 3


def default_replies_path() -> Path:
    from platformdirs import user_cache_path  # The GPU tests run without it.

    return user_cache_path("veilbench") / "replies.sqlite"


@dataclass(frozen=True)
class LLM:
    """`model` at `endpoint`, or without one a Hub id or folder that runs on this machine.

    Decoding is greedy. Nothing is loaded or contacted until a request has no recorded reply.
    """

    model: str
    endpoint: Endpoint | None = None
    adapter: Path | None = None
    replies: Path = field(default_factory=default_replies_path)
    offline: bool = False
    trust_remote_code: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.endpoint, Endpoint | None):
            raise VeilbenchError("Give the endpoint as veilbench.Endpoint(URL).")
        if self.endpoint and self.adapter:
            raise VeilbenchError("An adapter needs a local model. Leave out --endpoint.")

    def __getstate__(self) -> dict[str, Any]:
        """A worker process gets the settings, and opens its own client or model."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @cached_property
    def revision(self) -> str | None:
        """An endpoint does not say which weights it serves."""
        try:
            return None if self.endpoint else model_revision(self.model)
        except ModelUnavailable as error:
            raise VeilbenchError(f"{error} For a model on a server, add --endpoint URL.") from error

    @cached_property
    def identity(self) -> dict[str, Any]:
        """Everything but the request that decides a reply."""
        if self.endpoint:
            return {"model": self.model, "url": self.endpoint.url, **self.endpoint.fields}
        return {"revision": self.revision, "adapter": self.adapter and _hash_adapter(self.adapter)}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply per request, in order. A `failed` one is not recorded: a rerun retries it."""
        keys = [request_key(self.identity, request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        with open_recording(Path(self.replies)) as recording:
            replies = {key: reply for key in distinct if (reply := recording.get(key))}
            missing = [(at, key) for at, key in enumerate(distinct) if key not in replies]
            failed: set[int] = set()
            turn = Lock()

            def on_reply(position: int, reply: Reply) -> None:
                at, key = missing[position]
                with turn:
                    replies[key] = reply
                    progress.update()
                    if reply.status != "failed":
                        recording.put(key, self.model, reply)
                        return
                    failed.add(at)
                    if len(failed) == len(distinct) or failed.issuperset(
                        range(at - _FAILURES_IN_A_ROW + 1, at + 1)
                    ):
                        raise VeilbenchError(
                            f"Requests to {self.model} keep failing: {reply.text}. Once that is "
                            "put right, run again: the replies so far are recorded."
                        )

            if missing:
                pending = [distinct[key] for _, key in missing]
                self._announce(pending, recorded=len(replies))
                with tqdm(total=len(pending), unit="reply", delay=2, leave=False) as progress:
                    self._backend.complete(pending, on_reply)
        return [replies[key].without_thinking() for key in keys]

    def _announce(self, requests: Sequence[Request], recorded: int) -> None:
        size = sum(
            len(message["content"].encode(errors="replace"))
            for request in requests
            for message in request.messages
        )
        limits = [
            self.endpoint.most_tokens(request) if self.endpoint else request.max_tokens
            for request in requests
        ]
        most = "any number" if None in limits else f"at most {sum(filter(None, limits)):,}"
        work = (
            f"{len(requests):,} requests to {self.model}"
            f" {f'at {self.endpoint.url}' if self.endpoint else 'on this machine'}:"
            f" about {size // _BYTES_PER_TOKEN:,} tokens in and {most} out"
            f" ({recorded:,} more are recorded)"
        )
        if self.offline:
            raise VeilbenchError(
                f"{self.replies} lacks the replies for {work}. Run without --offline to send them."
            )
        _log.warning("Sending %s.", work)

    @cached_property
    def _backend(self) -> Backend:
        if self.endpoint:
            return EndpointBackend(self.endpoint, self.model)
        require_extra("llm", "A local LLM", "torch", "transformers")
        from veilbench.models.generation.local import LocalBackend, load_chat_model

        model, tokenizer = load_chat_model(self.model, self.revision, self.trust_remote_code)
        return LocalBackend(model, tokenizer, self.adapter)


def _hash_adapter(folder: Path) -> str:
    weights = Path(folder, "adapter_model.safetensors")
    if not weights.is_file():
        raise VeilbenchError(f"There is no {weights}. Give a folder that peft saved an adapter in.")
    with weights.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
