"""The LLM methods as restorers, for `restore` and for files."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, describe_failures
from veilbench.models.generation.llm import LLM
from veilbench.restoration.alignment import edits_between
from veilbench.restoration.engine import Restored, failed, restored
from veilbench.restoration.llm.rewriting import Prompt, rewrite
from veilbench.text.edits import Edit
from veilbench.text.protected import protected_spans

_log = logging.getLogger(__name__)


class LLMRestorer(NamedTuple):
    """A text whose reply is unusable comes back empty, with the reason as its `failure`."""

    name: str
    prompt_for: Callable[[str], Prompt]
    llm: LLM

    def restore_batch(self, texts: Sequence[str]) -> list[Restored]:
        if not isinstance(self.llm, LLM):
            raise VeilbenchError("Give the model as llm=veilbench.LLM(NAME).")
        replies = rewrite(self.llm, [self.prompt_for(text) for text in texts])
        outcomes = list(map(self._outcome, texts, replies))
        if failures := describe_failures(reply for reply, _ in outcomes):
            _log.warning(
                "%s: %s. Those texts come back empty, and their edits give the reason.",
                self.name,
                failures,
            )
        return [result for _, result in outcomes]

    def _outcome(self, text: str, reply: Reply) -> tuple[Reply, Restored]:
        if reply.status == "ok":
            edits = _outside_protected(text, edits_between(text, reply.text, self.name))
            if edits is not None:
                return reply, restored(text, edits)
            reply = Reply(reply.text, "malformed")
        return reply, failed(text, self.name, reply.status)


def _outside_protected(text: str, edits: Sequence[Edit]) -> list[Edit] | None:
    """Leave out the changes within a link or handle.

    None if one was dropped or moved: undoing that edit would bring back the words around it too.
    """
    spans, kept = protected_spans(text), []
    for edit in edits:
        touched = [(start, end) for start, end in spans if edit.start < end and start < edit.end]
        if not touched:
            kept.append(edit)
            continue
        start, end = touched[0]
        if edit.start < start or end < edit.end or (edit.start, edit.end) == (start, end):
            return None
    return kept
