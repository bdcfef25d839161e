"""A typed question: a situation, the moves made first, and what is asked.

`str` of each part is its formal text, which reads back as the same value.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ...grammar.errors import NOWHERE, Location
from ..positions.facts import CardRef, Described, Fact, Option, WrittenMove
from .expressions import Expr, written


@dataclass(frozen=True, slots=True)
class Value:
    expression: Expr

    def __str__(self) -> str:
        return written(self.expression)


@dataclass(frozen=True, slots=True)
class Can:
    """Whether the move is legal in some way. For an event: whether it can be brought about."""

    move: WrittenMove
    why_not: bool = False

    def __str__(self) -> str:
        return f"{'why not' if self.why_not else 'can'} {self.move}"


@dataclass(frozen=True, slots=True)
class Must:
    """Whether every way to play out the turn has the move, or the event, in it."""

    move: WrittenMove

    def __str__(self) -> str:
        return f"must {self.move}"


@dataclass(frozen=True, slots=True)
class Moves:
    """The legal moves that fit `move`, or those of `seat`, or all: listed, or counted."""

    move: WrittenMove | None = None
    count: bool = False
    seat: str = ""

    def __str__(self) -> str:
        return f"{'count ' * self.count}moves {self.move or self.seat}".rstrip()


@dataclass(frozen=True, slots=True)
class WhatHappens:
    def __str__(self) -> str:
        return "what happens"


@dataclass(frozen=True, slots=True)
class Possibly:
    """Whether some way of making the moves, or of playing out the turn, makes it true."""

    condition: Expr
    this_turn: bool = False

    def __str__(self) -> str:
        return f"possibly {self.condition}{' this turn' * self.this_turn}"


@dataclass(frozen=True, slots=True)
class Extreme:
    """
    moves   over the ways in which the moves made first can go
    turn    over every way to play the rest of the turn
    move    over the legal moves that fit `move`
    any     over every position in which the action of `move` is legal and `where` holds
    deck    over every legal deck of which `where` holds
    """

    direction: Literal["most", "least"]
    expression: Expr
    over: Literal["moves", "turn", "move", "any", "deck"] = "moves"
    move: WrittenMove | None = None
    where: Expr | None = None

    def __str__(self) -> str:
        over = {
            "moves": "",
            "turn": " this turn",
            "move": f" by {self.move}",
            "any": f" for any {self.move}",
            "deck": " for any legal deck",
        }[self.over]
        where = f" where {self.where}" if self.where else ""
        return f"{self.direction} {self.expression}{over}{where}"


@dataclass(frozen=True, slots=True)
class Needed:
    """The extreme value of a number in the situation, such as `Ann.gold`, that gives a yes."""

    direction: Literal["most", "least"]
    owner: str  # empty for the game
    variable: str
    asked: Value | Can | Possibly

    def __str__(self) -> str:
        owner = self.owner and f"{self.owner}."
        return f"{self.direction} {owner}{self.variable} such that {self.asked}"


@dataclass(frozen=True, slots=True)
class Ever:
    """Whether any play from setup makes it true."""

    condition: Expr

    def __str__(self) -> str:
        return f"ever {self.condition}"


@dataclass(frozen=True, slots=True)
class Chance:
    """The exact chance that it is true after the moves made first."""

    condition: Expr

    def __str__(self) -> str:
        return f"chance {self.condition}"


@dataclass(frozen=True, slots=True)
class Explain:
    """What a rule, term, event, action, keyword or card type does, or what a card has printed."""

    name: str

    def __str__(self) -> str:
        return f"explain {self.name}"


@dataclass(frozen=True, slots=True)
class LegalDeck:
    cards: tuple[CardRef, ...]

    def __str__(self) -> str:
        return f"legal deck {', '.join(map(str, self.cards))}"


Asked = (
    Value
    | Can
    | Must
    | Moves
    | WhatHappens
    | Possibly
    | Extreme
    | Needed
    | Ever
    | Chance
    | Explain
    | LegalDeck
)


@dataclass(frozen=True, slots=True)
class RestOf:
    """Play goes on to the end of the period, and players do no more than they must."""

    period: Literal["phase", "turn"]

    def __str__(self) -> str:
        return f"the {self.period}"


@dataclass(frozen=True, slots=True)
class Until:
    condition: Expr

    def __str__(self) -> str:
        return f"until {self.condition}"


@dataclass(frozen=True, slots=True)
class CountingStarts:
    def __str__(self) -> str:
        return "counting starts"


After = WrittenMove | RestOf | Until | CountingStarts


@dataclass(frozen=True, slots=True)
class Question:
    """
    plain    the facts are laid over the plain position, and what is taken for granted is filled in
    exactly  nothing is filled in
    setup    the start of play, on every deal
    """

    asked: Asked
    given: tuple[Fact, ...] = ()  # settings, readings and described cards too
    after: tuple[After, ...] = ()
    start: Literal["plain", "exactly", "setup"] = "plain"
    where: Location = field(default=NOWHERE, compare=False)
    written: str = field(default="", compare=False)  # its clauses as typed, if it was parsed

    @property
    def states_facts(self) -> bool:
        """Whether it says anything of the position."""
        return not all(isinstance(fact, Option | Described) for fact in self.given)

    def __str__(self) -> str:
        facts = [str(fact) for fact in self.given if not _is_clause(fact)]
        facts = [self.start] * (self.start != "plain") + facts
        clauses = [
            *(str(fact) for fact in self.given if _is_clause(fact)),
            *[f"given {'; '.join(facts)}"] * bool(facts),
            *(f"after {each}" for each in self.after),
        ]
        return "; ".join([*clauses, f"ask {self.asked}"]) if clauses else str(self.asked)


def _is_clause(fact: Fact) -> bool:
    return isinstance(fact, Option) and fact.form != "scope"
