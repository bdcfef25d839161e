"""A question: a situation, the moves made first, and what is asked. Its parts are still text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ...grammar.errors import NOWHERE, Location


@dataclass(frozen=True, slots=True)
class Value:
    """An expression, which may look back on the moves made first: `times draw(Ann)`."""

    expression: str

    def __str__(self) -> str:
        return self.expression


@dataclass(frozen=True, slots=True)
class Can:
    """Whether a move is legal. Arguments that are left out may be anything."""

    move: str
    why_not: bool = False

    def __str__(self) -> str:
        return f"{'why not' if self.why_not else 'can'} {self.move}"


@dataclass(frozen=True, slots=True)
class Moves:
    """The legal moves that fit `move`, or all of them: listed, or counted."""

    move: str = ""
    count: bool = False

    def __str__(self) -> str:
        return f"{'count ' * self.count}moves {self.move}".rstrip()


@dataclass(frozen=True, slots=True)
class WhatHappens:
    def __str__(self) -> str:
        return "what happens"


@dataclass(frozen=True, slots=True)
class Possibly:
    """Whether some way of making the moves, or of playing out the turn, makes it true."""

    condition: str
    this_turn: bool = False

    def __str__(self) -> str:
        return f"possibly {self.condition}{' this turn' * self.this_turn}"


@dataclass(frozen=True, slots=True)
class Extreme:
    """
    moves   over the ways in which the moves made first can go
    turn    over every way to play the rest of the turn
    move    over the legal moves that fit `subject`
    any     over every position in which the action `subject` is legal and `where` holds
    deck    over every legal deck of which `where` holds
    """

    direction: Literal["most", "least"]
    expression: str
    over: Literal["moves", "turn", "move", "any", "deck"] = "moves"
    subject: str = ""
    where: str = ""

    def __str__(self) -> str:
        tail = {
            "moves": "",
            "turn": " this turn",
            "move": f" by {self.subject}",
            "any": f" for any {self.subject}",
            "deck": " for any legal deck",
        }[self.over]
        return f"{self.direction} {self.expression}{tail}" + f" where {self.where}" * bool(
            self.where
        )


@dataclass(frozen=True, slots=True)
class Needed:
    """The extreme value of a number in the situation, such as `Ann.gold`, that gives a yes."""

    direction: Literal["most", "least"]
    variable: str
    asked: Asked

    def __str__(self) -> str:
        return f"{self.direction} {self.variable} such that {self.asked}"


@dataclass(frozen=True, slots=True)
class Ever:
    """Whether any play from setup makes it true."""

    condition: str

    def __str__(self) -> str:
        return f"ever {self.condition}"


@dataclass(frozen=True, slots=True)
class Chance:
    """The exact chance that it is true after the moves made first."""

    condition: str

    def __str__(self) -> str:
        return f"chance {self.condition}"


@dataclass(frozen=True, slots=True)
class Explain:
    """What a rule, term, event, action, keyword, card type or card does."""

    name: str

    def __str__(self) -> str:
        return f"explain {self.name}"


@dataclass(frozen=True, slots=True)
class LegalDeck:
    cards: str

    def __str__(self) -> str:
        return f"legal deck {self.cards}"


Asked = (
    Value
    | Can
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
class Question:
    """`str(question)` is its formal text, which reads back as the same question."""

    asked: Asked
    given: tuple[str, ...] = ()  # in the notation of positions; or just "setup"
    after: tuple[str, ...] = ()  # one move each, or a stretch of play such as "the turn"
    settings: tuple[tuple[str, int | str], ...] = ()
    assume: tuple[tuple[str, str], ...] = ()
    assumed: tuple[str, ...] = ()  # what the reader of an English question took for granted
    where: Location = field(default=NOWHERE, compare=False)

    def __str__(self) -> str:
        lines = [
            *(f"set {name} = {value}" for name, value in self.settings),
            *(f"assume {name} = {reading}" for name, reading in self.assume),
            *(f"given {facts}" for facts in self.given),
            *(f"after {move}" for move in self.after),
        ]
        return "; ".join([*lines, f"ask {self.asked}"]) if lines else str(self.asked)
