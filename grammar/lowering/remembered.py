"""A variable that remembers one card in a field.

Slots are sorted after every move, so it is the card that bears the mark: a flag for each of the
variable's holders. Where the holders are cards too, each takes a number that no other has.
"""

from __future__ import annotations

from .. import tree as t
from ..compiled import Variable
from ..core import Expr, Statement
from ..types import FLAG, Type
from . import attributes, layout, tickets, values, zones
from . import build as b
from .context import Context
from .values import NO_CARD, Env, Value


def declare(ctx: Context, state: t.State) -> None:
    holder, marked = state.holder, ctx.tree.zones[state.points_into].slots
    whose = {"player": ctx.seats, "card": range(1, holder.count + 1)}.get(holder.form)
    whose = ctx.tree.enums[holder.name].values if holder.form == "enum" else whose
    names = [f"{state.name}_of_{each}" for each in whose] if whose else [state.name]
    marks = [layout.add_variable(ctx, name, marked, FLAG, lasts=state.lasts) for name in names]
    number = None
    if holder.form == "card":
        type = Type("number", high=holder.count)
        number = layout.add_variable(ctx, f"{state.name}_number", holder, type)
    ctx.once(state, lambda: (marks, number))


def _marks(ctx: Context, state: t.State) -> tuple[list[Variable], Variable | None]:
    found: tuple[list[Variable], Variable | None] = ctx.made(state)
    return found


def _holder(
    ctx: Context, node: t.Read, env: Env, into: list[Statement] | None
) -> tuple[Expr, Expr]:
    if node.owner is None:
        return b.YES, b.NO
    return attributes.place_in(
        ctx, node.variable.holder, ctx.pinned(ctx.value(node.owner, env), into)
    )


def read(ctx: Context, node: t.Read, env: Env) -> Value:
    """`none`, once the card has left its field."""
    (marks, number), zone = _marks(ctx, node.variable), ctx.zones[node.variable.points_into]
    present, whose = _holder(ctx, node, env, None)
    whose = b.sub(b.load(number.array, whose), 1) if number else whose

    def is_it(place: Expr) -> Expr:
        mark = b.or_(*(b.and_(b.eq(whose, n), b.load(m.array, place)) for n, m in enumerate(marks)))
        return b.and_(present, mark, b.ne(b.load(zone.array, place), 0))

    found, place = zones.first_index(ctx, zone.array.size, is_it)
    return values.merged(found, zones.slot(zone, place), NO_CARD)


def assign(ctx: Context, node: t.Assign, target: t.Read, env: Env) -> list[Statement]:
    (marks, number), zone = _marks(ctx, target.variable), ctx.zones[target.variable.points_into]
    code, steps = list[Statement](), list[Statement]()
    present, whose = _holder(ctx, target, env, code)
    card = ctx.pinned(tickets.now(ctx, ctx.value(node.value, env)), code)
    if number:
        cell, slot = b.load(number.array, whose), ctx.local("i")

        def is_free(n: Expr) -> Expr:
            return b.fold(
                "all", slot.name, len(marks), b.ne(b.load(number.array, slot), b.add(n, 1))
            )

        _, free = zones.first_index(ctx, len(marks), is_free)
        steps += b.when(b.eq(cell, 0), [b.store(number.array, whose, b.add(free, 1))])
        whose = ctx.held(b.sub(cell, 1), steps)
    place, there = ctx.local("i"), zones.still_in(card, zone)
    for n, mark in enumerate(marks):
        marking = b.store(mark.array, place, b.and_(card.is_in(zone), b.eq(card.parts[2], place)))
        steps += b.when(b.eq(whose, n), b.loop(place, zone.array.size, [marking]))
    lost = ctx.gap(env, f"{node.value.text} is not in the {zone.name}, to be remembered", node)
    steps = b.when(b.or_(b.not_(card.exists), there), steps, lost)
    return code + b.when(present, steps, ctx.gap(env, f"there is no {target.text} to change", node))
