"""A prompt in the user's own words, sent with none of ours."""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import StrictUndefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Message

_JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True)
_HOW = "Write {{ text }} where the text goes, and loop over examples for pairs of text and answer."
_OTHER_PLACEHOLDER = re.compile(r"(?<!\{)\{\w*\}")
_PROBE = "zqprobezq"


class Wording:
    """A Jinja template of the user's turn or, if it has no `{{ text }}`, of the system turn.

    Examples go where the template puts them, or else in turns of their own. Texts are only ever
    values, so nothing in them is read as a template.
    """

    def __init__(self, path: Path) -> None:
        try:
            source = path.read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeDecodeError) as error:
            raise VeilbenchError(
                f"Cannot read the prompt {path}. Give a text file in UTF-8."
            ) from error
        if not source:
            raise VeilbenchError(f"The prompt {path} is empty. {_HOW}")
        try:
            self._template = _JINJA.from_string(source)
            self._shows_examples = "examples" in meta.find_undeclared_variables(
                _JINJA.parse(source)
            )
            holds_text = {_PROBE in self._render(_PROBE, shown) for shown in ([], [("a", "b")])}
        # An expression in a template can raise any error.
        except Exception as error:
            raise VeilbenchError(f"Cannot use the prompt {path}: {error}. {_HOW}") from None
        self._holds_text = True in holds_text
        if len(holds_text) > 1 or (not self._holds_text and _OTHER_PLACEHOLDER.search(source)):
            raise VeilbenchError(f"The prompt {path} would be sent without the text. {_HOW}")
        self.version = sha256(source.encode()).hexdigest()[:12]

    def chat(self, text: str, examples: Sequence[tuple[str, str]]) -> list[Message]:
        inside, before = (examples, ()) if self._shows_examples else ((), examples)

        def asking(text: str) -> Message:
            content = self._render(text, inside) if self._holds_text else text
            return {"role": "user", "content": content}

        messages: list[Message] = []
        if not self._holds_text:
            messages.append({"role": "system", "content": self._render("", inside)})
        for shown, answer in before:
            messages += [asking(shown), {"role": "assistant", "content": answer}]
        return [*messages, asking(text)]

    def _render(self, text: str, examples: Sequence[tuple[str, str]]) -> str:
        return self._template.render(text=text, examples=examples)
