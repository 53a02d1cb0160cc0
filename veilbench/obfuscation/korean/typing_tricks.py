"""Two evasions that Korean users type and the KOTOX rules lack. No level draws them."""

from veilbench.text.hangul import LETTERS_OF, keystrokes
from veilbench.text.randomness import Draw


def initials(word: str, draw: Draw) -> str:
    """Most stems have two syllables, and the rest of the word keeps it readable: ㅂㅂ야."""
    return "".join(LETTERS_OF[syllable][0] for syllable in word[:2]) + word[2:]


def keyboard(word: str, draw: Draw) -> str:
    return keystrokes(word)


TRICKS = {"initials": initials, "keyboard": keyboard}
