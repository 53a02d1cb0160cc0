"""How well `ko` restores Korean from outside KOTOX: `python -m benchmarks.korean_quality`.

The respelling here shares no table or code with the one that the restorer is fitted on. It follows
the style of reviews that are written to defeat machine translation.
"""

import sys
from itertools import pairwise
from random import Random

import veilbench
from veilbench.builders.korean_comments import read_comments
from veilbench.eval.text_metrics import chrf
from veilbench.text.hangul import FINALS, INITIALS, LETTERS_OF, SYLLABLE_OF


def _table(rows: str) -> dict[str, str]:
    return {row[0]: row[1:] for row in rows.split()}


_INITIALS = _table("ㄱㄲㅋ ㄷㄸㅌ ㅂㅃㅍ ㅅㅆ ㅈㅉㅊ ㅊㅉ ㅋㄲ ㅌㄸ ㅍㅃ ㄲㅋㄱ ㄸㅌㄷ ㅆㅅ ㅉㅊ")
_VOWELS = _table(
    "ㅏㅑㅘ ㅓㅕㅝ ㅗㅛㅛㅚ ㅜㅠㅠㅡ ㅡㅢㅜ ㅣㅟㅢ ㅐㅔㅒㅙ ㅔㅐㅖㅞ ㅕㅓ ㅛㅗ ㅘㅏ ㅚㅙㅞ ㅢㅟ"
)
_FINALS = _table("ㄱㄲㅋㄳㄺ ㄴㄵㄶ ㄹㄺㄻㄼㅀ ㅁㄻ ㅂㅍㅄㄼ ㅅㅆㄷㅈㅊㅌ ㅆㅅㄷㅈㅊ ㄶㄴ ㅄㅂㅍ")


def respell(text: str, random: Random) -> str:
    """Move half of the finals that can move, then swap each letter six times in ten."""
    letters = [list(LETTERS_OF.get(character, ())) for character in text]
    for one, after in pairwise(letters):
        can_move = one and after and after[0] == "ㅇ" and one[2] in INITIALS and one[2] != "ㅇ"
        if can_move and random.random() < 0.5:
            after[0], one[2] = one[2], ""
    for syllable in filter(None, letters):
        for place, table in enumerate((_INITIALS, _VOWELS, _FINALS)):
            if random.random() < 0.6:
                syllable[place] = random.choice(table.get(syllable[place], [syllable[place]]))
        if not syllable[2] and random.random() < 0.35:
            syllable[2] = random.choice(FINALS[1:])
    pairs = zip(letters, text, strict=True)
    return "".join(SYLLABLE_OF[tuple(new)] if new else old for new, old in pairs)


def dense_sets(comments: list[str]) -> dict[str, list[str]]:
    random = Random(17)
    hard = veilbench.obfuscate_batch(comments, "ko/hard", rate=1.0, seed=17)
    return {
        "ko/hard on every word": [result.text for result in hard],
        "respelled by sound": [respell(comment, random) for comment in comments],
    }


def main(split: str = "test") -> None:
    comments = getattr(read_comments(), split)
    everything = []
    for name, texts in dense_sets(comments).items():
        restored = [result.text for result in veilbench.restore_batch(texts, "ko")]
        everything += restored
        print(f"{name}: chrF {chrf(texts, comments):.1f} to {chrf(restored, comments):.1f}")
    print(f"both: chrF {chrf(everything, comments * 2):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
