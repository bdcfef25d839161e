"""`some`, `every`, `count`, `total` and their kin."""

from __future__ import annotations

from dataclasses import replace

from .. import tree as t
from ..core import Expr, Local
from ..types import LARGEST
from . import build as b
from . import domains, values, zones
from .context import Context
from .values import Env, Value

_Members = list[tuple[domains.Segment, Local, domains.Member]]


def quantified(ctx: Context, node: t.Quantified, env: Env) -> Value:
    env = replace(env, spent=None)
    segments = domains.domain(ctx, node.binder.domain, env)
    if node.word == "the":
        return _first(ctx, node.binder, segments, env)
    found = [
        (segment, index, domains.member(ctx, node.binder, segment, index, env))
        for segment in segments
        for index in [ctx.local("i")]
    ]
    if node.word == "count":
        sums = [b.fold("sum", i.name, segment.count, each.weight) for segment, i, each in found]
        return values.number(b.total(sums), 0, sum(_most(ctx, segment) for segment in segments))
    if node.body and node.type.form == "number":
        worths = [ctx.value(node.body, each.env) for *_, each in found]
        return _aggregate(ctx, node.word, found, worths)
    results = []
    for segment, index, each in found:
        passes = ctx.flag(node.body, each.env)
        if node.word == "every":
            test = b.or_(b.not_(each.there), passes)
            results.append(b.fold("all", index.name, segment.count, test))
        else:
            results.append(b.fold("any", index.name, segment.count, b.and_(each.there, passes)))
    if node.word == "every":
        return values.flag(b.and_(*results))
    return values.flag(b.or_(*results) if node.word == "some" else b.not_(b.or_(*results)))


def _most(ctx: Context, segment: domains.Segment) -> int:
    if not segment.counted:
        return segment.most
    return sum(segment.zone.array.high) if segment.zone else sum(c.copies for c in ctx.cards)


def _aggregate(ctx: Context, word: str, found: _Members, worths: list[Value]) -> Value:
    low = min(0, *(worth.type.low for worth in worths))
    high = max(0, *(worth.type.high for worth in worths))
    pairs = list(zip(found, (worth.expr for worth in worths), strict=True))
    if word == "total":
        many = sum(_most(ctx, segment) for segment, *_ in found)
        sums = [
            b.fold("sum", i.name, s.count, b.if_else(each.there, b.mul(each.copies, worth), 0))
            for (s, i, each), worth in pairs
        ]
        return values.number(b.total(sums), max(-LARGEST, low * many), min(LARGEST, high * many))
    highest = word == "highest"
    floor = 0 if highest and low == 0 else -LARGEST
    best: Expr = b.lift(floor)
    for (segment, index, each), worth in pairs:
        signed = b.if_else(each.there, worth if highest else b.sub(0, worth), floor)
        best = b.most(best, b.fold("max", index.name, segment.count, signed))
    if floor:
        some = b.or_(*(b.fold("any", i.name, s.count, each.there) for s, i, each in found))
        best = b.if_else(some, best if highest else b.sub(0, best), 0)
    return values.number(best, low, high)


def _first(ctx: Context, binder: t.Binder, segments: list[domains.Segment], env: Env) -> Value:
    result = values.nothing(segments[0].type)
    for segment in reversed(segments):

        def test(index: Expr, segment: domains.Segment = segment) -> Expr:
            return domains.member(ctx, binder, segment, index, env).there

        found, index = zones.first_index(ctx, segment.count, test)
        result = values.merged(found, segment.item(index), result)
    return result
