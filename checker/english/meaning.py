"""What a sentence of the controlled English means: clauses about players and cards."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import Literal


@dataclass(frozen=True, slots=True)
class Player:
    """`who` is one of those below, the name of a seat, or a place in the order of play from 1."""

    who: str | int


ME, OPPONENT, ALLY = Player("me"), Player("opponent"), Player("ally")
SEAT = "seat_"  # with a name after it, a slot that only that seat can fill
HARM = "harm"  # while a sentence is read, the mark of a clause in which damage is dealt
IN_PLAY = "in play"  # as a zone: wherever such a card lies before its owner


@dataclass(frozen=True, slots=True)
class Trait:
    """Something printed. For a flag or an ability, `value` is True; for a set, one member."""

    column: str
    value: str | int | bool
    lacking: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    """One card, or `count` alike. With no name, it stands for any card that has the traits."""

    name: str = ""
    traits: frozenset[Trait] = frozenset()
    owner: Player | None = None
    zone: str = ""
    count: int = 1
    number: int = 0  # tells apart the cards of one question, in the order in which they come up


@dataclass(frozen=True, slots=True)
class Place:
    zone: str
    owner: Player | None = None


class Gap(Enum):
    ASKED = "the number that is asked for"


ASKED = Gap.ASKED

# A string is an enum's value.
Thing = Player | Card | tuple[Card, ...] | Place | frozenset[Trait] | int | str | Gap

Kind = Literal[
    "action",
    "event",
    "term",
    "variable",  # of a player, of a card or of the game
    "column",  # a printed number, or its sum over several cards
    "exceeds",  # one card's column against another's
    "is",  # a card has some traits
    "start",  # a variable after setup, or with no name the cards in hand
    "gain",
    "loss",
    "lasts",  # a variable is still there in the next turn
    "has",  # a player or a place holds a card
    "in",
    "goes",  # a card comes to a place
    "stays",  # a card is still in its place once the turn is over
    "count",  # of the cards in a place
    "room",  # for so many cards in a place at once
    "copies",  # in the box
    "discards",  # so many cards
    "alike",  # two cards in one column
    "group",  # the group that an action takes, or with no name a legal deck, has some cards
    "best",  # the highest value of a term, over the groups that an action could take
    "cap",  # the most of a number that a player can have
    "loses",
    "pays",  # any of a player's numbers goes down
    "dealt",  # the cards of some sort that a player has after setup
    "alone",  # a card is the only one in its place
    "sooner",  # the variable is spent before the one in the slot "other"
    "setting",
    "seat",  # a player's place in the order of play
    "turn",
    "phase",
    "roll",  # of the last move
    "through",  # a phase that runs by itself is played
    "first turn",
    "turn ends",
    "next turn",
]


@dataclass(frozen=True, slots=True)
class Clause:
    kind: Kind
    name: str = ""  # the game's, for what is spoken of
    arguments: tuple[tuple[str, Thing], ...] = ()  # by slot, sorted
    denied: bool = False
    past: bool = False

    def __getitem__(self, slot: str) -> Thing | None:
        return dict(self.arguments).get(slot)

    def having(self, **arguments: Thing | None) -> Clause:
        """None takes an argument away."""
        merged = sorted((dict(self.arguments) | arguments).items())
        return replace(self, arguments=tuple((k, v) for k, v in merged if v is not None))

    @property
    def is_deed(self) -> bool:
        return self.kind in ("action", "event")

    @property
    def cards(self) -> Iterator[Card]:
        for _, thing in self.arguments:
            for each in thing if isinstance(thing, tuple) else (thing,):
                if isinstance(each, Card):
                    yield each


Form = Literal[
    "whether",
    "can",
    "must",
    "first",  # the deed has to wait until it is done to the card in the slot "before"
    "requires",  # the deed cannot be done without the card in the slot "before"
    "ever",
    "chance",
    "amount",  # the clause has a gap
    "most",  # the clause has a gap, and is under "can"
    "needed",  # the least of the variable `name` with which it can be done
    "how often",  # in one turn
    "what happens",
    "what can be done",
    "who starts",
    "explain",  # `name`
]


@dataclass(frozen=True, slots=True)
class Query:
    """A question, and what it is told first. Deeds are told in the order in which they are done."""

    form: Form
    clause: Clause | None = None
    told: tuple[Clause, ...] = ()
    name: str = ""

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return (*self.told, self.clause) if self.clause else self.told

    @property
    def cards(self) -> list[Card]:
        return list(dict.fromkeys(card for each in self.clauses for card in each.cards))
