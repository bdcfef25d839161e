"""The earliest win: by breadth-first search where that gets far, and otherwise by steering."""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar import core
from ...grammar.core import Position, Role
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..search import search
from ..steer import Goal, Route
from .finishing import described
from .lab import Lab
from .results import EarliestWin
from .survey import Lead

_MOVES = 400_000, 2000  # for a small position, and for any other
_STEERING = 3000


def earliest_win(lab: Lab, seen: Sequence[Lead], seed: int, budget: Budget) -> EarliestWin:
    game, notation = lab.game, lab.notation
    won = game.variable("won", "player").array
    anyone = core.Or(tuple(core.Load(won, core.Const(seat)) for seat in range(won.size)))
    start = lab.interpreter.start(notation.start())
    most = _MOVES[not lab.is_small]
    space = search(game, [start], find=anyone, watch=(), most_moves=most, budget=budget)
    bound = len(space.path(min(space.expanded, space.positions - 1))) - 1
    whole = not space.cuts and all(each.assumed for each in game.ambiguities.values())
    readings = "" if whole else " (under the first readings, and within the model's limits)"
    if space.found is not None:
        route: Route | None = Route(start, tuple(space.play(space.found)))
    elif space.complete:
        return EarliestWin(None, None, whole, bound, f"No play ends in a win{readings}.", None)
    else:
        route = _steered(lab, seen, seed, budget)
    searched = (
        f"every play of up to {bound} moves was searched"
        if bound > 1
        else "there are too many ways to start for a full search"
    )
    if route is None:
        return EarliestWin(None, None, False, bound, f"No win was found; {searched}.", None)
    moves = described(lab, route.start, list(route.steps))
    end, turn = route.end, 1 + _turns_ended(lab, route)
    winners = " and ".join(seat for n, seat in enumerate(game.seats) if end[won.offset + n])
    proved = space.found is not None
    how = f"No play is shorter{readings}." if proved else f"This is the shortest found; {searched}."
    summary = f"{winners} can win in {len(moves)} moves, on turn {turn}. {how}"
    play = notation.write_play(route.start, route.steps)
    return EarliestWin(len(moves), turn, proved and whole, bound, summary, play, moves)


def _steered(lab: Lab, seen: Sequence[Lead], seed: int, budget: Budget) -> Route | None:
    won = lab.game.variable("won", "player").array

    def wins(_: Position, step: Step) -> bool:
        return step.position is not None and any(step.position[won.offset : won.offset + won.size])

    steering, goal = lab.steering(seed, budget), Goal(wins)
    known = min(seen, key=lambda lead: len(lead.moves), default=None)
    route = known.route(lab) if known else steering.reach(goal, _STEERING)
    return route and steering.plainer(steering.improve(route, goal, _STEERING), goal)


def _turns_ended(lab: Lab, route: Route) -> int:
    """Before its last move. A seat may follow itself, so the marks are counted."""
    traced = (
        lab.trials.follow(p, s) for p, s in zip(route.positions, route.steps[:-1], strict=False)
    )
    raised = (note.site for step in traced for note in step.notes if note.site.role is Role.RAISED)
    return sum(site.subject == "turn_ends" for site in raised)
