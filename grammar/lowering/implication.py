"""Whether one condition includes or excludes another, judged by their shapes alone."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from ..core import And, Binary, Const, Expr, Fold, Local, Not, Or
from ..walk import has_call
from . import build as b


def narrower(one: Expr, other: Expr) -> bool:
    one, other = _plain(one, {}), _plain(other, {})
    return _implies(one, other) and not _implies(other, one)


def _plain(expr: Expr, renamed: dict[str, str]) -> Expr:
    """With each `not` pushed inwards, and bound names numbered by their depth."""
    match expr:
        case Local(name):
            return Local(renamed.get(name, name))
        case core.Load(array, index):
            return core.Load(array, _plain(index, renamed))
        case Binary("<", left, right):
            return Binary("<=", b.add(_plain(left, renamed), 1), _plain(right, renamed))
        case Binary(op, left, right):
            return Binary(op, _plain(left, renamed), _plain(right, renamed))
        case And(operands):
            return b.and_(*(_plain(each, renamed) for each in operands))
        case Or(operands):
            return b.or_(*(_plain(each, renamed) for each in operands))
        case core.IfElse(condition, then, otherwise):
            return core.IfElse(*(_plain(each, renamed) for each in (condition, then, otherwise)))
        case Fold(op, variable, count, body):
            name = f"bound {len(renamed)}"
            return Fold(op, name, _plain(count, renamed), _plain(body, {**renamed, variable: name}))
        case core.Call(function, arguments):
            return core.Call(function, tuple(_plain(each, renamed) for each in arguments))
        case Not(operand):
            opposite = _opposite(operand)
            return _plain(opposite, renamed) if opposite else Not(_plain(operand, renamed))
    return expr


def _opposite(expr: Expr) -> Expr | None:
    match expr:
        case And(operands):
            return b.or_(*map(b.not_, operands))
        case Or(operands):
            return b.and_(*map(b.not_, operands))
        case Fold("any" | "all" as op, _, _, body):
            return replace(expr, op="all" if op == "any" else "any", body=b.not_(body))
        case Binary("<" | "<=" as op, left, right):
            return Binary("<=" if op == "<" else "<", right, left)
    return None


def _implies(one: Expr, other: Expr) -> bool:
    if one == other:
        return True
    match one, other:
        case _, And(operands):
            return all(_implies(one, each) for each in operands)
        case Or(operands), _:
            return all(_implies(each, other) for each in operands)
        case Fold("any" | "all" as op, _, count, body), Fold():
            return (op, count) == (other.op, other.count) and _implies(body, other.body)
        case Binary("<=", Const(least), amount), Binary("<=", Const(lesser), same):
            return amount == same and lesser <= least
        case Binary("<=", amount, Const(most)), Binary("<=", same, Const(more)):
            return amount == same and most <= more
    if isinstance(one, And) and any(_implies(each, other) for each in one.operands):
        return True
    return isinstance(other, Or) and any(_implies(one, each) for each in other.operands)


Facts = dict[Expr, int]


def facts(condition: Expr) -> Facts:
    """The values that a condition pins down, such as a card's type."""
    found: Facts = {}
    for part in condition.operands if isinstance(condition, And) else [condition]:
        match part:
            case Binary("==", amount, Const(value)) | Binary("==", Const(value), amount):
                found[amount] = value
            case Not(operand):
                found[operand] = 0
            case core.Load():
                found[part] = 1
    return {amount: value for amount, value in found.items() if not has_call(amount)}


def contradict(one: Facts, other: Facts) -> bool:
    return any(other.get(amount, value) != value for amount, value in one.items())
