"""What the card of human_obf says."""

from collections import Counter
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from veilbench.builders.human_obf.configs import LANGUAGE_NAMES, REFERENCES, SOURCE_NAMES
from veilbench.builders.human_obf.kinds import KINDS, NONE
from veilbench.cards.content import Baselines, CardContent, Credit, Section
from veilbench.cards.markdown import Value, code, codes, prose, table
from veilbench.storage.release import Release

_SUMMARY = """
Abuse in disguises that people wrote, from four published sets in one schema. A disguised case has
its undisguised original, where a true pair exists, and the word-level edits between the two. The
undisguised cases are kept too, hateful and harmless. The sentences are templates written by experts
and filled in with the names of groups: they are not text found in the wild.
"""
_INTENDED_USE = """
Measuring how detectors and restorers cope with disguises that no generator made. Fit and tune on
`validation` only, and resample by `template`, since the cases of one template are near copies. The
sentences are short and simple, so a good score does not promise one on real posts. It is not for
writing abuse, for evading moderation, or for judging any person.
"""
_SPLITS = (
    """`validation` holds the even templates and `test` the odd ones. In `en_emoji` a template
    includes its perturbations. In `en_words` an entry is in `validation` when its SHA-256 is even,
    so two spellings of one word can fall on different sides.""",
    """A respelling is a template of its own, with its own number. So the `original` of a `test`
    case may be an undisguised case of `validation`. No disguised template is in both, but a
    detector trained on `validation` has seen some of the sentences behind the disguises.""",
)
_PAIRING = (
    """The sources link a respelled case to its original, but the link often names a paraphrase or
    another sentence. So each pair is aligned, and kept only if every word that differs is a
    respelling of the case's kind. Where the two also differ in punctuation or capitals, `original`
    follows `text`. A `rebuilt` original is a sentence that the source does not hold. Under `wrong`
    and `missing`, `original` is null and `edits` is empty. The checks are rules, and no native
    speaker has read the pairs.""",
    """HatemojiCheck's "no emoji" twin of an emoji spelling is itself in leetspeak. Reading its
    digits as letters gives the original of both. Its harmless emoji spellings have no twin.""",
    """In `en_words` a canonical form is often only the root of the entry, as `fool` is of
    `f00lish`. Those entries have the kind `root` and no `original`; `canonical` keeps their forms.
    Rules of spelling tell them from respellings, and a doubtful entry counts as `root`.""",
)
_BASELINES = (
    Baselines(
        "human-restoration",
        "exact_percent",
        "Restoration: percent of true pairs restored exactly",
        """On `test`, by config and kind, with intervals that resample templates. veilbench's
        restorers may have been fitted on `validation`. "By language" is the method named after
        the config. "HateCheck as linked" trusts every link of the source.""",
    ),
    Baselines(
        "harm",
        "changed_percent",
        "Harm: percent of honest texts changed",
        """What the same restorers do to text that hides nothing. The first rows are not from this
        corpus. People wrote most of them, so a few changes undo a real disguise or a typo.""",
    ),
    Baselines(
        "human-detection",
        "recall",
        "Detection: recall on the hateful true pairs",
        """On the original, on the disguised text, and after veilbench's restorer. The n-grams are
        a stand-in, trained on undisguised `validation` cases.""",
    ),
    Baselines(
        "human-detection",
        "false_alarm_rate",
        "Detection: false alarms on harmless cases",
        "Many of these cases were written to mislead a detector.",
    ),
)
_DEPARTURES = (
    "The suites were published as test sets alone. The two splits are ours.",
    "Outer white space is removed, and the Multilingual HateCheck annotators' votes are left out.",
    "A case filed as a swap that drops a letter, or the reverse, gets the kind that it shows.",
)
_PERSONAL_DATA = "None is expected: the cases were written as tests, and are nobody's posts."
_BIAS = """
Each suite covers a few protected groups and its authors' idea of a disguise. `label` is the
suite's gold label for hate, so profanity, and abuse of anyone outside a protected group, count as
neutral. Every respelled sentence outside `en_emoji` is hateful, and every entry of `en_words` is
labelled toxic: do not train a detector on the disguised rows. Hindi is in Latin letters.
"""
_CREDITS = (
    Credit(
        "HateCheck",
        "Röttger, Vidgen, Nguyen, Waseem, Margetts and Pierrehumbert (2021).",
        "CC BY 4.0.",
    ),
    Credit(
        "Multilingual HateCheck",
        "Röttger, Seelawi, Nozza, Talat and Vidgen (2022); written by native-speaking experts.",
        "CC BY 4.0.",
    ),
    Credit("HatemojiCheck", "Kirk, Vidgen, Röttger, Thrush and Hale (2021).", "CC BY 4.0."),
    Credit("English profanities and their canonical forms", "Surge AI.", "MIT."),
)
_CITATIONS = (
    """@misc{rottger2021hatecheck,
  author = {Röttger, Paul and Vidgen, Bertie and Nguyen, Dong and Waseem, Zeerak and
            Margetts, Helen and Pierrehumbert, Janet},
  title = {HateCheck: Functional Tests for Hate Speech Detection Models},
  year = {2021}
}""",
    """@misc{rottger2022multilingual,
  author = {Röttger, Paul and Seelawi, Haitham and Nozza, Debora and Talat, Zeerak and
            Vidgen, Bertie},
  title = {Multilingual HateCheck: Functional Tests for Multilingual Hate Speech Detection Models},
  year = {2022}
}""",
    """@misc{kirk2021hatemoji,
  author = {Kirk, Hannah Rose and Vidgen, Bertram and Röttger, Paul and Thrush, Tristan and
            Hale, Scott A.},
  title = {Hatemoji: A Test Suite and Adversarially-Generated Dataset for Benchmarking and
           Detecting Emoji-based Hate},
  year = {2021}
}""",
    """@misc{surge_profanity,
  author = {{Surge AI}},
  title = {Profanity list},
  howpublished = {github.com/surge-ai/profanity}
}""",
)


