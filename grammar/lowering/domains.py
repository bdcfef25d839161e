"""What stands after `in`: the things that a name ranges over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import tree as t
from ..compiled import Zone
from ..core import Expr, Statement
from ..types import CARD, KIND, PLAYER, Type
from . import attributes, layout, secrets, slots, tickets, values, zones
from . import build as b
from .context import Context
from .copies import left_out
from .values import Env, Value

USUAL_NESTING = 2  # of responses


@dataclass(frozen=True, slots=True)
class Segment:
    """The things at indexes 0 .. count-1, each with its `copies`: 0 for an empty place."""

    type: Type
    count: Expr
    most: int  # an upper bound of `count`
    item: Callable[[Expr], Value]
    copies: Callable[[Expr], Expr]
    has: Callable[[Value], Expr]
    counted: bool = False  # there may be several copies
    source: Value | None = None  # the zone, where it is a single holder's
    zone: Zone | None = None
    blanks: Callable[[Value], dict[str, Value]] | None = None  # of a phrase, as a card fills them


@dataclass(frozen=True, slots=True)
class Member:
    """One thing of a segment, bound to its name."""

    env: Env
    value: Value
    present: Expr
    copies: Expr
    wanted: Expr  # by the name and the `where`

    @property
    def there(self) -> Expr:
        return b.and_(self.present, self.wanted)

    @property
    def weight(self) -> Expr:
        if self.copies == b.YES:
            return self.there
        return self.copies if self.wanted == b.YES else b.if_else(self.there, self.copies, 0)


def domain(
    ctx: Context,
    node: t.Domain,
    env: Env,
    hoist: list[Statement] | None = None,
    occupant: slots.Occupant = slots.present,
) -> list[Segment]:
    """With `hoist`, whose zones and what bounds are meant is worked out once, there."""

    def held(part: t.Expression) -> Value:
        return ctx.pinned(ctx.value(part, env), hoist)

    match node:
        case t.Within():
            return [of_zone(held(node.cards), b.YES, occupant)]
        case t.Across():
            zone = ctx.zones[node.zone.name]
            everyone = [_all_of(PLAYER, zone.holder.count)]
            (holders,) = domain(ctx, node.holders, env, hoist) if node.holders else everyone
            return [_across(zone, holders, occupant)]
        case t.Seats():
            return [_all_of(PLAYER, len(ctx.seats) if node.added else ctx.tree.players)]
        case t.Opponents():
            return [opponents(ctx, held(node.of), env, node)]
        case t.Values():
            return [_all_of(node.type, len(node.type.values))]
        case t.Span():
            return [_span(held(node.low), held(node.high))]
        case t.Several():
            return [each for part in node.parts for each in domain(ctx, part, env, hoist, occupant)]
        case t.Single():
            return [_single(ctx, held(node.value))]
        case t.Bearers():
            return _bearers(ctx, node, occupant)
        case t.Waiting():
            window = ctx.made("waiting")
            entries = range(ctx.tree.responses_nest or USUAL_NESTING)
            count = b.total(b.ne(b.load(window.action, n), 0) for n in entries if window)
            most = Value(Type("number", high=len(entries)), (count,))
            return [_span(values.number(1, 0, 0), most)]
    return [_box(ctx)]


def _span(low: Value, high: Value) -> Segment:
    type = Type("number", low=low.type.low, high=high.type.high)
    count = b.add(b.sub(high.expr, low.expr), 1)
    return Segment(
        type,
        b.most(0, count),
        max(0, type.high - type.low + 1),
        lambda i: values.number(b.add(i, low.expr), type.low, type.high),
        lambda i: b.YES,
        lambda value: b.within(value.expr, low.expr, high.expr),
    )


def _all_of(type: Type, count: int, wanted: Callable[[Value], Expr] = lambda _: b.YES) -> Segment:
    def item(index: Expr) -> Value:
        return Value(type, (index,))

    def has(value: Value) -> Expr:
        return b.and_(value.exists, b.lt(value.expr, count), wanted(item(value.expr)))

    return Segment(type, b.lift(count), count, item, lambda i: wanted(item(i)), has)


def opponents(ctx: Context, who: Value, env: Env, node: t.Node) -> Segment:
    def opposed(other: Value) -> Expr:
        opposes = ctx.term(ctx.definitions["opposes"], [who, other], env, node)
        return b.and_(who.exists, b.not_(b.load(ctx.cells("out"), other.expr)), opposes.expr)

    everyone = _all_of(PLAYER, len(ctx.seats), opposed)
    if (
        len(ctx.seats) != 2
        or who.type.optional
        or not ctx.is_as_built_in(ctx.definitions["opposes"])
    ):
        return everyone
    other = values.player(b.sub(1, who.expr))
    playing = b.not_(b.load(ctx.cells("out"), other.expr))
    return replace(everyone, count=b.YES, most=1, item=lambda _: other, copies=lambda _: playing)


def _single(ctx: Context, value: Value) -> Segment:
    present, alone = value.exists, replace(value, type=replace(value.type, optional=False))

    def has(other: Value) -> Expr:
        return b.and_(present, tickets.same(ctx, value, other))

    return Segment(alone.type, b.YES, 1, lambda _: alone, lambda _: present, has)


def _box(ctx: Context) -> Segment:
    table = layout.copies_table(ctx)
    return Segment(
        KIND,
        b.lift(len(ctx.cards)),
        len(ctx.cards),
        lambda i: Value(KIND, (b.add(i, 1),)),
        lambda i: b.load(table, b.add(i, 1)),
        lambda card: b.lt(0, b.load(table, card.expr)),
        counted=True,
    )


def of_zone(
    source: Value, present: Expr = b.YES, occupant: slots.Occupant = slots.present
) -> Segment:
    (zone,), holder, group = source.zones, source.parts[1], source.group
    present = b.and_(present, source.exists)
    holder = b.most(0, holder) if source.type.optional else holder
    start, pile = b.mul(holder, zone.size), zone.form == "pile"

    def item(i: Expr) -> Value:
        if pile:
            return values.card(b.add(i, 1), zone, holder)
        return values.card(occupant(zone, b.add(start, i))[0], zone, b.add(start, i))

    def copies(i: Expr) -> Expr:
        held = b.load(zone.array, b.add(start, i))
        if pile:
            return b.if_else(present, b.load(group, i) if group else held, 0)
        picked = b.ne(b.load(group, i), 0) if group else b.YES
        return b.and_(present, picked, occupant(zone, b.add(start, i))[1])

    def has(card: Value) -> Expr:
        if zone not in card.zones:
            return b.NO
        place = card.parts[2]
        here = b.and_(present, card.is_in(zone), b.eq(zones.holder_at(zone, place), holder))
        if group:
            return b.and_(
                here, b.lt(0, b.load(group, b.sub(card.expr, 1) if pile else b.sub(place, start)))
            )
        return b.and_(here, zones.still_in(card, zone))

    return Segment(CARD, b.lift(zone.size), zone.size, item, copies, has, pile, source, zone)


def _across(zone: Zone, holders: Segment, occupant: slots.Occupant) -> Segment:
    """One zone of several holders."""
    if holders.most == 1:
        present = holders.copies(b.NO)
        return replace(
            of_zone(values.cards(zone, holders.item(b.NO).expr), present, occupant), source=None
        )
    size, pile = max(1, zone.size), zone.form == "pile"

    def item(i: Expr) -> Value:
        if pile:
            return values.card(b.add(b.mod(i, size), 1), zone, b.div(i, size))
        return values.card(occupant(zone, i)[0], zone, i)

    def copies(i: Expr) -> Expr:
        held, meant = b.load(zone.array, i), holders.copies(b.div(i, size))
        if not pile:
            return b.and_(occupant(zone, i)[1], meant)
        return held if meant == b.YES else b.if_else(b.and_(b.lt(0, held), meant), held, 0)

    def has(card: Value) -> Expr:
        holder = Value(holders.type, (zones.holder_at(zone, card.parts[2]),))
        return b.and_(zones.still_in(card, zone), holders.has(holder))

    count = holders.most * zone.size
    return Segment(CARD, b.lift(count), count, item, copies, has, pile, None, zone)


def contains(ctx: Context, segments: Sequence[Segment], sought: Value) -> Expr:
    type = segments[0].type
    if sought.form in ("kind", "card") and not sought.zones and type.form == "card":
        found = []
        for segment in segments:
            i = ctx.local("i")
            kind, there = secrets.kind_of(ctx, segment.item(i)), b.lt(0, segment.copies(i))
            same = b.and_(there, b.eq(kind, sought.expr))
            found.append(b.fold("any", i.name, segment.count, same))
        return b.or_(*found)
    here = tickets.now(ctx, sought)
    # A group is of the cards as they were when it was picked.
    return b.or_(*(s.has(sought if s.source and s.source.group else here) for s in segments))


def _bearers(ctx: Context, node: t.Bearers, occupant: slots.Occupant) -> list[Segment]:
    """One segment for each zone, each column, and each time that one cell can have the phrase."""
    tree, phrase = ctx.tree, ctx.definitions[node.phrase.name]
    uses = [[use for use in ability if use.phrase is phrase] for ability in tree.abilities]
    found = []
    for area in node.zones:
        zone = ctx.zones[area.name]
        cards = _across(zone, _all_of(PLAYER, zone.holder.count), occupant)
        for heading in (each for each in tree.columns.values() if each.type.form == "ability"):
            possible = attributes.printed(ctx, heading, cards.item(b.NO)).abilities
            for nth in range(max(len(uses[number]) for number in possible)):
                own = {n: uses[n][nth] for n in possible if nth < len(uses[n])}
                found.append(_bearing(ctx, cards, heading, phrase, own))
    nobody = _bearing(ctx, replace(cards, count=b.NO, most=0), None, phrase, {})
    return found or [nobody]


def _bearing(
    ctx: Context,
    cards: Segment,
    heading: t.Heading | None,
    phrase: t.Definition,
    uses: dict[int, t.Use],
) -> Segment:
    def ability(card: Value) -> Expr:
        return attributes.printed(ctx, heading, card).expr if heading else b.NO

    def copies(i: Expr) -> Expr:
        has_it = b.among(ability(cards.item(i)), uses)
        return (
            b.if_else(b.and_(b.lt(0, cards.copies(i)), has_it), cards.copies(i), 0)
            if cards.counted
            else b.and_(cards.copies(i), has_it)
        )

    def blanks(card: Value) -> dict[str, Value]:
        found = {}
        for blank in phrase.parameters[1:]:
            filled = {n: use.fillings[blank.name] for n, use in uses.items()}
            first, *others = sorted(set(filled.values())) or [int(blank.type.form == "number")]
            value = values.constant(blank.type, first)
            for each in others:
                so = b.among(ability(card), [n for n in filled if filled[n] == each])
                value = values.merged(so, values.constant(blank.type, each), value)
            found[blank.name] = value
        return found

    return replace(cards, copies=copies, blanks=blanks)


def most_copies(ctx: Context, segments: Sequence[Segment]) -> int:
    piles = [max(s.zone.array.high, default=1) for s in segments if s.zone and s.counted]
    return max([1, *piles, *(card.copies for card in ctx.cards)])


def occupied(ctx: Context, zone: Value) -> Expr:
    segment, i = of_zone(zone), ctx.local("i")
    return b.fold("any", i.name, segment.count, b.lt(0, segment.copies(i)))


def member(
    ctx: Context,
    binder: t.Binder,
    segment: Segment,
    index: Expr,
    env: Env,
    value: Value | None = None,
) -> Member:
    """`value` is the segment's item, where the caller has put it in locals."""
    value, copies = value or segment.item(index), segment.copies(index)
    if segment.blanks:
        env = replace(env, names={**env.names, **segment.blanks(value)})
    apart, tests = left_out(binder, env) if segment.counted else ([], None)
    if binder.other and (own := ctx.value(binder.other, env)) not in apart:
        apart.append(own)
    for each in apart:
        same = tickets.same(ctx, value, each)
        if not segment.counted:
            copies = b.and_(copies, b.not_(same))
        else:
            copies = b.most(0, b.sub(copies, same))
    inner, wanted = described_by(ctx, binder, value, env, tests)
    if segment.counted:
        return Member(inner, value, b.lt(0, copies), copies, wanted)
    return Member(inner, value, copies, b.YES, wanted)


def described_by(
    ctx: Context, binder: t.Binder, value: Value, env: Env, tests: list[t.Expression] | None = None
) -> tuple[Env, Expr]:
    """`tests` stand in for its condition."""
    inner = env.bind(binder.name.name, value)
    conditions = [binder.implied, *([binder.condition] if tests is None else tests)]
    return inner, b.and_(*(ctx.flag(each, replace(inner, spent=None)) for each in conditions))
