"""The shapes of parameters: their ranges, and the zones that their cards can be in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import tree as t
from ..core import Const
from ..types import CARD, LARGEST, Type
from . import build as b
from . import domains, patterns, tickets, values
from .context import Context
from .values import Env, Frame, Value


def types(ctx: Context, item: t.Definition) -> list[Type]:
    if item.kind == "action":
        return [value.type for value in examples(ctx, item)]
    return [each.type for each in item.parameters]


def frame(ctx: Context, item: t.Definition, given: Sequence[Value]) -> Frame:
    result = Frame()
    for parameter, type, value in zip(item.parameters, types(ctx, item), given, strict=True):
        result = result.plus(parameter.name, type, *value.parts)
    return result


def as_declared(ctx: Context, item: t.Definition, given: Sequence[Value]) -> list[Value]:
    """A function is made once for all numbers in the declared range, and once for any below it."""
    return [
        replace(value, type=replace(type, low=-LARGEST) if value.type.low < type.low else type)
        if type.form == "number"
        else tickets.passed(ctx, parameter, value)
        for value, type, parameter in zip(given, types(ctx, item), item.parameters, strict=False)
    ]


def example(ctx: Context, type: Type) -> Value:
    """Any value of the type."""
    some, every_zone = ctx.local(), tuple(ctx.zones.values())
    if type.form == "card":
        return Value(CARD, (some, some, some), every_zone)
    if type.form == "cards" and every_zone:
        return values.cards(every_zone[0], Const(0))
    return Value(type, (some,) * type.width)


def examples(ctx: Context, action: t.Definition) -> list[Value]:
    """A value of the right shape for each parameter."""

    def read() -> list[Value]:
        env, found = Env(rule=action.name, subject=action.name), []
        for pattern in action.answers:
            if pattern.slots and pattern.subject is not action:
                env, _ = patterns.bound(ctx, pattern, when_waiting(ctx, pattern.subject), env)
        for binder in action.binders:
            first, *others = domains.domain(ctx, binder.domain, env)
            value = first.item(ctx.local())
            for segment in others:
                value = values.merged(ctx.local(), value, segment.item(ctx.local()))
            if binder.group and first.source and first.zone:
                value = replace(first.source, group=first.zone.array)
            found.append(value)
            env = env.bind(binder.name.name, value)
        return found

    return ctx.once(("examples", action), read)


def when_waiting(ctx: Context, action: t.Definition) -> list[Value]:
    """Its parameters as it starts to wait, by when `move … as` may have put a card elsewhere."""
    pairs = zip(action.parameters, examples(ctx, action), strict=True)
    found = {name.name: tickets.anywhere_it_goes(ctx, name, value) for name, value in pairs}
    for move in (move for step in action.body for move in step.find(t.Move)):
        renames = move.name and move.name.name in found and move.find(t.Wait)
        if move.name and renames and isinstance(move.to, t.ZoneOf):
            placed = values.card(b.YES, ctx.zones[move.to.zone.name], b.NO)
            found[move.name.name] = tickets.anywhere_it_goes(ctx, move.name, placed)
    return list(found.values())
