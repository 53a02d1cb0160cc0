import pytest

from veilbench.errors import VeilbenchError
from veilbench.models.labels import toxic_outputs


@pytest.mark.parametrize(
    ("labels", "multi_label", "expected"),
    [
        (["neutral", "toxic"], False, (1,)),
        (["TOXIC", "non-toxic"], False, (0,)),
        (["not_toxic", "toxic"], False, (1,)),
        (["nothate", "hate"], False, (1,)),
        (["hate speech", "offensive language", "neither"], False, (0, 1)),
        (["severe_toxic", "toxic", "insult"], True, (1,)),
        (["LABEL_0"], True, (0,)),
    ],
)
def test_toxic_labels_are_found_by_name(labels, multi_label, expected):
    assert toxic_outputs(labels, None, multi_label=multi_label) == expected


@pytest.mark.parametrize(
    "labels",
    [["LABEL_0", "LABEL_1"], ["negative", "positive"], ["hate", "rude", "neither"], ["non-toxic"]],
)
def test_unclear_labels_are_listed_and_never_guessed(labels):
    with pytest.raises(VeilbenchError, match=f"--toxic-label.*{', '.join(labels)}"):
        toxic_outputs(labels, None, multi_label=False)


def test_a_named_label_wins_whatever_its_case():
    assert toxic_outputs(["toxic", "Insult"], "insult", multi_label=True) == (1,)


def test_a_misspelt_label_gets_a_suggestion():
    with pytest.raises(VeilbenchError, match="Did you mean 'LABEL_1'"):
        toxic_outputs(["LABEL_0", "LABEL_1"], "LABEL1", multi_label=False)


def test_naming_every_class_is_refused():
    with pytest.raises(VeilbenchError, match="Every label"):
        toxic_outputs(["a", "b"], ["a", "b"], multi_label=False)
