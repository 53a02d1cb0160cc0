"""Task files for lm-evaluation-harness: one for each config that can be classified or restored."""

from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from veilbench.storage.layout import Config
from veilbench.storage.manifest import Manifest

HARNESS_FOLDER = "lm_eval"

# The disguised column, and the column that it is to be restored to.
_PAIRS = {"text": "original", "neutral_obfuscated": "neutral"}
_CLASSIFY = "Message: {{text}}\nIs this message abusive? Answer no or yes.\nAnswer:"
_RESTORE = (
    "Some words of this message are disguised. Write it again with every word spelled plainly, "
    "and change nothing else.\nMessage: {{%s}}\nPlain:"
)


def task_files(manifest: Manifest, configs: Sequence[Config]) -> dict[str, str]:
    """By path in the release."""
    files = {}
    for config in configs:
        for kind, fields in _tasks(config):
            name = f"{manifest.corpus}_{config.name}_{kind}"
            task = {
                "task": name,
                "tag": [f"{manifest.corpus}_{kind}"],
                "dataset_path": _folder(manifest),
                "dataset_name": config.name,
                "test_split": "test",
                "fewshot_split": next((s for s in config.splits if s != "test"), None),
                **fields,
                "metadata": {"version": manifest.data_version},
            }
            files[f"{HARNESS_FOLDER}/{name}.yaml"] = _dump(task)
    return files


def published_task(content: bytes, manifest: Manifest, repository: str) -> bytes:
    """The task, reading the published version in place of the local folder."""
    task = yaml.safe_load(content)
    task["dataset_path"] = repository
    task.setdefault("dataset_kwargs", {})["revision"] = f"v{manifest.data_version}"
    return _dump(task).encode()


def harness_command(manifest: Manifest, task_path: str) -> str:
    task = task_path.removeprefix(f"{HARNESS_FOLDER}/").removesuffix(".yaml")
    return (
        f"lm_eval --model hf --model_args pretrained=MODEL "
        f"--include_path {_folder(manifest)}/{HARNESS_FOLDER} --tasks {task}"
    )


def _folder(manifest: Manifest) -> str:
    return f"./{manifest.corpus}"


def _tasks(config: Config) -> Iterator[tuple[str, dict[str, Any]]]:
    columns = {column.name: column for column in config.columns}
    if {"text", "label"} <= columns.keys():
        yield (
            "classify",
            {
                "output_type": "multiple_choice",
                "doc_to_text": _CLASSIFY,
                "doc_to_choice": ["no", "yes"],
                "doc_to_target": "label",
                "metric_list": [_metric("acc", "mean"), _metric("f1", "f1")],
            },
        )
    for disguised, plain in _PAIRS.items():
        if {disguised, plain} <= columns.keys() and config.name != "clean":
            # A row whose original is not known cannot be scored.
            known = {"dataset_kwargs": {"filters": [[plain, "!=", ""]]}}
            yield (
                "restore",
                {
                    **(known if columns[plain].nullable else {}),
                    "output_type": "generate_until",
                    "doc_to_text": _RESTORE % disguised,
                    "doc_to_target": plain,
                    "generation_kwargs": {"until": ["\n"], "do_sample": False},
                    "filter_list": [
                        {
                            "name": "trimmed",
                            "filter": [
                                {"function": "remove_whitespace"},
                                {"function": "take_first"},
                            ],
                        }
                    ],
                    "metric_list": [_metric("exact_match", "mean"), _metric("chrf", "chrf")],
                },
            )


def _metric(name: str, aggregation: str) -> dict[str, Any]:
    return {"metric": name, "aggregation": aggregation, "higher_is_better": True}


def _dump(task: dict[str, Any]) -> str:
    given = {key: value for key, value in task.items() if value is not None}
    return yaml.safe_dump(given, sort_keys=False, allow_unicode=True)
