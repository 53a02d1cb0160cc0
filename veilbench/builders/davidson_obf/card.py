"""What the card of davidson_obf says."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from veilbench.builders.davidson_obf.balance import (
    AUC_TOLERANCE,
    EDIT_COUNT_SHARES,
    LEAST_DISGUISED,
)
from veilbench.builders.davidson_obf.configs import BALANCED
from veilbench.builders.davidson_obf.targets import SHORTEST_SCORED_WORD, THRESHOLD
from veilbench.cards.content import Baselines, CardContent, Credit, Section
from veilbench.cards.figures import bar_chart, image
from veilbench.cards.markdown import code, prose, share, table
from veilbench.obfuscation.english.policies import PAPER_TECHNIQUES, POLICIES
from veilbench.obfuscation.examples import example_of
from veilbench.obfuscation.recipes import RECIPES
from veilbench.storage.layout import LABEL_NAMES
from veilbench.storage.release import Release
from veilbench.text.arrow import edits_from_array
from veilbench.validation.checks import label_auc

_TECHNIQUES_FIGURE = "figures/technique_frequency.svg"
_INTENSITY_BINS = {"0": 0, "1": 1, "2–3": 2, "4 or more": 4}

_SUMMARY = f"""
English tweets, half toxic and half neutral, in which the offensive words are disguised by
{len(PAPER_TECHNIQUES)} techniques.
Every config has the same rows in the same splits, so the drop in a classifier's score
from `clean` to another config is the cost of that disguise. It rebuilds the benchmark of
"Robustness Evaluation of Hate Speech Detection Models Under Structured Adversarial Obfuscation"
from the tweets of Davidson et al. (2017).
"""
_BASELINES = (
    Baselines(
        "davidson-6",
        "f1",
        "Trained on clean text: F1 of the toxic class",
        """Every model here was trained on `clean` alone, and each row names its test set.
        "Restored" means that veilbench's `en` restorer undid the disguises before the model saw
        the text. That restorer was fitted on this generator's training rows, so expect less of it
        on people's own disguises. The majority class answers toxic for every tweet: a model below
        it is worse than none.""",
    ),
    Baselines(
        "davidson-7",
        "f1",
        "Trained on clean text, one technique at a time: F1 of the toxic class",
        "The same models, trained on `clean` alone, on each technique's test split.",
    ),
    Baselines(
        "davidson-8",
        "f1",
        "Trained on disguised text: F1 of the toxic class",
        """Rows read: trained on → tested on. Degradation is the change from clean to mixed test
        text, and recovery is what training on `mixed` wins back. `mixed → clean` shows its cost: a
        model can learn that a disguise means toxic.""",
    ),
    Baselines(
        "davidson-balanced",
        "f1",
        "Trained on balanced disguises: F1 of the toxic class",
        """Train on `balanced`: a disguise there says nothing about the label, so a model learns to
        read disguised text and keeps its score on clean text. Each row names its test set.
        `human_obf en` is HateCheck, to which these tweets transfer poorly.""",
    ),
)
_DEPARTURES = (
    """The paper gives neither its sample of toxic tweets nor its split, so these are our own. No
    seed changes them, and tweets that are equal after cleaning stay on one side of the split.""",
    """The paper does not describe its cleaning. Here HTML entities are decoded, and handles and
    links become `<user>` and `<url>`, which are never disguised.""",
    """Targets are chosen as in section 3.2, without looking at the label. The stopword list is our
    own. Detoxify's decisions are recorded in a lock file; the default lock comes from
    `unitary/toxic-bert`, its makers' copy on the Hub, whose weights were not compared with those
    that the `detoxify` package downloads.""",
    """The paper gives only examples of its substitution, phonetic and abbreviation tables. Ours are
    model-written, so a technique may be harder or easier here than in the paper.""",
    """The paper leaves the details of four techniques open. The three kinds of spacing are equally
    likely; masking hides up to half a word; elongation repeats at one or two places; composite
    passes over a step that would change nothing, and leaves spacing until last.""",
    """No edit makes a tweet begin with `=`, `+`, `-` or `@`, which a spreadsheet would run as a
    formula. A target that its technique cannot change stays, and `intensity` does not count it.""",
    f"""The paper prints the uniform policy as 0.17 six times, which sums to 1.02. Each technique
    has 1/{len(PAPER_TECHNIQUES)} here.""",
    "`realistic` keeps exactly the edits of `mixed`, so the two differ only by the abbreviations.",
    "`balanced` is our addition.",
)
_PERSONAL_DATA = """
These are real tweets. Handles, e-mail addresses and links are replaced, but names remain, `id`
leads to the row in the source, and a search for the text can find its author.
"""
_BIAS = """
Classifiers trained on these labels mark African American English as abusive more often than other
English; the source points to its authors' 2019 paper on this. The word list holds plain words for
groups of people, so neutral tweets about those groups are disguised too. Disguise still goes with
the toxic label far more often than with the neutral one: a model trained on any disguised config
but `balanced` can learn that in place of the meaning.
"""
_CREDITS = (
    Credit(
        "Tweets and labels",
        "Davidson, Warmsley, Macy and Weber (2017); labelled by CrowdFlower workers.",
        "MIT.",
    ),
    Credit(
        "List of offensive words",
        "Luis von Ahn's group, Carnegie Mellon University, from a copy at a fixed commit.",
        "none stated in the file.",
    ),
)
_CITATIONS = (
    """@inproceedings{davidson2017automated,
  author = {Davidson, Thomas and Warmsley, Dana and Macy, Michael and Weber, Ingmar},
  title = {Automated Hate Speech Detection and the Problem of Offensive Language},
  booktitle = {Proceedings of the International AAAI Conference on Web and Social Media},
  volume = {11},
  year = {2017}
}""",
    """@unpublished{anonymous_robustness,
  author = {Anonymous},
  title = {Robustness Evaluation of Hate Speech Detection Models Under Structured
           Adversarial Obfuscation},
  note = {ACL submission}
}""",
    """@misc{hanu2020detoxify,
  author = {Hanu, Laura and {Unitary team}},
  title = {Detoxify},
  year = {2020}
}""",
)


def card_content(release: Release) -> CardContent:
    mixed = pa.concat_tables(release.tables["mixed"].values())
    techniques = _techniques_by_policy(mixed)
    shares = {
        policy: [counts[name] / max(counts.total(), 1) for name in PAPER_TECHNIQUES]
        for policy, counts in techniques.items()
    }
    return CardContent(
        title="Davidson tweets under structured obfuscation",
        summary=_SUMMARY,
        languages=("en",),
        licence="mit",
        sections=(_examples(), _statistics(mixed, shares), _balance(release)),
        figures={
            _TECHNIQUES_FIGURE: bar_chart(
                "Share of each technique among a policy's edits", PAPER_TECHNIQUES, shares
            )
        },
        baselines=_BASELINES,
        departures=_DEPARTURES,
        personal_data=_PERSONAL_DATA,
        bias=_BIAS,
        credits=_CREDITS,
        citations=_CITATIONS,
    )


def _examples() -> Section:
    recipes = {name: f"en/{name}" for name in (*PAPER_TECHNIQUES, "mixed", "realistic")}
    rows = [
        [code(config), prose(RECIPES[recipe].description), code(example_of(recipe)[1])]
        for config, recipe in recipes.items()
    ]
    introduction = f"""A tweet's targets are its words that are on a list of offensive words, and
    those of {SHORTEST_SCORED_WORD} letters or more that the Detoxify model scores above
    {THRESHOLD}, in a tweet that it also scores above that.
    Each example is the generator's disguise of
    {code(example_of("en/mixed")[0])}."""
    return Section("Techniques", (introduction, table(["Config", "What it does", "Example"], rows)))


def _techniques_by_policy(mixed: pa.Table) -> dict[str, Counter[str]]:
    counts = {policy: Counter[str]() for policy in POLICIES}
    policies = mixed["policy"].to_pylist()
    for policy, edits in zip(policies, edits_from_array(mixed["edits"]), strict=True):
        counts[policy].update(edit.rules[0] for edit in edits)
    return counts


def _statistics(mixed: pa.Table, shares: Mapping[str, Sequence[float]]) -> Section:
    bins = np.digitize(mixed["intensity"].to_numpy(), list(_INTENSITY_BINS.values())) - 1
    labels = mixed["label"].to_numpy()
    intensity_rows = []
    for label, name in enumerate(LABEL_NAMES):
        counts = np.bincount(bins[labels == label], minlength=len(_INTENSITY_BINS)).tolist()
        cells = (f"{count:,} ({share(count, sum(counts))})" for count in counts)
        intensity_rows.append([name, sum(counts), *cells])
    tweets = Counter(mixed["policy"].to_pylist())
    policy_rows = [
        [
            code(policy),
            share(tweets[policy], len(mixed)),
            *(
                f"{found:.2f} / {weights[name]:.2f}"
                for name, found in zip(PAPER_TECHNIQUES, shares[policy], strict=True)
            ),
        ]
        for policy, weights in POLICIES.items()
    ]
    return Section(
        "Statistics",
        (
            "Tweets of `mixed`, both splits, by `intensity` in the paper's bins:",
            table(["Label", "Tweets", *_INTENSITY_BINS], intensity_rows),
            """Each policy's share of the tweets, and each technique's share of its edits, as
            measured / as set by the paper's Table 3:""",
            table(["Policy", "Tweets", *map(str.capitalize, PAPER_TECHNIQUES)], policy_rows),
            image(_TECHNIQUES_FIGURE, "The share of each technique under the three policies"),
        ),
    )


def _balance(release: Release) -> Section:
    rows = []
    for config, split, tweets in release.splits("mixed", BALANCED):
        disguised, labels = tweets["intensity"].to_numpy() > 0, tweets["label"].to_numpy()
        shares = (f"{disguised[labels == label].mean():.1%}" for label in (1, 0))
        rows.append([code(config), code(split), *shares, f"{label_auc(tweets, 'intensity'):.3f}"])
    counts = ", ".join(f"{count} ({part:.0%})" for count, part in enumerate(EDIT_COUNT_SHARES))
    header = ["Config", "Split", "Toxic, disguised", "Neutral, disguised", "AUC of the edit count"]
    return Section(
        "Training without the shortcut",
        (
            f"""In `mixed`, toxic tweets have more targets, so a disguise itself gives the label
            away. In `balanced`, each tweet draws its number of edits without regard to its label:
            {counts}. The edits go to its targets first and then to other content words, and a tweet
            with too few words gets fewer. Validation requires an AUC within {AUC_TOLERANCE} of 0.5
            and at least {LEAST_DISGUISED:.0%} of the rows disguised.""",
            table(header, rows),
        ),
    )
