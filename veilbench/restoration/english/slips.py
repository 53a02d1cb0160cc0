"""Words with a letter dropped, swapped, added or changed, or with all their vowels dropped."""

from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from veilbench.restoration.english.rewrites import FIRST_USE, TYPO, VOWEL_LETTERS, VOWELS
from veilbench.restoration.english.search import Match, with_one_more_letter
from veilbench.restoration.english.vocabulary import vocabulary

_NO_VOWELS = str.maketrans("", "", VOWEL_LETTERS)
_MOST_WITHOUT_VOWELS = 1500  # for each first letter
_PER_VOWEL = 0.7
# On top of the first use of TYPO, which is all that a swap costs.
_DROPPED, _OTHER_VOWEL, _OTHER_LETTER = 0.3, 3.0, 5.0


@cache
def _by_consonants(first: str) -> dict[str, list[str]]:
    words = vocabulary()
    found = defaultdict(list)
    likeliest = [*words.ranked(True)[first], *words.ranked(False)[first][:_MOST_WITHOUT_VOWELS]]
    consonants = " ".join([word[1:] for word in likeliest]).translate(_NO_VOWELS).split(" ")
    for word, key in zip(likeliest, consonants, strict=False):
        found[key].append(word)
    return dict(found)


def slips(letters: str, harmless: bool) -> list[Match]:
    """`letters` is plain lower-case ASCII. `harmless` admits words that are not watched.

    Those may only lose letters or swap them. The first letter is taken as written, since a change
    to it would more often make another word.
    """
    words = vocabulary()
    priors, size = words.priors, len(letters)
    costs = {}
    if size > 3:
        near = words.ranked(True)[letters[0]]
        for word, _, _ in process.extract(
            letters, near, scorer=Levenshtein.distance, score_cutoff=1
        ):
            if word[-1] != letters[-1]:
                continue  # another ending is grammar, or another language
            if word.translate(_NO_VOWELS) == letters.translate(_NO_VOWELS):
                costs[word] = FIRST_USE[TYPO] + _OTHER_VOWEL, TYPO
            elif size > 5:
                costs[word] = FIRST_USE[TYPO] + _OTHER_LETTER, TYPO
    for cut in range(1, size - 1):
        swapped = f"{letters[:cut]}{letters[cut + 1]}{letters[cut]}{letters[cut + 2 :]}"
        if swapped in (priors if harmless or size > 3 else words.watched):
            costs[swapped] = FIRST_USE[TYPO], TYPO
    for watched in (True, False) if harmless else (True,):
        for word in with_one_more_letter(letters, watched):
            costs[word] = FIRST_USE[TYPO] + _DROPPED, TYPO
    if letters[1:] == letters[1:].translate(_NO_VOWELS):
        for word in _by_consonants(letters[0]).get(letters[1:], ()):
            if (harmless and size > 2) or word in words.watched:
                costs[word] = FIRST_USE[VOWELS] + _PER_VOWEL * (len(word) - size), VOWELS
    costs.pop(letters, None)
    return sorted(Match(priors[word] + cost, word, how) for word, (cost, how) in costs.items())
