"""`p.health`, `c.cost`, `me.hand`: what a value has, for reading and for writing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .. import tree as t
from ..compiled import Variable
from ..core import Const, Expr, Statement
from ..declared import Holder
from ..types import KIND, MAYBE_PLAYER, NONE
from . import build as b
from . import layout, places, secrets, tickets, values, zones
from .context import Context
from .values import Env, Value


@dataclass(frozen=True, slots=True)
class Cell:
    """A variable's cell, which is the one meant when `present` holds."""

    present: Expr
    variable: Variable
    index: Expr


def place_in(ctx: Context, holder: Holder, value: Value) -> tuple[Expr, Expr]:
    """Whether the value is one of those holders, and which: for a card, the slot that it had."""
    if holder.form != "card":
        return value.exists, value.expr
    value, zone = zones.located(ctx, value), ctx.zones[holder.name]
    was, now = value.is_in(zone), tickets.now(ctx, value)
    if now is value:
        return was, value.parts[2]
    return b.or_(was, now.is_in(zone)), b.if_else(was, value.parts[2], now.parts[2])


def cells_of(ctx: Context, owner: Value | None, name: str, holder: Holder) -> list[Cell]:
    """A card has a cell in each field that declares the name."""
    found = []
    for variable in ctx.named_variables[name]:
        own = variable.holder
        if own == holder or own.form == holder.form == "card":
            present, index = place_in(ctx, own, owner) if owner else (b.YES, b.NO)
            found.append(Cell(present, variable, index))
    return found


def cells(ctx: Context, node: t.Read, env: Env, hoist: list[Statement] | None = None) -> list[Cell]:
    """With `hoist` they are to be written, so whose they are is worked out once, there; and the
    slot that a card has now comes before the one that it had."""
    owner, which = (
        ctx.pinned(ctx.value(part, env), hoist) if part else None
        for part in (node.owner, node.index)
    )
    found = _cells(ctx, node.variable, owner, which)
    if hoist is not None and owner and owner.ticket:
        now = replace(ctx.pinned(tickets.now(ctx, owner), hoist), ticket=None)
        return _cells(ctx, node.variable, now, which) + found
    return found


def _cells(ctx: Context, state: t.State, owner: Value | None, which: Value | None) -> list[Cell]:
    return [
        replace(cell, present=b.and_(b.eq(which.expr, index), cell.present)) if which else cell
        for index, name in enumerate(state.names)
        for cell in cells_of(ctx, owner, name, state.holder)
    ]


def stored(found: list[Cell]) -> Value:
    """What has no such cell reads as the variable's first value."""
    first = found[0].variable
    result = Value(first.type, (Const(first.array.initial[0]),))
    for cell in reversed(found):
        now = Value(cell.variable.type, (b.load(cell.variable.array, cell.index),))
        result = values.merged(cell.present, now, result)
    return result


def _kind_for(ctx: Context, heading: t.Heading, card: Value) -> Expr:
    """A card that has lost what it has in a column reads there as no card does."""
    varies = len({tuple(row) for row in heading.cells[1:]}) > 1 or ctx.options.blanks
    kind = secrets.kind_of(ctx, card) if varies else card.expr
    if not heading.lost:
        return kind
    lost = stored(cells_of(ctx, card, heading.lost.name, heading.lost.holder))
    return b.if_else(lost.expr, 0, kind)


def printed(ctx: Context, heading: t.Heading, card: Value) -> Value:
    column, kind = ctx.columns[heading.name], _kind_for(ctx, heading, card)
    array, form = column.array, column.type.form
    if form not in ("ability", "number"):
        return Value(column.type, (b.load(array, kind),))
    possible = {*array.low, *array.high}
    if form == "number":
        return values.number(b.load(array, kind), min(possible), max(possible))
    abilities = range(column.type.high + 1) if array.low != array.high else sorted(possible)
    return Value(column.type, (b.load(array, kind),), abilities=tuple(abilities))


def zone_of(ctx: Context, node: t.ZoneOf, env: Env) -> Value:
    zone = ctx.zones[node.zone.name]
    if node.owner is None:
        return values.cards(zone, 0)
    present, index = place_in(ctx, zone.holder, ctx.value(node.owner, env))
    return values.cards(zone, b.if_else(present, index, NONE), present != b.YES)


def has(ctx: Context, subject: Value, attribute: t.Heading | t.State, sought: Value) -> Expr:
    if isinstance(attribute, t.State):
        held = stored(cells_of(ctx, subject, attribute.name, attribute.holder)).expr
    elif (column := ctx.columns[attribute.name]).type.form == "set":
        index = b.add(
            b.mul(_kind_for(ctx, attribute, subject), len(column.type.values)), sought.expr
        )
        return b.and_(sought.exists, b.load(column.array, index))
    else:
        held = b.load(column.array, _kind_for(ctx, attribute, subject))
    return b.and_(sought.exists, b.eq(held, sought.expr))


def built_in(ctx: Context, node: t.Property, base: Value) -> Value:
    size = len(base.type.values)
    match node.name:
        case "seat" | "index":
            return values.number(b.add(base.expr, 1), 0, size or len(ctx.seats))
        case "opponent":
            other = b.if_else(base.exists, b.sub(1, base.expr), NONE)
            return values.player(other, base.type.optional)
        case "owner" | "place":
            type = MAYBE_PLAYER if node.name == "owner" else node.type
            return zones.holder_of(ctx, zones.located(ctx, base), type)
        case "name":
            return Value(KIND, (secrets.kind_of(ctx, base),))
        case "copies":
            table = layout.copies_table(ctx)
            return values.number(b.load(table, base.expr), 0, max(table.high))
    return values.number(places.coordinates(ctx, base)[node.name == "row"], 0, size)
