"""What a position holds: variables and zones, and the cells that they take."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .. import tree as t
from ..compiled import Ambiguity, Column, Variable, Zone
from ..core import Array, Bound, Const, Rows, Space
from ..declared import Card, Holder
from ..errors import NOWHERE, Location
from ..types import KIND, NONE, Type
from .context import Context
from .values import Env, Value

REMEMBERED = 8  # cards put on top of a shuffled pile

# The copies of one card that a pile has room for, where the box does not settle it.
_DECKLIST, _DESCRIBED, _ROOMY = 60, 8, 99
MAX_COPIES = 255  # of a card that play can make more of


def bounds(type: Type, ctx: Context | None = None) -> tuple[int, int]:
    """The least and greatest integer of a type of width 1. Players and kinds need `ctx`."""
    if type.form == "enum" or (ctx and type.form == "player"):
        values = ctx.seats if ctx and type.form == "player" else type.values
        return NONE if type.optional else 0, len(values) - 1
    if ctx and type.form == "kind":
        return 0, len(ctx.cards)
    return (0, 1) if type.form == "set" else (type.low, type.high)


def seats(ctx: Context) -> Holder:
    return Holder("player", len(ctx.seats))


def slots_of(zone: Zone) -> Holder:
    return Holder("card", zone.array.size, zone.name)


def add_variable(
    ctx: Context,
    name: str,
    holder: Holder,
    type: Type,
    initial: int | None = None,
    where: Location = NOWHERE,
    reads: tuple[str, ...] = (),
    lasts: str = "",
) -> Variable:
    low, high = bounds(type, ctx)
    if initial is None:
        initial = min(max(0, low), high) if type.form == "number" else low
    text = (
        f"{name} must stay within {low}..{high}"
        if type.form == "number"
        else f"{name} has no value"
    )
    bound = Bound("number" if type.form == "number" else "value", name, low, high, where != NOWHERE)
    count, limit = holder.count, ctx.limit(name, text, bound, where)
    array = ctx.array(name, Space.POSITION, [initial] * count, [low] * count, [high] * count, limit)
    ctx.variables.append(Variable(name, holder, type, array, reads, lasts))
    ctx.named_variables[name].append(ctx.variables[-1])
    return ctx.variables[-1]


def copies_table(ctx: Context) -> Array:
    return ctx.once("copies", lambda: ctx.table("copies", [0, *(c.copies for c in ctx.cards)]))


def lay_out(ctx: Context) -> None:
    tree = ctx.tree
    for name in ctx.options.open_settings:
        setting = tree.settings[name]
        ends = [replace(setting, value=each).encoded for each in setting.choices]
        cell = ctx.array(name, Space.POSITION, [setting.encoded], [min(ends)], [max(ends)])
        ctx.open_settings[name] = cell
    for item in tree.of_kind("ambiguity"):
        picked = tree.assumed.get(item.name)
        first = item.readings.index(picked) if picked else 0
        last = first if picked else len(item.readings) - 1
        array = ctx.array(item.name, Space.POSITION, [first], [first], [last])
        ctx.ambiguities[item.name] = Ambiguity(item.name, item.readings, array, picked)
    for heading in tree.columns.values():
        _add_column(ctx, heading)
    for each in tree.state:
        if isinstance(each, t.Area):
            ctx.zones[each.name] = _zone(ctx, each)
            continue
        reads = () if each.family else each.reads
        for name in () if each.points_into else each.names:
            add_variable(
                ctx, name, each.holder, each.type, each.initial, each.where, reads, each.lasts
            )
    if ctx.options.switches:
        on = [1] * len(ctx.definitions)
        ctx.switches = ctx.array("switches", Space.TABLE, on, [0] * len(on), on)


def _add_column(ctx: Context, heading: t.Heading) -> None:
    cells, width = [cell for row in heading.cells for cell in row], len(heading.cells[0])
    free, (low, high) = ctx.options.blanks * width, bounds(heading.type)
    fixed = cells[: len(cells) - free]
    initial = fixed + [min(max(cell, low), high) for cell in cells[len(fixed) :]]
    if ctx.options.switches:
        fixed, free = cells[:width], len(cells) - width
    lows, highs = fixed + [low] * free, fixed + [high] * free
    array = ctx.array(heading.name, Space.TABLE, initial, lows, highs)
    ctx.columns[heading.name] = Column(heading.name, heading.type, array, heading.reads)


def _zone(ctx: Context, area: t.Area) -> Zone:
    name, holder, size = area.name, area.holder, area.size or len(ctx.cards)
    ctx.make_room(name, Space.POSITION, holder.count * size, area.where)
    initial = empty = [0] * (holder.count * size)
    if area.form != "pile":
        high, bound = [len(ctx.cards)] * size, Bound("field", name, 0, size, declared=True)
        text = f"{name} has room for {size} cards"
    else:
        if name == "decklist":
            box = [card.copies * (card.origin != "blank") for card in ctx.cards]
            initial = box * holder.count
            high = [max(copies, MAX_COPIES if ctx.options.roomy else _DECKLIST) for copies in box]
        else:
            high = ctx.once("most copies", lambda: _most_copies(ctx))
        bound = Bound("pile", name, 0, max([MAX_COPIES * (name != "decklist"), *high]))
        text = f"{name} has room for {bound.high} copies of a card"
    limit = ctx.limit(name, text, bound, area.where)
    array = ctx.array(name, Space.POSITION, initial, empty, high * holder.count, limit)
    top = _top_memory(ctx, area) if area.shuffled else None
    number = len(ctx.zones) + 1
    return Zone(number, name, area.form, holder, size, array, area.shuffled, top, area.reads)


def _most_copies(ctx: Context) -> list[int]:
    """Any one pile has room for all the copies that setup deals, and for `MAX_COPIES` of a card
    that play can make more of."""
    made = [each.card for each in ctx.tree.nodes(t.Create)]
    created = {each.value if isinstance(each, t.Constant) else None for each in made}
    floor = max(_ROOMY * ctx.options.roomy, _DECKLIST * ("decklist" in ctx.tree.zones))
    fills = [
        found
        for item in ctx.definitions.values()
        if ctx.tree.nodes(t.Fill)
        for node in item.nodes
        for found in _fills(ctx, node, 1 if item.kind == "setup" else MAX_COPIES)
    ]
    most = []
    for card in ctx.cards:
        dealt = sum(times * _filled(ctx, binder, card) for binder, times in fills)
        if None in created or card.kind in created:
            dealt = MAX_COPIES
        boxes = card.copies * len(ctx.seats)
        dealt = min(dealt, max(MAX_COPIES, boxes)) or boxes
        most.append(max(floor, dealt, _DESCRIBED * (card.origin != "game")))
    return most


def _fills(ctx: Context, node: t.Node, times: int) -> Iterator[tuple[t.Binder, int]]:
    """The binder of each `fill`, and how often it can run at most."""
    match node:
        case t.Fill():
            yield node.binder, times
        case t.ForEach(binder=t.Binder(domain=t.Seats() | t.Opponents())):
            times *= len(ctx.seats)
        case t.ForEach(binder=t.Binder(domain=t.Values(type=enum))):
            times *= len(enum.values)
        case t.ForEach() | t.Repeat() | t.While():
            times *= MAX_COPIES
    for part in node.children():
        yield from () if isinstance(part, t.Expression) else _fills(ctx, part, times)


def _filled(ctx: Context, binder: t.Binder, card: Card) -> int:
    """The most copies that one `fill` puts in."""
    if binder.implied and not ctx.tree.effects(binder.implied).reads:
        env = Env({binder.name.name: Value(KIND, (Const(card.kind),))})
        if ctx.flag(binder.implied, env) == Const(0):
            return 0
    if isinstance(binder.domain, t.Box):
        return card.copies
    listed = ctx.tree.effects.zones(binder.domain) == {"decklist"}
    return max(card.copies, _DECKLIST) if listed else MAX_COPIES


def _top_memory(ctx: Context, area: t.Area) -> Array | None:
    """Room for the known top cards of a shuffled pile, in games whose rules can know any."""
    tree, depth = ctx.tree, REMEMBERED * ctx.options.roomy
    for move in tree.nodes(t.Move) + tree.nodes(t.MoveEvery):
        if move.on_top and area.name in tree.effects.zones(move.to):
            depth = REMEMBERED
    for take in tree.nodes(t.Take):
        match take.body:
            case [
                t.Move(card=t.Local(name=take.name)) | t.Remove(card=t.Local(name=take.name)),
                *_,
            ]:
                continue
        depth = max(depth, int(area.name in tree.effects.zones(take.zone)))
    if not depth:
        return None
    empty, text = [0] * (area.holder.count * depth), f"at most {depth} cards on top of {area.name}"
    limit = ctx.limit(area.name, f"{text} are known", Bound("top", area.name, 0, depth), area.where)
    high = [len(ctx.cards)] * len(empty)
    return ctx.array(f"top of {area.name}", Space.POSITION, empty, empty, high, limit)


def stacks_in(ctx: Context, zone: Zone) -> list[Zone]:
    return [each for each in ctx.zones.values() if each.holder == slots_of(zone)]


def slot_columns(ctx: Context, zone: Zone) -> list[tuple[Array, int]]:
    """All that belongs to a slot, with the number of cells of each."""
    columns = [(zone.array, 1)]
    columns += [(v.array, 1) for v in ctx.variables if v.holder == slots_of(zone)]
    if (waiting := ctx.made("waiting")) and (tags := waiting.tags.get(zone.name)):
        columns.append((tags, tags.size // zone.array.size))
    for stack in stacks_in(ctx, zone):
        columns += [(array, width * stack.size) for array, width in slot_columns(ctx, stack)]
    return columns


def rows(ctx: Context) -> list[Rows]:
    """Stacks come first, since sorting a field compares them."""
    slotted = [zone for zone in ctx.zones.values() if zone.form != "pile"]
    return [
        Rows(tuple(slot_columns(ctx, zone)), zone.holder.count, zone.size, zone.form == "stack")
        for zone in sorted(slotted, key=lambda zone: zone.form != "stack")
    ]
