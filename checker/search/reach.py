"""Fuzzing towards one goal."""

from __future__ import annotations

from ...grammar.core import Position
from .fuzzer import Fuzzer
from .guides import Essentials, essentials
from .routes import Goal, Route
from .shrink import TRIES, cheapest_listed, first_to_pass, shrink

_ROUNDS = 8
_OVERTIME, _PATIENCE = 4, 5  # a way is not given up while some of the last rounds have got nearer
_MOVES_A_TEST = 1000
_LEAST_TESTS = 24


def reach(fuzzer: Fuzzer, goal: Goal, moves: int, tries: int = TRIES) -> Route | None:
    """A short play whose last move passes the goal. None rules nothing out.

    It may try up to four times as many moves while it is still getting nearer to a guide.
    `tries` are for shrinking.
    """
    if not fuzzer.starts:
        return None
    guided = [_start_for(fuzzer, guide, Essentials()) for guide in goal.guides]
    if listing := fuzzer.listed([*fuzzer.starts, *guided]):
        return cheapest_listed(listing, goal)
    guides = range(len(goal.guides)) or [None]
    for number in guides:
        if (route := _follow(fuzzer, goal, number, moves // len(guides))) is not None:
            return shrink(fuzzer, route, goal, tries)
    return None


def _follow(fuzzer: Fuzzer, goal: Goal, guide: int | None, moves: int) -> Route | None:
    if fuzzer.budget.spent():
        return None
    starts, needed, share = [], Essentials(), moves // _ROUNDS
    if guide is not None:
        needed = essentials(fuzzer, goal, guide)
        starts = [_start_for(fuzzer, goal.guides[guide], needed)]
    with fuzzer.native.looking_for(goal.entries, goal.sites):
        fuzzer.native.want(needed.wants)
        nearest, gained = fuzzer.native.distance, 0
        for number in range(_OVERTIME * _ROUNDS):
            if number >= max(_ROUNDS, gained + _PATIENCE) or fuzzer.budget.spent():
                break
            # Without favourites, playouts go on from all that is known.
            finds = fuzzer.play(share, starts, [] if number % 4 == 3 else needed.kinds)
            wanted = [find for find in finds if fuzzer.native.move(find.move).wanted]
            tests = max(_LEAST_TESTS, share // _MOVES_A_TEST)
            if found := first_to_pass(fuzzer, goal, wanted, tests):
                return found.route()
            if fuzzer.native.distance < nearest:
                nearest, gained = fuzzer.native.distance, number + 1
    return None


def _start_for(fuzzer: Fuzzer, guide: Position, needed: Essentials) -> Position:
    """With the guide's readings, and if possible with decks that hold the cards."""
    cells = list(fuzzer.starts[0])
    for ambiguity in fuzzer.game.ambiguities.values():
        cells[ambiguity.array.offset] = guide[ambiguity.array.offset]
    start = tuple(cells)
    return start if fuzzer.given else fuzzer.decks.holding(start, needed.cards, guide) or start
