"""Typed expressions, and the domains that names range over.

A node's `type` is the one that its place asks for. So a card's name has the type `card` where its
first copy in a field is meant, and a card has the type `kind` where only which card it is matters.
A number's range is its declared one, or 0..255: the bounds of a sum are left to lowering.
"""

from __future__ import annotations

from typing import Literal

from ..types import Type
from .base import Area, Heading, Name, Node, State, Symbol, record


@record
class Expression(Node):
    type: Type


@record
class Constant(Expression):
    """A number, `yes`, `no`, `none`, a seat, an enum's value, a card's name or a setting."""

    value: int  # as `Type` encodes it
    word: str  # the number, or the name as declared
    symbol: Symbol | None = None


@record
class Local(Expression):
    name: Name


@record
class Me(Expression):
    pass


@record
class Cause(Expression):
    pass


@record
class Reading(Expression):
    """Which reading of an ambiguity holds."""

    ambiguity: Symbol


@record
class Read(Expression):
    """A variable of the game, or of `owner`. `index` picks one of a family."""

    owner: Expression | None
    variable: State
    index: Expression | None = None


@record
class Printed(Expression):
    """What a card has in a column."""

    card: Expression
    column: Heading


@record
class ZoneOf(Expression):
    """A zone of the game, or of `owner`."""

    owner: Expression | None
    zone: Area


@record
class Property(Expression):
    """What is built in: a player's `seat` and `opponent`; a card's `owner`, `original_owner`,
    `host`, `place`, `name` and `copies`; a value's `index`, `column` and `row`."""

    owner: Expression
    name: str


@record
class FirstCopy(Expression):
    """`Ann's Imp`, `Ann.hand.Imp`."""

    within: Expression
    card: Constant


@record
class Call(Expression):
    """The value of a term."""

    term: Symbol
    arguments: tuple[Expression, ...]


@record
class Function(Expression):
    """`min`, `max`, `abs`, `next`, `previous`, `seat`, `distance`, or an enum's, for a place."""

    name: str
    arguments: tuple[Expression, ...]


@record
class Arithmetic(Expression):
    sign: str  # + - * / mod
    left: Expression | None  # none for a bare sign
    right: Expression


@record
class Compare(Expression):
    sign: str  # = != < <= > >=
    left: Expression
    right: Expression


@record
class Between(Expression):
    value: Expression
    low: Expression
    high: Expression


@record
class And(Expression):
    operands: tuple[Expression, ...]


@record
class Or(Expression):
    operands: tuple[Expression, ...]


@record
class Not(Expression):
    operand: Expression


@record
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@record
class Has(Expression):
    """`c is dash`: the column or variable `attribute` of the subject holds that enum's value."""

    subject: Expression
    attribute: Heading | State
    value: Expression


@record
class Filled(Expression):
    """Whether a zone, a group or an ability is not empty."""

    subject: Expression


@record
class Top(Expression):
    stack: Expression


@record
class Could(Expression):
    """Arguments that are left out may be anything."""

    action: Symbol
    arguments: tuple[Expression, ...]


@record
class Once(Expression):
    """`once per`: true until it is used."""

    period: str  # empty for the game
    each: Expression | None


@record
class Domain(Node):
    """What stands after `in`. `type` is that of its members."""

    type: Type


@record
class Span(Domain):
    low: Expression
    high: Expression


@record
class Seats(Domain):
    added: bool  # `seats`, and not only `players`


@record
class Opponents(Domain):
    of: Expression


@record
class Values(Domain):
    """Those of the enum `type`."""


@record
class Box(Domain):
    pass


@record
class Within(Domain):
    """The cards of one zone or group."""

    cards: Expression


@record
class Across(Domain):
    """One zone of several holders: of all of them, if `holders` is none."""

    holders: Domain | None
    zone: Area


@record
class Bearers(Domain):
    """The cards in these zones that have the phrase, once for each time that they have it."""

    phrase: Symbol
    zones: tuple[Area, ...]


@record
class Waiting(Domain):
    """The numbers of the actions that wait for responses, from 1 for the oldest."""


@record
class Single(Domain):
    value: Expression


@record
class Several(Domain):
    parts: tuple[Domain, ...]


@record
class Binder(Node):
    """`other guard in Z where C`: `other` is left out, and `implied` is `guard is guard`."""

    name: Name
    domain: Domain
    other: Expression | None = None
    implied: Expression | None = None
    condition: Expression | None = None
    group: bool = False


@record
class Member(Expression):
    sought: Expression
    domain: Domain


Quantifier = Literal["some", "no", "every", "count", "the", "total", "highest", "lowest"]


@record
class Quantified(Expression):
    """`body` is the test of `some`, `no` and `every`, or the amount that is gathered."""

    word: Quantifier
    binder: Binder
    body: Expression | None = None
