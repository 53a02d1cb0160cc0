"""What chat and headlines hold and the corpora seldom do, so that the judge has met it."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from wordfreq import top_n_list

from veilbench.obfuscation.korean.lexicon import translations
from veilbench.restoration.korean.keyboard import typed_words

# Model-written: countries, surnames and other words that headlines write as one Hanja.
_HEADLINE_HANJA = "美中日北南韓英佛獨露故文朴李金安尹前現新舊與野檢軍靑男女母父無有大小"


def odd_but_honest(words: list[str], rare: list[str], count: int, random: Random) -> Iterator[str]:
    """`words` are running text, and `rare` are words that the language model has not seen."""
    english, pick = top_n_list("en", 5000, "small"), random.choice
    typable = [word for word in top_n_list("en", 30_000, "small") if any(typed_words(word))]
    loanwords = [loan for word in words for loan in translations(word)]
    known = {*words, *top_n_list("ko", 30_000)}
    # Two words that share their ending are written as one: 출/퇴근.
    shared = sorted(w for w in known if len(w) == 3 and w.isalpha() and w[1:] in known)
    for _ in range(count):
        yield from (pick(english), pick(english), pick(typable), pick(rare), pick(rare))
        yield "".join(random.choices(ascii_lowercase, k=random.randint(2, 4)))
        yield pick("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊ") + pick([*"자씨양군대사", pick(rare), pick(words)])
        yield f"{pick(rare)}{random.randint(1, 9)}{pick('동가차호층번기편위등')}"
        yield pick("/,-·").join(random.choices(rare, k=random.randint(2, 3)))
        yield pick(_HEADLINE_HANJA) + pick(["", " ", " "]) + pick(words)
        yield pick(["{0}{1}{0}", "{0}{1}{0}", "{0}{1}", "{1}{0}"]).format(
            pick("★★☆♥♡◆※"), pick(words)
        )
        yield pick(loanwords)
        word = pick(shared)
        yield f"{word[0]}{pick('//·')}{word[1:]}"
