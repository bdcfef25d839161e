"""`some`, `every`, `count`, `total` and their kin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..core import Expr, Local
from ..errors import error
from ..syntax import Node
from . import build as b
from . import domains, expressions, traits, values, zones
from .context import Context
from .values import LARGEST, Env, Value


def members(
    ctx: Context, binder: Node, env: Env, *users: Node | None
) -> Iterator[tuple[domains.Segment, Local, domains.Member]]:
    env = replace(env, spent=None)
    for segment in domains.bound(ctx, binder, env, users):
        index = ctx.local("i")
        yield segment, index, domains.member(ctx, binder, segment, index, env)


def quantified(ctx: Context, node: Node, env: Env) -> Value:
    if node.kind == "aggregate_of":
        node = _spelt_out(node)
    if node.kind == "aggregate":
        return _aggregate(ctx, node, env)
    binder = node.parts[0]
    if node.kind == "the":
        return _first(ctx, binder, env)
    if node.kind == "count":
        found = list(members(ctx, binder, env))
        sums = [b.fold("sum", i.name, segment.count, each.weight) for segment, i, each in found]
        return values.number(b.total(sums), 0, sum(_most(ctx, segment) for segment, _, _ in found))
    test, results = node.parts[1], []
    for segment, index, each in members(ctx, binder, env, test):
        if test is not None and test.kind in ("is_so", "is_not"):
            passes = traits.tested(ctx, each.value, test, each.env)
        else:
            passes = expressions.flag(ctx, test, each.env)
        if node.kind == "every":
            results.append(
                b.fold("all", index.name, segment.count, b.or_(b.not_(each.there), passes))
            )
        else:
            results.append(b.fold("any", index.name, segment.count, b.and_(each.there, passes)))
    if node.kind == "every":
        return values.flag(b.and_(*results))
    return values.flag(b.or_(*results) if node.kind == "some" else b.not_(b.or_(*results)))


def _most(ctx: Context, segment: domains.Segment) -> int:
    if not segment.counted:
        return segment.most
    return sum(segment.zone.array.high) if segment.zone else sum(c.copies for c in ctx.cards)


def _spelt_out(node: Node) -> Node:
    """`total cost of Z` is `total c.cost for c in Z`."""
    word, column, source = node.parts
    each = replace(column, text="_")
    amount = replace(column, kind="attribute", parts=(each, column))
    binder = replace(source, kind="binder", parts=(None, each, source, None))
    return replace(node, kind="aggregate", parts=(word, amount, binder))


def _aggregate(ctx: Context, node: Node, env: Env) -> Value:
    word, amount, binder = node.parts
    found = [
        (segment, index, each, expressions.number(ctx, amount, each.env))
        for segment, index, each in members(ctx, binder, env, amount)
    ]
    low = min(0, *(worth.type.low for *_, worth in found))
    high = max(0, *(worth.type.high for *_, worth in found))
    if word.text == "total":
        many = sum(_most(ctx, segment) for segment, *_ in found)
        sums = [
            b.fold(
                "sum",
                i.name,
                segment.count,
                b.if_else(each.there, b.mul(each.copies, worth.expr), 0),
            )
            for segment, i, each, worth in found
        ]
        return values.number(b.total(sums), max(-LARGEST, low * many), min(LARGEST, high * many))
    highest = word.text == "highest"
    floor = 0 if highest and low == 0 else -LARGEST
    best: Expr = b.lift(floor)
    for segment, index, each, worth in found:
        signed = worth.expr if highest else b.sub(0, worth.expr)
        best = b.most(
            best, b.fold("max", index.name, segment.count, b.if_else(each.there, signed, floor))
        )
    if floor:
        some = b.or_(*(b.fold("any", i.name, s.count, each.there) for s, i, each, _ in found))
        best = b.if_else(some, best if highest else b.sub(0, best), 0)
    return values.number(best, low, high)


def _first(ctx: Context, binder: Node, env: Env) -> Value:
    env = replace(env, spent=None)
    segments = domains.bound(ctx, binder, env, ())
    if segments[0].type.form == "number":
        fix = "write `lowest n for n in …`"
        raise error("type", "`the` finds a card, a player or a value", binder.where, fix)
    result = values.nothing(segments[0].type)
    for segment in reversed(segments):

        def test(index: Expr, segment: domains.Segment = segment) -> Expr:
            return domains.member(ctx, binder, segment, index, env).there

        found, index = zones.first_index(ctx, segment.count, test)
        result = values.merged(found, segment.item(index), result)
    return result
