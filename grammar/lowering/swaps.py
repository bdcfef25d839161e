"""Cards in a pile or field have no order, so where one would matter, each is tried first.

That takes one side for each card, and puts every pair of them both ways round.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .. import core
from .. import tree as t
from ..compiled import Zone
from ..core import Expr, Local, Role, Statement
from . import build as b
from . import domains, layout
from .context import Context
from .values import Env, Frame, Value


@dataclass(frozen=True, slots=True)
class Options:
    """The card at each `index` below `count`, and whether it counts."""

    index: Local
    count: Expr
    most: int
    card: Value
    counts: Expr


def are_unordered(segments: Sequence[domains.Segment]) -> bool:
    return any(each.counted or (each.zone and each.zone.form == "field") for each in segments)


def are_cards(value: Value) -> bool:
    return value.form in ("card", "kind")


def each_first(
    ctx: Context, env: Env, options: Options, node: t.Node, lap: list[Statement]
) -> list[Statement]:
    """Runs `lap` at every index: one of them first, and then the rest as they are stored."""
    first, turn = ctx.local("first"), ctx.local("turn")
    index = b.if_else(b.eq(turn, 0), first, b.sub(turn, b.le(turn, first)))
    laps = b.loop(turn, options.count, [b.let(options.index, index), *lap])
    return first_of(ctx, env, options, node, first) + laps


def first_of(
    ctx: Context, env: Env, options: Options, node: t.Node, first: Local
) -> list[Statement]:
    """Sets `first` to the index of one of them, or to 0. Cards that are alike are one option."""
    index, count, card = options.index, options.count, options.card
    weights = ctx.scratch("may be first", options.most)
    weight, before = b.load(weights, index), ctx.local("before")
    twin = b.and_(before, follows_its_twin(ctx, card, env, _twins))
    noting: list[Statement] = []
    counts = ctx.held(options.counts, noting)
    noting += [b.store(weights, index, b.and_(counts, b.not_(twin))), b.let(before, counts)]
    looks = isinstance(node, t.Quantified)
    text = "nothing says which of them " + ("is meant" if looks else "goes first")
    details: dict[str, Any] = {"node": node, "unordered": True}
    fault = ctx.mark(Role.FAULT, env, env.rule, text=text, fault="order", forks=True, **details)
    frame = Frame(("first",), (card.type,), card.parts)
    site = ctx.site(Role.FORK, env.subject, [env.rule], "which goes first", frame, **details)
    choose = core.Choose(index.name, count, weight, site, card.parts)
    forked: list[Statement] = [fault, choose, b.let(first, index)]
    only = b.let(first, b.fold("sum", index.name, count, b.mul(weight, index)))
    several = b.lt(1, b.fold("sum", index.name, count, weight))
    return [b.let(before, 0), *b.loop(index, count, noting), *b.when(several, forked, [only])]


def same_as_previous(ctx: Context, zone: Zone, place: Expr) -> Expr:
    """Whether a slot holds all that the one before it does, as far as is known so far."""
    return b.and_(
        *(
            b.eq(*(b.load(array, b.add(b.mul(at, width), n)) for at in (place, b.sub(place, 1))))
            for array, width in layout.slot_columns(ctx, zone)
            for n in range(width)
        )
    )


def follows_its_twin(
    ctx: Context, card: Value, env: Env, same: Callable[[Context, Zone, Expr], Expr]
) -> Expr:
    """Whether the slot before the card's is just like it, with neither already picked."""
    tests = []
    for zone in (zone for zone in card.zones if zone.form == "field"):
        place = card.parts[2]
        picked = [
            b.and_(other.is_in(zone), b.within(other.parts[2], b.sub(place, 1), place))
            for other in env.names.values()
            if other.form == "card" and other is not card
        ]
        grouped = any(other.group and zone in other.zones for other in env.names.values())
        follows = b.and_(card.is_in(zone), b.ne(b.mod(place, zone.size), 0), b.lift(not grouped))
        tests.append(b.and_(follows, same(ctx, zone, place), b.not_(b.or_(*picked))))
    return b.or_(*tests)


def _twins(ctx: Context, zone: Zone, place: Expr) -> Expr:
    def write(ctx: Context, at: Expr) -> tuple[list[Statement], Expr]:
        return [], same_as_previous(ctx, zone, at)

    return ctx.late_call(f"twins in {zone.name}", (place,), write)
