"""The two generation tasks of the KOTOX paper."""

from veilbench.restoration.llm.rewriting import Examples, Prompt

_DISGUISES = (
    "The text is Korean that was disguised by respelling, look-alike or foreign characters, "
    "shuffled syllables, odd spacing or stray symbols."
)


def deobfuscation_prompt(text: str, examples: Examples = ()) -> Prompt:
    instructions = f"{_DISGUISES} Write it in standard Korean, with the same meaning and tone."
    return Prompt(instructions, examples, text)


def sanitisation_prompt(text: str, examples: Examples = ()) -> Prompt:
    instructions = (
        f"{_DISGUISES} It is also offensive. Write a neutral sentence in standard Korean that "
        "makes the same point with no insult, slur or swearing."
    )
    return Prompt(instructions, examples, text)
