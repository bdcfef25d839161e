"""Searching a game's state graph."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .effort import USUAL_EFFORT, Effort, budget_of, workers_of
from .load import Rules, game_of
from .result import Result

if TYPE_CHECKING:
    from ...checker.positions import Notation

_WIDEST_SETUP = 10**8  # with more ways than this to set up, breadth first gets nowhere
_LAST_SECONDS = 1  # for the graph of a search that was cut short


@dataclass(frozen=True, slots=True)
class Exploration(Result):
    """`complete` means that every position was expanded, and no limit of the model cut a move."""

    positions: int
    terminal: int
    moves: int
    depth: int
    complete: bool
    stopped: str | None  # "found", "limit", "time", "memory" or "interrupt"
    stuck: int  # positions with no move, though the game is not over
    cuts: tuple[str, ...]
    readings: dict[str, str]  # those used for the ambiguities that nothing settled
    play: str | None = None
    position: str | None = None
    shortest: bool | None = None
    plays: int | None = None  # None if not asked for, if incomplete, or if play can cycle
    wins: tuple[int, ...] | None = None  # by seat
    draws: int | None = None
    seats: tuple[str, ...] = ()
    _moves: tuple[tuple[str, list[str]], ...] = field(default=(), repr=False)
    _graph: Any = field(default=None, repr=False, compare=False)

    @property
    def graph(self) -> Any:
        """The networkx graph, if one was asked for."""
        return self._graph


def explore(
    rules: Rules,
    *,
    find: str | None = None,
    plays: bool = False,
    graph: bool = False,
    fold: Sequence[str] = (),
    limit: int | None = None,
    effort: Effort = USUAL_EFFORT,
) -> Exploration:
    """Searches breadth first from setup, through at most `limit` positions.

    `find` stops at the nearest position where that condition holds, and `plays` counts the paths
    to an end. `graph` keeps the graph; `fold` merges its positions by those expressions' values.
    """
    from ...checker.engine.budget import Budget
    from ...checker.explore import conditions
    from ...checker.explore.outcomes import count_plays
    from ...checker.positions import Notation
    from ...checker.search import search

    game = game_of(rules)
    wanted = None if find is None else conditions.condition(game, find, "--find")
    terms = [conditions.expression(game, text, "--fold") for text in fold]
    notation = Notation(game)
    with budget_of(effort) as budget:
        start = notation.interpreter.start(notation.start())
        steered = wanted is not None and limit is None and _too_wide(notation, start)
        space = search(
            game,
            [start],
            find=wanted,
            watch=(),
            limit=limit,
            most_moves=1000 if steered else None,
            edges=plays or bool(terms),
            budget=budget,
            jobs=workers_of(effort).jobs,
        )
        found: dict[str, Any] = {}
        route = None if space.found is None else (start, tuple(space.play(space.found)))
        if wanted is not None and steered and route is None:
            other = budget.attempt(conditions.steer_to, notation, wanted, effort.seed, budget)
            route = (other.start, other.steps) if other else None
        if route is not None:
            end = route[1][-1].position if route[1] else None
            found["play"], found["shortest"] = notation.write_play(*route), space.found is not None
            found["position"] = notation.write_position(end or route[0])
            found["_moves"] = tuple(notation.describe_play(*route))
        complete = space.complete and not space.cuts
        if plays and complete and (outcomes := count_plays(game, space)):
            found |= {"plays": outcomes.plays, "wins": outcomes.wins, "draws": outcomes.draws}
        if graph or terms:
            from ...checker.explore.graph import folded_graph, state_graph

            drawing = Budget(_LAST_SECONDS) if budget.stopped else budget
            if terms:
                found["_graph"] = folded_graph(notation, space, terms, drawing)
            else:
                found["_graph"] = state_graph(notation, space, drawing)
    used = route[0] if route else start
    return Exploration(
        positions=space.positions,
        terminal=space.terminal,
        moves=space.moves,
        depth=space.depth,
        complete=complete,
        stopped=space.stopped if route else budget.stopped or space.stopped,
        stuck=sum(1 for _ in space.stuck()),
        cuts=tuple(dict.fromkeys(site.text for site in space.cuts)),
        readings={
            name: each.readings[used[each.array.offset]]
            for name, each in game.ambiguities.items()
            if not each.assumed
        },
        seats=game.seats,
        **found,
    )


def _too_wide(notation: Notation, start: tuple[int, ...]) -> bool:
    """Estimates the ways to set up from the options along one of them."""
    ways = 1
    for entry in notation.interpreter.entries(start):
        if entry.kind == "setup":
            for pick in notation.interpreter.run(start, entry, lambda c: c.options[0]).picks:
                ways *= len(pick.options)
    return ways > _WIDEST_SETUP
