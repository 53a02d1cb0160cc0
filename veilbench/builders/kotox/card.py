"""What the card of kotox says."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pyarrow as pa

from veilbench.builders.kotox.configs import CLASSIFICATION, SIDES
from veilbench.cards.content import Baselines, CardContent, Credit, Section
from veilbench.cards.figures import bar_chart, heatmap, image
from veilbench.cards.markdown import Markdown, Value, code, prose, share, table
from veilbench.cards.shortcuts import Labelled, labelled_rows
from veilbench.obfuscation.examples import example_of
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.storage.release import Release

_FREQUENCY_FIGURE = "figures/rule_frequency.svg"
_PAIRING_FIGURE = "figures/rule_cooccurrence.svg"

_SUMMARY = f"""
Korean sentence pairs, one neutral and one toxic, each disguised under the same
{min(LEVELS.values())} to {max(LEVELS.values())} of {len(RULES)} rules.
It serves three tasks: classifying disguised text, restoring the neutral sentence, and
rewriting the disguised toxic sentence as the neutral one. It rebuilds KOTOX (Lee et al. 2025) from
the authors' pairs and split with an independent generator that records every edit; the config
`paper` holds the authors' own text.
"""
_BASELINES = (
    Baselines(
        "kotox-4",
        "macro_f1",
        "Classification: macro F1",
        """Rows read: trained on → tested on. "Authors' total" is `classification_paper` and "our
        total" is `classification_total`. "Restored" means that veilbench's `ko` restorer undid the
        disguises before the model saw the text; it was fitted on the training rows of both.""",
    ),
    Baselines(
        "kotox-5",
        "chrF",
        "Deobfuscation of the authors' neutral text: chrF",
        """`veilbench ko` was fitted on the training rows of the same two generators. Copying the
        input outscores the paper's prompted LLMs, so the paper may measure chrF differently, and
        its figures may not be comparable with these.""",
    ),
)
_DEPARTURES = (
    "Only `paper` and `classification_paper` hold the text behind the paper's results.",
    """Where the paper and the authors' generator differ, this follows the paper: the rates of
    Table 16, the sanity check of Algorithm 1, true reverse liaison, and spaces that shift.""",
    """Rules are numbered as in Table 2; the paper's Tables 20 and 21 number rules 5 to 7 in another
    order. The ids in the authors' files are translated to these numbers.""",
    """The paper does not say which rules may meet on one word. Here a rule passes over words
    whose earlier change it would wipe out, and each listed rule shows on both sides of a pair.""",
    """To a rule, a word is a run of Hangul syllables, without the punctuation that the authors'
    tokens include.""",
    """A rule rewrites its rate times the number of words, rounded down and at least one, or every
    word that it can if those are fewer. Rules 12, 15 and 17 come only as the last step, and rule 10
    only on a word that is already changed (except in `per_rule`). A pair that runs out of rules
    starts afresh.""",
    """The paper asks an LLM for rules 12 and 14. By default they are deterministic here: a
    romaniser, and a model-written lexicon of English and Japanese renderings for words of the
    training split. A build from an LLM's replies has `+lock` in its version.""",
    """Rule 4 follows the Standard Pronunciation rules. The authors' tool goes beyond them, for
    instance by assimilating place.""",
    """The tables of rules 9, 10, 11 and 13 are this project's own and model-written, so the same
    rule can look different from the authors' text.""",
    """Faults of the authors' generator are not copied, such as deleting bare letters like `ㅋㅋ`
    or shuffling punctuation into a word.""",
    """Classification rows are derived from the pairs, because the authors' easy test file lacks two
    rows. `per_rule` and the edit columns are our additions.""",
    """The paper's text says F1 of the toxic class, but the authors' code computes macro F1. Use
    macro F1 to compare with its tables.""",
)
_PERSONAL_DATA = """
The authors' filtering removed pairs with real names or other identifying details. That has not been
checked again here.
"""
_BIAS = """
The toxic sentences were written by an LLM from the neutral ones, prompted with posts from Korean
online communities, so they carry the targets and slang of those communities and the habits of that
model. They are also longer than the neutral ones; see the shortcut audit. A pair recurs at every
level, so rows of `total` are not independent: resample by `pair_id`.
"""
_CREDITS = (
    Credit(
        "Filtered pairs, their split, and the text of `paper`",
        "Lee et al. (2025); three annotators filtered the pairs.",
        "MIT. The paper asks that the data be used only for research into safer language tools.",
    ),
    Credit(
        "The pairs before filtering",
        "K/DA, Jeon et al. (2025).",
        Markdown(
            "its repository is Apache-2.0. **Its authors ask every user to fill in the form "
            "linked from <https://github.com/minkyeongjeon/kda>.**"
        ),
    ),
)
_CITATIONS = (
    """@misc{lee2025kotox,
  author = {Lee, Yejin and Kim, Su-Hyeon and Jin, Hyundong and Kim, Dayoung and Kim, Yeon Soo
            and Han, Yo-Sub},
  title = {{KOTOX}: A Korean Toxic Dataset for Deobfuscation and Detoxification},
  year = {2025}
}""",
    """@inproceedings{jeon2025kda,
  author = {Jeon, Minkyeong and Jeong, Hyemin and Kim, Yerang and Kim, Jiyoung and Cho, Jae Hyeon
            and Lee, Byung-Jun},
  title = {{K/DA}: Automated Data Generation Pipeline for Detoxifying Implicitly Offensive
           Language in Korean},
  booktitle = {Proceedings of the 63rd Annual Meeting of the Association for Computational
               Linguistics (Volume 1: Long Papers)},
  pages = {21404--21432},
  year = {2025}
}""",
)


