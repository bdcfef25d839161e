"""Big Money against Big Money with Smithy: `simulate` beside pyminion, on one core each."""

from __future__ import annotations

import math
import random
import time
from collections import Counter
from pathlib import Path

from _commands import run
from pyminion.bots.examples import BigMoney, BigMoneySmithy
from pyminion.expansions.base import base_set, smithy
from pyminion.game import Game

STRATEGIES = Path(__file__).resolve().parent.parent / "rules" / "dominion" / "big-money.rules"
OUR_GAMES, THEIR_GAMES = 100_000, 4_000
OUTCOMES = ("Big Money wins", "Smithy wins", "draws")


def ours() -> tuple[list[int], float]:
    """A whole process, so that starting and compiling count."""
    result, seconds, _ = run("simulate", STRATEGIES, "--games", OUR_GAMES)
    return [*result["wins"], result["draws"]], seconds


def theirs() -> tuple[list[int], float]:
    random.seed(0)
    players, counts, start = [BigMoney(), BigMoneySmithy()], Counter[int](), time.process_time()
    for _ in range(THEIR_GAMES):
        game = Game(players, [base_set], [smithy], random_order=False, log_stdout=False)
        winners = game.play().winners
        counts[players.index(winners[0]) if len(winners) == 1 else 2] += 1
    return [counts[n] for n in range(3)], time.process_time() - start


def main() -> None:
    runs = {"rulelawyer": ours(), "pyminion": theirs()}
    print(f"| engine | games | {' | '.join(OUTCOMES)} | games a CPU second |")
    print("|---|--:|--:|--:|--:|--:|")
    speeds = []
    for name, (counts, seconds) in runs.items():
        games = sum(counts)
        shares = (count / games for count in counts)
        cells = (f"{p:.1%} ± {1.96 * math.sqrt(p * (1 - p) / games):.1%}" for p in shares)
        speeds.append(games / seconds)
        print(f"| {name} | {games:,} | {' | '.join(cells)} | {speeds[-1]:,.0f} |")
    print(f"\nRatio of speeds: {speeds[0] / speeds[1]:.1f}")


if __name__ == "__main__":
    main()
