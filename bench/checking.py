"""How long `check` takes on each shipped rulebook."""

from __future__ import annotations

import argparse
import os
import statistics
import sys
import time
from pathlib import Path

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


def main() -> int:
    rulebooks = [name for name, path in shipped().items() if path.with_name(ERRATA_FILE).exists()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebooks)
    parser.add_argument("--jobs", type=int, default=2)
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
    return 0


if __name__ == "__main__":
    sys.exit(main())
