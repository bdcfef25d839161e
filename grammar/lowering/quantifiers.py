"""`some`, `every`, `count`, `total` and their kin."""

from __future__ import annotations

from dataclasses import replace

from .. import tree as t
from ..core import Expr, Local, Statement
from ..types import LARGEST
from . import build as b
from . import domains, swaps, values, zones
from .context import Context
from .values import Env, Value

_Members = list[tuple[domains.Segment, Local, domains.Member]]


def quantified(ctx: Context, node: t.Quantified, env: Env) -> Value:
    env = replace(env, spent=None)
    segments = domains.domain(ctx, node.binder.domain, env)
    if node.word == "the":
        return _first(ctx, node, segments, env)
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


def _first(ctx: Context, node: t.Quantified, segments: list[domains.Segment], env: Env) -> Value:
    binder, result = node.binder, values.nothing(segments[0].type)
    for number, segment in reversed(list(enumerate(segments))):

        def test(index: Expr, segment: domains.Segment = segment) -> Expr:
            return domains.member(ctx, binder, segment, index, env).there

        found, index = zones.first_index(ctx, segment.count, test)
        if segment.most > 1 and swaps.are_unordered([segment]) and not _one_kind(binder, segment):
            index = _any_that_fits(ctx, node, number, env)
        result = values.merged(found, segment.item(index), result)
    return result


def _one_kind(binder: t.Binder, segment: domains.Segment) -> bool:
    """Whether it asks one pile for a card by name, so that all that fit are alike."""
    where = binder.condition
    for test in (binder.implied, *(where.operands if isinstance(where, t.And) else [where])):
        match test:
            case t.Compare(sign="=", left=t.Local(name=binder.name), right=t.Constant()):
                return segment.counted and (not segment.zone or segment.most == segment.zone.size)
    return False


def _any_that_fits(ctx: Context, node: t.Quantified, number: int, env: Env) -> Expr:
    """The index of a card that fits. The one taken is kept to for the rest of the move, while it
    fits: so each of the places where this expression is worked out means the same card."""
    inner = {each.name for each in node.find(t.Binder)}
    used = {each.name.name for each in node.find(t.Local) if each.name not in inner}
    names = [name for name, v in env.names.items() if name in used or v.form == "card"]

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        own = Env(dict(zip(names, given, strict=False)), env.rule, env.subject, cause=given[-1])
        segment = domains.domain(ctx, node.binder.domain, own)[number]
        index, picked, code = ctx.local("i"), ctx.local("picked"), list[Statement]()
        size = segment.most
        fits = ctx.scratch("cards that fit", size)
        # 0 for a card that has not been taken in this move; the sooner it was, the higher.
        ranks = ctx.once(
            ("ranks", node, number, size), lambda: ctx.scratch("taken", size + 1, size)
        )
        there = domains.member(ctx, node.binder, segment, index, own).there
        code += b.loop(index, segment.count, [b.store(fits, index, there)])
        rank = b.if_else(b.load(fits, index), b.add(b.mul(b.load(ranks, index), size), index), -1)
        best = ctx.held(b.fold("max", index.name, segment.count, rank), code)
        options = swaps.Options(
            index, segment.count, size, segment.item(index), b.load(fits, index)
        )
        noting = [b.store(ranks, picked, b.sub(size, b.load(ranks, size))), b.bump(ranks, size, 1)]
        fresh = [*swaps.first_of(ctx, own, options, node, picked), *b.when(b.le(0, best), noting)]
        return code + b.when(b.lt(best, size), fresh, [b.let(picked, b.mod(best, size))]), picked

    given = [*(env.names[name] for name in names), env.cause]
    return ctx.call("the", (node, number, env.rule, env.subject, *names), given, build)
