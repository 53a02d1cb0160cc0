"""What goes to a language model, and what comes back."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypedDict

Status: TypeAlias = Literal["ok", "refused", "empty", "cut off", "malformed", "too long", "failed"]

THINKING = "<think>"


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Request(NamedTuple):
    messages: Sequence[Message]
    max_tokens: int


class Reply(NamedTuple):
    """`text` is whatever came back, usable or not. For `failed` it is the reason."""

    text: str
    status: Status = "ok"

    @property
    def usable_text(self) -> str:
        """Empty unless the reply is sound, so that neither an apology nor the input is scored."""
        return self.text if self.status == "ok" else ""

    def without_thinking(self) -> "Reply":
        """Some reasoning models put their thoughts in a block before the answer."""
        if self.status != "ok" or not self.text.startswith(THINKING):
            return self
        answer = self.text.partition("</think>")[2].strip()
        return Reply(answer, "ok" if answer else "empty")


OnReply: TypeAlias = Callable[[int, Reply], None]


class Backend(Protocol):
    def complete(self, requests: Sequence[Request], on_reply: OnReply) -> None:
        """Report each reply with its request's position, as soon as it exists, in any order."""


def describe_failures(replies: Iterable[Reply]) -> str:
    """Like `3 of 20 replies unusable (2 refused, 1 cut off)`, or empty when all are sound."""
    counts = Counter(reply.status for reply in replies)
    total = counts.total()
    del counts["ok"]
    if not counts:
        return ""
    kinds = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    return f"{counts.total():,} of {total:,} replies unusable ({kinds})"
