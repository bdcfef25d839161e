"""Many games of random play, and how often each thing happens in them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ...grammar.core import Position
from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.workers import Workers
from .counts import Counts
from .shards import Shard, play_shard

__all__ = ["LONGEST", "Counts", "play_games"]

LONGEST = 5000  # moves, after which a game is given up

_LEAST_SHARD = 1000  # games
_MOST_SHARDS = 32


def play_games(
    game: Game,
    start: Position,
    games: int,
    seed: int = 0,
    budget: Budget | None = None,
    workers: Workers | None = None,
    longest: int = LONGEST,
    judged: bool = True,
) -> Counts:
    """`start` is a position before setup, with its readings and deck lists. No `workers` change
    the counts, since the games are cut into shards by their number alone.

    Unless `judged`, a fork counts wherever native code sees its other side end otherwise."""
    budget = budget or Budget()
    # The first games go first, so that the rest need not have the same forks judged again.
    pilot = Shard(game.options, start, seed, 0, min(games, _LEAST_SHARD), longest, judged, {})
    counts, verdicts = budget.attempt(play_shard, game.rulebook, pilot, budget) or (Counts(), {})
    left = games - pilot.end
    shards = min(_MOST_SHARDS, -(-left // _LEAST_SHARD))
    ends = [pilot.end + left * number // (shards or 1) for number in range(shards + 1)]
    tasks = [replace(pilot, first=a, end=b, verdicts=verdicts) for a, b in pairwise(ends)]
    played = (workers or Workers()).map(play_shard, game.rulebook, tasks, budget, "playing")
    return sum((each[0] for each in played if each), counts)
