"""Other libraries that do comparable work. Each returns a string, and no edits."""

import sys
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

TextFunction = Callable[[str], object]
# textnoisr takes a rate per character, not per word; its time hardly depends on it.
_NOISE_LEVEL = 0.1


def _nlpaug(augmenter: str) -> TextFunction:
    # Where torch is installed nlpaug imports it, though these augmenters have no use for it.
    sys.modules.update(torch=None, transformers=None)
    return resolve_name(f"nlpaug.augmenter.char:{augmenter}")(aug_word_p=0.3).augment


def _textnoisr(**options: object) -> TextFunction:
    return resolve_name("textnoisr.noise:CharNoiseAugmenter")(_NOISE_LEVEL, **options).add_noise


PEERS: dict[str, Callable[[], TextFunction]] = {
    "nlpaug OcrAug": partial(_nlpaug, "OcrAug"),
    "nlpaug KeyboardAug": partial(_nlpaug, "KeyboardAug"),
    "nlpaug RandomCharAug": partial(_nlpaug, "RandomCharAug"),
    "textnoisr": _textnoisr,
    "textnoisr substitute-only": partial(_textnoisr, actions=("substitute",)),
    "Unidecode": partial(resolve_name, "unidecode:unidecode"),
    "symspellpy": partial(resolve_name, "veilbench.eval.systems.spell_checker:correct_words"),
}
