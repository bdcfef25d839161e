"""A clause that holds once for each of several things: each copy of a card that has its phrase,
and each member of its own `for each`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .. import tree as t
from ..core import Expr, Local, Statement
from ..errors import error
from ..types import CARD, NONE
from . import build as b
from . import domains, patterns, slots, values
from .context import Context
from .loops import MAX_OPTIONS
from .values import Env, Frame, Value


@dataclass(frozen=True, slots=True)
class Spread:
    """At each `index` below `count`, the clause holds `weight` times, with the names of `env`."""

    index: Local
    count: int
    weight: Expr
    env: Env
    binders: tuple[t.Binder, ...]
    most: int  # of `weight`

    @property
    def shown(self) -> Value:
        """What tells one from another."""
        return self.env.names[self.binders[0].name.name]

    def some(self, test: Expr = b.YES) -> Expr:
        return b.fold("any", self.index.name, self.count, b.and_(b.lt(0, self.weight), test))

    def loop(self, body: list[Statement], test: Expr = b.YES) -> list[Statement]:
        """Once for all the copies at an index."""
        return b.loop(self.index, self.count, b.when(b.and_(b.lt(0, self.weight), test), body))


_Piece = tuple[int, Env, Expr]  # how many indexes it takes, its names, and its weight


def spread(
    ctx: Context,
    clause: t.Clause,
    arguments: patterns.Arguments,
    env: Env,
    occupant: slots.Occupant = slots.present,
) -> Spread:
    index, pieces, most = ctx.local("copy"), list[_Piece](), 1
    base = patterns.own_names(clause, arguments, env)

    def members(binder: t.Binder, env: Env) -> list[domains.Segment]:
        nonlocal most
        segments = domains.domain(ctx, binder.domain, env, occupant=occupant)
        most = max(most, domains.most_copies(ctx, [each for each in segments if each.counted]))
        if sum(each.most for each in segments) > MAX_OPTIONS:
            raise error("limit", f"`{binder.text}` ranges over too many", binder.where, "narrow it")
        return segments

    def matched(segment: domains.Segment | None, at: Expr) -> tuple[Env, Expr]:
        inner, weight = base, b.lift(1)
        if segment and clause.bearer:
            copy = domains.member(ctx, clause.bearer, segment, at, base)
            inner, weight = copy.env, copy.weight
        if not clause.pattern:
            return inner, weight
        inner, fits = patterns.bound(ctx, clause.pattern, arguments, inner)
        return inner, b.if_else(fits, weight, 0)

    for outer in members(clause.bearer, base) if clause.bearer else [None]:
        copies = outer.most if outer else 1
        shapes = members(clause.each[0], matched(outer, index)[0]) if clause.each else [None]
        for n, shape in enumerate(shapes):
            at, width = b.sub(index, sum(size for size, *_ in pieces)), shape.most if shape else 1
            inner, weight = matched(outer, b.div(at, max(1, width)))
            if shape:
                segment, at = members(clause.each[0], inner)[n], b.mod(at, max(1, width))
                each = domains.member(ctx, clause.each[0], segment, at, inner)
                inside = b.YES if segment.count == b.lift(width) else b.lt(at, segment.count)
                weight = b.if_else(b.and_(b.lt(0, weight), inside), b.mul(weight, each.weight), 0)
                inner = each.env
            pieces.append((copies * width, inner, weight))
    binders = tuple(each for each in (clause.bearer, *clause.each) if each)
    count = sum(size for size, *_ in pieces)
    inner, weight = _joined(index, count, pieces)
    return Spread(index, count, weight, inner, binders, most ** len(binders))


def _joined(index: Local, end: int, pieces: list[_Piece]) -> tuple[Env, Expr]:
    *earlier, (size, env, weight) = pieces
    for piece in reversed(earlier):
        inside = b.lt(index, end := end - size)
        size, own, own_weight = piece
        names = {
            name: value
            if value == env.names[name]
            else values.merged(inside, value, env.names[name])
            for name, value in own.names.items()
        }
        env, weight = replace(env, names=names), b.if_else(inside, own_weight, weight)
    return env, weight


def for_some(
    ctx: Context,
    clause: t.Clause,
    arguments: patterns.Arguments,
    env: Env,
    test: Callable[[Env], Expr],
) -> Expr:
    """Whether the clause is about these arguments and passes the test, for any of its copies."""
    if clause.is_spread:
        found = spread(ctx, clause, arguments, env)
        return found.some(test(found.env))
    inner, fits = patterns.matched(ctx, clause, arguments, env)
    return b.and_(fits, ctx.guarded(clause.rule, test(inner)))


def pinned(ctx: Context, found: Spread, into: list[Statement]) -> Env:
    names = {name: ctx.pinned(value, into) for name, value in found.env.names.items()}
    return replace(found.env, names=names)


def as_its_card(ctx: Context, clause: t.Clause, env: Env, body: list[Statement]) -> list[Statement]:
    """`body`, marked as the doing of the copy at hand, as an ability that is resolved is."""
    if not clause.bearer:
        return ctx.spoken(env, body)
    frame = Frame(("this",), (CARD,), env.names["this"].parts)
    return ctx.spoken(replace(env, subject=env.rule, frame=frame), body)


def chooser(
    ctx: Context, subject: t.Definition, arguments: patterns.Arguments, env: Env
) -> tuple[Expr, str] | None:
    """The player who orders the effects of a term or event, or NONE; and the rule that says so."""
    ways = []
    for clause in subject.about(t.OrderChosen):
        if clause.bearer:
            found = spread(ctx, clause, arguments, env)
            each = b.if_else(b.lt(0, found.weight), ctx.value(clause.who, found.env).expr, NONE)
            who = b.fold("max", found.index.name, found.count, each)
            ways.append((b.le(0, who), who, clause.rule.name))
        else:
            inner, fits = patterns.matched(ctx, clause, arguments, env)
            who = ctx.value(clause.who, inner).expr
            ways.append((b.and_(fits, ctx.in_force(clause.rule)), who, clause.rule.name))
    return (b.first_of([each[:2] for each in ways], NONE), ways[0][2]) if ways else None
