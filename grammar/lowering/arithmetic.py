"""Sums, with the range of each result."""

from __future__ import annotations

from .. import core
from .. import tree as t
from ..core import Bound, Expr, Statement
from . import build as b
from .context import Context
from .values import Env, Frame, Value, number

_SAFE_FACTOR = 2**15  # two of which multiply within the core's 32 bits


def worked_out(ctx: Context, node: t.Arithmetic, env: Env) -> Value:
    left = ctx.value(node.left, env) if node.left else number(0, 0, 0)
    right = ctx.value(node.right, env)
    one, other = left.type, right.type
    if node.sign == "+":
        return number(b.add(left.expr, right.expr), one.low + other.low, one.high + other.high)
    if node.sign == "-":
        return number(b.sub(left.expr, right.expr), one.low - other.high, one.high - other.low)
    if node.sign in ("/", "mod"):
        return quotient(ctx, "//" if node.sign == "/" else "%", left, right, node, env)
    return product(ctx, left, right, node)


def product(ctx: Context, left: Value, right: Value, node: t.Node) -> Value:
    corners = [x * y for x in _ends(left) for y in _ends(right)]
    if max(map(abs, corners)) < _SAFE_FACTOR**2:
        return number(b.mul(left.expr, right.expr), min(corners), max(corners))

    def build(factors: list[Value]) -> tuple[list[Statement], Expr]:
        small = b.and_(*(b.within(f.expr, -_SAFE_FACTOR, _SAFE_FACTOR) for f in factors))
        bound = Bound("arithmetic", "", -_SAFE_FACTOR, _SAFE_FACTOR)
        cut = core.Cut(ctx.limit("", f"`{node.text}` is too large to work out", bound, node.where))
        return b.when(b.not_(small), [cut]), b.mul(factors[0].expr, factors[1].expr)

    return number(ctx.call("product", node, [left, right], build), -(2**30), 2**30)


def quotient(
    ctx: Context, op: core.Operator, left: Value, right: Value, node: t.Node, env: Env
) -> Value:
    size = max(map(abs, _ends(left if op == "//" else right)))
    low = -size * (min(left.type.low if op == "//" else 0, right.type.low) < 0)
    divisor = b.known(right.expr)
    if divisor is not None and divisor > 0:
        ends = [end // divisor for end in _ends(left)] if op == "//" else [0, divisor - 1]
        return number(b.binary(op, left.expr, divisor), *ends)

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        top, bottom = (each.expr for each in given)
        outside = Env(rule=env.rule, subject=env.subject, frame=Frame())
        gap = ctx.gap(outside, f"`{node.text}` divides by zero", node)
        turned = b.binary(op, b.sub(0, top), b.most(1, b.sub(0, bottom)))
        negative = turned if op == "//" else b.sub(0, turned)
        ways = [
            (b.lt(0, bottom), b.binary(op, top, b.most(1, bottom))),
            (b.lt(bottom, 0), negative),
        ]
        return b.when(b.eq(bottom, 0), gap), b.first_of(ways, 0)

    return number(ctx.call("quotient", (node, env.rule), [left, right], build), low, size)


def extreme(name: str, given: list[Value]) -> Value:
    pick, result = min if name == "min" else max, given[0]
    for each in given[1:]:
        expr = b.binary("min" if name == "min" else "max", result.expr, each.expr)
        low, high = (pick(ends) for ends in zip(_ends(result), _ends(each), strict=True))
        result = number(expr, low, high)
    return result


def absolute(given: Value) -> Value:
    return number(b.most(given.expr, b.sub(0, given.expr)), 0, max(map(abs, _ends(given))))


def _ends(value: Value) -> tuple[int, int]:
    return value.type.low, value.type.high
