"""The prompts that `--prompt` names."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from veilbench.errors import VeilbenchError, unknown_name

if TYPE_CHECKING:
    from veilbench.restoration.llm.wording import Wording

HOMOGLYPH_TASKS = ("indirect", "direct")
DEOBFUSCATION, SANITISATION = "deobfuscation", "sanitisation"
_TASKS = (*HOMOGLYPH_TASKS, DEOBFUSCATION, SANITISATION)


class OwnPrompt(NamedTuple):
    task: str | None
    """None for every task that has no prompt of its own."""
    file: str
    wording: "Wording"

    @property
    def argument(self) -> str:
        return f"{self.task}={self.file}" if self.task else self.file

    def serves(self, tasks: tuple[str, ...]) -> bool:
        return self.task in tasks if self.task else bool(tasks)


def read_prompts(given: list[tuple[Any, str | None]]) -> tuple[OwnPrompt, ...]:
    """Each is a path, and the task that it is for."""
    prompts: dict[str | None, OwnPrompt] = {}
    for path, task in given:
        from veilbench.restoration.llm.wording import Wording

        if task and task not in _TASKS:
            raise unknown_name("task", task, _TASKS)
        if task in prompts:
            raise VeilbenchError(
                f"Two prompts are for {task or 'every task'}. Give each its own, as TASK=FILE."
            )
        prompts[task] = OwnPrompt(task, Path(path).name, Wording(Path(path)))
    return tuple(prompts.values())
