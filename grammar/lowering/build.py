"""Constructors for the core that fold constants, so that settings cost nothing at run time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from .. import core
from ..core import Array, Const, Expr, Operator, Space, Statement

YES, NO = Const(1), Const(0)

Term = Expr | int

_LONG_CHAIN = 24  # past which a chain is built as a tree, since its readers recurse


def lift(term: Term) -> Expr:
    return Const(int(term)) if isinstance(term, int) else term


def known(expr: Expr) -> int | None:
    return expr.value if isinstance(expr, Const) else None


def binary(op: Operator, left: Term, right: Term) -> Expr:
    left, right = lift(left), lift(right)
    if isinstance(left, Const) and isinstance(right, Const):
        return Const(int(core.OPERATIONS[op](left.value, right.value)))
    return core.Binary(op, left, right)


def add(left: Term, right: Term) -> Expr:
    left, right = lift(left), lift(right)
    if NO in (left, right):
        return left if right == NO else right
    match left, right:
        case core.Binary("+", inner, Const(first)), Const(second):
            return add(inner, first + second)
    return binary("+", left, right)


def sub(left: Term, right: Term) -> Expr:
    right = lift(right)
    return add(left, -right.value) if isinstance(right, Const) else binary("-", left, right)


def mul(left: Term, right: Term) -> Expr:
    left, right = lift(left), lift(right)
    if NO in (left, right):
        return NO
    if YES in (left, right):
        return left if right == YES else right
    return binary("*", left, right)


def div(left: Term, right: int) -> Expr:
    return lift(left) if right == 1 else binary("//", left, right)


def mod(left: Term, right: int) -> Expr:
    return NO if right == 1 else binary("%", left, right)


def least(left: Term, right: Term) -> Expr:
    return binary("min", left, right)


def most(left: Term, right: Term) -> Expr:
    return binary("max", left, right)


def eq(left: Term, right: Term) -> Expr:
    return binary("==", left, right)


def ne(left: Term, right: Term) -> Expr:
    return binary("!=", left, right)


def lt(left: Term, right: Term) -> Expr:
    return binary("<", left, right)


def le(left: Term, right: Term) -> Expr:
    return binary("<=", left, right)


def within(term: Term, low: Term, high: Term) -> Expr:
    return and_(le(low, term), le(term, high))


def among(term: Term, values: Iterable[int]) -> Expr:
    return or_(*(eq(term, value) for value in values))


def total(terms: Iterable[Term]) -> Expr:
    result: Expr = NO
    terms = list(terms)
    if len(terms) > _LONG_CHAIN:
        half = len(terms) // 2
        return add(total(terms[:half]), total(terms[half:]))
    for term in terms:
        result = add(result, term)
    return result


def not_(operand: Expr) -> Expr:
    match operand:
        case Const(value):
            return Const(int(not value))
        case core.Not(inner):
            return inner
    return core.Not(operand)


def and_(*operands: Expr) -> Expr:
    return _joined(core.And, YES, NO, operands)


def or_(*operands: Expr) -> Expr:
    return _joined(core.Or, NO, YES, operands)


def _joined(
    form: type[core.And] | type[core.Or], neutral: Expr, decisive: Expr, operands: Sequence[Expr]
) -> Expr:
    kept: list[Expr] = []
    for operand in operands:
        if isinstance(operand, form):
            kept += operand.operands
        elif operand == decisive:
            return decisive
        elif operand != neutral:
            kept.append(operand)
    return form(tuple(kept)) if len(kept) > 1 else (kept[0] if kept else neutral)


def if_else(condition: Expr, then: Term, otherwise: Term) -> Expr:
    then, otherwise = lift(then), lift(otherwise)
    if isinstance(condition, Const):
        return then if condition.value else otherwise
    return then if then == otherwise else core.IfElse(condition, then, otherwise)


def first_of(branches: Sequence[tuple[Expr, Term]], otherwise: Term) -> Expr:
    result = lift(otherwise)
    if len(branches) > _LONG_CHAIN:
        early, late = branches[: len(branches) // 2], branches[len(branches) // 2 :]
        among_early = or_(*(condition for condition, _ in early))
        return if_else(among_early, first_of(early[:-1], early[-1][1]), first_of(late, otherwise))
    for condition, value in reversed(branches):
        result = if_else(condition, value, result)
    return result


def nth(index: Expr, values: Sequence[Term]) -> Expr:
    return first_of([(eq(index, n), value) for n, value in enumerate(values[:-1])], values[-1])


def fold(op: Literal["sum", "any", "all", "max"], variable: str, count: Term, body: Expr) -> Expr:
    count, empty = lift(count), {"sum": NO, "any": NO, "all": YES, "max": Const(core.NOTHING)}[op]
    return empty if count == NO or body == empty else core.Fold(op, variable, count, body)


def load(array: Array, index: Term = 0) -> Expr:
    index = lift(index)
    if array.space is not Space.SCRATCH:
        if isinstance(index, Const) and 0 <= index.value < array.size:
            if array.low[index.value] == array.high[index.value]:
                return Const(array.low[index.value])
        elif array.size and array.low == array.high and len(set(array.low)) == 1:
            return Const(array.low[0])
    return core.Load(array, index)


def store(array: Array, index: Term, value: Term) -> Statement:
    return core.Store(array, lift(index), lift(value))


def bump(array: Array, index: Term, amount: Term) -> Statement:
    return store(array, index, core.Binary("+", core.Load(array, lift(index)), lift(amount)))


def let(local: core.Local, value: Term) -> Statement:
    return core.Let(local.name, lift(value))


def when(
    condition: Expr, then: Sequence[Statement], otherwise: Sequence[Statement] = ()
) -> list[Statement]:
    if isinstance(condition, Const):
        return list(then if condition.value else otherwise)
    if not then and otherwise:
        return [core.If(not_(condition), tuple(otherwise))]
    return [core.If(condition, tuple(then), tuple(otherwise))] if then else []


def loop(index: core.Local, count: Term, body: Sequence[Statement]) -> list[Statement]:
    count = lift(count)
    if not body or count == NO:
        return []
    return [let(index, 0), *body] if count == YES else [core.For(index.name, count, tuple(body))]
