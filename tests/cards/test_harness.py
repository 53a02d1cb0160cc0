import pytest
import yaml
from datasets import load_dataset
from jinja2 import StrictUndefined, Template

from tests.support.publishing import hub as hub
from tests.support.publishing import publishable
from veilbench.builders.registry import CORPORA
from veilbench.release.publish import publish


def rows_of(task):
    """As the harness loads them."""
    options = task.get("dataset_kwargs", {})
    return load_dataset(task["dataset_path"], task["dataset_name"], **options)[task["test_split"]]


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("kind", ["classify", "restore"])
def test_a_task_gives_every_row_a_prompt_and_a_target(sample_release, monkeypatch, corpus, kind):
    monkeypatch.chdir(sample_release)
    first = min((sample_release / corpus).glob(f"lm_eval/*_{kind}.yaml"))
    task = yaml.safe_load(first.read_bytes())
    rows = rows_of(task)
    assert len(rows)
    for row in rows:
        prompt = Template(task["doc_to_text"], undefined=StrictUndefined).render(row)
        assert row.get("text", row.get("neutral_obfuscated")) in prompt
        assert row[task["doc_to_target"]] is not None


def test_a_published_task_reads_the_published_version(hub, sample_release, tmp_path):
    publish(publishable(sample_release / "kotox", tmp_path / "kotox"), "org")
    task = yaml.safe_load(hub.repositories["org/kotox"].files["lm_eval/kotox_hard_restore.yaml"])
    assert (task["dataset_path"], task["dataset_kwargs"]) == ("org/kotox", {"revision": "v1.0.0"})
    assert set(rows_of(task)["level"]) == {"hard"}
