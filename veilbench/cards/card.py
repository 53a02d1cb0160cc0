"""A release's card, made from its rows so that the two cannot drift apart."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import yaml

from veilbench.cards.content import BaselineTable, CardContent
from veilbench.cards.croissant import CROISSANT_FILE, croissant
from veilbench.cards.harness import harness_command, task_files
from veilbench.cards.loading import CARD_FILE, loading_metadata
from veilbench.cards.markdown import Markdown, code, codes, plain, prose, table
from veilbench.cards.shortcuts import SIGNALS, Audit, Score, audit_shortcuts
from veilbench.cards.snippet import loading_snippet, verify_command
from veilbench.cards.templating import render
from veilbench.storage.layout import Column, Config
from veilbench.storage.manifest import Manifest
from veilbench.storage.release import Release

_SIZES = ("1K", "10K", "100K", "1M", "10M", "100M", "1B", "10B")


def card_files(
    release: Release,
    configs: Sequence[Config],
    content: CardContent,
    baselines: Sequence[BaselineTable],
) -> dict[str, bytes]:
    """The card, its figures, Croissant metadata and task files, by path in the release."""
    manifest = release.manifest
    audits = list(audit_shortcuts(release, content.labelled))
    metadata = _hub_metadata(manifest, content) | loading_metadata(release, configs)
    tasks = task_files(manifest, configs)
    card = render(
        "card.md",
        metadata=yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True),
        manifest=manifest,
        content=content,
        snippet=loading_snippet(manifest),
        verify_command=verify_command(manifest),
        harness_command=tasks and harness_command(manifest, next(iter(tasks))),
        configs_table=_configs_table(manifest, configs),
        column_tables=_column_tables(configs),
        audit=audits and _audit_table(audits),
        strongest_shortcut=_strongest_shortcut(audits),
        baselines=baselines,
        sources_table=_sources_table(manifest),
        code=code,
        plain=plain,
        prose=prose,
        table=table,
    )
    files = {CARD_FILE: card, CROISSANT_FILE: croissant(manifest, configs, content)}
    return {path: text.encode() for path, text in {**files, **tasks, **content.figures}.items()}


def _hub_metadata(manifest: Manifest, content: CardContent) -> dict[str, Any]:
    digits = len(str(sum(split.rows for _, _, split in manifest.splits())))
    metadata = {
        "pretty_name": " ".join(content.title.split()) + " (sample)" * manifest.sample,
        "language": list(content.languages),
        "license": content.licence,
        "task_categories": list(content.tasks),
        "size_categories": [
            f"{_SIZES[digits - 4]}<n<{_SIZES[digits - 3]}" if digits > 3 else "n<1K"
        ],
        "tags": [
            "toxicity",
            "obfuscation",
            "robustness",
            "veilbench",
            *["sample"] * manifest.sample,
        ],
    }
    return {key: value for key, value in metadata.items() if value}


def _configs_table(manifest: Manifest, configs: Sequence[Config]) -> Markdown:
    names = list(dict.fromkeys(split for config in configs for split in config.splits))
    return table(
        ["Config", "What it holds", *map(code, names)],
        (
            [
                Markdown(
                    code(config.name) + " (default)" * (config.name == manifest.default_config)
                ),
                prose(config.description),
                *(splits[name].rows if name in splits else None for name in names),
            ]
            for config in configs
            for splits in [manifest.configs[config.name]]
        ),
    )


def _column_tables(configs: Sequence[Config]) -> list[tuple[Markdown, Markdown]]:
    """One table for each set of columns, with the configs that share it."""
    sharing: dict[Markdown, list[str]] = {}
    for config in configs:
        rows = ([code(c.name), _type_name(c), prose(c.description)] for c in config.columns)
        sharing.setdefault(table(["Column", "Type", "Meaning"], rows), []).append(config.name)
    return [(codes(names), columns) for columns, names in sharing.items()]


def _type_name(column: Column) -> str:
    if column.class_names:
        return "ClassLabel"
    if not pa.types.is_list(column.type):
        return str(column.type)
    item = column.type.value_type
    return f"list of {'records' if pa.types.is_struct(item) else item}"


def _audit_table(audits: Sequence[Audit]) -> Markdown:
    def cell(score: Score) -> str:
        return f"{score.macro_f1:.2f} / {score.toxic_f1:.2f}"

    return table(
        ["Config", "Fitted on", "Scored on", "One constant answer", *SIGNALS],
        (
            [
                code(audit.config),
                codes(audit.fitted_on),
                code(audit.scored_on),
                cell(audit.constant),
                *(
                    cell(audit.rules[name].score) if name in audit.rules else None
                    for name in SIGNALS
                ),
            ]
            for audit in audits
        ),
    )


def _strongest_shortcut(audits: Sequence[Audit]) -> str:
    found = [(audit, *named) for audit in audits for named in audit.rules.items()]
    if not found:
        return "None of these numbers varies."
    audit, signal, rule = max(found, key=lambda item: item[2].score.macro_f1)
    unit = "characters" if signal == SIGNALS[2] else "edits"
    extent = f"{rule.threshold} or more" if rule.upwards else f"fewer than {rule.threshold}"
    return (
        f"The strongest is in {code(audit.config)}: answering toxic for a text with {extent} "
        f"{unit} scores macro F1 {rule.score.macro_f1:.2f}, against {audit.constant.macro_f1:.2f} "
        "for one constant answer."
    )


def _sources_table(manifest: Manifest) -> Markdown:
    rows = [
        [
            Markdown(f"[{plain(source.name)}]({quote(source.url, safe=':/%?=&')})")
            if source.url
            else source.name,
            code(source.sha256),
        ]
        for source in manifest.sources
    ]
    if manifest.lock:
        rows.append([f"{manifest.lock.name} (a model's decisions)", code(manifest.lock.sha256)])
    return table(["Input file", "SHA-256"], rows)
