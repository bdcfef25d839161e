"""What stands after `in`: the things that a name ranges over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..core import Expr, Statement
from ..errors import did_you_mean, error
from ..model import Zone
from ..syntax import Node
from ..types import CARD, KIND, PLAYER, Type
from . import build as b
from . import cards, expressions, names, terms, traits, values, zones
from .context import Context
from .copies import left_out
from .values import Env, Value

_PLAIN_NAMES = ("card", "cards", "player", "players", "seat", "seats", "opponent", "opponents")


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
    ctx: Context, node: Node, env: Env, hoist: list[Statement] | None = None
) -> list[Segment]:
    """With `hoist`, whose zones and what bounds are meant is worked out once, there."""
    if node.kind == "several":
        segments = [each for part in node.parts for each in domain(ctx, part, env, hoist)]
        for segment in segments:
            if (segment.type.form, segment.type.name) != (
                segments[0].type.form,
                segments[0].type.name,
            ):
                raise expressions.mistyped(node, segment.type, segments[0].type)
        return segments
    if node.kind == "span":
        return [_span(*(_held(ctx, expressions.number(ctx, p, env), hoist) for p in node.parts))]
    if holders := _holders(ctx, node, env, hoist):
        return [holders]
    zone = ctx.zones.get(node.parts[1].text if node.kind == "attribute" else node.text)
    if zone and node.kind == "attribute":
        holders, whose = _holders(ctx, node.parts[0], env, hoist), zone.holder
        if holders and (whose.form, whose.name) == (holders.type.form, holders.type.name):
            return [_across(zone, holders)]
    if node.kind == "NAME" and node.text not in env.names:
        if zone and zone.holder.form != "game":
            return [_across(zone, _all_of(PLAYER, zone.holder.count))]
        if node.text == "box":
            return [_box(ctx)]
    found = _held(ctx, expressions.value(ctx, node, env), hoist)
    return [of_zone(found) if found.form == "cards" else _single(ctx, found, node)]


def _held(ctx: Context, value: Value, hoist: list[Statement] | None) -> Value:
    return value if hoist is None else ctx.pinned(value, hoist)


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


def _holders(ctx: Context, node: Node, env: Env, hoist: list[Statement] | None) -> Segment | None:
    """Several players, or the values of an enum."""
    if node.kind == "attribute" and node.parts[1].text == "opponents":
        return opponents(
            ctx, _held(ctx, expressions.player(ctx, node.parts[0], env), hoist), env, node
        )
    if node.kind != "NAME" or node.text in env.names:
        return None
    if node.text == "opponents":
        return opponents(ctx, _held(ctx, names.me(ctx), hoist), env, node)
    if node.text in ("players", "seats"):
        return _all_of(PLAYER, ctx.players if node.text == "players" else len(ctx.seats))
    type = ctx.enums.get(node.text)
    return _all_of(type, len(type.values)) if type else None


def opponents(ctx: Context, who: Value, env: Env, node: Node) -> Segment:
    def opposed(other: Value) -> Expr:
        opposes = terms.value_of(ctx, ctx.book.items["opposes"], [who, other], env, node)
        return b.and_(who.exists, b.not_(b.load(ctx.cells("out"), other.expr)), opposes.expr)

    everyone = _all_of(PLAYER, len(ctx.seats), opposed)
    if len(ctx.seats) != 2 or who.type.optional or terms.has_cases(ctx, "opposes"):
        return everyone
    other = values.player(b.sub(1, who.expr))
    playing = b.not_(b.load(ctx.cells("out"), other.expr))
    return replace(everyone, count=b.YES, most=1, item=lambda _: other, copies=lambda _: playing)


def _single(ctx: Context, value: Value, node: Node) -> Segment:
    if value.form in ("flag", "ability"):
        raise expressions.mistyped(node, value.type, Type("cards"))
    present, alone = value.exists, replace(value, type=replace(value.type, optional=False))

    def has(other: Value) -> Expr:
        return b.and_(present, expressions.equal(value, other, node))

    return Segment(alone.type, b.YES, 1, lambda _: alone, lambda _: present, has)


def _box(ctx: Context) -> Segment:
    table = cards.copies_table(ctx)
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


def contains(ctx: Context, segments: Sequence[Segment], sought: Value, node: Node) -> Expr:
    type = segments[0].type
    if sought.form in ("kind", "card") and not sought.zones and type.form == "card":
        found = []
        for segment in segments:
            i = ctx.local("i")
            same = b.and_(b.eq(segment.item(i).expr, sought.expr), b.lt(0, segment.copies(i)))
            found.append(b.fold("any", i.name, segment.count, same))
        return b.or_(*found)
    sought = expressions.converted(ctx, sought, type, node)
    return b.or_(*(segment.has(sought) for segment in segments))


def occupied(ctx: Context, zone: Value) -> Expr:
    segment, i = of_zone(zone), ctx.local("i")
    return b.fold("any", i.name, segment.count, b.lt(0, segment.copies(i)))


def member(
    ctx: Context, binder: Node, segment: Segment, index: Expr, env: Env, value: Value | None = None
) -> Member:
    """`value` is the segment's item, where the caller has put it in locals."""
    value = value or segment.item(index)
    copies = segment.copies(index)
    apart, binder = left_out(binder, env) if segment.counted else ([], binder)
    if is_other(binder) and (own := oneself(ctx, value, binder, env)) not in apart:
        apart.append(own)
    for each in apart:
        same = expressions.equal(value, each, binder)
        if not segment.counted:
            copies = b.and_(copies, b.not_(same))
        elif each not in env.gone:
            copies = b.most(0, b.sub(copies, same))
    inner, wanted = described_by(ctx, binder, value, env)
    if segment.counted:
        return Member(inner, value, b.lt(0, copies), copies, wanted)
    return Member(inner, value, copies, b.YES, wanted)