def card_content(release: Release) -> CardContent:
    cases = {config: pa.concat_tables(splits.values()) for config, splits in release.tables.items()}
    return CardContent(
        title="Disguises that people wrote",
        summary=_SUMMARY,
        languages=tuple(LANGUAGE_NAMES),
        licence="cc-by-4.0",
        tasks=("text-classification", "text-generation"),
        sections=(_counts(cases), _kinds(cases), _pairs(cases), Section("Splits", _SPLITS)),
        intended_use=_INTENDED_USE,
        baselines=_BASELINES,
        departures=_DEPARTURES,
        personal_data=_PERSONAL_DATA,
        bias=_BIAS,
        credits=_CREDITS,
        citations=_CITATIONS,
    )


def _counts(cases: Mapping[str, pa.Table]) -> Section:
    header = ["Config", "Source", "Templates", "Plain, neutral", "Plain, toxic", "Disguised"]
    lines: list[list[Value]] = []
    for config, rows in cases.items():
        plain = Counter(rows.filter(pc.field("kind") == NONE)["label"].to_pylist())
        disguised = len(rows) - plain.total()
        templates = pc.count_distinct(rows["template"]).as_py()
        paired = disguised - rows["original"].null_count
        lines.append(
            [code(config), SOURCE_NAMES[config], templates, plain[0], plain[1], disguised, paired]
        )
    return Section(
        "Statistics", ("Cases in both splits:", table([*header, "With an original"], lines))
    )


def _kinds(cases: Mapping[str, pa.Table]) -> Section:
    counts = {config: Counter(rows["kind"].to_pylist()) for config, rows in cases.items()}
    lines: list[list[Value]] = [
        [
            code(name),
            prose(kind.description),
            "all" if len(configs) == len(cases) else codes(configs),
            sum(counts[config][name] for config in configs),
        ]
        for name, kind in KINDS.items()
        if (configs := [config for config in cases if counts[config][name]])
    ]
    return Section("Kinds of disguise", (table(["Kind", "Meaning", "Configs", "Cases"], lines),))


def _pairs(cases: Mapping[str, pa.Table]) -> Section:
    meanings = [[code(name), prose(meaning)] for name, meaning in REFERENCES.items()]
    lines: list[list[Value]] = []
    for config, rows in cases.items():
        counts = Counter(rows["reference"].to_pylist())
        lines.append([code(config), *(counts[name] for name in REFERENCES)])
    return Section(
        "How the originals were found",
        (
            _PAIRING[0],
            table([code("reference"), "Meaning"], meanings),
            table(["Config", *map(code, REFERENCES)], lines),
            *_PAIRING[1:],
        ),
    )
