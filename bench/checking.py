"""How long `check` takes on each shipped rulebook, and on card pools with planted faults."""

from __future__ import annotations

import argparse
import itertools
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from _make_pool import make

import rulelawyer
from rulelawyer.grammar.rulebook import ERRATA_FILE, shipped


def timed(game: str | Path, errata: bool, jobs: int) -> tuple[rulelawyer.CheckResult, float, float]:
    """With the seconds by the clock, and those of CPU over all processes."""
    wall, cpu = time.monotonic(), sum(os.times()[:4])
    result = rulelawyer.check(
        rulelawyer.load(game, errata=errata), effort=rulelawyer.Effort(jobs=jobs)
    )
    return result, time.monotonic() - wall, sum(os.times()[:4]) - cpu


def report(name: str, result: rulelawyer.CheckResult, wall: float, cpu: float) -> None:
    certain, counts = sum(each.certain for each in result.findings), result.obligations
    plays = [len(each.moves) for each in result.findings if each.play is not None]
    figures = (certain, len(result.findings) - certain, statistics.median_low(plays or [0]))
    figures += (counts.proved, counts.exhausted, counts.bounded, counts.sampled, counts.unknown)
    print(f"{name:28}{wall:7.1f}{cpu:7.1f}" + "".join(f"{n:10}" for n in figures), flush=True)


def pools(sizes: list[int], seeds: int, jobs: int) -> None:
    """How many of the five planted faults are found, and at what cost."""
    for size, seed in itertools.product(sizes, range(1, seeds + 1)):
        with tempfile.TemporaryDirectory() as scratch:
            make(size, seed, Path(scratch))
            planted = json.loads(Path(scratch, "planted.json").read_text())
            result, wall, cpu = timed(scratch, False, jobs)
        certain = [each for each in result.findings if each.certain]
        missed = [
            fault["kind"]
            for fault in planted
            if not any(f.kind == fault["kind"] and {*fault["rules"]} <= {*f.rules} for f in certain)
        ]
        report(f"{size} cards, seed {seed}", result, wall, cpu)
        print(f"  found {len(planted) - len(missed)} of {len(planted)}", *missed, flush=True)


def main() -> int:
    rulebooks = [name for name, path in shipped().items() if path.with_name(ERRATA_FILE).exists()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebooks)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--pools", type=int, nargs="*", default=[30, 100, 300, 1000])
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    columns = (
        "findings",
        "doubtful",
        "median",
        "proved",
        "exhausted",
        "bounded",
        "sampled",
        "unknown",
    )
    print(f"{'game':28}{'wall s':>7}{'CPU s':>7}" + "".join(f"{each:>10}" for each in columns))
    for name in options.games:
        report(name, *timed(name, False, options.jobs))
        report(f"{name} --errata", *timed(name, True, options.jobs))
    pools(options.pools, options.seeds, options.jobs)
    return 0


if __name__ == "__main__":
    sys.exit(main())