def described_by(ctx: Context, binder: Node, value: Value, env: Env) -> tuple[Env, Expr]:
    _, name, _, where = binder.parts
    inner = env.bind(name.text, value)
    by_name = traits.implied_by_name(ctx, value, name) or b.YES
    return inner, b.and_(by_name, expressions.flag(ctx, where, replace(inner, spent=None)))


def is_other(binder: Node) -> bool:
    return bool(binder.parts[0]) and binder.parts[0].text == "other"


def oneself(ctx: Context, like: Value, binder: Node, env: Env) -> Value:
    if like.form == "player":
        return names.me(ctx)
    at_hand = [value for value in env.names.values() if value.form == "card"]
    if like.form == "card" and ("this" in env.names or len(at_hand) == 1):
        return env.names.get("this", at_hand[0])
    fix = f"leave out `other`, and add `where {binder.parts[1].text} != …`"
    raise error("name", "it is not clear what `other` leaves out", binder.where, fix)


def bound(
    ctx: Context,
    binder: Node,
    env: Env,
    users: Sequence[Node | None] | None = None,
    hoist: list[Statement] | None = None,
) -> list[Segment]:
    """A binder's domain. Given the code that may use its name, a name with no use must filter."""
    mark, name, source, where = binder.parts
    if mark and mark.text == "group":
        fix = "only an action's parameter or a `choose` can be a group"
        raise error("syntax", "a group cannot stand here", binder.where, fix)
    segments = domain(ctx, source, env, hoist)
    sample = segments[0].item(ctx.local())
    if users is not None and sample.form in ("card", "kind") and len(name.text) > 2:
        used = any(name.text in node.names() for node in (where, *users) if node)
        if not (used or name.text in _PLAIN_NAMES or traits.implied_by_name(ctx, sample, name)):
            otherwise = f"write `c in …`, or `c in … where c is {name.text}` for a term"
            fix = did_you_mean(name.text, traits.known_traits(ctx, sample), otherwise)
            message = f"`{name.text}` is no keyword, flag or type, so it would stand for any card"
            raise error("name", message, name.where, fix)
    return segments
