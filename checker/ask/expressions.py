"""The expressions of a question: those of the rules, and a few that look back on its moves.

`str` of each is its formal text, with no more brackets than it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal

from ..positions.facts import Action, Argument, CardRef, Formula, card_name, quote, word


class _Printed(Formula):
    __slots__ = ()

    def __str__(self) -> str:
        return written(self)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Name(_Printed):
    """A seat, variable, zone, term, keyword or enum's value; also `yes`, `no` and `none`."""

    name: str


@dataclass(frozen=True, slots=True)
class Number(_Printed):
    value: int


@dataclass(frozen=True, slots=True)
class Text(_Printed):
    """In quotes, as an ability's wording is."""

    text: str


@dataclass(frozen=True, slots=True)
class Attribute(_Printed):
    """A variable, zone or column of `of`, or a term of one argument."""

    of: Expr
    name: str
    arguments: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Call(_Printed):
    name: str
    arguments: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Binary(_Printed):
    """`op` is one of BINDING's."""

    op: str
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Not(_Printed):
    operand: Expr


@dataclass(frozen=True, slots=True)
class Negative(_Printed):
    operand: Expr


@dataclass(frozen=True, slots=True)
class Conditional(_Printed):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Several(_Printed):
    """A list of zones or values, to range over."""

    items: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Quantified(_Printed):
    """`body` is what `every` says of each, or the number of `total`, `highest` and `lowest`."""

    form: Literal["some", "no", "every", "count", "the", "total", "highest", "lowest"]
    variable: str
    domain: Expr
    where: Expr | None = None
    body: Expr | None = None
    mark: str = ""  # `other` or `group`


@dataclass(frozen=True, slots=True)
class Gathered(_Printed):
    """`total power of hand`."""

    form: str
    column: str
    cards: Expr


@dataclass(frozen=True, slots=True)
class TopOf(_Printed):
    zone: Expr


@dataclass(frozen=True, slots=True)
class Could(_Printed):
    name: str
    arguments: tuple[Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Happens(_Printed):
    """Whether an event, action or phase took effect. One that was replaced did not."""

    action: Action


@dataclass(frozen=True, slots=True)
class Times(_Printed):
    action: Action


@dataclass(frozen=True, slots=True)
class Total(_Printed):
    """The sum of one of its numbers, over each time that it took effect."""

    parameter: str
    action: Action


@dataclass(frozen=True, slots=True)
class Change(_Printed):
    """Against the start."""

    of: Expr
    drop: bool = False


@dataclass(frozen=True, slots=True)
class Chooses(_Printed):
    seat: str


Look = Happens | Times | Total | Change | Chooses
Expr = (
    Name
    | Number
    | Text
    | CardRef
    | Attribute
    | Call
    | Binary
    | Not
    | Negative
    | Conditional
    | Several
    | Quantified
    | Gathered
    | TopOf
    | Could
    | Look
)

# How tightly each form binds. One that takes in all that follows it is OPEN.
OPEN, OR, AND, NOT, COMPARISON, SPAN, SUM, PRODUCT, UNARY, ATOM = range(10)
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "is", "is not", "has", "has no", "in", "not in")
BINDING = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(_COMPARISONS, COMPARISON),
    "..": SPAN,
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/", "mod"), PRODUCT),
}


def parts(expr: Expr) -> Iterator[Expr]:
    """The expression and all that are inside it, outermost first."""
    yield expr
    for _, value in _children(expr):
        for each in value if isinstance(value, tuple) else (value,):
            yield from parts(each)


