"""Finding cards in zones: where one is, whose it is, and whether it is still there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .. import tree as t
from ..compiled import Zone
from ..core import Const, Expr
from ..errors import error
from ..types import NONE, Type
from . import build as b
from . import values
from .context import Context
from .values import NO_CARD, Value


def pile_index(zone: Zone, holder: b.Term, kind: Expr) -> Expr:
    return b.add(b.mul(holder, zone.size), b.sub(kind, 1))


def depth_of(zone: Zone) -> int:
    """How many of a pile's top cards can be known."""
    return zone.top.size // zone.holder.count if zone.top else 0


def slot(zone: Zone, place: Expr) -> Value:
    return values.card(b.load(zone.array, place), zone, place)


def holder_at(zone: Zone, place: Expr) -> Expr:
    if zone.holder.count == 1:
        return b.NO
    return place if zone.form == "pile" else b.div(place, zone.size)


def still_in(card: Value, zone: Zone) -> Expr:
    kind, _, place = card.parts
    if zone.form == "pile":
        return b.and_(card.is_in(zone), b.lt(0, b.load(zone.array, pile_index(zone, place, kind))))
    return b.and_(card.is_in(zone), b.eq(b.load(zone.array, place), kind))


def holder_of(ctx: Context, card: Value, type: Type) -> Value:
    """The player, or the place, that has the card's zone. A stack belongs to its card's holder."""
    branches = []
    for zone in card.zones:
        outer, holder = zone, holder_at(zone, card.parts[2])
        while outer.holder.form == "card":
            outer = ctx.zones[outer.holder.name]
            holder = holder_at(outer, holder)
        if (outer.holder.form, outer.holder.name) == (type.form, type.name):
            branches.append((card.is_in(zone), holder))
    certain = any(there == b.YES for there, _ in branches)
    return Value(replace(type, optional=not certain), (b.first_of(branches, NONE),))


def last_index(ctx: Context, count: b.Term, test: Callable[[Expr], Expr]) -> Expr:
    """1 + the greatest index that passes, or 0."""
    index = ctx.local("i")
    return b.most(0, b.fold("max", index.name, count, b.if_else(test(index), b.add(index, 1), 0)))


def first_index(ctx: Context, count: b.Term, test: Callable[[Expr], Expr]) -> tuple[Expr, Expr]:
    """Whether any index passes, and the least that does."""
    index = ctx.local("i")
    passes = test(index)
    lead = b.fold("max", index.name, count, b.if_else(passes, b.sub(count, index), 1))
    return b.fold("any", index.name, count, passes), b.sub(count, lead)


def located(ctx: Context, card: Value) -> Value:
    """A card's bare name is its first copy in a field. Any other kind is nowhere."""
    if card.form == "card":
        return card
    if not isinstance(card.expr, Const) or card.expr == b.NO:
        return values.unplaced(card.expr)
    result = values.unplaced(card.expr)
    for zone in reversed(ctx.zones.values()):
        if zone.form == "field":
            result = _copy_in(ctx, card.expr, zone, b.NO, zone.array.size, result)
    return result


def first_copy(ctx: Context, kind: Expr, where: Value) -> Value:
    """In a zone; or among a player's fields, and then their other zones."""
    owned = [zone for zone in ctx.zones.values() if zone.holder.form == "player"]
    owned.sort(key=lambda zone: (zone.name == "decklist", zone.form != "field", zone.shuffled))
    holder, result = b.most(0, where.parts[-1]) if where.type.optional else where.parts[-1], NO_CARD
    for zone in reversed(where.zones or [zone for zone in owned if zone.name != "decklist"]):
        if zone.form == "pile":
            there = b.lt(0, b.load(zone.array, pile_index(zone, holder, kind)))
            result = values.merged(there, values.card(kind, zone, holder), result)
        else:
            result = _copy_in(ctx, kind, zone, b.mul(holder, zone.size), zone.size, result)
    return values.merged(where.exists, result, NO_CARD)


def _copy_in(
    ctx: Context, kind: Expr, zone: Zone, start: Expr, count: int, otherwise: Value
) -> Value:
    found, index = first_index(
        ctx, count, lambda i: b.eq(b.load(zone.array, b.add(start, i)), kind)
    )
    return values.merged(found, values.card(kind, zone, b.add(start, index)), otherwise)


def height(ctx: Context, zone: Zone, holder: Expr) -> Expr:
    """How many slots there are up to the last that holds a card."""
    start = b.mul(holder, zone.size)
    return last_index(ctx, zone.size, lambda i: b.ne(b.load(zone.array, b.add(start, i)), 0))


def top_of(ctx: Context, stack: Value, node: t.Node) -> Value:
    (zone,), holder = stack.zones, stack.parts[1]
    if zone.form != "stack":
        fix = (
            f"write `take c from {node.children()[0].text}`"
            if zone.shuffled
            else "make it a `stack`"
        )
        raise error(
            "type", f"`{zone.name}` keeps no order, so its top is not known", node.where, fix
        )
    cards = height(ctx, zone, holder)
    top = slot(zone, b.add(b.mul(holder, zone.size), b.sub(cards, 1)))
    return values.merged(b.and_(stack.exists, b.lt(0, cards)), top, NO_CARD)
