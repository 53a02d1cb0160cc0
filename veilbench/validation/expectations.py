"""The pandera schemas as Great Expectations suites, with Data Docs."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandera.pandas as pandera

from veilbench.errors import VeilbenchError
from veilbench.storage.release import Release
from veilbench.validation.schemas import frame_for

# The name of a pandera check: the expectation, and its names for the check's arguments.
_CHECKS = {
    "isin": ("ExpectColumnValuesToBeInSet", {"allowed_values": "value_set"}),
    "greater_than_or_equal_to": ("ExpectColumnValuesToBeBetween", {"min_value": "min_value"}),
    "str_length": (
        "ExpectColumnValueLengthsToBeBetween",
        {"min_value": "min_value", "max_value": "max_value"},
    ),
}
# Data Docs put a failing value into the page as raw HTML, so they are given none.
_COUNTS_ONLY = {"result_format": "BASIC", "partial_unexpected_count": 0}
_SITE_FOLDERS = ("expectations", "validations", "static")


def expectations_for(schema: pandera.DataFrameSchema) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each expectation's class name and arguments."""
    yield "ExpectTableColumnsToMatchOrderedList", {"column_list": list(schema.columns)}
    for name, column in schema.columns.items():
        kind = column.dtype.type.type.__name__
        yield "ExpectColumnValuesToBeOfType", {"column": name, "type_": kind}
        if not column.nullable:
            yield "ExpectColumnValuesToNotBeNull", {"column": name}
        if column.unique:
            yield "ExpectColumnValuesToBeUnique", {"column": name}
        for check in column.checks:
            expectation, names = _CHECKS[check.name]
            arguments = {theirs: check.statistics[ours] for ours, theirs in names.items()}
            yield expectation, {"column": name, **arguments}


def run_expectations(
    release: Release, schemas: Mapping[str, pandera.DataFrameSchema], out_dir: Path
) -> bool:
    """Check each split against its config's schema, and write `out_dir/index.html`."""
    _refuse_other_files(out_dir)
    import great_expectations as gx
    from great_expectations.data_context.types import base

    with TemporaryDirectory() as site:
        context = gx.get_context(
            base.DataContextConfig(
                analytics_enabled=False,
                progress_bars=base.ProgressBarsConfig(globally=False),
                store_backend_defaults=base.InMemoryStoreBackendDefaults(),
                data_docs_sites={"site": _site_config(site)},
            ),
            mode="ephemeral",
        )
        source = context.data_sources.add_pandas(release.manifest.corpus)
        passed = True
        for config, schema in schemas.items():
            expectations = [
                getattr(gx.expectations, kind)(**arguments)
                for kind, arguments in expectations_for(schema)
            ]
            suite = context.suites.add(gx.ExpectationSuite(config, expectations))
            for _, split, table in release.splits(config):
                name = f"{config}.{split}"
                batch = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
                definition = context.validation_definitions.add(
                    gx.ValidationDefinition(name=name, data=batch, suite=suite)
                )
                present = [column for column in schema.columns if column in table.column_names]
                frame = frame_for(schema.select_columns(present), table).astype(object)
                passed &= definition.run(
                    batch_parameters={"dataframe": frame}, result_format=_COUNTS_ONLY
                ).success
        context.build_data_docs()
        for folder in _SITE_FOLDERS:
            shutil.rmtree(out_dir / folder, ignore_errors=True)
        shutil.copytree(site, out_dir, dirs_exist_ok=True)
    return passed


def _site_config(folder: str) -> dict[str, Any]:
    return {
        "class_name": "SiteBuilder",
        "show_how_to_buttons": False,
        "store_backend": {"class_name": "TupleFilesystemStoreBackend", "base_directory": folder},
        "site_index_builder": {"class_name": "DefaultSiteIndexBuilder"},
    }


def _refuse_other_files(out_dir: Path) -> None:
    """Earlier Data Docs are replaced; a user's own `index.html` or `static` is not."""
    taken = [name for name in ("index.html", *_SITE_FOLDERS) if (out_dir / name).exists()]
    if taken and not (out_dir / "static/styles/data_docs_default_styles.css").is_file():
        raise VeilbenchError(
            f"{out_dir} holds {', '.join(taken)}, which Data Docs would overwrite. "
            "Choose an empty folder."
        )
