"""What a sentence says, before it is known which cards and players it is about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal

Mode = Literal["is", "can", "must"]


class UnclearError(Exception):
    """A parse that makes no formal question. The message, if any, is for the player."""


@dataclass(frozen=True, slots=True)
class Count:
    value: int | None  # None is "how many"
    compare: Literal["=", ">=", "<="] = "="
    extra: bool = False  # beyond what there would be anyway


PRINTED = ("column", "member", "filled", "ability")  # the kinds of trait that a card's row decides
HOW_MANY = Count(None)
ANY = Count(1, ">=")
ENOUGH = Count(-1, ">=")
LAST = Count(-1, "<=")  # all that there is
LEADING = Count(-2, ">=")  # more than anyone else has


@dataclass(frozen=True, slots=True)
class Measure:
    """Something that has a value.

    `state` is a variable of a card in a field, and `unit` a word that events count in.
    """

    kind: Literal["player", "game", "state", "column", "term", "setting", "unit"]
    name: str


@dataclass(frozen=True, slots=True)
class Trait:
    """
    column, state, player   that measure has `value`: a Count, an enum's value, or True
    member                  the set column `name` holds `value`
    filled, ability         the column `name` is not blank
    says                    one of its abilities has the word `name`
    text                    its ability `name` is worded as `value`
    term                    the flag term holds of it
    like                    its column `name` is that of the other card spoken of
    option                  the flag parameter `name` of a term or action is yes
    """

    kind: Literal[
        "column",
        "member",
        "filled",
        "ability",
        "says",
        "text",
        "state",
        "player",
        "term",
        "like",
        "option",
    ]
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
    word: Literal["it", "he", "they", "both", "who", "owner", "subject"]


@dataclass(frozen=True, slots=True)
class Place:
    zone: str  # empty for "where"
    owner: Seat | Pronoun | None = None
    at_start: bool = False
    top: bool = False
    full: bool = False
    size: int | None = None  # "the 80 card deck"
    holding: Cards | None = None  # "a red deck"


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
    rank: tuple[str, str] | None = None  # "the cheapest": most or least, and of which column
    only: bool = False  # its owner has no card that is not like it
    every: bool = False  # "all my ships", however many there are
    alone: bool = False  # or no other card at all
    sole: tuple[Trait, ...] = ()  # its owner has no other card like this


@dataclass(frozen=True, slots=True)
class Several:
    things: tuple[Any, ...]
    either: bool = False


@dataclass(frozen=True, slots=True)
class Sorts:
    """Cards that differ in a column: "three colours". With no count, one of each."""

    column: str
    count: Count | None = None
    place: Place | None = None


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
    outcome: str = ""  # the term that its roll meets
    by: Seat | None = None
    each: bool = False  # "every raid"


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

    @property
    def first(self) -> Any:
        return self.objects[0] if self.objects else None

    @property
    def mode(self) -> Mode:
        return "can" if "can" in self.marks else "must" if "must" in self.marks else "is"


@dataclass(frozen=True, slots=True)
class Query:
    kind: Literal["clause", "why", "chance", "happens", "moves", "explain", "tally"]
    about: Any = None
    extras: tuple[Extra, ...] = ()


def parts(meaning: Any) -> Iterator[Any]:
    """It, and all that it is made of."""
    yield meaning
    if isinstance(meaning, tuple):
        for each in meaning:
            yield from parts(each)
    elif is_dataclass(meaning) and not isinstance(meaning, Frame):
        for each in fields(meaning):
            yield from parts(getattr(meaning, each.name))


def rewritten(meaning: Any, change: Callable[[Any], Any]) -> Any:
    """With `change` applied to every part, the innermost first."""
    if isinstance(meaning, tuple):
        meaning = tuple(rewritten(each, change) for each in meaning)
    elif is_dataclass(meaning) and not isinstance(meaning, type | Frame):
        values = {f.name: rewritten(getattr(meaning, f.name), change) for f in fields(meaning)}
        meaning = replace(meaning, **values)
    return change(meaning)


def spread(things: Iterable[Any]) -> list[Any]:
    """Each list of things, opened out."""
    return [
        one
        for each in things
        for one in (each.things if isinstance(each, Several) and not each.either else [each])
    ]
