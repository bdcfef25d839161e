"""The findings that a play meets, in its moves and at its end."""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar.core import Position
from ...grammar.model import Game
from ..engine.interpreter import Interpreter, Step
from ..search.compare import THOROUGH
from ..search.faults import Cause, Judge
from ..search.routes import Route
from .variant import trap_paths


def findings_met(
    game: Game, start: Position, steps: Sequence[Step], interpreter: Interpreter | None = None
) -> list[str]:
    """Their ids, in the order in which the play meets them."""
    judge, route = Judge(game, interpreter), Route(start, tuple(steps))
    met: dict[Cause, None] = {}
    for before, step in zip(route.positions, steps, strict=True):
        sightings = judge.sightings(before, step, lambda cause: cause not in met, THOROUGH)
        met.update(dict.fromkeys([each.cause for each in sightings]))
    if not steps or steps[-1].position is not None:
        met |= dict.fromkeys(filter(None, [judge.traps.dead_end(route.end, trap_paths(game))]))
    return [cause.id for cause in met]
