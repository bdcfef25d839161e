"""Showing that a condition never comes true: by the solver, or by searching a small game."""

from __future__ import annotations

import itertools
import math
from functools import cached_property

from ...grammar import core, walk
from ...grammar.core import Expr, Position, Role, Site
from ...grammar.model import Query
from ...solver import goals
from ...solver.results import Impossible, Result, Witness
from ...solver.solver import Solver
from ..engine.interpreter import Interpreter
from ..search import search
from ..steer import Route
from .expression import Count, Expression
from .optima import pinned, worded
from .scene import Scene
from .text import outside

_MOST_MOVES = 300_000
_MOST_STARTS = 32


class Prover:
    def __init__(self, scene: Scene, expression: Expression, given: Position | None) -> None:
        self._scene, self._game, self._expression = scene, scene.game, expression
        self._given = given

    @cached_property
    def _solver(self) -> Solver:
        stop = self._scene.meter.interrupted
        return Solver(self._game, Interpreter(self._game.program), stop=stop)

    def prove(self, readings: dict[str, int]) -> Impossible | Witness | None:
        """A witness only guides the search for a play."""
        if any(site.fault == "todo" for site in self._game.program.sites):
            return None
        guide = None
        for part in self._parts():
            found = self._tried(part, readings)
            # What all play from setup keeps, a position that was made up need not.
            if isinstance(found, Impossible) and not (self._given and found.invariants):
                return found
            guide = guide or (found if isinstance(found, Witness) else None)
        return guide

    def told(self, proof: Impossible) -> str:
        invariants = [
            worded(each) for each in proof.invariants if "the condition holds" not in each
        ]
        if not invariants:
            scope = "play" if proof.invariants else "position"
            return f"It is proved of every {scope} within the model's limits."
        kept = "; ".join([*invariants[:3], *["and more"] * (len(invariants) > 3)])
        return f"It is proved within the model's limits, from what all play keeps ({kept})."

    def search(self) -> Route | str | None:
        """A play; or a sentence, if every position was seen and none will do."""
        game, expression = self._game, self._expression
        arrays = [each.array for each in game.ambiguities.values()]
        sides = [range(array.low[0], array.high[0] + 1) for array in arrays]
        sites = self._sites(expression) if expression.is_one_look else []
        unfit = expression.looks and not sites
        if (
            unfit
            or (game.deck_rules and not self._given)
            or math.prod(map(len, sides)) > _MOST_STARTS
        ):
            return None
        starts = []
        for chosen in itertools.product(*sides):
            cells = list(self._given or game.program.blank())
            for array, side in zip(arrays, chosen, strict=True):
                cells[array.offset] = side
            starts.append(tuple(cells))
        begun = _differs(game.variable("phase").array, 0)
        find = None if sites else core.And((begun, _call(expression.query)))
        todo = [site for site in game.program.sites if site.fault == "todo"]
        space = search(
            game,
            starts,
            find=find,
            watch=[*sites, *todo],
            most_moves=_MOST_MOVES,
            budget=self._scene.meter.budget,
        )
        if space.found is not None:
            return Route(space.position(space.path(space.found)[0]), tuple(space.play(space.found)))
        if not space.complete or space.cuts or any(space.marks.values()):
            return None
        return f"All {space.positions:,} positions that play can reach were searched."

    def _parts(self) -> list[Expression]:
        """The whole cannot be true if any of these never is."""
        expression = self._expression
        hidden = outside(expression.text)
        if not expression.looks or expression.is_one_look:
            return [expression]
        if any(
            f" {word} " in f" {hidden} " for word in ("or", "where", "if", "between", "satisfies")
        ):
            return []
        cuts = [at for at in range(len(hidden)) if hidden.startswith(" and ", at)]
        bounds = zip([0, *(at + 5 for at in cuts)], [*cuts, len(hidden)], strict=True)
        parts = [self._scene.expression(expression.text[start:end]) for start, end in bounds]
        return [part for part in parts if not part.looks or part.is_one_look]

    def _tried(self, part: Expression, readings: dict[str, int]) -> Result | None:
        if not part.looks:
            pins = [
                goal.expr for goal in pinned(self._game, readings) if isinstance(goal, goals.Before)
            ]
            begun = _differs(self._game.variable("phase").array, 0)
            return self._solver.holds(core.And((begun, *pins, _call(part.query))))
        look = part.looks[0]
        if not isinstance(look, Count):
            return None
        if not (sites := self._sites(part)):
            return Impossible()
        tests: list[Expr] = []
        for at, wanted in look.arguments:
            value: Expr = core.Const(0)
            if isinstance(wanted, Query):
                value = self._game.program.functions[wanted.functions[0]].result
                if any(type(node) in (core.Call, core.Load) for node in walk.nodes([value])):
                    continue
            tests.append(
                core.Binary(
                    "==",
                    core.Local(f"v{at}"),
                    value if isinstance(wanted, Query) else core.Const(wanted.kind),
                )
            )
        passed = goals.Passed(sites, core.And(tuple(tests)) if tests else None)
        return self._solver.find(goals.AllOf(passed, *pinned(self._game, readings)))

    def _sites(self, expression: Expression) -> list[Site]:
        events = expression.events
        return [
            s for s in self._game.program.sites if s.role is Role.RAISED and s.subject in events
        ]


def _call(query: Query) -> Expr:
    return core.Call(query.functions[0], ())


def _differs(array: core.Array, value: int) -> Expr:
    return core.Binary("!=", core.Load(array, core.Const(0)), core.Const(value))
