"""Breadth-first search of a game's positions, in the interpreter or, if it is long, natively."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import Literal

from ...grammar.core import Expr, Position, Role, Site
from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..engine.state_graph import Request, StateGraph
from .interpreted import search_interpreted

__all__ = ["StateGraph", "search"]

_PATHS_BEFORE_COMPILING = 6000
_NOT_MARKS = (Role.NEED, Role.ARGUMENT, Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK)


def search(
    game: Game,
    starts: Sequence[Position] | None = None,
    *,
    find: Expr | None = None,
    watch: Iterable[Site] | None = None,
    barred: Iterable[Site] = (),
    keep: int = 1,
    limit: int | None = None,
    most_moves: int | None = None,
    edges: bool = False,
    budget: Budget | None = None,
    jobs: int = 1,
    label: str = "searching",
    engine: Literal["auto", "interpreter", "native"] = "auto",
) -> StateGraph:
    """`Request` explains the options. Neither `engine` nor `jobs` changes the result."""
    interpreter = Interpreter(game.program)
    barred = frozenset(barred)
    if watch is None:
        watch = (site for site in game.program.sites if site.role is Role.FAULT)
    request = Request(
        game=game,
        interpreter=interpreter,
        starts=tuple(dict.fromkeys([interpreter.start()] if starts is None else starts)),
        find=find,
        watch=frozenset(site for site in (*watch, *barred) if site.role not in _NOT_MARKS),
        barred=barred,
        keep=max(1, keep),
        limit=sys.maxsize if limit is None else limit,
        most_moves=sys.maxsize if most_moves is None else most_moves,
        edges=edges,
        budget=budget or Budget(),
        label=label,
    )
    if engine != "native" or not request.starts:
        patience = _PATHS_BEFORE_COMPILING if engine == "auto" else None
        if space := search_interpreted(request, patience):
            return space

    from ..engine.native.driver import search_natively

    return search_natively(request, max(1, jobs))
