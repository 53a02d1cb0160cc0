"""Time every interface beside its peers, and write benchmarks.md and benchmarks.csv."""

import argparse
import os
import shlex
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tqdm import tqdm

from benchmarks.bench import Bench
from benchmarks.plan import chosen_cells
from benchmarks.report import write_report

# Figures are per core, and on the CPU.
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "TOKENIZERS_PARALLELISM": "false",
    "CUDA_VISIBLE_DEVICES": "",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default="out/bench", metavar="DIR", help="default: %(default)s")
    add("--seconds", type=float, default=20, help="the time that a cell may work (default: 20)")
    add("--only", default="", metavar="PATTERN", help="a regex for 'work, interface, input'")
    add("--release", type=Path, default="out/release", metavar="DIR", help="built if missing")
    options = parser.parse_args()
    os.environ.update(_ENVIRONMENT)
    if not (cells := chosen_cells(options.only)):
        parser.error("no cell matches --only; a name reads like 'en/mixed, batch, 1,000 tweets'")
    command = f"{parser.prog} --seconds {options.seconds:g}"
    if options.only:
        command += f" --only {shlex.quote(options.only)}"

    readings = {}
    tqdm.monitor_interval = 0  # No thread, since cells are forks.
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.seconds, options.release, Path(scratch))
        progress = tqdm(sorted(cells, key=lambda cell: len(cell.preload)), unit="cell")
        for cell in progress:
            progress.set_postfix_str(cell.name)
            try:
                for module in cell.preload:
                    import_module(module)
                readings[cell.name] = cell.measure(bench)
            except Exception as error:  # One missing peer or model must not cost the other cells.
                progress.write(f"{cell.name} failed: {error!r}", file=sys.stderr)
            write_report(options.out, cells, readings, command)
    print(f"{len(readings)} of {len(cells)} cells: {options.out / 'benchmarks.md'}")
    return int(len(readings) < len(cells))


if __name__ == "__main__":
    sys.exit(main())
