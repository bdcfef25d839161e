"""Climbing towards the facts that a goal needs. Compiled.

Each rung holds a few plays that ended equally far from them, and playouts go on from the nearest.
"""

from __future__ import annotations

from .chance import below, happens
from .log import end_of, move_at
from .records import MOVE_COST, RUNG_WAYS, RUNGS, SKIP_COST, WANT_WORDS, Fuzzing

_DRIFT = 24  # out of 256: the cheapest play to a rung may well be a dead end
_DETOUR = 16 * MOVE_COST
_SKIPPED = 64  # rungs
WEIGHT_BITS = 8


def distance(f: Fuzzing) -> int:
    total = 0
    for number in range(f.want_count):
        want = f.wants.at(number * WANT_WORDS)
        amount = 0
        for cell in range(want[0], want[0] + want[1]):
            if not want[2]:
                amount += f.cells[cell]
            else:
                amount += f.cells[cell] == want[2] or (want[2] < 0 and f.cells[cell] != 0)
        missing = max(0, max(want[3] - amount, amount - want[4]))
        total += missing * want[5] + (1 << WEIGHT_BITS) - 1 >> WEIGHT_BITS
    return total


def climb(f: Fuzzing, at: int) -> None:
    cost = move_at(f, at).cost
    away = distance(f)
    kind = move_at(f, at).kind
    if away < f.distance and kind and not f.has_helped[kind]:
        f.has_helped[kind] = 1
        f.helpers[f.helper_count] = kind
        f.helper_count += 1
    rung = min(away + _SKIPPED * (cost >= SKIP_COST), RUNGS - 1)
    if rung > f.lowest_rung + _SKIPPED or f.cells[f.over_cell]:
        return
    way = below(f, RUNG_WAYS)
    held = f.ladder.at(2 * (rung * RUNG_WAYS + way))
    drifts = way & 1 and rung <= f.lowest_rung + 2 and happens(f, _DRIFT)
    if not held[0] or cost < move_at(f, held[0]).cost + _DETOUR * drifts:
        held[0] = at
        held[1] = f.habit
        f.lowest_rung = min(f.lowest_rung, rung)
        f.nearest_rung = min(f.nearest_rung, rung)
        f.kept_end = max(f.kept_end, end_of(f, at))


def foothold(f: Fuzzing) -> int:
    """A move on a low rung, or 0. Often the habits that led there are kept as well.

    Going on from higher rungs too lets quicker plays overtake those that were first.
    """
    for rung in range(f.lowest_rung + below(f, 1 << 2 * below(f, 4)), RUNGS):
        held = f.ladder.at(2 * (rung * RUNG_WAYS + below(f, RUNG_WAYS)))
        if held[0]:
            if happens(f, 128):
                f.habit = held[1]
            f.foothold = held
            return held[0]
    return 0


def slip(f: Fuzzing, origin: int) -> None:
    """A playout from there has ended the game, so make room for a play that may have more life."""
    if f.foothold[0] == origin:
        f.foothold[0] = 0
    while f.lowest_rung < RUNGS:
        for way in range(RUNG_WAYS):
            if f.ladder[2 * (f.lowest_rung * RUNG_WAYS + way)]:
                return
        f.lowest_rung += 1
