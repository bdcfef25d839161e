"""Typed values while they are being lowered, and the names that are in scope."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..compiled import Zone
from ..core import Array, Const, Expr, Statement
from ..types import CARD, CARDS, FLAG, MAYBE_PLAYER, NONE, PLAYER, Type
from . import build as b


@dataclass(frozen=True, slots=True)
class Value:
    """One expression for each integer of the type. A card that is nowhere has zone 0."""

    type: Type
    parts: tuple[Expr, ...]
    zones: tuple[Zone, ...] = ()  # where a card may be; the one zone of `cards`
    group: Array | None = None  # how many of each kind, or slot, of the zone are picked
    abilities: tuple[int, ...] = ()  # which an ability may be
    ticket: Expr | None = None  # under which a card's moves are followed
    reach: tuple[Zone, ...] = ()  # where they may take it

    @property
    def expr(self) -> Expr:
        return self.parts[0]

    @property
    def form(self) -> str:
        return self.type.form

    @property
    def exists(self) -> Expr:
        """Whether it is other than `none`."""
        if self.form in ("card", "kind", "ability"):
            return b.ne(self.expr, 0)
        return b.ne(self.parts[-1], NONE) if self.type.optional else b.YES

    def is_in(self, zone: Zone) -> Expr:
        """Whether the reference is to that zone. The card may have left it since."""
        return b.eq(self.parts[1], zone.id) if zone in self.zones else b.NO


NO_CARD = Value(CARD, (b.NO, b.NO, b.NO))


def flag(expr: Expr) -> Value:
    return Value(FLAG, (expr,))


def number(expr: b.Term, low: int, high: int) -> Value:
    expr = b.lift(expr)
    if isinstance(expr, Const):
        low = high = expr.value
    return Value(Type("number", low=low, high=high), (expr,))


def player(expr: b.Term, optional: bool = False) -> Value:
    return Value(MAYBE_PLAYER if optional else PLAYER, (b.lift(expr),))


def card(kind: Expr, zone: Zone, place: Expr) -> Value:
    return Value(CARD, (kind, Const(zone.id), place), (zone,))


def unplaced(kind: Expr) -> Value:
    return Value(CARD, (kind, b.NO, b.NO))


def cards(zone: Zone, holder: b.Term, optional: bool = False) -> Value:
    return Value(replace(CARDS, optional=optional), (Const(zone.id), b.lift(holder)), (zone,))


def constant(type: Type, value: int) -> Value:
    if type.form == "number":
        return number(value, 0, 0)
    return Value(type, (Const(value),), abilities=(value,) * (type.form == "ability"))


def nothing(type: Type) -> Value:
    """`none` of that type, or its plainest value where it has no `none`."""
    if type.form == "card":
        return NO_CARD
    if type.form in ("player", "enum"):
        return Value(replace(type, optional=True), (Const(NONE),))
    return Value(type, (b.NO,) * type.width)


def merged(condition: Expr, then: Value, otherwise: Value) -> Value:
    """The two are of one form."""
    if isinstance(condition, Const):
        return then if condition.value else otherwise
    one, other = then.type, otherwise.type
    low, high = min(one.low, other.low), max(one.high, other.high)
    pairs = zip(then.parts, otherwise.parts, strict=True)
    return Value(
        replace(one, low=low, high=high, optional=one.optional or other.optional),
        tuple(b.if_else(condition, *pair) for pair in pairs),
        tuple(sorted({*then.zones, *otherwise.zones}, key=lambda zone: zone.id)),
        then.group,
        tuple(sorted({*then.abilities, *otherwise.abilities})),
    )


def equal(one: Value, other: Value) -> Expr:
    if one.form in ("card", "kind") and not (one.zones and other.zones):
        return b.eq(one.expr, other.expr)
    return b.and_(*map(b.eq, one.parts, other.parts))


@dataclass(frozen=True, slots=True)
class Frame:
    """The arguments that marks show."""

    names: tuple[str, ...] = ()
    types: tuple[Type, ...] = ()
    parts: tuple[Expr, ...] = ()

    def plus(self, name: str, type: Type, *parts: Expr) -> Frame:
        """Any player or enum that is passed or returned may be `none`."""
        type = replace(type, optional=type.form in ("player", "enum"))
        return Frame((*self.names, name), (*self.types, type), (*self.parts, *parts))


@dataclass(frozen=True, eq=False, slots=True)
class Deferred:
    """The `after` rules that wait: `which[k]` is an index into `calls`, for each `k` below `count`.
    Each of those is a function, and the arrays that hold its arguments."""

    which: Array
    count: Array
    calls: list[tuple[str, list[Array]]]


@dataclass(frozen=True, slots=True)
class Env:
    names: Mapping[str, Value] = field(default_factory=dict)
    rule: str = ""  # whose words are being lowered
    subject: str = ""  # the term, event, action or phase that they are about
    frame: Frame = Frame()
    cause: Value = NO_CARD
    replacing: frozenset[str] = frozenset()  # replacements under way, which do not apply again
    lenient: bool = False  # under `if able`
    outermost: bool = False  # events raised here are inside no other
    arguments: tuple[Value, ...] = ()  # of the action whose needs are being tested
    deferred: Deferred | None = None  # under `at once`
    interrupting: bool = False  # under a `whenever` that has interrupted
    spent: list[Statement] | None = None  # gathers what `once per` uses up, where it is allowed

    def bind(self, name: str, value: Value) -> Env:
        return replace(self, names={**self.names, name: value})

    @property
    def manner(self) -> tuple[object, ...]:
        """What the code of an event depends on, besides its arguments."""
        return self.replacing, self.lenient, self.outermost, self.deferred, self.interrupting
