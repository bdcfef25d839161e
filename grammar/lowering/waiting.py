"""The actions that wait for responses, as cells of the position."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from .. import tree as t
from ..compiled import Parameter, Waiting
from ..core import Array, Bound, Const, Expr, Space, Statement
from ..errors import RulesError
from ..types import CARD
from . import build as b
from . import layout, patterns, shapes, values, zones
from .context import Context
from .domains import USUAL_NESTING
from .values import Value


def waiters(ctx: Context) -> dict[t.Definition, t.Wait]:
    def find() -> dict[t.Definition, t.Wait]:
        actions = ctx.tree.of_kind("action") if ctx.tree.nodes(t.Wait) else []
        return {action: wait for action in actions if (wait := action.wait)}

    return ctx.once("waiters", find)


def window(ctx: Context, action: t.Definition | None = None) -> Waiting:
    found = cells(ctx)
    if found is None or (action and action not in waiters(ctx)):
        raise RulesError  # its `wait` is wrong, which has been reported
    return found


def cells(ctx: Context) -> Waiting | None:
    return ctx.once("waiting", lambda: _declare(ctx) if waiters(ctx) else None)


def _declare(ctx: Context) -> Waiting:
    nests, depth = ctx.tree.responses_nest, ctx.tree.responses_nest or USUAL_NESTING
    waiting = {
        action.name: patterns.named(action, shapes.when_waiting(ctx, action)).items()
        for action in waiters(ctx)
    }
    held = [value for each in waiting.values() for _, value in each]
    width = max(1, *map(len, waiting.values()))
    places = list(dict.fromkeys(zone for value in held for zone in value.zones))
    bound = Bound("responses", "responses", 0, depth, declared=bool(nests))
    limit = ctx.limit("responses", f"at most {depth} actions can wait for responses", bound)

    def array(name: str, size: int, high: int, low: int = 0, initial: int = 0) -> Array:
        return ctx.array(
            f"waiting {name}", Space.POSITION, [initial] * size, [low] * size, [high] * size, limit
        )

    ranges = [(0, len(ctx.cards)) if v.form == "card" else layout.bounds(v.type, ctx) for v in held]
    tags = {
        zone.name: array(f"in {zone.name}", zone.array.size * depth * width, 1)
        for zone in places
        if zone.form != "pile"
    }
    return Waiting(
        tuple(waiting),
        {
            name: tuple(Parameter(n, v.type, zones=tuple(z.name for z in v.zones)) for n, v in each)
            for name, each in waiting.items()
        },
        depth,
        width,
        array("action", depth, len(waiting)),
        array("actor", depth, len(ctx.seats) - 1),
        array("answers", depth, depth - 1, -1, -1),
        array(
            "value",
            depth * width,
            max([0, *(r[1] for r in ranges)]),
            min([0, *(r[0] for r in ranges)]),
        ),
        array("zone", depth * width, len(ctx.zones)),
        array("holder", depth * width, max([1, *(zone.holder.count for zone in places)]) - 1),
        tags,
    )


def count(waiting: Waiting) -> Expr:
    return b.total(b.ne(b.load(waiting.action, n), 0) for n in range(waiting.depth))


def newest(waiting: Waiting, array: Array) -> Expr:
    entries = range(waiting.depth - 1, 0, -1)
    return b.first_of(
        [(b.ne(b.load(waiting.action, n), 0), b.load(array, n)) for n in entries], b.load(array, 0)
    )


def answering(ctx: Context, waiting: Waiting) -> Array:
    """1 + the entry that the action at hand answers."""
    return ctx.once("answering", lambda: ctx.scratch("answering", 1, waiting.depth))


def push(ctx: Context, action: t.Definition, given: list[Value]) -> list[Statement]:
    waiting, code = window(ctx), list[Statement]()
    entry, span = ctx.held(count(waiting), code), waiting.depth * waiting.width
    assert waiting.action.limit
    code += b.when(b.eq(entry, waiting.depth), [core.Cut(waiting.action.limit)])
    code.append(b.store(waiting.action, entry, waiting.actions.index(action.name) + 1))
    code.append(b.store(waiting.actor, entry, b.load(ctx.me)))
    code.append(b.store(waiting.answers, entry, b.sub(b.load(answering(ctx, waiting)), 1)))
    for n, value in enumerate(given):
        cell = b.add(b.mul(entry, waiting.width), n)
        code.append(b.store(waiting.value, cell, value.expr))
        for zone in value.zones:
            place = value.parts[2]
            noted = [
                b.store(waiting.zone, cell, zone.id),
                b.store(waiting.holder, cell, zones.holder_at(zone, place)),
            ]
            if zone.form != "pile":
                tag = b.store(waiting.tags[zone.name], b.add(b.mul(place, span), cell), 1)
                noted += b.when(zones.still_in(value, zone), [tag])
            code += b.when(value.is_in(zone), noted)
    return code


def restored(
    ctx: Context, waiting: Waiting, action: t.Definition, entry: Expr, code: list[Statement]
) -> list[Value]:
    """The parameters of a waiting action. A card that has left its slot meanwhile is nowhere."""
    found = []
    for n, shape in enumerate(shapes.when_waiting(ctx, action)):
        cell = b.add(b.mul(entry, waiting.width), n)
        low, high = (1, len(ctx.cards)) if shape.form == "card" else layout.bounds(shape.type, ctx)
        # The cell is shared by all actions, so the solver could fill it with another's value.
        value = ctx.held(b.least(high, b.most(low, b.load(waiting.value, cell))), code)
        if shape.form != "card":
            found.append(replace(shape, parts=(value,)))
            continue
        card = values.unplaced(value)
        for zone in shape.zones:
            here = b.YES if len(shape.zones) == 1 else b.eq(b.load(waiting.zone, cell), zone.id)
            place = b.least(b.load(waiting.holder, cell), zone.holder.count - 1)
            if zone.form != "pile":
                here, place = _tagged(ctx, waiting, zone.name, cell, value, code)
            card = values.merged(here, Value(CARD, (value, Const(zone.id), place), (zone,)), card)
        found.append(ctx.pinned(card, code))
    return found


def _tagged(
    ctx: Context, waiting: Waiting, zone: str, cell: Expr, kind: Expr, code: list[Statement]
) -> tuple[Expr, Expr]:
    array, span = ctx.zones[zone].array, waiting.depth * waiting.width

    def test(place: Expr) -> Expr:
        return b.and_(
            b.load(waiting.tags[zone], b.add(b.mul(place, span), cell)),
            b.eq(b.load(array, place), kind),
        )

    found = ctx.held(zones.last_index(ctx, array.size, test), code)
    return b.lt(0, found), b.sub(found, 1)


def drop(ctx: Context, waiting: Waiting, entry: Expr) -> Statement:
    """Takes an entry out, and moves the later ones down."""

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        gone, code = given[0].expr, list[Statement]()
        asked = answering(ctx, waiting)
        for array, n, shift in [
            (asked, 0, 1),
            *((waiting.answers, n, 0) for n in range(waiting.depth)),
        ]:
            was = b.sub(b.load(array, n), shift)
            now = b.first_of([(b.eq(was, gone), -1), (b.lt(gone, was), b.sub(was, 1))], was)
            code.append(b.store(array, n, b.add(now, shift)))
        for n in range(waiting.depth):
            code += b.when(b.le(gone, n), _moved_down(ctx, waiting, n))
        return code, b.NO

    return core.Do(
        ctx.call("stop waiting", "drop", [values.number(entry, 0, waiting.depth)], build)
    )


def _moved_down(ctx: Context, waiting: Waiting, entry: int) -> list[Statement]:
    def copy(array: Array, start: b.Term, width: int) -> list[Statement]:
        cells = [b.add(start, entry * width + n) for n in range(width)]
        last = entry == waiting.depth - 1
        return [
            b.store(array, at, array.initial[0] if last else b.load(array, b.add(at, width)))
            for at in cells
        ]

    code = [
        step
        for array in (waiting.action, waiting.actor, waiting.answers)
        for step in copy(array, 0, 1)
    ]
    code += [
        step
        for array in (waiting.value, waiting.zone, waiting.holder)
        for step in copy(array, 0, waiting.width)
    ]
    for name, tags in waiting.tags.items():
        place = ctx.local("i")
        start = b.mul(place, waiting.depth * waiting.width)
        code += b.loop(place, ctx.zones[name].array.size, copy(tags, start, waiting.width))
    return code
