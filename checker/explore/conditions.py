"""Expressions that a user gives, and a play to a position where one holds."""

from __future__ import annotations

from dataclasses import dataclass

from ...grammar.core import Call, Expr, Position
from ...grammar.errors import Location, error
from ...grammar.model import Game
from ...grammar.types import Type
from ..engine.budget import Budget
from ..engine.interpreter import Step
from ..positions import Notation
from ..search.fuzzer import Fuzzer
from ..search.reach import reach
from ..search.routes import Goal, Route

_MOVES = 4_000_000


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    type: Type
    parts: tuple[Expr, ...]

    def shown(self, notation: Notation, position: Position) -> str:
        """Its value there; all of them, where the rules give it more than one."""
        runs = [notation.interpreter.evaluate(position, part) for part in self.parts]
        values = zip(*([value for value, _, _ in run] for run in runs), strict=False)
        return " or ".join(dict.fromkeys(notation.value(self.type, v, position) for v in values))


def expression(game: Game, text: str, flag: str) -> Expression:
    query = game.query(text, Location(flag, 1, 1, len(text), text))
    return Expression(text, query.type, tuple(Call(name, ()) for name in query.functions))


def condition(game: Game, text: str, flag: str) -> Expr:
    found = expression(game, text, flag)
    if found.type.form != "flag":
        message = f"this is a {found.type}, not a condition"
        raise error("type", message, Location(flag, 1, 1, len(text), text), "compare it to a value")
    return found.parts[0]


def steer_to(notation: Notation, wanted: Expr, seed: int, budget: Budget) -> Route | None:
    """Some play, for a game that is too wide to search breadth first."""
    game, interpreter = notation.game, notation.interpreter

    def holds(_: Position, step: Step) -> bool:
        values = interpreter.evaluate(step.position, wanted) if step.position else ()
        return any(value for value, _, _ in values)

    start = notation.start()
    given = None if start == game.program.blank() else start
    fuzzer = Fuzzer(game, seed, budget, given, condition=wanted, interpreter=interpreter)
    return reach(fuzzer, Goal(holds), _MOVES)
