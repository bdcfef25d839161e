"""How long `edges` takes on each shipped rulebook, and how much of what it shows is reached."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import Counter

import rulelawyer
from rulelawyer.grammar.rulebook import ERRATA_FILE, shipped

_COLUMNS = ("seconds", "CPU", "edges", "reached", "replay", "meet", "never", "undecided")


def main() -> int:
    rulebooks = [name for name, path in shipped().items() if path.with_name(ERRATA_FILE).exists()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=rulebooks)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(" " * 16 + "".join(f"{name:>10}" for name in _COLUMNS))
    broken = 0
    for game in given.games:
        wall, cpu = time.monotonic(), sum(os.times()[:4])
        rules = rulelawyer.load(game)
        result = rulelawyer.edges(rules, effort=rulelawyer.Effort(jobs=given.jobs, seed=given.seed))
        seconds = round(time.monotonic() - wall), round(sum(os.times()[:4]) - cpu)
        plays = [edge.play for edge in result.edges if edge.play is not None]
        legal = sum(rulelawyer.replay(rules, play).legal for play in plays)
        pairs = Counter(pair.status for pair in result.pairs)
        figures = (*seconds, len(result.edges), len(plays), legal)
        figures += (pairs["meet"], pairs["never"], pairs["undecided"])
        print(f"{game:16}" + "".join(f"{figure:10}" for figure in figures), flush=True)
        broken += len(plays) - legal
    return int(broken > 0)


if __name__ == "__main__":
    sys.exit(main())
