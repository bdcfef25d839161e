"""The findings that a play meets, in its moves and at its end."""

from __future__ import annotations

import random
from collections.abc import Sequence

from ...grammar.core import Position
from ...grammar.model import Game
from ..engine.interpreter import Interpreter, Step
from ..search.compare import THOROUGH
from ..search.faults import Judge
from ..search.faults.causes import NO_END, Cause, stuck_in
from ..steer import Route

_WALK = 120
_TRAP_PATHS = 6000


def findings_met(
    game: Game, start: Position, steps: Sequence[Step], interpreter: Interpreter | None = None
) -> list[str]:
    """Their ids, in the order in which the play meets them."""
    judge, route = Judge(game, interpreter), Route(start, tuple(steps))
    met: list[Cause] = []
    for before, step in zip(route.positions, steps, strict=True):
        sightings = judge.sightings(before, step, lambda cause: cause not in met, THOROUGH)
        met.extend([each.cause for each in sightings])
    if not steps or steps[-1].position is not None:
        met.extend(filter(None, [dead_end(game, judge.interpreter, route.end)]))
    return [cause.id for cause in met]


def dead_end(game: Game, interpreter: Interpreter, position: Position) -> Cause | None:
    """What is wrong, if the game can never end from here."""
    if is_stuck(game, interpreter, position):
        return stuck_in(game, position)
    return NO_END if trap(game, interpreter, position) else None


def is_stuck(game: Game, interpreter: Interpreter, position: Position) -> bool:
    over = position[game.variable("over").array.offset]
    return not over and next(interpreter.successors(position), None) is None


def trap(
    game: Game, interpreter: Interpreter, position: Position, most: int = _TRAP_PATHS
) -> list[Position]:
    """All the positions that play can reach from here, if it can never stop; otherwise none."""
    over = game.variable("over").array.offset
    if position[over] or not _goes_round(interpreter, position, over):
        return []
    seen, waiting = {position: None}, [position]
    while waiting:
        moves = 0
        for step in interpreter.successors(waiting.pop()):
            moves, most = moves + 1, most - 1
            if step.position is None or step.position[over] or most < 0:
                return []
            if step.position not in seen:
                seen[step.position] = None
                waiting.append(step.position)
        if not moves:
            return []
    return list(seen)


def _goes_round(interpreter: Interpreter, position: Position, over: int) -> bool:
    """A cheap first look: whether a random walk meets itself before the game ends."""
    rng, seen = random.Random(0), {position}
    for _ in range(_WALK):
        step = interpreter.random_move(position, rng)
        if step is None or step.position is None or step.position[over]:
            return False
        position = step.position
        seen.add(position)
    return len(seen) < _WALK * 0.9
