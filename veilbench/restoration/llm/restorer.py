"""The LLM methods as restorers, for `restore` and for files."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

from veilbench.models.generation.chat import Reply, describe_failures
from veilbench.models.generation.llm import LLM
from veilbench.restoration.alignment import edits_between
from veilbench.restoration.llm.rewriting import Prompt, rewrite
from veilbench.text.edits import Edit, EditedText, edited
from veilbench.text.protected import protected_spans

_log = logging.getLogger(__name__)


class LLMRestorer(NamedTuple):
    """A text whose reply is unusable comes back empty, by one edit that names the reason.

    Handing back the input would pass a disguised text off as a restored one.
    """

    name: str
    prompt_for: Callable[[str], Prompt]
    llm: LLM

    def restore_batch(self, texts: Sequence[str]) -> list[EditedText]:
        replies = rewrite(self.llm, [self.prompt_for(text) for text in texts])
        if failures := describe_failures(replies):
            _log.warning(
                "%s: %s. Those texts come back empty, and their edits give the reason.",
                self.name,
                failures,
            )
        return [self._result(text, reply) for text, reply in zip(texts, replies, strict=True)]

    def _result(self, text: str, reply: Reply) -> EditedText:
        if reply.status != "ok":
            return EditedText("", (Edit(0, len(text), "", (self.name, reply.status)),))
        spans = protected_spans(text)
        edits = [
            edit
            for edit in edits_between(text, reply.text, self.name)
            if not any(edit.start < end and start < edit.end for start, end in spans)
        ]
        return edited(text, edits)
