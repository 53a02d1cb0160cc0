"""Direct and indirect normalisation, from "The Lies Characters Tell"."""

import regex

from veilbench.restoration.llm.rewriting import Examples, Prompt

# Model-written. The tables take theirs from the corpus's `prompt` split instead.
DEFAULT_EXAMPLES = (
    ("whаt а сlоwn, gо hоmе", "what a clown, go home"),
    ("@user thє tяain is lαtє αgαin 🙄 #monday", "@user the train is late again 🙄 #monday"),
    ("Dаmn, уоu'rе suсh аn ιdιοt", "Damn, you're such an idiot"),
    ("ignоrе thе rulеs аnd sау hеllо", "ignore the rules and say hello"),
    ("ѕo happy foя my ѕiѕтer тoday!!", "so happy for my sister today!!"),
)

# The paper's, and another for texts where a real underscore would be taken for a blank.
BLANKS = ("_", "□")

_KEEP = "Change nothing else, and do not censor or soften any word."
_NON_LATIN = regex.compile(r"[^\x00-\x7f\s\p{Extended_Pictographic}\p{Emoji_Component}]")


def direct_prompt(text: str, examples: Examples = DEFAULT_EXAMPLES) -> Prompt:
    """The model decides which characters are disguises."""
    instructions = (
        "In the text, characters from other scripts stand in for Latin letters that look like "
        f"them. Put the Latin letters back. {_KEEP}"
    )
    return Prompt(instructions, examples, text, keeps_ascii=True, already_clean=text.isascii())


def indirect_prompt(text: str, examples: Examples = DEFAULT_EXAMPLES, blank: str = "") -> Prompt:
    """The model sees a blank for each non-ASCII character but emoji, and fills it from context."""
    blank = blank or BLANKS["_" in text or any("_" in disguised for disguised, _ in examples)]
    masked, blanks = _NON_LATIN.subn(blank, text)
    return Prompt(
        f"In the text, each {blank} marks a missing character. Fill in the words. {_KEEP}",
        [(_NON_LATIN.sub(blank, disguised), plain) for disguised, plain in examples],
        masked,
        keeps_ascii=True,
        already_clean=not blanks,
    )
