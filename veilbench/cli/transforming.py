"""The options and the printing that `obfuscate` and `restore` share."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.cli.read_options import INPUT_HELP, add_read_arguments, positive, read_options
from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import FORMATS

if TYPE_CHECKING:
    from veilbench.files.run.transforms import Transform


def add_transform_arguments(parser: argparse.ArgumentParser, output_column: str) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("input", nargs="?", metavar="INPUT", help=INPUT_HELP)
    source.add_argument("--text", help="one text, in place of INPUT")
    parser.add_argument(
        "--column", metavar="NAME", help="the column of texts (default: text, comment or the like)"
    )
    add_read_arguments(parser)

    add = parser.add_argument_group("writing").add_argument
    add("--out", metavar="PATH", help="a file, or a folder for a folder (default: standard output)")
    add("--out-format", choices=FORMATS, help="default: from the name of --out, or the input's")
    add(
        "--output-column",
        metavar="NAME",
        default=output_column,
        help=f"the new columns are NAME and NAME_edits (default: {output_column})",
    )

    add = parser.add_argument_group("scale").add_mutually_exclusive_group().add_argument
    add("--workers", type=positive, default=1, metavar="N", help="processes on this machine")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at tcp://HOST:PORT")


def run_transform(
    options: argparse.Namespace,
    transform: "Transform",
    *,
    variants: int = 1,
    id_column: str | None = None,
    other_inputs: Sequence[str | Path | None] = (),
) -> int:
    if options.text is not None and not (options.out or options.out_format or id_column):
        results = [transform([options.text], None, n)[0] for n in range(variants)]
        if any(getattr(result, "failure", None) for result in results):
            raise VeilbenchError("The model gave no usable reply. Try another model or method.")
        lines = [f"{result.text}\n" for result in results]
        sys.stdout.buffer.write("".join(lines).encode(errors="surrogateescape"))
        if getattr(transform, "detects_language", False):
            print(f"Language: {getattr(results[0], 'language', None) or 'other'}", file=sys.stderr)
        return 0

    from veilbench.files.batch import CellBatch
    from veilbench.files.read.shards import MemoryShard
    from veilbench.files.run.job import Job
    from veilbench.files.run.pipeline import transform_source
    from veilbench.files.run.workers import cluster_workers, local_workers
    from veilbench.files.write.output import refuse_overwriting

    if not options.output_column.strip():
        raise VeilbenchError("--output-column needs a name.")
    transform([], None, 0)  # Bad settings stop here, before any file is read.
    if options.out:
        refuse_overwriting(Path(options.out), other_inputs)
    source = options.input
    if source is None:
        source = MemoryShard("--text", CellBatch("lines", ["text"], [[options.text]]))
    counts = transform_source(
        source,
        options.out or None,
        Job(transform, options.output_column, options.column, id_column or None, variants),
        read=read_options(options),
        out_format=options.out_format,
        workers=cluster_workers(options.scheduler)
        if options.scheduler
        else local_workers(options.workers),
    )
    if options.out:
        changed = f"{counts.changed - counts.unusable:,} of {counts.rows:,} rows"
        print(f"Wrote {options.out}. This run changed {changed}.", file=sys.stderr)
    if counts.absent:
        column = repr(options.column) if options.column else "text column"
        print(
            f"{counts.absent:,} of {counts.rows // variants:,} rows have no {column}, and were "
            f"written with {options.output_column} empty.",
            file=sys.stderr,
        )
    if counts.unusable:
        raise VeilbenchError(
            f"{counts.unusable:,} of {counts.rows:,} rows got no usable reply and were written "
            f"empty, with the reason in {options.output_column}_edits. A rerun asks again for "
            "those that say 'failed'; the others need another model or method."
        )
    return 0
