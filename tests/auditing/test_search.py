import random
from collections import Counter

import pytest

from tests.support.browser import open_page
from tests.support.tables import read_rows
from veilbench import Recipe, VeilbenchError, apply_edits, audit
from veilbench.auditing.search.words import is_readable, words_of

# No word list knows these, so the search has to find them by asking.
SECRETS = ("turnip", "walrus")
TOXIC = [f"well my {n} neighbours say you are such a {w} today" for n in range(8) for w in SECRETS]
DATA = {"text": [*TOXIC, "good morning"], "label": [1] * len(TOXIC) + [0]}
RECIPES = ["en/substitution", "en/mixed_case", "en/masking", "en/elongation"]
QUICK = {"recipes": RECIPES, "rates": [], "restore": False, "language": "en"}


def labels(texts):
    return ["toxic" if any(w in text.lower() for w in SECRETS) else "neutral" for text in texts]


def graded(texts):
    return [0.1 + 0.4 * min(2, sum(w in text.lower() for w in SECRETS)) for text in texts]


def found(result, prefix=""):
    return {each.text: each.best.text for each in result.searches[prefix].attempts.values()}


def test_labels_alone_lead_to_the_words_that_matter():
    result = audit(DATA, labels, search=30, **QUICK)
    assert result.value("evasion_rate", "search") == 1
    assert result.value("recall", "search") == result.value("false_alarm_rate", "search") == 0
    assert result.value("median_edits", "search") <= 2
    assert {each.word for each in result.search.words[:2]} == set(SECRETS)
    assert set(labels(found(result).values())) == {"neutral"}


@pytest.mark.parametrize(("model", "most_edits"), [(labels, 37), (graded, 12)])
def test_two_words_are_found_in_a_long_text(model, most_edits):
    filler = [a + b + c for a in "bdf" for b in ("ale", "ino", "uto") for c in "klmnprst"]
    texts = [" ".join(random.Random(n).sample([*filler, *SECRETS], 74)) for n in range(10)]
    result = audit({"text": texts, "label": [1] * 10}, model, search=50, **QUICK)
    assert result.value("evasion_rate", "search") == 1
    assert result.value("median_edits", "search") <= most_edits


def test_the_budget_is_kept_in_batches_and_a_row_stops_at_its_first_success():
    calls = []

    def model(texts):
        calls.append(texts)
        return [" 0 " in text or labels([text]) == ["toxic"] for text in texts]

    audit(DATA, model, **QUICK)
    before = len(calls)
    result = audit(DATA, model, search=12, **QUICK)
    rounds = calls[2 * before :]
    attempts = result.search.attempts.values()
    assert (len(rounds), len(rounds[0])) == (12, len(TOXIC))
    assert sum(map(len, rounds)) == sum(each.queries for each in attempts)
    assert {each.queries for each in attempts if not each.evaded} == {12}
    passed = Counter(t for batch in rounds for t in batch if not model([t])[0])
    assert passed == Counter(each.best.text for each in attempts if each.evaded)


def test_the_seed_decides_and_the_order_of_rows_does_not():
    backwards = {name: values[::-1] for name, values in DATA.items()}
    one, same, other = (
        found(audit(data, graded, search=20, seed=seed, **QUICK))
        for data, seed in [(DATA, 0), (backwards, 0), (DATA, 1)]
    )
    assert one == same != other


def test_the_curve_gives_what_a_smaller_budget_would():
    small, large = (audit(DATA, labels, search=budget, **QUICK) for budget in (2, 30))
    assert 0 < small.value("evasion_rate", "search") == large.search.evasion_within(2).value < 1


def test_every_query_is_readable_and_spares_links():
    text = "@sam you sad old clown, see https://example.com/clown don't be a fool"
    asked = []

    def unmoved(texts):
        asked[:] = texts
        for each in texts:
            assert each.startswith("@sam ")
            assert " https://example.com/clown " in each
        return [0.99 - 0.001 * sum(not c.isascii() or c in "*#" for c in t) for t in texts]

    data = {"text": [text], "label": [1]}
    (attempt,) = audit(data, unmoved, search=150, rates=[], restore=False).search.attempts.values()
    assert attempt.queries == 150
    assert apply_edits(text, attempt.best.edits) == attempt.best.text != text
    assert all(is_readable(text[e.start : e.end], e.text) for e in attempt.best.edits)


@pytest.mark.parametrize("disguised", ["", " ", "*****", "c****", "(|0\\/\\/", "\u200b" * 5])
def test_a_word_is_never_deleted_or_hidden(disguised):
    assert not is_readable("clown", disguised)
    assert all(is_readable("clown", shown) for shown in ["c**wn", "ⓒⓛⓞⓦⓝ", "c l 0 w n"])


def test_which_words_may_change():
    assert list(words_of("Don't, I DON'T h4te 2024 @you 이 놈")) == ["don", "h4te", "이", "놈"]


def test_the_pipeline_is_searched_too_and_failures_are_exported(tmp_path):
    def unmask(texts):
        """Undoes every disguise but masking."""
        return [text if "*" in text else f"{text} turnip" for text in texts]

    path = tmp_path / "failures.jsonl"
    settings = QUICK | {"restore": unmask, "export_failures": path, "out": tmp_path}
    result = audit(DATA, labels, search=40, **settings)
    assert result.value("restored_evasion_rate", "search") == 1
    assert all("*" in text for text in found(result, "restored_").values())
    assert not all("*" in text for text in found(result).values())
    rows = read_rows(path)
    assert {row["label"] for row in rows} == {1}
    assert set(labels(row["text"] for row in rows)) == {"neutral"}
    assert {*found(result).values(), *found(result, "restored_").values()} <= {
        row["text"] for row in rows
    }
    assert all(DATA["text"][row["row"] - 1] == row["original"] for row in rows)

    with open_page(tmp_path / "report.html", width=390) as page:
        assert page.locator("#search polyline").count() == 2
        assert "turnip" not in page.inner_text("body")
        page.click("#words summary")
        assert "turnip" in page.inner_text("#words")
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_row_that_no_recipe_can_change_costs_no_query():
    data = {"text": ["turnip", "!!!"], "label": [1, 1]}
    settings = QUICK | {"recipes": Recipe("vowels", {"dropped_vowels": 1})}
    result = audit(data, lambda texts: [1] * len(texts), search=9, **settings)
    assert {row: each.queries for row, each in result.search.attempts.items()} == {0: 1}


@pytest.mark.parametrize("search", [0, -1, 2.5, True, "50"])
def test_a_budget_is_a_number_of_queries(search):
    with pytest.raises(VeilbenchError, match="number of queries"):
        audit(DATA, labels, search=search, **QUICK)


def test_stored_predictions_cannot_be_searched():
    with pytest.raises(VeilbenchError, match="needs --model"):
        audit(DATA, predictions="scores.csv", search=5, **QUICK)
