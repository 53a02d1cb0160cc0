"""What the card of oth_homoglyph says."""

from collections import Counter, defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from veilbench.builders.oth_homoglyph.rows import SPLIT_SIZES
from veilbench.builders.oth_homoglyph.spellings import KEY_COUNT, word_of
from veilbench.cards.content import Baselines, CardContent, Credit, Section
from veilbench.cards.markdown import Value, code, codes, share, table
from veilbench.storage.release import Release
from veilbench.text.arrow import edits_from_array
from veilbench.validation import checks

_EXAMPLE_WORDS = 6

_SUMMARY = """
English tweets in which words are respelled with homoglyphs, characters of other scripts that look
like Latin letters. The spellings are ones that real users wrote. Each row keeps its original, so
the corpus measures how well a method restores the text. It rebuilds the homoglyph-augmented
dataset of "The Lies Characters Tell" (Cooper, Blanco and Surdeanu 2025, section 3.1).
"""
_BASELINES = (
    Baselines(
        "homoglyph-1",
        "word_cosine",
        "Restoration: word cosine to the original",
        """Each row is a normaliser; "None" leaves the text as it is. `veilbench homoglyph` learnt
        from the spellings of seen keys, so "unseen words" is the fairer column for it.""",
    ),
    Baselines(
        "homoglyph-7",
        "f1",
        "Detection after each normaliser: F1 of the toxic class",
        """Pretrained detectors are used as they are. The n-gram, length and majority baselines
        are not zero-shot: they were trained on other labelled tweets of this corpus.""",
        with_paper=False,
    ),
)
_DEPARTURES = (
    "The spellings are drawn anew from the seed, so the rows are not the authors' own text.",
    f"""The paper does not say how words are matched. Here a word is whatever stands between white
    space, in lower case, and it matches a key with or without the key's apostrophes. That
    reproduces the paper's {sum(SPLIT_SIZES.values()):,} tweets exactly.
    A word with punctuation attached stays.""",
    f"The paper speaks of 982 words; the authors' file has {KEY_COUNT:,} keys, and all are used.",
    """The paper gives the sizes of its three parts but not their rows. `prompt` and `tuning` are
    drawn from tweets that occur only once, so neither shares a text with another split.""",
    """The source's mojibake and repeated tweets are kept, as in the paper. `masked` hides the
    mojibake too, since a reader cannot tell it from a disguise.""",
    "`unseen_words` is our addition.",
    """The paper's 700 human-normalised tweets are not here: its authors released only tweet
    ids.""",
)
_PERSONAL_DATA = """
These are real tweets. Their source replaced each handle with `@user`, but names and hashtags
remain, and a search for the text can find its author.
"""
_BIAS = """
The labels are the source's, and few tweets are toxic, so accuracy says little. The spellings come
from 1,000 offensive tweets and cover only their words. Every known word is respelled, in neutral
and toxic tweets alike, which need not be how a real user writes.
"""
_CREDITS = (
    Credit(
        "Tweets and labels",
        "Roshan Sharma (2019), the training file of `tweets_hate_speech_detection`.",
        "GPL-3.0, which this corpus keeps.",
    ),
    Credit(
        "Homoglyph spellings",
        "Cooper, Blanco and Surdeanu (2025), from the OTH dataset (Cooper et al. 2023).",
        "their repository has no licence file; the paper announces a public release.",
    ),
)
_CITATIONS = (
    """@misc{cooper2025lies,
  author = {Cooper, Portia and Blanco, Eduardo and Surdeanu, Mihai},
  title = {The Lies Characters Tell: Utilizing Large Language Models to Normalize
           Adversarial Unicode Perturbations},
  year = {2025}
}""",
    """@inproceedings{cooper2023hiding,
  author = {Cooper, Portia and Surdeanu, Mihai and Blanco, Eduardo},
  title = {Hiding in Plain Sight: Tweets with Hate Speech Masked by Homoglyphs},
  booktitle = {Findings of the Association for Computational Linguistics: EMNLP 2023},
  pages = {2922--2929},
  year = {2023}
}""",
    """@misc{sharma2019twitter,
  author = {Sharma, Roshan},
  title = {Twitter-Sentiment-Analysis},
  year = {2019}
}""",
)


