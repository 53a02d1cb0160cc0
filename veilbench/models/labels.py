"""Tell which outputs of a classifier mean "toxic", from their names."""

import re
from collections.abc import Sequence

from veilbench.errors import VeilbenchError, unknown_name

_GENERAL = {"toxic", "toxicity"}
_TOXIC = _GENERAL | {
    "abuse", "abusive", "harmful", "hate", "hateful", "hatespeech", "offensive",
    "offensivelanguage", "unsafe",
}  # fmt: skip
_HARMLESS = {"acceptable", "benign", "clean", "harmless", "neither", "neutral", "none", "normal",
             "ok", "safe"}  # fmt: skip


def _plain(label: str) -> str:
    return re.sub(r"[\W_]", "", label.casefold())


def _is_harmless(name: str) -> bool:
    return name in _HARMLESS or any(
        name.startswith(prefix) and name.removeprefix(prefix) in _TOXIC
        for prefix in ("no", "non", "not")
    )


def toxic_outputs(
    labels: Sequence[str], chosen: str | Sequence[str] | None, *, multi_label: bool
) -> tuple[int, ...]:
    """The positions in `labels` that count as toxic. Names such as LABEL_1 are never guessed."""
    if chosen:
        names = [chosen] if isinstance(chosen, str) else chosen
        outputs = tuple(sorted({_position(name, labels) for name in names}))
        if not multi_label and len(outputs) == len(labels):
            raise VeilbenchError("Every label was named as toxic. Leave out the harmless one.")
        return outputs
    plain = [_plain(label) for label in labels]
    general = tuple(i for i, name in enumerate(plain) if name in _GENERAL)
    toxic = tuple(i for i, name in enumerate(plain) if name in _TOXIC)
    harmless = sum(map(_is_harmless, plain))
    if len(labels) == 1 and not harmless:
        return (0,)
    if multi_label and len(general) == 1:
        return general
    # With three or more classes, one that we cannot place might be toxic too.
    if toxic and (len(toxic) + harmless == len(labels) or (len(labels), len(toxic)) == (2, 1)):
        return toxic
    raise VeilbenchError(
        "Cannot tell which of the model's labels means toxic. "
        f"Name it with --toxic-label. Choose from: {', '.join(labels)}."
    )


def _position(name: str, labels: Sequence[str]) -> int:
    if name in labels:
        return labels.index(name)
    folded = [label.casefold() for label in labels]
    if folded.count(name.casefold()) == 1:
        return folded.index(name.casefold())
    raise unknown_name("model label", name, labels)
