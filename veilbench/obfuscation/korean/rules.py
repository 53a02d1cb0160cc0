"""What the 17 rules are. Data only, so that listing them loads no table."""

from typing import Literal, NamedTuple

LEVELS = {"easy": 2, "normal": 3, "hard": 4}
"""How many rules each level applies."""


class Rule(NamedTuple):
    """One row of Tables 2 and 16 of the KOTOX paper (Lee et al. 2025).

    `kind` says where the rule may stand among others: a `word` rule anywhere, an `overlay` rule
    only on words that are already changed, a `sentence` rule only as the last step.
    `follows` holds the rules whose words it may rewrite again. It leaves out the rules whose
    mark it would undo or hide, so that they stay visible. `combine` guards the one exception.
    """

    number: int
    name: str
    title: str
    category: Literal["phonological", "iconological", "transliteration", "syntactic", "pragmatic"]
    rate: float
    kind: Literal["word", "overlay", "sentence"]
    follows: tuple[int, ...]
    description: str
    example: str


_WORD_RULES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 16)

RULES = (
    Rule(
        number=1,
        name="initial_replacement",
        title="Initial consonant replacement",
        category="phonological",
        rate=0.5,
        kind="word",
        follows=(2, 3, 4, 5, 6, 7, 8, 13),
        description="A plain initial consonant becomes tense or aspirated.",
        example="정말 바보 같다",
    ),
    Rule(
        number=2,
        name="vowel_replacement",
        title="Medial vowel replacement",
        category="phonological",
        rate=0.3,
        kind="word",
        follows=(1, 3, 4, 5, 6, 7, 8, 13),
        description="A vowel is swapped for one that sounds the same.",
        example="내 생각에 최악이네",
    ),
    Rule(
        number=3,
        name="final_replacement",
        title="Final consonant replacement",
        category="phonological",
        rate=0.5,
        kind="word",
        follows=(1, 2, 6, 7, 13),
        description="A final consonant is swapped for one that sounds the same.",
        example="정말 한심한 생각",
    ),
    Rule(
        number=4,
        name="resyllabification",
        title="Orthographic resyllabification",
        category="phonological",
        rate=0.5,
        kind="word",
        follows=(1, 2),
        description="A word is spelled the way it is pronounced.",
        example="한국인 같이 먹는다",
    ),
    Rule(
        number=5,
        name="initial_insertion",
        title="Initial consonant insertion",
        category="phonological",
        rate=0.3,
        kind="word",
        follows=(1, 2, 6, 13),
        description="A silent initial takes a copy of the final before it.",
        example="한국인 입맛에 별로",
    ),
    Rule(
        number=6,
        name="vowel_insertion",
        title="Medial vowel insertion",
        category="phonological",
        rate=0.5,
        kind="word",
        follows=(1, 2, 3, 5, 7, 8, 13),
        description="A vowel gains a y or w glide.",
        example="너 진짜 바보다",
    ),
    Rule(
        number=7,
        name="final_insertion",
        title="Final consonant insertion",
        category="phonological",
        rate=0.5,
        kind="word",
        follows=(1, 2, 3, 5, 6, 13),
        description="An open syllable gains a final, usually a copy of the next initial.",
        example="바깥 날씨가 나쁘다",
    ),
    Rule(
        number=8,
        name="liaison",
        title="Liaison",
        category="phonological",
        rate=0.3,
        kind="word",
        follows=(),
        description="A final moves into the next syllable, or an initial into the one before.",
        example="바보 같은 할아버지",
    ),
    Rule(
        number=9,
        name="lookalike",
        title="Hangul look-alike",
        category="iconological",
        rate=0.3,
        kind="word",
        follows=(13,),
        description="A syllable is swapped for a character of similar shape.",
        example="귀여운 멍멍이 대장",
    ),
    Rule(
        number=10,
        name="cross_script",
        title="Cross-script substitution",
        category="iconological",
        rate=0.5,
        kind="overlay",
        follows=(1, 2, 3, 4, 5, 6, 7, 8, 13),
        description="A syllable is broken up and one letter becomes a similar foreign glyph.",
        example="이 바보야 그만해",
    ),
    Rule(
        number=11,
        name="rotation",
        title="Rotation-based variation",
        category="iconological",
        rate=0.3,
        kind="word",
        follows=(13,),
        description="Syllables are turned through 90 or 180 degrees.",
        example="눈물 나는 논문",
    ),
    Rule(
        number=12,
        name="latin",
        title="Phonetic substitution (Latin)",
        category="transliteration",
        rate=0.5,
        kind="sentence",
        follows=(1, 2, 5, 6, 7, 13),
        description="Part of a word is spelled by sound in Latin letters.",
        example="게시판 완전 망했다",
    ),
    Rule(
        number=13,
        name="hanja",
        title="Phonetic substitution (CJK)",
        category="transliteration",
        rate=0.3,
        kind="word",
        follows=(),
        description="A syllable becomes a common Chinese character with that reading.",
        example="수상한 남자 조심해",
    ),
    Rule(
        number=14,
        name="semantic",
        title="Semantic substitution",
        category="transliteration",
        rate=0.5,
        kind="word",
        follows=(),
        description="A word becomes its English or Japanese translation, written in Hangul.",
        example="친구가 정말 바보야",
    ),
    Rule(
        number=15,
        name="spacing",
        title="Spacing perturbation",
        category="syntactic",
        rate=0.5,
        kind="sentence",
        follows=_WORD_RULES,
        description="Spaces shift, appear inside words or vanish.",
        example="화장실 더럽고 별로",
    ),
    Rule(
        number=16,
        name="anagram",
        title="Syllable anagram",
        category="syntactic",
        rate=0.3,
        kind="word",
        follows=(1, 5, 6, 7, 13),
        description="The inner syllables of a word change places.",
        example="오랜만에 외국여행을 망쳤다",
    ),
    Rule(
        number=17,
        name="symbols",
        title="Symbol/emoji insertion",
        category="pragmatic",
        rate=0.5,
        kind="sentence",
        follows=_WORD_RULES,
        description="Hearts, stars, brackets and emoticons are put around words.",
        example="돈을 막 쓰는 바보",
    ),
)
