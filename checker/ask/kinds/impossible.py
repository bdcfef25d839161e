"""Showing that a condition never comes true: by the solver, or by searching a small game."""

from __future__ import annotations

import itertools
import math

from ....grammar import core, walk
from ....grammar.core import Expr, Position, Role, Site
from ....grammar.model import Query
from ....solver import goals
from ....solver.results import Impossible, Result, Witness
from ...explain import listed
from ...search import search
from ...search.proofs import Proofs
from ...search.routes import Route
from .. import expressions as e
from ..explaining.invariants import worded
from ..situating.measure import Count, Measure
from ..situating.scene import Scene
from .optima import pinned

_MOST_MOVES = 300_000
_MOST_STARTS = 32


class Disproof:
    def __init__(self, scene: Scene, expression: Measure, given: Position | None) -> None:
        self._scene, self._game, self._expression = scene, scene.game, expression
        self._given = given
        self._proofs = Proofs(self._game, budget=scene.meter.budget)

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
        bounds = listed(dict.fromkeys(site.text for site in proof.bounds))
        unless = f" That leaves out any play in which {bounds}." * bool(bounds)
        if not invariants:
            scope = "play" if proof.invariants else "position"
            return f"It is proved of every {scope} within the model's limits.{unless}"
        kept = "; ".join([*invariants[:3], *["and more"] * (len(invariants) > 3)])
        return f"It is proved within the model's limits, from what all play keeps ({kept}).{unless}"

    def search(self) -> Route | str | None:
        """A play; or a sentence, if every position was seen and none will do."""
        game, expression = self._game, self._expression
        arrays = [each.array for each in game.ambiguities.values()]
        sides = [range(array.low[0], array.high[0] + 1) for array in arrays]
        sites = self.sites(expression) if expression.is_one_look else []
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

    def _parts(self) -> list[Measure]:
        """The whole cannot be true if any of these never is."""
        expression = self._expression
        if not expression.looks or expression.is_one_look:
            return [expression]
        parts = map(self._scene.measure, _conjuncts(expression.expr))
        return [part for part in parts if not part.looks or part.is_one_look]

    def _tried(self, part: Measure, readings: dict[str, int]) -> Result | None:
        if not part.looks:
            pins = [
                goal.expr for goal in pinned(self._game, readings) if isinstance(goal, goals.Before)
            ]
            begun = _differs(self._game.variable("phase").array, 0)
            holds = core.And((begun, *pins, _call(part.query)))
            return self._proofs.ask(lambda solver: solver.holds(holds))
        look = part.looks[0]
        if not isinstance(look, Count):
            return None
        if not (sites := self.sites(part)):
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
        goal = goals.AllOf(passed, *pinned(self._game, readings))
        return self._proofs.ask(lambda solver: solver.find(goal))

    def sites(self, expression: Measure) -> list[Site]:
        events = expression.events
        return [
            s for s in self._game.program.sites if s.role is Role.RAISED and s.subject in events
        ]


def _conjuncts(expr: e.Expr) -> list[e.Expr]:
    if isinstance(expr, e.Binary) and expr.op == "and":
        return _conjuncts(expr.left) + _conjuncts(expr.right)
    return [expr]


def _call(query: Query) -> Expr:
    return core.Call(query.functions[0], ())


def _differs(array: core.Array, value: int) -> Expr:
    return core.Binary("!=", core.Load(array, core.Const(0)), core.Const(value))
