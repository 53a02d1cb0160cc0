"""What stands for a text whose reply could not be used."""

from typing import get_args

from veilbench.models.generation.chat import Status
from veilbench.text.edits import Edit, EditedText


def unusable(text: str, method: str, reason: Status) -> EditedText:
    return EditedText("", (Edit(0, len(text), "", (method, reason)),))


def is_unusable(result: EditedText) -> bool:
    """Another method may empty a text rightly, as Unidecode does an emoji."""
    return not result.text and any(
        rule in get_args(Status) for edit in result.edits for rule in edit.rules
    )
