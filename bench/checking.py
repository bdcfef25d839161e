"""How long `check` takes on each shipped rulebook, and how much it settles."""

from __future__ import annotations

import statistics

from _commands import parser_for_books, ratio, row, run

_GRADES = "proved", "exhausted", "bounded", "sampled", "unknown"


def main() -> None:
    given = parser_for_books(__doc__).parse_args()
    row("game", "CPU s", "to the peer", "findings", "median play", *_GRADES)
    for game in given.games:
        ran = run("check", game)
        findings, counts = ran.result["findings"], ran.result["obligations"]
        certain = sum(each["evidence"] in ("reached", "proved") for each in findings)
        plays = [len(each["moves"]) for each in findings if each["play"] is not None]
        figures = certain, statistics.median_low(plays or [0]), *(counts[g] for g in _GRADES)
        row(game, round(ran.seconds), ratio(ran, given.beside, "check", game), *figures)


if __name__ == "__main__":
    main()
