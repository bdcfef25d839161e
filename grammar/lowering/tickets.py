"""Following a card through a move.

A name that must follow its card takes a ticket: an entry, in scratch, that says where the card is
now. Each card that moves updates the entries that are about it. Tickets are given back as their
names go out of scope, so that the entries are a stack.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..compiled import Zone
from ..core import Array, Bound, Expr, Role, Statement
from ..types import CARD
from . import build as b
from . import values, zones
from .context import Context
from .values import Env, Value


@dataclass(frozen=True, slots=True)
class _Tickets:
    count: Array
    kind: Array
    zone: Array
    place: Array


def following(ctx: Context) -> t.Following:
    return ctx.once("following", lambda: t.Following(ctx.tree))


def _tickets(ctx: Context) -> _Tickets:
    def make() -> _Tickets:
        tree, places = ctx.tree, max(zone.array.size for zone in ctx.zones.values())
        recurs = any(map(tree.leads_to_itself, tree.of_kind("event", "action", "phrase")))
        size = len(following(ctx).names) * (ctx.max_depth + 1 if recurs else 1)
        size += len(following(ctx).names) * ctx.max_at_once * bool(tree.nodes(t.AtOnce))
        highs = {"kind": len(ctx.cards), "zone": len(ctx.zones), "place": places}
        arrays = (ctx.scratch(f"followed {name}", size, high) for name, high in highs.items())
        return _Tickets(ctx.scratch("cards followed", 1, size), *arrays)

    return ctx.once("tickets", make)


def _reach(ctx: Context, name: t.Name, card: Value) -> tuple[Zone, ...]:
    reach = following(ctx).reach(name)
    return tuple(z for z in ctx.zones.values() if z.name in reach or (reach and z in card.zones))


def anywhere_it_goes(ctx: Context, name: t.Name, card: Value) -> Value:
    """The shape of a followed card, where it is now."""
    reach = _reach(ctx, name, card) if card.form == "card" else ()
    return (
        replace(card, zones=reach, parts=(card.expr, ctx.local(), ctx.local())) if reach else card
    )


def followed(
    ctx: Context, names: Iterable[t.Name], env: Env, body: Callable[[Env], list[Statement]]
) -> list[Statement]:
    """`body`, with a ticket for each of these names, just bound, that needs one."""
    code: list[Statement] = []
    taken = 0
    for name in names:
        card = env.names[name.name]
        if card.ticket or not card.zones or not (reach := _reach(ctx, name, card)):
            continue
        # One reach for all, so that a function is not made again for each.
        reach = tuple(z for z in ctx.zones.values() if z in reach or z.name in _watched(ctx))
        tickets = _tickets(ctx)
        ticket, size = ctx.held(b.load(tickets.count), code, "ticket"), tickets.kind.size
        text, bound = "cards are passed on and on", Bound("depth", env.subject, 0, ctx.max_depth)
        cut = core.Cut(ctx.site(Role.CASCADE, env.subject, [env.rule], text, bound=bound))
        code += b.when(b.eq(ticket, size), [cut]) if size > len(following(ctx).names) else []
        arrays = tickets.kind, tickets.zone, tickets.place
        code += [
            b.store(array, ticket, part) for array, part in zip(arrays, card.parts, strict=True)
        ]
        code.append(b.bump(tickets.count, 0, 1))
        env, taken = env.bind(name.name, replace(card, ticket=ticket, reach=reach)), taken + 1
    # What waits for the end of `at once` keeps its tickets until then.
    release = [b.bump(_tickets(ctx).count, 0, -taken)] if taken and not env.deferred else []
    return code + body(env) + release


def kept_through(ctx: Context, body: list[Statement]) -> list[Statement]:
    """Gives back, after `body`, all the tickets that it took and kept."""
    if not following(ctx).names:
        return body
    code, count = list[Statement](), _tickets(ctx).count
    before = ctx.held(b.load(count), code)
    return [*code, *body, b.store(count, 0, before)]


def now(ctx: Context, card: Value) -> Value:
    """The card where it is, and not where it was when it was named."""
    if card.ticket is None:
        return card
    tickets = _tickets(ctx)
    where = b.load(tickets.zone, card.ticket), b.load(tickets.place, card.ticket)
    return Value(CARD, (card.expr, *where), card.reach, ticket=card.ticket, reach=card.reach)


def passed(ctx: Context, parameter: t.Name, given: Value) -> Value:
    """Only a parameter that asks where its card is gets the ticket."""
    if given.ticket is None or following(ctx).is_concerned(parameter):
        return given
    return replace(given, ticket=None, reach=())


def same(ctx: Context, one: Value, other: Value) -> Expr:
    """Two cards that were in different slots stay different, though they end up in one pile."""
    if not (one.ticket or other.ticket) or not (one.zones and other.zones):
        return values.equal(one, other)

    def in_slot(card: Value) -> Expr:
        return b.or_(*(card.is_in(zone) for zone in card.zones if zone.form != "pile"))

    slots, here = b.and_(in_slot(one), in_slot(other)), now(ctx, one)
    together = b.and_(values.equal(here, now(ctx, other)), b.or_(b.not_(slots), in_slot(here)))
    shared = b.eq(one.ticket, other.ticket) if one.ticket and other.ticket else b.NO
    return b.or_(b.and_(slots, values.equal(one, other)), shared, together)


def note_move(ctx: Context, card: Value, placed: Value) -> list[Statement]:
    """After it has left. From a pile, another name goes with it only if no copy is left there."""
    watched = _watched(ctx)
    kind, zone, place = card.parts
    sure: list[Expr] = []
    for each in (each for each in card.zones if each.name in watched):
        emptied = b.eq(b.load(each.array, zones.pile_index(each, place, kind)), 0)
        sure.append(b.and_(card.is_in(each), emptied if each.form == "pile" else b.YES))
    if not sure:
        return []
    tickets, index, code = _tickets(ctx), ctx.local("ticket"), list[Statement]()
    arrays = tickets.kind, tickets.zone, tickets.place
    alike = (
        b.eq(b.load(a, index), part) for a, part in zip(arrays, (kind, zone, place), strict=True)
    )
    it = b.and_(ctx.held(b.or_(*sure), code), *alike)
    it = b.or_(b.eq(index, card.ticket), it) if card.ticket else it
    update = [b.store(a, index, part) for a, part in zip(arrays[1:], placed.parts[1:], strict=True)]
    return code + b.loop(index, b.load(tickets.count), b.when(it, update))


def _watched(ctx: Context) -> set[str]:
    def find() -> set[str]:
        found, homes = following(ctx), ctx.tree.effects.zones
        return {zone for name in found.names for zone in found.reach(name) | homes(name)}

    return ctx.once("watched zones", find)
