"""What a position holds: variables and zones, and the cells that they take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core import Array, Bound, Const, Rows, Space
from ..errors import NOWHERE, Location, did_you_mean, error
from ..model import Holder, Variable, Zone
from ..syntax import Node
from ..types import CARD, CARDS, FLAG, KIND, NONE, NUMBER, PLAYER, Type
from . import cards, expressions, traits
from .context import Context
from .values import Value, described

GAME = Holder("game", 1)
MAX_SLOTS = 1000
REMEMBERED = 8  # cards put on top of a shuffled pile

_TYPES = {
    "flag": FLAG,
    "number": NUMBER,
    "player": PLAYER,
    "card": CARD,
    "cards": CARDS,
    "ability": Type("ability"),
}
_ZONES = ("pile", "shuffled_pile", "stack", "slots")
_RESERVED = (
    "me",
    "this",
    "cause",
    "none",
    "yes",
    "box",
    "players",
    "seats",
    "opponent",
    "opponents",
)
# The copies of one card that a pile has room for, where the box does not settle it.
_DECKLIST, _DESCRIBED, _ROOMY = 60, 8, 99
MAX_COPIES = 255  # of a card that play can make more of


def read_type(ctx: Context, node: Node, allowed: Sequence[str]) -> Type:
    first = node.parts[0]
    if node.kind == "span":
        low, high = (expressions.whole_number(ctx, bound) for bound in node.parts)
        if low > high:
            raise error("type", f"`{node.line}` is an empty range", node.where, "swap its ends")
        type = Type("number", low=low, high=high)
    elif node.kind == "number_type":
        type = Type("number", high=expressions.whole_number(ctx, first, 0))
    else:
        known = ctx.enums if node.kind == "set_type" else _TYPES | ctx.enums
        if first.text not in known:
            fix = did_you_mean(first.text, known, f"declare it: `enum {first.text}: one, another`")
            raise error("name", f"there is no type called `{first.text}`", first.where, fix)
        type = (
            replace(known[first.text], form="set") if node.kind == "set_type" else known[first.text]
        )
    if type.form not in allowed:
        fix = f"use one of: {', '.join(allowed)}"
        raise error("type", f"{described(type)} cannot be used here", node.where, fix)
    return type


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
    return ctx.variables[-1]


def declare_state(ctx: Context, phases: Sequence[str]) -> None:
    add_variable(ctx, "phase", GAME, Type("enum", "phase", ("setup", *phases)))
    add_variable(ctx, "turn", GAME, PLAYER)
    add_variable(ctx, "over", GAME, FLAG)
    add_variable(ctx, "won", seats(ctx), FLAG)
    # Where no rule puts a seat out, every test of it folds away.
    add_variable(ctx, "out", seats(ctx), FLAG if ctx.book.nodes("loses") else Type("flag"))
    if _builds_decks(ctx):
        _add_decklist(ctx)
    for declaration in ctx.book.declared("game_has", "each_has"):
        with ctx.reporting():
            holder = _holder(ctx, declaration.node)
            for field in declaration.node.parts[-1].parts:
                with ctx.reporting():
                    _declare_field(ctx, field, holder, declaration.game)


def _holder(ctx: Context, node: Node) -> Holder:
    if node.kind == "game_has":
        return GAME
    name = node.parts[0]
    if name.text in ("player", "seat"):
        return seats(ctx)
    if name.text not in ctx.enums:
        fix = did_you_mean(name.text, ["player", *ctx.enums], "name `player` or an enum")
        if name.text == "card":
            fix = "cards have state only in a field: `field: up to 6 cards with …`"
        raise error("name", f"`{name.text}` cannot have anything", name.where, fix)
    return Holder("enum", len(ctx.enums[name.text].values), name.text)


def _declare_field(ctx: Context, field: Node, holder: Holder, game: str) -> None:
    names, written = field.parts[:2]
    notes = [note for part in field.each("notes") for note in part.parts]
    reads = tuple(text for n in notes if n.kind == "reads" for text in n.parts[0].strings())
    for name in names.parts:
        ctx.book.add_cited(name.text, field, [note for note in notes if note.kind == "CITE"], game)
        zone = ctx.zones.get(name.text)
        # A zone may be declared again: so an expansion gives the cards of a field more state.
        widened = zone and zone.holder == holder and _written_as(zone) == written.kind
        if not widened:
            _refuse_taken(ctx, name, holder, written.kind in _ZONES)
        if written.kind not in _ZONES:
            _declare_variable(ctx, name, holder, written, notes, reads)
            continue
        for note in notes:
            if note.kind in ("initial", "until", "family"):
                fix = "fill it in `setup`, and empty it in a rule"
                raise error("syntax", f"a zone cannot say `{note.line}`", note.where, fix)
        if not (zone and widened):
            zone = _declare_zone(ctx, name, holder, written, reads)
        for inner in (each for fields in field.each("fields") for each in fields.parts):
            with ctx.reporting():
                _declare_field(ctx, inner, slots_of(zone), game)


def _written_as(zone: Zone) -> str:
    return "shuffled_pile" if zone.shuffled else {"field": "slots"}.get(zone.form, zone.form)


def _refuse_taken(ctx: Context, name: Node, holder: Holder, is_zone: bool) -> None:
    text = name.text
    taken = ctx.variable(text, holder.form, holder.name) or ctx.book.subject(text, "term")
    clashing_zone = text in ctx.zones and (is_zone or ctx.zones[text].holder == holder)
    printed = holder.form == "card" and text in ctx.columns
    shadowed = holder.form == "game" and (text in ctx.settings or text in ctx.ambiguities)
    if taken or clashing_zone or printed or shadowed or text in _RESERVED:
        raise error(
            "duplicate", f"the name `{text}` is taken", name.where, "call it something else"
        )


def _declare_variable(
    ctx: Context,
    name: Node,
    holder: Holder,
    written: Node,
    notes: list[Node],
    reads: tuple[str, ...],
) -> None:
    type = read_type(ctx, written, ("flag", "number", "player", "enum", "card"))
    type = KIND if type.form == "card" else type
    initial, lasts = None, ""
    for note in notes:
        if note.kind == "initial":
            initial = expressions.constant(ctx, note.parts[0], type)
            if type.form == "number" and not type.low <= initial <= type.high:
                message = (
                    f"`{name.text}` cannot start at {initial}, outside {type.low}..{type.high}"
                )
                raise error(
                    "type", message, note.where, f"widen it, as in `number up to {initial * 2}`"
                )
        elif note.kind == "until":
            lasts = period(ctx, note, holder)
    if type.form in ("player", "enum"):
        type = replace(type, optional=initial in (None, NONE))
    names = [name.text]
    for word in (note.parts[0] for note in notes if note.kind == "family"):
        if word.text not in ctx.enums or ctx.families.get(name.text, word.text) != word.text:
            fix = did_you_mean(word.text, ctx.enums, "name an enum")
            raise error(
                "name", f"`{name.text}` cannot be kept for each `{word.text}`", word.where, fix
            )
        ctx.families[name.text] = word.text
        names = [f"{name.text}_{value}" for value in ctx.enums[word.text].values]
    for each in names:
        _refuse_taken(ctx, replace(name, text=each), holder, False)
        add_variable(
            ctx, each, holder, type, initial, name.where, reads * (each == name.text), lasts
        )


def period(ctx: Context, node: Node, holder: Holder) -> str:
    """Such as "turn" or "own turn", from a node whose last part is its name."""
    name = node.each("NAME")[0]
    event = ctx.book.subject(f"{name.text}_ends", "event")
    if not event and not ctx.book.subject(name.text, "phase"):
        known = [
            i.name.removesuffix("_ends")
            for i in ctx.book.of_kind("event")
            if i.name.endswith("_ends")
        ]
        known += [item.name for item in ctx.book.of_kind("phase")]
        fix = did_you_mean(name.text, known, f"declare `event {name.text}_ends`, and raise it")
        raise error("name", f"nothing says when a `{name.text}` ends", name.where, fix)
    if not node.each("OWN"):
        return name.text
    if (ctx.zones[holder.name].holder if holder.form == "card" else holder).form != "player":
        message = "only what a player has can last until the end of its own " + name.text
        raise error("type", message, node.where, "leave out `own`")
    return f"own {name.text}"


def _declare_zone(
    ctx: Context, name: Node, holder: Holder, written: Node, reads: tuple[str, ...]
) -> Zone:
    text, number = name.text, len(ctx.zones) + 1
    if holder.form == "card" and written.kind != "stack":
        raise error(
            "type", "a card can have no zone but a stack", written.where, "write `stack of 3`"
        )
    if written.kind in ("stack", "slots"):
        sizes = [
            field.parts[1].parts[0]
            for declaration in ctx.book.declared("game_has", "each_has")
            for field in declaration.node.walk()
            if field.kind == "field" and text in field.parts[0].strings()
            if field.parts[1].kind == written.kind
        ]
        size = max(expressions.whole_number(ctx, each, 1, MAX_SLOTS) for each in sizes)
        size *= ctx.options.room
        bound = Bound("field", text, 0, size, declared=True)
        limit = ctx.limit(text, f"{text} has room for {size} cards", bound, name.where)
        ctx.make_room(text, Space.POSITION, holder.count * size, name.where)
        empty = [0] * (holder.count * size)
        array = ctx.array(text, Space.POSITION, empty, empty, [len(ctx.cards)] * len(empty), limit)
        ordered = written.kind == "stack"
        zone = Zone(number, text, "stack" if ordered else "field", holder, size, array, reads=reads)
    else:
        most = ctx.once("most copies", lambda: _most_copies(ctx))
        bound = Bound("pile", text, 0, max([MAX_COPIES, *most]))
        full = f"{text} has room for {bound.high} copies of a card"
        limit = ctx.limit(text, full, bound, name.where)
        ctx.make_room(text, Space.POSITION, holder.count * len(ctx.cards), name.where)
        empty = [0] * (holder.count * len(ctx.cards))
        array = ctx.array(text, Space.POSITION, empty, empty, most * holder.count, limit)
        shuffled = written.kind == "shuffled_pile"
        top = _top_memory(ctx, name, holder) if shuffled else None
        zone = Zone(number, text, "pile", holder, len(ctx.cards), array, shuffled, top, reads)
    ctx.zones[text] = zone
    return zone


def _builds_decks(ctx: Context) -> bool:
    mentioned = any(node.text == "decklist" for node in ctx.book.nodes("NAME"))
    return mentioned or bool(ctx.book.clauses["deck_needs"])


def _add_decklist(ctx: Context) -> None:
    holder = seats(ctx)
    box = [card.copies * (card.origin != "blank") for card in ctx.cards] * holder.count
    high = [max(copies, 255 if ctx.options.roomy else _DECKLIST) for copies in box]
    bound = Bound("pile", "decklist", 0, max(high, default=0))
    limit = ctx.limit("decklist", f"a deck list has room for {bound.high} copies of a card", bound)
    array = ctx.array("decklist", Space.POSITION, box, [0] * len(box), high, limit)
    ctx.zones["decklist"] = Zone(
        len(ctx.zones) + 1, "decklist", "pile", holder, len(ctx.cards), array
    )


def _most_copies(ctx: Context) -> list[int]:
    """Any one pile has room for all the copies that setup deals, and for `MAX_COPIES` of a card
    that play can make more of."""
    created = {cards.kind_named(ctx, node.parts[0].string) for node in ctx.book.nodes("create")}
    floor = max(_ROOMY * ctx.options.roomy, _DECKLIST * ("decklist" in ctx.zones))
    fills = [
        found
        for item in ctx.book.items.values()
        for found in _fills(ctx, item.node, 1 if item.kind == "setup" else MAX_COPIES)
    ]
    most = []
    for card in ctx.cards:
        dealt = 0
        for binder, times in fills:
            source = last_name(binder.parts[2])
            each = {"box": card.copies, "decklist": _DECKLIST}.get(source, MAX_COPIES)
            dealt += times * each * _may_fill(ctx, binder, card.kind)
        if None in created or card.kind in created:
            dealt = MAX_COPIES
        boxes = card.copies * len(ctx.seats)
        dealt = min(dealt, max(MAX_COPIES, boxes)) or boxes
        most.append(max(floor, dealt, _DESCRIBED * (card.origin != "game")))
    return most


def _fills(ctx: Context, node: Node, times: int) -> Iterator[tuple[Node, int]]:
    """The binder of each `fill`, and how often it can run at most."""
    if node.kind == "fill":
        yield node.parts[1], times
    elif node.kind == "for_each":
        over = last_name(node.parts[0].parts[2])
        laps = len(ctx.seats) if over in ("players", "seats", "opponents") else MAX_COPIES
        times *= len(ctx.enums[over].values) if over in ctx.enums else laps
    elif node.kind in ("repeat", "repeat_while"):
        times *= MAX_COPIES
    for part in filter(None, node.parts):
        yield from _fills(ctx, part, times)


def _may_fill(ctx: Context, binder: Node, kind: int) -> bool:
    return traits.implied_by_name(ctx, Value(KIND, (Const(kind),)), binder.parts[1]) != Const(0)


def last_name(node: Node) -> str:
    return str(node.parts[-1].text if node.kind == "attribute" else node.text)


def _top_memory(ctx: Context, name: Node, holder: Holder) -> Array | None:
    """Room for the known top cards of a shuffled pile, in games whose rules can know any."""
    book, depth = ctx.book, REMEMBERED * ctx.options.roomy
    for node in book.nodes("move", "move_every"):
        if node.parts[1] and last_name(node.parts[2]) == name.text:
            depth = REMEMBERED
    for block in book.nodes("block", "steps"):
        steps = [step for step in block.parts if step]
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if step.kind == "take" and last_name(step.parts[1]) == name.text:
                inner = step.parts[3].each("block")
                first = inner[0].parts[0] if inner else following
                moved = first and first.kind in ("move", "remove")
                if not (first and moved and first.parts[0].text == step.parts[0].text):
                    depth = max(depth, 1)
    empty = [0] * (holder.count * depth)
    high = [len(ctx.cards)] * len(empty)
    text = f"at most {depth} cards on top of {name.text} are known"
    limit = ctx.limit(name.text, text, Bound("top", name.text, 0, depth), name.where)
    return (
        ctx.array(f"top of {name.text}", Space.POSITION, empty, empty, high, limit)
        if depth
        else None
    )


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