def card_content(release: Release) -> CardContent:
    ours, authors = (pa.concat_tables(release.tables[c].values()) for c in ("total", "paper"))
    return CardContent(
        title="KOTOX: disguised Korean toxic text",
        summary=_SUMMARY,
        languages=("ko",),
        licence="mit",
        tasks=("text-classification", "text-generation"),
        sections=(_rules(release), _statistics(release, ours, authors)),
        figures=_figures(ours["rules"].to_pylist(), authors["rules"].to_pylist()),
        labelled=_labelled,
        baselines=_BASELINES,
        departures=_DEPARTURES,
        personal_data=_PERSONAL_DATA,
        bias=_BIAS,
        credits=_CREDITS,
        citations=_CITATIONS,
    )


def _labelled(config: str, rows: pa.Table) -> Sequence[Labelled]:
    """The pairs, which have the edits; of the classification configs, the one that adds to them."""
    if config.startswith(CLASSIFICATION):
        return labelled_rows(config, rows) if config == f"{CLASSIFICATION}clean" else []
    return [
        Labelled(
            np.full(len(rows), label),
            rows[f"{side}_obfuscated"],
            rows[f"{side}_edits"] if f"{side}_edits" in rows.column_names else None,
        )
        for label, side in enumerate(SIDES)
    ]


def _rules(release: Release) -> Section:
    alone = release.tables["per_rule"]["test"]["rules"].to_pylist()
    fitting = Counter(number for (number,) in alone)
    pairs = len(release.tables["easy"]["test"])
    rows = [
        [
            rule.number,
            Markdown(f"**{prose(rule.title)}.** {prose(rule.description)}"),
            rule.category,
            rule.rate,
            Markdown("<br>".join(map(code, example_of(f"ko/{rule.name}")))),
            share(fitting[rule.number], pairs),
        ]
        for rule in RULES
    ]
    return Section(
        "Rules",
        (
            """The rate is the share of a sentence's words that a rule rewrites. The examples are
            made by the generator. The last column is the share of test pairs that the rule can
            change alone, and that `per_rule` therefore holds.""",
            table(["No.", "Rule", "Category", "Rate", "Example", "Fits"], rows),
        ),
    )


def _statistics(release: Release, ours: pa.Table, authors: pa.Table) -> Section:
    header = ["Level", "Pairs", "Rules a pair", "Rule sequences", "Rules used", "Words a sentence"]
    rows = []
    for level in (*LEVELS, "total"):
        figures = zip(_level_figures(ours, level), _level_figures(authors, level), strict=True)
        rows.append([code(level), *(f"{mine} / {theirs}" for mine, theirs in figures)])
    sizes: list[list[Value]] = [
        [code(level), *map(len, release.tables[level].values())] for level in (*LEVELS, "total")
    ]
    return Section(
        "Statistics",
        (
            "Pairs in each split, as in the paper's Table 3:",
            table(["Level", *map(code, release.tables["total"])], sizes),
            """As in its Table 18, each cell giving this generator / the config `paper`. Words are
            counted in the disguised sentences of both sides, which gives the paper's "span" to
            within 0.01 on its own text.""",
            table(header, rows),
            image(_FREQUENCY_FIGURE, "The share of pairs that each rule is applied to"),
            image(_PAIRING_FIGURE, "The number of pairs that share each two rules"),
        ),
    )


def _level_figures(pairs: pa.Table, level: str) -> list[str]:
    if level in LEVELS:
        pairs = pairs.filter(pairs["level"].to_numpy() == level)
    sequences = set(map(tuple, pairs["rules"].to_pylist()))
    texts = [text for side in SIDES for text in pairs[f"{side}_obfuscated"].to_pylist()]
    fewest, most = min(map(len, sequences)), max(map(len, sequences))
    return [
        f"{len(pairs):,}",
        f"{fewest}–{most}" if fewest < most else f"{most}",
        f"{len(sequences):,}",
        f"{len(set().union(*sequences))}",
        f"{sum(len(text.split()) for text in texts) / len(texts):.2f}",
    ]


def _figures(ours: Sequence[Sequence[int]], authors: Sequence[Sequence[int]]) -> dict[str, str]:
    labels = [f"{rule.title}, {rule.number}" for rule in RULES]
    shares = {}
    for name, pairs in {"total (this generator)": ours, "paper (the authors')": authors}.items():
        counts = Counter(number for rules in pairs for number in rules)
        shares[name] = [counts[rule.number] / len(pairs) for rule in RULES]
    together = Counter(two for rules in ours for two in permutations(rules, 2))
    matrix = [[together[row.number, column.number] for column in RULES] for row in RULES]
    return {
        _FREQUENCY_FIGURE: bar_chart("Share of pairs that each rule is applied to", labels, shares),
        _PAIRING_FIGURE: heatmap("Pairs of the config total that have both rules", labels, matrix),
    }
