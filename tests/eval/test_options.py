"""Every option against every table: each is used or refused."""

import numpy as np
import pytest

from tests.support.openai_mock import openai_mock, rewriting
from veilbench import LLM, Endpoint, VeilbenchError
from veilbench.eval.annotated import Annotated
from veilbench.eval.checks import check_options
from veilbench.eval.loading import Named, Names, own_classifier, own_recipe, own_restorer
from veilbench.eval.options import Options
from veilbench.eval.own_prompts import read_prompts
from veilbench.eval.run import measure, open_tables
from veilbench.eval.systems import line_up
from veilbench.eval.systems.predictions import Scorer
from veilbench.eval.tables import rewrite_scores
from veilbench.eval.tables.registry import TABLES, get_table

OWN_ROWS = Annotated(
    [f"сlоwn {n}" for n in range(10)], [f"clown {n}" for n in range(10)], [0, 1] * 5
)


def by_length(texts):
    return np.array([len(text) % 2 for text in texts], dtype=float)


@pytest.fixture(scope="module")
def llm(tmp_path_factory):
    with openai_mock(rewriting(str)) as server:
        yield LLM("chat", Endpoint(server.url), replies=tmp_path_factory.mktemp("llm") / "replies")


@pytest.fixture(autouse=True)
def instant_model(monkeypatch):
    """test_whole_path.py trains a real one. Here it only matters what a table asks for."""
    scorer = Scorer(lambda texts: (by_length(texts), [False] * len(texts)))
    monkeypatch.setattr(line_up, "model_revision", lambda _: "0")
    monkeypatch.setattr(line_up, "model_scorer", lambda *_: scorer)
    monkeypatch.setattr(line_up, "count_pieces", lambda *given: list(map(len, given[-1])))
    monkeypatch.setattr(rewrite_scores, "_pretrained", lambda *_: by_length)


def settings(table, llm, prompt):
    """Each option's field and value, and what shows in the cells or context if it was used."""
    names = Names()
    recipe = "ko/easy" if "ko" in table.languages else "en/spacing"

    def says(field, text):
        return lambda cells, _: any(text in str(getattr(cell, field)) for cell in cells)

    def either(*checks):
        return lambda *found: any(check(*found) for check in checks)

    def model(cells, _):
        return any("org/model" in cell.model + cell.metric for cell in cells)

    return {
        "--classifier": (
            {"classifiers": (own_classifier(Named(by_length, "mine"), names, ()),)},
            says("origin", "your classifier"),
        ),
        "--method": (
            {"restorers": (own_restorer(Named(list, "same"), names),)},
            says("origin", "your restorer"),
        ),
        "--recipe": (
            {"recipes": (own_recipe(Named(recipe, None), names),)},
            says("recipe", recipe),
        ),
        "--model": ({"models": ("org/model",)}, model),
        # An endpoint is not fine-tuned: test_llm_tables.py gives a local model its epochs.
        "--epochs": (
            {"epochs": 7},
            either(says("signature", "epochs:7"), says("row", "Five-shot")),
        ),
        "--seed": ({"seeds": (9,)}, says("signature", "seeds:9")),
        "--trained-on": ({"training_sets": ("clean",)}, lambda _, context: context.training_sets),
        "--toxic-label": (
            {"toxic_labels": ("rude",)},
            either(says("signature", "toxic:rude"), says("metric", "toxicity by org/model")),
        ),
        "--annotated": ({"annotated": OWN_ROWS}, lambda _, context: context.annotated_hash),
        "--llm": ({"llm": llm}, says("signature", "backend:endpoint")),
        "--prompt": ({"prompts": read_prompts([(prompt, None)])}, says("signature", "prompt:")),
        "--generated-rows": (
            {"generated_rows": 2},
            lambda cells, _: any("backend" in c.signature and c.rows <= 2 for c in cells),
        ),
    }


@pytest.mark.parametrize("name", TABLES)
def test_each_option_is_used_or_refused(name, sample_release, tmp_path, llm):
    table, common = get_table(name), {"release": str(sample_release), "out": tmp_path}
    (tmp_path / "prompt.txt").write_text('{"text": {{ text | tojson }} }')
    options = settings(table, llm, tmp_path / "prompt.txt")
    everything = {field: value for fields, _ in options.values() for field, value in fields.items()}
    assert Options(**common, **everything).given().keys() == options.keys() >= table.takes

    taken = {}
    for flag, (fields, _) in options.items():
        if flag in table.takes:
            taken |= fields
        else:
            with pytest.raises(VeilbenchError, match=f"can use {flag}.* These can: ") as refusal:
                check_options({name: table}, Options(**common, **fields))
            assert name not in str(refusal.value).rstrip(".").split(": ")[1].split(", ")
    given = Options(**common, profile="cpu", **taken)
    check_options({name: table}, given)
    [context] = open_tables({name: table}, given, all_needed=True)
    context.uses_stored = True
    cells = measure(table, context)
    figures = [cell for cell in cells if cell.value is not None]
    if figures:
        assert [flag for flag in table.takes if not options[flag][1](figures, context)] == []
    else:
        assert all("Needs a full release" in cell.note for cell in cells) and cells


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kotox-5 --classifier builtins:list", "These can: davidson-6, davidson-7"),
        ("davidson-7 --recipe ko/easy", "These can: kotox-4"),
        ("homoglyph-2 --method nfc", "homoglyph-2 (with --annotated)"),
        ("homoglyph-a5 --export x.jsonl", "No chosen table can use --export"),
        ("davidson-7 --export x.jsonl --epochs 2", "cannot use --epochs"),
        ("davidson-7 --classifier builtins:list --epochs 2", "Give --model or --llm"),
        ("homoglyph-1 --generated-rows 2", "Give --llm"),
        ("homoglyph-7 --toxic-value 1", "for --annotated"),
        ("homoglyph-7 --encoding cp949", "for --annotated"),
        ("--refresh --epochs 2", "Leave out --epochs"),
    ],
)
def test_an_option_with_no_use_is_refused_before_any_work(
    run_eval, tmp_path, capsys, arguments, message
):
    assert run_eval(*arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
