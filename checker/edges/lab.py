"""One game, with all that the search for its edge cases works with."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, lru_cache

from ...grammar import core, walk
from ...grammar.core import Block, Program, Role, Statement
from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..positions import Notation
from ..search.faults import Judge
from ..steer import Steering
from .graph import RuleGraph
from .keywords import (
    keywords_of,
    kinds_by_feature,
    mentions,
    owned_flags,
    weight,
)
from .trials import Trials

_SMALL_POSITION = 200  # cells; a game with more is slow to search in full, and for the solver
_UNUSED = (Role.FAILED, Role.DEFAULT, Role.LAP)


class Lab:
    """It learns nothing as it is used, so no result depends on which tasks share a process."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.notation = Notation(game, Interpreter(_with_fewer_marks(game.program)))
        self.interpreter = self.notation.interpreter
        self.trials = Trials(self.notation)
        self.judge = Judge(game, self.interpreter)
        self.keywords = {keyword.name: keyword for keyword in keywords_of(game)}
        self.flags = owned_flags(game, list(self.keywords.values()))
        self.features = kinds_by_feature(game)
        rules = [rule for rule in game.rules.values() if rule.kind in ("rule", "action")]
        self.spoken = [f for f in self.features if any(mentions(rule, f) for rule in rules)]
        self.weights = {card.kind: weight(game, card) for card in game.cards}
        taken_from = {z for s in game.signatures.values() for p in s.parameters for z in p.zones}
        self.sources = [z for z in game.zones.values() if z.form == "pile" and z.name in taken_from]
        # Where cards must first be acquired from a common stock, the way to any situation is long.
        self.stock = [zone for zone in self.sources if zone.holder.form == "game"]
        self.keywords_on = {
            kind: tuple(name for name, each in self.keywords.items() if kind in each.kinds)
            for kind in range(len(game.cards) + 1)
        }
        # Each entry's arguments and needs alone, which is far quicker than the whole move.
        self.offers = {e: replace(e, body=()) for e in game.program.entries if e.kind == "action"}
        self.origin = self.notation.start()
        self.is_small = len(self.origin) <= _SMALL_POSITION
        self.over = game.variable("over").array.offset
        self.clock = game.variable("phase").array.offset, game.variable("turn").array.offset

    @cached_property
    def graph(self) -> RuleGraph:
        return RuleGraph(self.game)

    def steering(self, seed: int, budget: Budget) -> Steering:
        given = None if self.origin == self.game.program.blank() else self.origin
        return Steering(
            self.game, seed=seed, start=given, stop=budget.spent, interpreter=self.interpreter
        )


def _with_fewer_marks(program: Program) -> Program:
    """Most of a trace says what did not apply. Of a term's values, only a need's are wanted."""
    needs = (n for e in program.entries for n in walk.nodes(e.offer) if isinstance(n, core.Require))
    asked = {n.function for n in walk.nodes(needs) if isinstance(n, core.Call)}

    def thinned(block: Block, dropped: tuple[Role, ...]) -> Block:
        kept: list[Statement] = []
        for each in block:
            if isinstance(each, core.If):
                then, otherwise = thinned(each.then, dropped), thinned(each.otherwise, dropped)
                if then or otherwise or walk.has_call(each.condition):
                    kept.append(core.If(each.condition, then, otherwise))
            elif isinstance(each, core.For | core.While):
                kept.append(replace(each, body=thinned(each.body, dropped)))
            elif not (isinstance(each, core.Mark) and each.site.role in dropped):
                kept.append(each)
        return tuple(kept)

    functions = {
        name: replace(each, body=thinned(each.body, _UNUSED + (Role.VALUE,) * (name not in asked)))
        for name, each in program.functions.items()
    }
    return replace(program, functions=functions)


@lru_cache(maxsize=4)
def lab_of(game: Game) -> Lab:
    return Lab(game)