def substituted(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """With each outermost part for which `change` has a replacement replaced."""
    if (changed := change(expr)) is not None:
        return changed
    inner: dict[str, Any] = {
        name: tuple(substituted(each, change) for each in value)
        if isinstance(value, tuple)
        else substituted(value, change)
        for name, value in _children(expr)
    }
    return replace(expr, **inner)


def names_in(expr: Expr) -> set[str]:
    """Every name that it uses."""
    return set(texts_in(expr))


def free_names(expr: Expr) -> set[str]:
    bound = {each.variable for each in parts(expr) if isinstance(each, Quantified)}
    return {each.name for each in parts(expr) if isinstance(each, Name)} - bound


def texts_in(value: object) -> Iterator[str]:
    """The names in any part of a question."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from texts_in(each)
    elif is_dataclass(value):
        yield from texts_in(tuple(getattr(value, f.name) for f in fields(value) if f.compare))


def of_argument(value: Argument) -> Expr:
    match value:
        case bool():
            return Name("yes" if value else "no")
        case int():
            return Number(value)
        case str():
            return Name(value) if value.isidentifier() else Text(value)
    assert isinstance(value, Expr)
    return value


def written(expr: Expr) -> str:
    return printed(expr, lambda card: _placed(card, card_name(card.name)))


def in_rules(expr: Expr) -> str:
    """As the rules language has it, where a card's name of several words is in quotes."""
    return printed(expr, lambda card: _placed(card, word(card.name)))


def _placed(card: CardRef, name: str) -> str:
    if card.zone:
        return ".".join(filter(None, (card.owner, card.zone, name)))
    return f"{card.owner}'s {name}" if card.owner else name


def _children(expr: Expr) -> Iterator[tuple[str, Any]]:
    for each in () if isinstance(expr, CardRef) else fields(expr):
        if isinstance(value := getattr(expr, each.name), _Printed | CardRef | tuple):
            yield each.name, value


def printed(expr: Expr, card: Callable[[CardRef], str], least: int = OPEN) -> str:
    """`card` writes the cards. It is in brackets if it binds less tightly than `least`."""
    text, binding = _printed(expr, card)
    return text if binding >= least else f"({text})"


def _printed(expr: Expr, card: Callable[[CardRef], str]) -> tuple[str, int]:
    def at(inner: Expr, least: int = OPEN) -> str:
        return printed(inner, card, least)

    def bracketed(items: tuple[Expr, ...]) -> str:
        return f"({', '.join(map(at, items))})" if items else ""

    match expr:
        case Name(text) | Number(text):
            return str(text), UNARY if str(text).startswith("-") else ATOM
        case Text(text):
            return quote(text), ATOM
        case CardRef():
            return card(expr), ATOM
        case Attribute(of, name, arguments):
            return f"{at(of, ATOM)}.{word(name)}{bracketed(arguments)}", ATOM
        case Call(name, arguments):
            return name + (bracketed(arguments) or "()"), ATOM
        case Several(items):
            return bracketed(items), ATOM
        case Binary("..", left, right):
            return f"{at(left, ATOM)}..{at(right, ATOM)}", SPAN
        case Binary(op, left, right):
            binding = BINDING[op]
            after = ATOM if op.endswith("in") and not _is_span(right) else binding + 1
            return f"{at(left, binding + (binding == COMPARISON))} {op} {at(right, after)}", binding
        case Not(operand):
            return f"not {at(operand, NOT)}", NOT
        case Negative(operand):
            return f"-{at(operand, ATOM)}", UNARY
        case Conditional(condition, then, otherwise):
            return f"if {at(condition)} then {at(then)} else {at(otherwise)}", OPEN
        case Quantified(form, variable, domain, where, body, mark):
            binder = f"{mark} {variable} in {at(domain, SPAN if _is_span(domain) else ATOM)}"
            test = f" where {at(where, OR if body else OPEN)}" if where else ""
            binder = binder.lstrip() + test
            if body is None:
                return f"{form} {binder}", OPEN
            if form == "every":
                return f"every {binder} satisfies {at(body)}", OPEN
            return f"{form} {at(body, SUM)} for {binder}", OPEN
        case Gathered(form, column, cards):
            return f"{form} {column} of {at(cards, ATOM)}", UNARY
        case TopOf(zone):
            return f"top of {at(zone, ATOM)}", UNARY
        case Could(name, arguments):
            return f"could {name}{bracketed(arguments)}", UNARY
        case Happens(action):
            return f"happens {action}", UNARY
        case Times(action):
            return f"times {action}", UNARY
        case Total(parameter, action):
            return f"total {parameter} of {action}", UNARY
        case Change(of, drop):
            return f"{'drop' if drop else 'change'} in {at(of, ATOM)}", UNARY
        case Chooses(seat):
            return f"{seat} chooses", UNARY


def _is_span(expr: Expr) -> bool:
    return isinstance(expr, Binary) and expr.op == ".."
