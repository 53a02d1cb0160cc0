"""How an LLM is asked to do a task: in the user's words if they gave any, else in ours."""

from collections.abc import Callable
from typing import NamedTuple

from veilbench.eval.context import Context
from veilbench.eval.own_prompts import DEOBFUSCATION, SANITISATION, OwnPrompt
from veilbench.restoration.llm.homoglyphs import BLANKS, direct_prompt, indirect_prompt
from veilbench.restoration.llm.korean import deobfuscation_prompt, sanitisation_prompt
from veilbench.restoration.llm.rewriting import Examples, Prompt

_OURS: dict[str, Callable[[str, Examples], Prompt]] = {
    "indirect": indirect_prompt,
    "direct": direct_prompt,
    DEOBFUSCATION: deobfuscation_prompt,
    SANITISATION: sanitisation_prompt,
}


class Prompter(NamedTuple):
    task: str
    own: OwnPrompt | None

    @property
    def version(self) -> str:
        """Empty for our own wording."""
        return self.own.wording.version if self.own else ""

    @property
    def note(self) -> str:
        return f"prompt from {self.own.file}" if self.own else "our prompt, not the paper's"

    def prompt_for(self, text: str, examples: Examples) -> Prompt:
        if self.own is None:
            return _OURS[self.task](text, examples)
        # The user's words name one kind of blank: the paper's.
        if self.task == "indirect":
            return indirect_prompt(text, examples, BLANKS[0])._replace(wording=self.own.wording)
        return _OURS[self.task](text, examples)._replace(wording=self.own.wording)


def prompter_for(context: Context, task: str, label: str) -> Prompter:
    """`label` is the row or column that it fills, which then keeps no figure of another prompt."""
    given = {own.task: own for own in context.options.prompts}
    prompter = Prompter(task, given.get(task) or given.get(None))
    context.prompt_versions[label] = prompter.version
    return prompter
