"""What is remembered of a field's slots within one move, once their cards have left."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .. import tree as t
from ..compiled import Zone
from ..core import Array, Expr, Statement
from . import build as b
from .context import Context
from .values import Value

MAX_MOVERS = 2**16

# The kind of the card in a slot, and whether it counts as being there.
Occupant = Callable[[Zone, Expr], tuple[Expr, Expr]]


def _noted(ctx: Context, what: str, zone: Zone, high: int) -> Array:
    return ctx.once((what, zone), lambda: ctx.scratch(f"{what} {zone.name}", zone.array.size, high))


def vacated(ctx: Context, zone: Zone) -> Array:
    """Marks the slots left in this move, which keep their last values and are not used again."""
    return _noted(ctx, "vacated", zone, MAX_MOVERS)


def looks_back(ctx: Context) -> bool:
    """Whether any trigger fires for each of some cards, which may have left by then."""
    return ctx.once("looks back", lambda: any(c.is_spread for c in ctx.tree.nodes(t.Trigger)))


def clock(ctx: Context) -> Array:
    """How many cards have left a field in this move."""
    slots = sum(zone.array.size for zone in ctx.zones.values() if zone.form == "field")
    return ctx.once("clock", lambda: ctx.scratch("cards that have left", 1, slots))


def note_leaving(ctx: Context, zone: Zone, card: Value, for_good: bool = True) -> list[Statement]:
    if not looks_back(ctx):
        return []
    kind, _, place = card.parts
    code = [b.store(_noted(ctx, "last in", zone, len(ctx.cards)), place, kind)]
    if for_good:
        ticks = clock(ctx)
        left = _noted(ctx, "when it left", zone, ticks.high[0])
        code += [b.bump(ticks, 0, 1), b.store(left, place, b.load(ticks))]
    return code


def present(zone: Zone, place: Expr) -> tuple[Expr, Expr]:
    kind = b.load(zone.array, place)
    return kind, b.ne(kind, 0)


def since(ctx: Context, time: Expr) -> Occupant:
    """Counts the cards that have left since that time by the `clock`, as well."""

    def occupant(zone: Zone, place: Expr) -> tuple[Expr, Expr]:
        kind, there = present(zone, place)
        if zone.form != "field":
            return kind, there
        last = b.load(_noted(ctx, "last in", zone, len(ctx.cards)), place)
        left = b.load(_noted(ctx, "when it left", zone, clock(ctx).high[0]), place)
        return b.add(kind, last), b.or_(there, b.lt(time, left))

    return occupant


def handed(ctx: Context, zone: Zone) -> Array:
    """For a slot whose card has changed sides, 1 + the slot that it has now."""
    return _noted(ctx, "handed on from", zone, zone.array.size)


def on_its_side(ctx: Context, card: Value) -> Value:
    """A card that changes sides stays in its field, so a name for it goes along."""
    if card.form != "card" or not ctx.tree.nodes(t.Give):
        return card
    kind, zone, place = card.parts
    ways = []
    for each in (each for each in card.zones if each.form == "field"):
        now = b.load(handed(ctx, each), place)
        ways.append((b.and_(card.is_in(each), b.lt(0, now)), b.sub(now, 1)))
    return replace(card, parts=(kind, zone, b.first_of(ways, place)))
