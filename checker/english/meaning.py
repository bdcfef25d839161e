"""What a sentence says, before it is known which cards and players it is about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal


class UnclearError(Exception):
    """A parse that makes no formal question. The message, if any, is for the player."""


@dataclass(frozen=True, slots=True)
class Count:
    value: int | None  # None is "how many"
    compare: Literal["=", ">=", "<="] = "="
    extra: bool = False  # beyond what there would be anyway


HOW_MANY = Count(None)
ANY = Count(1, ">=")
ENOUGH = Count(-1, ">=")


@dataclass(frozen=True, slots=True)
class Measure:
    """Something that has a value. `state` is a variable of a card in a field."""

    kind: Literal["player", "game", "state", "column", "term", "setting"]
    name: str


@dataclass(frozen=True, slots=True)
class Trait:
    """
    column, state, player   that measure has `value`: a Count, an enum's value, or True
    member                  the set column `name` holds `value`
    filled                  the column `name` is not blank
    says                    one of its abilities has the word `name`
    term                    the flag term holds of it
    like                    its column `name` is that of the other card spoken of
    option                  the flag parameter `name` of a term or action is yes
    """

    kind: Literal["column", "member", "filled", "says", "state", "player", "term", "like", "option"]
    name: str
    value: Count | str | bool = True
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Seat:
    """`who` is me, opponent, teammate, any, other, each, who, a seat's name or its number."""

    who: str | int
    traits: tuple[Trait, ...] = ()
    clauses: tuple[Clause, ...] = ()


ME = Seat("me")


@dataclass(frozen=True, slots=True)
class Pronoun:
    word: Literal["it", "he", "they", "who", "owner", "subject"]


@dataclass(frozen=True, slots=True)
class Place:
    zone: str  # empty for "where"
    owner: Seat | Pronoun | None = None
    at_start: bool = False
    top: bool = False


@dataclass(frozen=True, slots=True)
class Cards:
    name: str = ""
    traits: tuple[Trait, ...] = ()
    count: Count | None = None
    article: str = ""  # a, the, another, every, which, same; empty for none
    plural: bool = False
    owner: Seat | Pronoun | None = None
    place: Place | None = None
    clauses: tuple[Clause, ...] = ()
    copies: bool = False  # all of them are one card


@dataclass(frozen=True, slots=True)
class Several:
    things: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Amount:
    count: Count
    measure: Measure


@dataclass(frozen=True, slots=True)
class Quantity:
    measure: Measure
    of: Any = None
    arguments: tuple[tuple[str, Any], ...] = ()
    extreme: str = ""  # most or least
    spare: bool = False  # "unspent", "leftover"


@dataclass(frozen=True, slots=True)
class Deed:
    """An action or event as a noun."""

    name: str
    traits: tuple[Trait, ...] = ()
    count: Count | None = None
    holding: Cards | None = None  # a card that the group has
    amount: int | None = None  # "a 4-point ..."
    roll: int | None = None  # "... of 5"


@dataclass(frozen=True, slots=True)
class What:
    column: str = ""


@dataclass(frozen=True, slots=True)
class Frame:
    """One way in which a verb's subject and objects are the parameters of a game's name.

    Besides parameters, a role may be `me`, `value`, `#` (how many times) or `=Seat`.
    """

    kind: Literal["action", "event", "term", "variable"]
    name: str
    subject: str
    objects: tuple[str, ...]
    rank: int = 0  # how far it is from what the author wrote
    opposite: bool = False  # "fails", for a term that reads "succeeds"


@dataclass(frozen=True, slots=True)
class Extra:
    """A phrase that says when, where, how or on what condition."""

    kind: str
    value: Any = None


@dataclass(frozen=True, slots=True)
class Clause:
    """`verb` is one of the general ones, such as `have`; or it is empty, and there are frames."""

    verb: str = ""
    objects: tuple[Any, ...] = ()
    frames: tuple[Frame, ...] = ()
    subject: Any = None
    marks: frozenset[str] = frozenset()  # can, must, not, past, just, ever, asked
    extras: tuple[Extra, ...] = ()
    needs: frozenset[str] = frozenset()  # the auxiliaries that this form of the verb must have
    form: str = ""


@dataclass(frozen=True, slots=True)
class Query:
    kind: Literal["clause", "why", "chance", "happens", "moves", "explain", "phases"]
    about: Any = None
    extras: tuple[Extra, ...] = ()
