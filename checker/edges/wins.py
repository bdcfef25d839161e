"""The earliest win: by breadth-first search where that gets far, and otherwise by shrinking one."""

from __future__ import annotations

from collections.abc import Callable

from ...grammar import core
from ..engine.budget import Budget
from ..explain.english import listed
from ..search import search
from ..search.routes import Route
from .analysis import Analysis
from .combos import turns_in
from .examples import winners
from .results import EarliestWin

_MOVES = 400_000, 2000  # for a small position, and for any other


def earliest_win(
    analysis: Analysis, played: Callable[[], Route | None], budget: Budget
) -> EarliestWin:
    """`played` gives the shortest win that the fuzzer can find."""
    game, notation = analysis.game, analysis.notation
    won = game.variable("won", "player").array
    anyone = core.Or(tuple(core.Load(won, core.Const(seat)) for seat in range(won.size)))
    start, most = analysis.interpreter.start(notation.start()), _MOVES[not analysis.is_small]
    space = search(game, [start], find=anyone, watch=(), most_moves=most, budget=budget)
    bound = len(space.path(min(space.expanded, space.positions - 1))) - 1
    provisos = ["under the first readings"] * any(
        not each.assumed for each in game.ambiguities.values()
    )
    provisos += [f"where {site.text}" for site in space.cuts]
    proviso = f" ({'; '.join(provisos)})" * bool(provisos)
    if space.found is None and space.complete:
        return EarliestWin(
            None, None, not provisos, bound, f"No play ends in a win{proviso}.", None
        )
    route = played() if space.found is None else Route(start, tuple(space.play(space.found)))
    searched = f"every play of up to {bound} moves was searched"
    searched = searched if bound > 1 else "there are too many ways to start for a full search"
    if route is None:
        return EarliestWin(None, None, False, bound, f"No win was found; {searched}.", None)
    moves = tuple(analysis.narrator.play(route.start, route.steps))
    turn = 1 + turns_in(list(map(analysis.trials.follow, route.positions, route.steps[:-1])))
    how = f"This is the shortest found; {searched}."
    how = how if space.found is None else f"No play is shorter{proviso}."
    summary = (
        f"{listed(winners(game, route.end))} can win in {len(moves)} moves, on turn {turn}. {how}"
    )
    proved, play = (
        space.found is not None and not provisos,
        notation.write_play(route.start, route.steps),
    )
    return EarliestWin(len(moves), turn, proved, bound, summary, play, moves)
