"""Ask an OpenAI-compatible server, several requests at a time."""

import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from veilbench.errors import VeilbenchError, require_extra
from veilbench.models.generation.chat import THINKING, OnReply, Reply, Request
from veilbench.models.generation.refusals import refuses_the_text, remedy_for

# The client adds headers from OPENAI_* variables, which are for OpenAI alone.
_PLAIN_HEADERS = {
    "accept",
    "accept-encoding",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}
_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1")
_LIMITS = ("max_tokens", "max_completion_tokens")
# A reply is filed under its model and URL, and is read as one whole answer to our messages.
_FIXED_FIELDS = ("model", "url", "messages", "stream", "n")
_LONGEST_TIMEOUT = 86_400
REASONING_TOKENS = 8000
"""What a model that turns out to reason may spend on that, beyond the answer's own limit."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Endpoint:
    """A server, by its base URL. Only the name of the key's variable is ever held.

    Without `api_key_env`, OPENAI_API_KEY goes to https://api.openai.com and no key goes elsewhere.
    `fields` are added to each request's body, where None removes one of ours.
    """

    url: str
    api_key_env: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    concurrency: int = 8
    timeout: float = 120
    retries: int = 5

    def __post_init__(self) -> None:
        # The URL is printed and recorded, so a bad one is not echoed: it may hold a secret.
        try:
            parts = urlsplit(self.url)
            plain = parts.hostname and parts.port != 0 and not (parts.query or "@" in parts.netloc)
        except ValueError:
            plain = False
        if not (plain and self.url.isprintable()) or parts.scheme not in ("http", "https"):
            raise VeilbenchError(
                "The endpoint must be a base URL such as http://127.0.0.1:8000/v1, with no "
                "password or query in it. Name the variable that holds a key with --api-key-env."
            )
        if self.concurrency < 1 or not 0 < self.timeout <= _LONGEST_TIMEOUT or self.retries < 0:
            raise VeilbenchError(
                "The concurrency must be above 0, the time-out above 0 and at most "
                f"{_LONGEST_TIMEOUT:,} s, and the retries at least 0."
            )
        if fixed := [name for name in _FIXED_FIELDS if name in self.fields]:
            raise VeilbenchError(f"The field {fixed[0]!r} cannot be set. Take it out of --fields.")
        if not all(isinstance(self.fields.get(name), int | None) for name in _LIMITS):
            raise VeilbenchError("A token limit in --fields must be a whole number, or null.")
        if all(self.fields.get(name) is not None for name in _LIMITS):
            raise VeilbenchError("Some servers refuse two token limits. Keep one in --fields.")
        object.__setattr__(self, "url", self.url.rstrip("/"))

    @property
    def is_openai(self) -> bool:
        parts = urlsplit(self.url)
        return (parts.scheme, parts.netloc) == ("https", "api.openai.com")

    def read_key(self) -> str:
        variable = self.api_key_env or ("OPENAI_API_KEY" if self.is_openai else None)
        if variable is None:
            return ""
        key = os.environ.get(variable, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            named = "the variable named by --api-key-env" if self.api_key_env else variable
            raise VeilbenchError(f"{self.url} needs a key. Put it, on one line, in {named}.")
        return key

    def body(self, model: str, request: Request) -> dict[str, Any]:
        # OpenAI's newer models reject the older name, and some other servers ignore the newer.
        limit = "max_completion_tokens" if self.is_openai else "max_tokens"
        given = any(self.fields.get(name) is not None for name in _LIMITS)
        body = {"temperature": 0, limit: None if given else request.max_tokens, **self.fields}
        body |= {"model": model, "messages": list(request.messages)}
        return {name: value for name, value in body.items() if value is not None}

    def most_tokens(self, request: Request) -> int | None:
        """The longest reply that can be charged for, once `fields` have had their say."""
        body = self.body("", request)
        return max((body[name] for name in _LIMITS if name in body), default=None)


class EndpointBackend:
    """Retries, with their back-off and Retry-After, are the `openai` client's.

    A reasoning model shows itself by rejecting our temperature or the older token limit, or by
    spending the limit on thought. That request is then sent again to suit it, and so are the rest.
    """

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        require_extra("llm", "An LLM endpoint", "openai")
        import openai

        self._endpoint, self._model, self._key = endpoint, model, endpoint.read_key()
        self._rejected: set[str] = set()
        self._reasons = False
        address = urlsplit(endpoint.url)
        # HTTP_PROXY would take texts that are meant for this machine off it.
        unproxied = [address.netloc] if _THIS_MACHINE.fullmatch(address.hostname or "") else []
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            timeout=endpoint.timeout,
            max_retries=endpoint.retries,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                event_hooks={"request": [self._set_headers]},
                mounts={f"all://{host}": None for host in unproxied},
            ),
        )

    def complete(self, requests: Sequence[Request], on_reply: OnReply) -> None:
        stopped = Event()

        def work(position: int) -> None:
            try:
                if not stopped.is_set():
                    on_reply(position, self._ask(requests[position]))
            except BaseException:
                stopped.set()
                raise

        # Leaving the pool waits for requests in flight: they are paid for, so they get recorded.
        with ThreadPoolExecutor(self._endpoint.concurrency) as pool:
            try:
                for done in as_completed([pool.submit(work, at) for at in range(len(requests))]):
                    done.result()
            finally:
                stopped.set()

    def _set_headers(self, request: Any) -> None:
        if not self._endpoint.is_openai:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _ask(self, request: Request) -> Reply:
        import openai

        url, had_room = self._endpoint.url, self._reasons
        body = self._body(request, had_room)
        try:
            # Raw bytes, since the typed call accepts a body of any shape and fails later.
            content = self._client.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APITimeoutError:
            return Reply(f"no answer within {self._endpoint.timeout:g} s", "failed")
        except openai.APIConnectionError:
            raise VeilbenchError(
                f"Cannot reach {url}. Check the URL and that the server is up, then run again: "
                "the replies so far are recorded."
            ) from None
        except openai.APIStatusError as error:
            status, answer = error.status_code, self._hide_key(error.response.text)
            reason = f"HTTP {status}: {answer[:300]}"
            if refuses_the_text(status, error.code, answer):
                return Reply(reason, "refused")
            if remedy := remedy_for(status, error.code, answer, self._model):
                raise VeilbenchError(f"{url} answered {reason}. {remedy}") from None
            ours = body.keys() & {"temperature", "max_tokens"} - self._endpoint.fields.keys()
            named = {name for name in ours if name in answer}
            if status == 400 and named and "support" in answer.lower():
                self._rejected |= named
                return self._ask(request)
            return Reply(reason, "failed")
        reply, reasoned = _read_completion(content)
        our_limit = self._endpoint.fields.keys().isdisjoint(_LIMITS)
        if reply.status == "cut off" and reasoned and our_limit and not had_room:
            self._make_room_to_reason()
            return self._ask(request)
        return reply

    def _body(self, request: Request, with_room: bool) -> dict[str, Any]:
        limit = request.max_tokens + REASONING_TOKENS * with_room
        body = self._endpoint.body(self._model, request._replace(max_tokens=limit))
        if "temperature" in self._rejected:
            del body["temperature"]
        if "max_tokens" in self._rejected:
            body["max_completion_tokens"] = body.pop("max_tokens")
        return body

    def _make_room_to_reason(self) -> None:
        if not self._reasons:
            self._reasons = True
            _log.warning(
                "%s reasons before it answers, so each reply may take up to %d more tokens. "
                "To cap that, set max_completion_tokens in --fields.",
                self._model,
                REASONING_TOKENS,
            )

    def _hide_key(self, text: str) -> str:
        """Servers quote a key that they reject."""
        return " ".join((text.replace(self._key, "[key]") if self._key else text).split())


def _read_completion(content: bytes) -> tuple[Reply, bool]:
    """The reply, and whether the model reasoned first."""
    try:
        completion = json.loads(content)
        choice = completion["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        text = (message.get("refusal") or message.get("content") or "").strip()
        spent = (completion.get("usage") or {}).get("completion_tokens_details") or {}
        thoughts = (
            spent.get("reasoning_tokens"),
            *map(message.get, ("reasoning", "reasoning_content")),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply("the answer is not a chat completion", "failed"), False
    reasoned = any(thoughts) or text.startswith(THINKING)
    if message.get("refusal") or finish == "content_filter":
        return Reply(text, "refused"), reasoned
    if finish == "length":
        return Reply(text, "cut off"), reasoned
    return Reply(text, "ok" if text else "empty"), reasoned
