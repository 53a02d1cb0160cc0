"""Time the making of a release."""

from benchmarks.bench import Bench
from benchmarks.meter import Reading, apart, time_call, time_veilbench

CORPUS = "davidson_obf"


def time_build(bench: Bench) -> Reading:
    return time_veilbench("build", "--out", bench.scratch / "release")


def time_check(command: str, bench: Bench) -> Reading:
    return time_veilbench(command, bench.corpus(CORPUS))


def time_publish(bench: Bench) -> Reading:
    bench.corpus(CORPUS)
    return apart(_publish, bench)


def _publish(bench: Bench) -> Reading:
    """To the tests' stand-in for the Hub, on 127.0.0.1: nothing leaves the machine."""
    from tests.support.hub import running_hub

    with running_hub(bench.scratch / "hub"):
        return time_veilbench("publish", bench.corpus(CORPUS), "--org", "benchmark")


def time_pairs(bench: Bench) -> Reading:
    return apart(_pairs)


def _pairs() -> Reading:
    from veilbench.builders.kotox.pairs import load_pairs, source_name
    from veilbench.builders.sources import fetch
    from veilbench.obfuscation.korean.combine import obfuscate_pair
    from veilbench.obfuscation.korean.rules import LEVELS

    name = source_name("hard", "train")
    pairs = load_pairs({name: fetch(name)}, "hard", "train")

    def work() -> None:
        for pair in pairs:
            obfuscate_pair(pair.neutral, pair.toxic, count=LEVELS["hard"], seed=0, key=pair.pair_id)

    return time_call(work, len(pairs))
