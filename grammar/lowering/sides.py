"""A card that changes sides with its state, a copy that starts with it, and who brought a card."""

from __future__ import annotations

from .. import core
from .. import tree as t
from ..compiled import Zone
from ..core import Array, Expr, Statement
from ..types import MAYBE_PLAYER, NONE
from . import build as b
from . import layout, slots, values, zones
from .context import Context, Late
from .values import Value


def _origins(ctx: Context, zone: Zone) -> Array | None:
    """Who brought each card, where that is not its holder. Only games that ask keep it."""
    found = (v.array for v in ctx.named_variables[t.ORIGIN] if v.holder == layout.slots_of(zone))
    return next(found, None) if ctx.tree.keeps_origins else None


def original_owner(ctx: Context, card: Value) -> Value:
    """A pile's cards have no state, so they count as brought by its holder."""
    ways = []
    for zone in card.zones:
        if origins := _origins(ctx, zone):
            origin = b.load(origins, card.parts[2])
            ways.append((b.and_(card.is_in(zone), b.ne(origin, NONE)), origin))
    return values.player(b.first_of(ways, zones.holder_of(ctx, card, MAYBE_PLAYER).expr), True)


def note_origin(ctx: Context, origin: Expr, placed: Value) -> list[Statement]:
    (zone,) = placed.zones
    if not (origins := _origins(ctx, zone)):
        return []
    holder = zones.holder_of(ctx, placed, MAYBE_PLAYER).expr
    return [b.store(origins, placed.parts[2], b.if_else(b.eq(origin, holder), NONE, origin))]


def forget_origin(ctx: Context, zone: Zone, place: Expr) -> list[Statement]:
    """A stack's slots are used again within a move."""
    origins = _origins(ctx, zone)
    return [b.store(origins, place, NONE)] if origins else []


def carried_over(ctx: Context, zone: Zone, was: Value, placed: Value) -> list[Statement]:
    """Moves all that a slot holds to another of its field, and has names for the old one follow."""
    old, new, index = was.parts[2], placed.parts[2], ctx.local("i")
    code: list[Statement] = []
    pairs = [(values.card(was.expr, zone, old), placed)]
    for stack in layout.stacks_in(ctx, zone) if ctx.tree.keeps_origins else ():
        for n in range(stack.size):
            one, other = (zones.slot(stack, b.add(b.mul(at, stack.size), n)) for at in (old, new))
            pairs.append((one, other))
    origins = [ctx.held(original_owner(ctx, one).expr, code) for one, _ in pairs]
    code.append(core.Do(ctx.late_call(f"carry over in {zone.name}", (old, new), _carrying(zone))))
    for origin, (_, other) in zip(origins, pairs, strict=True):
        code += b.when(other.exists, note_origin(ctx, origin, other))
    handed = slots.handed(ctx, zone)
    led_here = b.or_(b.eq(index, old), b.eq(b.load(handed, index), b.add(old, 1)))
    return code + b.loop(
        index, handed.size, b.when(led_here, [b.store(handed, index, b.add(new, 1))])
    )


def _carrying(zone: Zone) -> Late:
    def write(ctx: Context, old: Expr, new: Expr) -> tuple[list[Statement], Expr]:
        code = []
        for array, width in layout.slot_columns(ctx, zone)[1:]:
            for n in range(width):
                source, target = (b.add(b.mul(at, width), n) for at in (old, new))
                code.append(b.store(array, target, b.load(array, source)))
                code.append(b.store(array, source, array.initial[0]))
        return code, b.NO

    return write


def copied(ctx: Context, card: Value, placed: Value) -> list[Statement]:
    """Gives a new card the declared state of another, with what of that is only for a while."""
    (target,), code = placed.zones, list[Statement]()

    def copying(source: Zone) -> Late:
        def write(ctx: Context, old: Expr, new: Expr) -> tuple[list[Statement], Expr]:
            plain = [e for e in ctx.tree.state if isinstance(e, t.State) and not e.points_into]
            names = {name for each in plain for name in each.names} - {t.ORIGIN}
            names |= {note.name for note in ctx.made("undos") or ()}
            held = {(v.name, v.holder.name): v.array for v in ctx.variables if v.name in names}
            return [
                b.store(held[name, target.name], new, b.load(array, old))
                for (name, zone), array in held.items()
                if zone == source.name and (name, target.name) in held
            ], b.NO

        return write

    for zone in (each for each in card.zones if each.form == target.form == "field"):
        places = card.parts[2], placed.parts[2]
        call = ctx.late_call(f"copy {zone.name} to {target.name}", places, copying(zone))
        code += b.when(card.is_in(zone), [core.Do(call)])
    return code


def host(ctx: Context, card: Value) -> Value:
    """The card in whose stack it lies."""
    result = values.NO_CARD
    for zone in (each for each in card.zones if each.holder.form == "card"):
        outer, place = ctx.zones[zone.holder.name], zones.holder_at(zone, card.parts[2])
        occupant = slots.since(ctx, b.NO) if slots.looks_back(ctx) else slots.present
        above = values.card(occupant(outer, place)[0], outer, place)
        result = values.merged(b.and_(card.is_in(zone), above.exists), above, result)
    return result
