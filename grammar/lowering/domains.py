"""What stands after `in`: the things that a name ranges over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import tree as t
from ..compiled import Zone
from ..core import Expr, Statement
from ..types import CARD, KIND, PLAYER, Type
from . import build as b
from . import layout, values, zones
from .context import Context
from .copies import left_out
from .values import Env, Value


@dataclass(frozen=True, slots=True)
class Segment:
    """The things at indexes 0 .. count-1, each with its `copies`: 0 for an empty place."""

    type: Type
    count: Expr
    most: int  # an upper bound of `count`
    item: Callable[[Expr], Value]
    copies: Callable[[Expr], Expr]
    has: Callable[[Value], Expr]
    counted: bool = False  # there may be several copies
    source: Value | None = None  # the zone, where it is a single holder's
    zone: Zone | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """One thing of a segment, bound to its name."""

    env: Env
    value: Value
    present: Expr
    copies: Expr
    wanted: Expr  # by the name and the `where`

    @property
    def there(self) -> Expr:
        return b.and_(self.present, self.wanted)

    @property
    def weight(self) -> Expr:
        if self.copies == b.YES:
            return self.there
        return self.copies if self.wanted == b.YES else b.if_else(self.there, self.copies, 0)


def domain(
    ctx: Context, node: t.Domain, env: Env, hoist: list[Statement] | None = None
) -> list[Segment]:
    """With `hoist`, whose zones and what bounds are meant is worked out once, there."""

    def held(part: t.Expression) -> Value:
        return ctx.pinned(ctx.value(part, env), hoist)

    match node:
        case t.Within():
            return [of_zone(held(node.cards))]
        case t.Across():
            zone = ctx.zones[node.zone.name]
            everyone = [_all_of(PLAYER, zone.holder.count)]
            (holders,) = domain(ctx, node.holders, env, hoist) if node.holders else everyone
            return [_across(zone, holders)]
        case t.Seats():
            return [_all_of(PLAYER, len(ctx.seats) if node.added else ctx.tree.players)]
        case t.Opponents():
            return [opponents(ctx, held(node.of), env, node)]
        case t.Values():
            return [_all_of(node.type, len(node.type.values))]
        case t.Span():
            return [_span(held(node.low), held(node.high))]
        case t.Several():
            return [each for part in node.parts for each in domain(ctx, part, env, hoist)]
        case t.Single():
            return [_single(held(node.value))]
    return [_box(ctx)]


def _span(low: Value, high: Value) -> Segment:
    type = Type("number", low=low.type.low, high=high.type.high)
    count = b.add(b.sub(high.expr, low.expr), 1)
    return Segment(
        type,
        b.most(0, count),
        max(0, type.high - type.low + 1),
        lambda i: values.number(b.add(i, low.expr), type.low, type.high),
        lambda i: b.YES,
        lambda value: b.within(value.expr, low.expr, high.expr),
    )


def _all_of(type: Type, count: int, wanted: Callable[[Value], Expr] = lambda _: b.YES) -> Segment:
    def item(index: Expr) -> Value:
        return Value(type, (index,))

    def has(value: Value) -> Expr:
        return b.and_(value.exists, b.lt(value.expr, count), wanted(item(value.expr)))

    return Segment(type, b.lift(count), count, item, lambda i: wanted(item(i)), has)


def opponents(ctx: Context, who: Value, env: Env, node: t.Node) -> Segment:
    def opposed(other: Value) -> Expr:
        opposes = ctx.term(ctx.definitions["opposes"], [who, other], env, node)
        return b.and_(who.exists, b.not_(b.load(ctx.cells("out"), other.expr)), opposes.expr)

    everyone = _all_of(PLAYER, len(ctx.seats), opposed)
    if (
        len(ctx.seats) != 2
        or who.type.optional
        or not ctx.is_as_built_in(ctx.definitions["opposes"])
    ):
        return everyone
    other = values.player(b.sub(1, who.expr))
    playing = b.not_(b.load(ctx.cells("out"), other.expr))
    return replace(everyone, count=b.YES, most=1, item=lambda _: other, copies=lambda _: playing)


def _single(value: Value) -> Segment:
    present, alone = value.exists, replace(value, type=replace(value.type, optional=False))

    def has(other: Value) -> Expr:
        return b.and_(present, values.equal(value, other))

    return Segment(alone.type, b.YES, 1, lambda _: alone, lambda _: present, has)


def _box(ctx: Context) -> Segment:
    table = layout.copies_table(ctx)
    return Segment(
        KIND,
        b.lift(len(ctx.cards)),
        len(ctx.cards),
        lambda i: Value(KIND, (b.add(i, 1),)),
        lambda i: b.load(table, b.add(i, 1)),
        lambda card: b.lt(0, b.load(table, card.expr)),
        counted=True,
    )


def of_zone(source: Value, present: Expr = b.YES) -> Segment:
    (zone,), holder, group = source.zones, source.parts[1], source.group
    present = b.and_(present, source.exists)
    holder = b.most(0, holder) if source.type.optional else holder
    start, pile = b.mul(holder, zone.size), zone.form == "pile"

    def item(i: Expr) -> Value:
        return values.card(b.add(i, 1), zone, holder) if pile else zones.slot(zone, b.add(start, i))

    def copies(i: Expr) -> Expr:
        held = b.load(zone.array, b.add(start, i))
        if pile:
            return b.if_else(present, b.load(group, i) if group else held, 0)
        return b.and_(present, b.ne(b.load(group, i), 0) if group else b.YES, b.ne(held, 0))

    def has(card: Value) -> Expr:
        if zone not in card.zones:
            return b.NO
        place = card.parts[2]
        here = b.and_(present, card.is_in(zone), b.eq(zones.holder_at(zone, place), holder))
        if group:
            return b.and_(
                here, b.lt(0, b.load(group, b.sub(card.expr, 1) if pile else b.sub(place, start)))
            )
        return b.and_(here, zones.still_in(card, zone))

    return Segment(CARD, b.lift(zone.size), zone.size, item, copies, has, pile, source, zone)


def _across(zone: Zone, holders: Segment) -> Segment:
    """One zone of several holders."""
    if holders.most == 1:
        present = holders.copies(b.NO)
        return replace(of_zone(values.cards(zone, holders.item(b.NO).expr), present), source=None)
    size, pile = max(1, zone.size), zone.form == "pile"

    def item(i: Expr) -> Value:
        if pile:
            return values.card(b.add(b.mod(i, size), 1), zone, b.div(i, size))
        return zones.slot(zone, i)

    def copies(i: Expr) -> Expr:
        held, meant = b.load(zone.array, i), holders.copies(b.div(i, size))
        if not pile:
            return b.and_(b.ne(held, 0), meant)
        return held if meant == b.YES else b.if_else(b.and_(b.lt(0, held), meant), held, 0)

    def has(card: Value) -> Expr:
        holder = Value(holders.type, (zones.holder_at(zone, card.parts[2]),))
        return b.and_(zones.still_in(card, zone), holders.has(holder))

    count = holders.most * zone.size
    return Segment(CARD, b.lift(count), count, item, copies, has, pile, None, zone)


def contains(ctx: Context, segments: Sequence[Segment], sought: Value) -> Expr:
    type = segments[0].type
    if sought.form in ("kind", "card") and not sought.zones and type.form == "card":
        found = []
        for segment in segments:
            i = ctx.local("i")
            same = b.and_(b.eq(segment.item(i).expr, sought.expr), b.lt(0, segment.copies(i)))
            found.append(b.fold("any", i.name, segment.count, same))
        return b.or_(*found)
    return b.or_(*(segment.has(sought) for segment in segments))


def occupied(ctx: Context, zone: Value) -> Expr:
    segment, i = of_zone(zone), ctx.local("i")
    return b.fold("any", i.name, segment.count, b.lt(0, segment.copies(i)))


def member(
    ctx: Context,
    binder: t.Binder,
    segment: Segment,
    index: Expr,
    env: Env,
    value: Value | None = None,
) -> Member:
    """`value` is the segment's item, where the caller has put it in locals."""
    value, copies = value or segment.item(index), segment.copies(index)
    apart, tests = left_out(binder, env) if segment.counted else ([], None)
    if binder.other and (own := ctx.value(binder.other, env)) not in apart:
        apart.append(own)
    for each in apart:
        same = values.equal(value, each)
        if not segment.counted:
            copies = b.and_(copies, b.not_(same))
        elif each not in env.gone:
            copies = b.most(0, b.sub(copies, same))
    inner, wanted = described_by(ctx, binder, value, env, tests)
    if segment.counted:
        return Member(inner, value, b.lt(0, copies), copies, wanted)
    return Member(inner, value, copies, b.YES, wanted)


def described_by(
    ctx: Context, binder: t.Binder, value: Value, env: Env, tests: list[t.Expression] | None = None
) -> tuple[Env, Expr]:
    """`tests` stand in for its condition."""
    inner = env.bind(binder.name.name, value)
    conditions = [binder.implied, *([binder.condition] if tests is None else tests)]
    return inner, b.and_(*(ctx.flag(each, replace(inner, spent=None)) for each in conditions))
