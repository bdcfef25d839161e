"""How long `edges` takes on each shipped rulebook, and how much of what it shows is reached."""

from __future__ import annotations

import sys
from collections import Counter

from _commands import parser_for_books, ratio, row, run

import rulelawyer


def main() -> int:
    parser = parser_for_books(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    given, broken = parser.parse_args(), 0
    row("game", "CPU s", "to the peer", "edges", "replayed", "meet", "never", "undecided")
    for game in given.games:
        words = "edges", game, "--seed", given.seed
        ran, rules = run(*words), rulelawyer.load(game)
        plays = [edge["play"] for edge in ran.result["edges"] if edge["play"] is not None]
        legal = sum(rulelawyer.replay(rules, play).legal for play in plays)
        pairs = Counter(pair["status"] for pair in ran.result["pairs"])
        figures = len(ran.result["edges"]), legal, pairs["meet"], pairs["never"], pairs["undecided"]
        row(game, round(ran.seconds), ratio(ran, given.beside, *words), *figures)
        broken += len(plays) - legal
    return int(broken > 0)


if __name__ == "__main__":
    sys.exit(main())