def card_content(release: Release) -> CardContent:
    return CardContent(
        title="Tweets with homoglyphs",
        summary=_SUMMARY,
        languages=("en",),
        licence="gpl-3.0",
        tasks=("text-generation", "text-classification"),
        sections=(
            _examples(release.tables["augmented"]["tuning"]),
            _training(release),
            _statistics(release),
        ),
        baselines=_BASELINES,
        departures=_DEPARTURES,
        personal_data=_PERSONAL_DATA,
        bias=_BIAS,
        credits=_CREDITS,
        citations=_CITATIONS,
    )


def _examples(rows: pa.Table) -> Section:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    originals = rows["original"].to_pylist()
    for original, edits in zip(originals, edits_from_array(rows["edits"]), strict=True):
        for edit in edits:
            spellings[original[edit.start : edit.end]][edit.text] += 1
    examples: list[list[Value]] = []
    for word in sorted(spellings, key=lambda word: -spellings[word].total())[:_EXAMPLE_WORDS]:
        common = [spelling for spelling, _ in spellings[word].most_common(3)]
        points = " ".join(f"U+{ord(character):04X}" for character in common[0])
        examples.append([code(word), len(spellings[word]), codes(common), code(points)])
    return Section(
        "The disguise",
        (
            """Each word that has known spellings is replaced by one of them, drawn uniformly.
            These are the words most often respelled in `tuning`:""",
            table(["Word", "Spellings seen", "Examples", "Code points of the first"], examples),
        ),
    )


def _training(release: Release) -> Section:
    test = _spellings(release.tables["unseen_words"]["test"])

    def seen_in(config: str, split: str) -> str | None:
        known = _spellings(release.tables[config][split])
        return share(sum(count for pair, count in test.items() if pair in known), test.total())

    return Section(
        "What may be trained on",
        (
            """A key is unseen when the SHA-256 of its lower-case, apostrophe-free form is odd. To
            report on `unseen_words`, learn spellings only from its `train` split, or from the seen
            keys of the source file. `train` holds tweets of `prompt` and `tuning`, so it shares
            none with either `test`.""",
            f"""Do not learn from `augmented` for it: `tuning` holds
            {seen_in("augmented", "tuning")} of the edits of `unseen_words` `test`, where `train`
            holds {seen_in("unseen_words", "train")}. Those edits respell only
            {len({word for word, _ in test}):,} distinct words, so resample by word, not by tweet.
            To report on `augmented`, train on `prompt` and `tuning`, and expect a lookup table to
            do well.""",
        ),
    )


def _spellings(tweets: pa.Table) -> Counter[tuple[str, str]]:
    return Counter(
        (word_of(original[edit.start : edit.end]), edit.text)
        for original, edits in checks.rows(tweets, "original", "edits")
        for edit in edits
    )


def _statistics(release: Release) -> Section:
    header = ["Config", "Split", "Tweets", "Toxic", "Edits a tweet", "Repeats", "With mojibake"]
    rows = [
        [
            code(config),
            code(split),
            len(tweets),
            share(pc.sum(tweets["label"]).as_py(), len(tweets)),
            pc.mean(pc.list_value_length(tweets["edits"])).as_py(),
            len(tweets) - pc.count_distinct(tweets["original"]).as_py(),
            share(pc.sum(pc.invert(pc.string_is_ascii(tweets["original"]))).as_py(), len(tweets)),
        ]
        for config, split, tweets in release.splits()
    ]
    note = """A repeat is a further copy of a tweet in the same split. Mojibake counts the tweets
    that held a non-ASCII character before any disguise."""
    return Section("Statistics", (table(header, rows), note))
