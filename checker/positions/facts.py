"""Facts and moves as typed values. They hold names, so they outlast one compilation of a game.

`str` of each is its notation, which reads back as the same value.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

_BARE = re.compile(r"[^\W\d_][\w'-]*(?: [\w'-]+)*")
_RESERVED = re.compile(
    r"(?i)^(?:an?|no|none|nothing|only|gone|option|chance|referee|suppose)\b"
    r"|\b(?:in|on|and|has|is|picks|chooses)\b"
)

NONE = "none"  # no card, player or value

# A number, a flag, or the name of a seat, of an enum's value or of a card.
Scalar = int | bool | str


@dataclass(frozen=True, slots=True)
class CardRef:
    """A card, by as much as was said of it. It may fit several."""

    name: str
    owner: str = ""  # a seat, or the enum's value that holds the zone
    zone: str = ""
    state: State = ()
    nth: int = 0  # from 1, among those that fit the rest
    count: int = 1  # of copies, in a list

    def __str__(self) -> str:
        words = (
            str(self.count) if self.count != 1 else "",
            self.owner and f"{self.owner}'s",
            _ordinal(self.nth) if self.nth else "",
            (NONE if self.name == NONE else card_name(self.name)) + state_text(self.state),
            self.zone and f"in {self.zone}",
        )
        return " ".join(filter(None, words))


State = tuple[tuple[str, Scalar | tuple[CardRef, ...]], ...]  # a stack's cards come topmost first


class Formula:
    """An expression, which may stand as the argument of an event."""

    __slots__ = ()


Argument = Scalar | CardRef | tuple[CardRef, ...] | Formula | None  # None is left open


@dataclass(frozen=True, slots=True)
class Action:
    """An action, a phase or an event. Arguments that are missing at the end are left open."""

    name: str
    arguments: tuple[Argument, ...] = ()
    actor: str = ""
    event: bool = False  # no move raises it

    def __str__(self) -> str:
        head = "event " * self.event + (self.actor and f"{self.actor}: ") + self.name
        return f"{head}({_listed(map(argument, self.arguments))})" if self.arguments else head


@dataclass(frozen=True, slots=True)
class Pick:
    """The answer to one choice inside a move."""

    values: tuple[Argument, ...] = ()  # one for each thing that an option shows
    by: str = ""  # a seat, "chance", "referee" or "suppose"; empty for whoever is asked
    subject: str = ""  # what the referee decides, or what is supposed
    option: int = 0  # in place of `values`: its place among the options, from 1

    def __str__(self) -> str:
        opening = {"": "", "suppose": "suppose "}.get(self.by, f"{self.by} picks ")
        said = f"option {self.option}" if self.option else " & ".join(map(argument, self.values))
        return opening + (self.subject and f"{self.subject} = ") + said


@dataclass(frozen=True, slots=True)
class WrittenMove:
    """Any one of `actions`, and then the answers to its choices in the order that they come up."""

    actions: tuple[Action, ...]
    picks: tuple[Pick, ...] = ()

    def __str__(self) -> str:
        return "; ".join([" or ".join(map(str, self.actions)), *map(str, self.picks)])


@dataclass(frozen=True, slots=True)
class Holds:
    """Cards in a zone. With no cards, it is empty."""

    owner: str  # empty for the game
    zone: str
    cards: tuple[CardRef, ...]
    on_top: bool = False
    only: bool = False  # a field loses the cards that setup put there

    def __str__(self) -> str:
        cards = "only " * self.only + _listed(self.cards) if self.cards else "nothing"
        if not self.owner:
            return f"{self.zone} has {cards}" + " on top" * self.on_top
        return f"{self.owner} has {cards} {'on top of' if self.on_top else 'in'} {self.zone}"


@dataclass(frozen=True, slots=True)
class Equals:
    """A variable of the game, of a seat or an enum's value, or of a card in a field."""

    owner: str | CardRef
    name: str
    value: Scalar

    def __str__(self) -> str:
        owner = f"{self.owner}." if self.owner else ""
        return f"{owner}{word(self.name)} = {argument(self.value)}"


@dataclass(frozen=True, slots=True)
class Waits:
    """An action that waits for responses."""

    action: Action
    answering: int = 0  # which earlier one, from 1
    gone: frozenset[int] = frozenset()  # the arguments whose cards have left their zones

    def __str__(self) -> str:
        action = self.action
        said = ("gone " * (n in self.gone) + argument(a) for n, a in enumerate(action.arguments))
        answering = f" answering {self.answering}" if self.answering else ""
        return f"waiting {action.actor}: {action.name}({_listed(said)}){answering}"


@dataclass(frozen=True, slots=True)
class Described:
    """A card that the game does not have. A property with no value is a word that stands alone."""

    name: str
    properties: tuple[tuple[str, str | None], ...] = ()

    def __str__(self) -> str:
        said = (
            word(name) if value is None else f"{word(name)} {word(value)}"
            for name, value in self.properties
        )
        bare = re.fullmatch(r"[A-Z]\w*(?: [A-Z]\w*)*", self.name) and not _RESERVED.search(
            self.name
        )
        return f"card {self.name if bare else quote(self.name)} {{{_listed(said)}}}"


@dataclass(frozen=True, slots=True)
class Option:
    """What the game is played under. A scope has no value."""

    form: Literal["set", "assume", "scope"]
    name: str
    value: int | str = ""

    def __str__(self) -> str:
        return f"{self.form} {self.name}" + f" = {self.value}" * (self.form != "scope")


Fact = Holds | Equals | Waits | Described | Option


def argument(value: Argument) -> str:
    match value:
        case None:
            return "_"
        case bool():
            return "yes" if value else "no"
        case tuple():
            return f"[{_listed(value)}]"
        case str():
            return word(value)
    return str(value)


def state_text(state: State) -> str:
    """In brackets after a space, or nothing."""
    return f" ({_listed(_state(name, value) for name, value in state)})" if state else ""


def card_name(name: str) -> str:
    return name if _BARE.fullmatch(name) and not _RESERVED.search(name) else quote(name)


def word(text: str) -> str:
    return text if re.fullmatch(r"\w+|-[0-9]+", text) else quote(text)


def quote(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def _state(name: str, value: Scalar | tuple[CardRef, ...]) -> str:
    if isinstance(value, bool):
        return "not " * (not value) + word(name)
    if isinstance(value, tuple) and not value:
        return f"{word(name)} nothing"
    if isinstance(value, tuple) and len(value) == 1 and value[0].count == 1:
        return f"{word(name)} {value[0]}"
    return f"{word(name)} {argument(value)}"


def _ordinal(n: int) -> str:
    ending = "th" if n % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n}{ending}"
