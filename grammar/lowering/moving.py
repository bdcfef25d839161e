"""Moving, making and removing cards."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from .. import tree as t
from ..compiled import Zone
from ..core import Expr, Role, Statement
from ..errors import error
from ..types import CARD, KIND
from . import build as b
from . import domains, layout, loops, secrets, sides, slots, tickets, values, zones
from .context import Context
from .values import Env, Frame, Value
from .zones import depth_of


def _destination(
    ctx: Context, node: t.Expression, on_top: bool, env: Env, code: list[Statement]
) -> Value:
    target = ctx.pinned(ctx.zone(node, env), code)
    (zone,) = target.zones
    if on_top and zone.form != "stack" and not zone.top:
        fix = (
            f"name the pile itself, as in `me.{zone.name}`"
            if zone.shuffled
            else "leave out `top of`"
        )
        raise error("type", f"`{node.text}` has no top that a card could go on", node.where, fix)
    return target


def _leave(
    ctx: Context, card: Value, env: Env, node: t.Node, copies: Expr = b.YES
) -> list[Statement]:
    kind, _, place = card.parts
    code: list[Statement] = []
    for zone in card.zones:
        if zone.name == "decklist":
            continue
        if zone.form == "pile":
            steps = [b.bump(zone.array, zones.pile_index(zone, place, kind), b.sub(0, copies))]
            if zone.top:
                steps += b.loop(ctx.local(), copies, [_forget(ctx, zone, place, kind)])
        else:
            steps = [b.store(zone.array, place, 0)]
            if zone.form == "stack":
                steps += sides.forget_origin(ctx, zone, place)
            else:
                vacated = slots.vacated(ctx, zone)
                steps += slots.note_leaving(ctx, zone, card)
                movers: list[tuple[str, str, t.Node]] = ctx.once(("movers", zone), list)
                if (env.subject, env.rule, node) not in movers:
                    movers.append((env.subject, env.rule, node))
                steps.append(
                    b.store(vacated, place, movers.index((env.subject, env.rule, node)) + 1)
                )
        code += b.when(card.is_in(zone), steps)
    return code


def _forget(ctx: Context, zone: Zone, holder: Expr, kind: Expr) -> Statement:
    """A card has left a pile: it is no longer among the known top cards, if it had to be one."""

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        assert zone.top
        (holder, kind), depth = (each.expr for each in given), depth_of(zone)
        known = [b.load(zone.top, b.add(b.mul(holder, depth), n)) for n in range(depth)]
        left = b.load(zone.array, zones.pile_index(zone, holder, kind))
        gone = b.or_(b.eq(known[0], kind), b.lt(left, b.total(b.eq(each, kind) for each in known)))
        passed, steps = ctx.local("passed"), list[Statement]()
        for n, following in enumerate([*known[1:], b.NO]):
            steps.append(b.let(passed, b.or_(passed if n else b.NO, b.eq(known[n], kind))))
            steps += b.when(passed, [b.store(zone.top, b.add(b.mul(holder, depth), n), following)])
        return b.when(gone, steps), b.NO

    given = [values.number(holder, 0, 0), Value(KIND, (kind,))]
    return core.Do(ctx.call(f"leave {zone.name}", "top", given, build))


def _enter(
    ctx: Context, kind: Expr, target: Value, on_top: bool, copies: Expr = b.YES
) -> tuple[list[Statement], Value]:
    (zone,), holder = target.zones, target.parts[1]
    code: list[Statement] = []
    assert zone.array.limit
    if zone.form == "pile":
        code.append(b.bump(zone.array, zones.pile_index(zone, holder, kind), copies))
        if on_top and zone.top and zone.top.limit:
            cells = [b.add(b.mul(holder, depth_of(zone)), n) for n in range(depth_of(zone))]
            code += b.when(b.ne(b.load(zone.top, cells[-1]), 0), [core.Cut(zone.top.limit)])
            for lower, upper in zip(cells[:0:-1], cells[-2::-1], strict=False):
                code.append(b.store(zone.top, lower, b.load(zone.top, upper)))
            code.append(b.store(zone.top, cells[0], kind))
        return code, values.card(kind, zone, holder)
    start = b.mul(holder, zone.size)

    def used(i: Expr) -> Expr:
        arrays = [zone.array, slots.vacated(ctx, zone)] if zone.form == "field" else [zone.array]
        return b.or_(*(b.ne(b.load(array, b.add(start, i)), 0) for array in arrays))

    free = ctx.held(zones.last_index(ctx, zone.size, used), code)
    code += b.when(b.eq(free, zone.size), [core.Cut(zone.array.limit)])
    place = ctx.held(b.add(start, free), code)
    return [*code, b.store(zone.array, place, kind)], values.card(kind, zone, place)


def _moved(ctx: Context, env: Env, was: Value, now: Value) -> Statement:
    frame = Frame(("from", "to"), (CARD, CARD), (*was.parts, *now.parts))
    return ctx.mark(Role.MOVED, env, env.rule, frame=frame)


def _is_there(card: Value) -> Expr:
    return b.or_(*(zones.still_in(card, zone) for zone in card.zones if zone.name != "decklist"))


def _no_such_zone(ctx: Context, env: Env, node: t.Node) -> list[Statement]:
    return ctx.gap(env, f"there is no {node.text} to put a card in", node)


def _shift(
    ctx: Context,
    card: Value,
    target: Value,
    node: t.Move | t.MoveEvery,
    env: Env,
    copies: Expr = b.YES,
) -> tuple[list[Statement], Value]:
    code: list[Statement] = []
    origin = (
        ctx.held(sides.original_owner(ctx, card).expr, code) if ctx.tree.keeps_origins else b.NO
    )
    entering, placed = _enter(ctx, card.expr, target, node.on_top, copies)
    code += [
        *_leave(ctx, card, env, node, copies),
        *entering,
        *sides.note_origin(ctx, origin, placed),
    ]
    code += secrets.show_if_public(ctx, card, placed)
    mark = _moved(ctx, env, card, placed)
    code += [mark] if copies == b.YES else b.loop(ctx.local(), copies, [mark])
    return code + tickets.note_move(ctx, card, placed), placed


def _now(ctx: Context, node: t.Expression, env: Env, code: list[Statement]) -> Value:
    return ctx.pinned(tickets.now(ctx, ctx.value(node, env)), code)


def place(ctx: Context, node: t.Move | t.Create, env: Env, after: Env) -> list[Statement]:
    """`after` is for the statements that follow `as`, which an `if able` does not reach."""
    code: list[Statement] = []
    if isinstance(node, t.Create):
        card = ctx.pinned(ctx.value(node.card, env), code)
        target = _destination(ctx, node.to, False, env, code)
        steps, placed = _enter(ctx, card.expr, target, False)
        steps += sides.copied(ctx, card, placed)
        steps.append(_moved(ctx, env, values.unplaced(card.expr), placed))
        there, missing = card.exists, "there is no card to make"
    else:
        card = _now(ctx, node.card, env, code)
        target = _destination(ctx, node.to, node.on_top, env, code)
        steps, placed = _shift(ctx, card, target, node, env)
        placed = replace(placed, ticket=card.ticket, reach=card.reach)
        there, missing = _is_there(card), f"{node.card.text} is not there to be moved"
    if node.name:
        inner = after.bind(node.name.name, placed)
        steps += tickets.followed(ctx, [node.name], inner, lambda own: ctx.block(node.body, own))
    steps = b.when(target.exists, steps, _no_such_zone(ctx, env, node.to))
    return code + b.when(there, steps, ctx.gap(env, missing, node))


def remove(ctx: Context, node: t.Remove, env: Env) -> list[Statement]:
    code: list[Statement] = []
    card = _now(ctx, node.card, env, code)
    gone = values.unplaced(card.expr)
    steps = [*_leave(ctx, card, env, node), _moved(ctx, env, card, gone)]
    missing = ctx.gap(env, f"{node.card.text} is not there to be removed", node)
    return code + b.when(_is_there(card), steps + tickets.note_move(ctx, card, gone), missing)


def give(ctx: Context, node: t.Give, env: Env) -> list[Statement]:
    code: list[Statement] = []
    card, who = _now(ctx, node.card, env, code), ctx.pinned(ctx.value(node.who, env), code)
    steps = ctx.gap(env, f"{node.card.text} is not in a player's field, to change sides", node)
    for zone in (
        each for each in card.zones if (each.form, each.holder.form) == ("field", "player")
    ):
        kind, _, place = card.parts
        changing, placed = _enter(ctx, kind, values.cards(zone, who.expr), False)
        changing += sides.carried_over(ctx, zone, card, placed)
        changing += [b.store(zone.array, place, 0), b.store(slots.vacated(ctx, zone), place, 1)]
        changing += slots.note_leaving(ctx, zone, card, for_good=False)
        changing += [_moved(ctx, env, card, placed), *tickets.note_move(ctx, card, placed)]
        elsewhere = b.ne(zones.holder_at(zone, place), who.expr)
        steps = b.when(zones.still_in(card, zone), b.when(elsewhere, changing), steps)
    return code + b.when(who.exists, steps, ctx.gap(env, f"there is no {node.who.text}", node))


def move_every(ctx: Context, node: t.MoveEvery, env: Env) -> list[Statement]:
    binder, on_top, to = node.binder, node.on_top, node.to
    code: list[Statement] = []
    target, name = _destination(ctx, to, on_top, env, code), binder.name.name
    segments = domains.domain(ctx, binder.domain, env)
    (zone,) = target.zones

    def shift(inner: Env, copies: Expr = b.YES) -> list[Statement]:
        return _shift(ctx, inner.names[name], target, node, env, copies)[0]

    # Whole counts can move at once, unless moving some could change which others are meant.
    sample = segments[0].item(b.NO)
    sample = replace(sample, parts=(ctx.local(), sample.parts[1], ctx.local()))
    tested = ctx.footprint([domains.described_by(ctx, binder, sample, env)[1]]).reads
    sources = [segment.zone for segment in segments]
    disturbed = zone in sources or tested & {each.array for each in [zone, *sources] if each}
    one_by_one = (zone.form != "pile" or on_top) and any(segment.counted for segment in segments)
    ordered = on_top or zone.form == "stack"
    if disturbed or one_by_one or ordered or None in sources:
        steps = loops.each(ctx, binder, env, shift, swapped=(node, []) if ordered else None)
    else:
        steps = loops.each_kind(ctx, binder, env, shift)
    return code + b.when(target.exists, steps, _no_such_zone(ctx, env, to))


def fill(ctx: Context, node: t.Fill, env: Env) -> list[Statement]:
    to, binder = node.to, node.binder
    code: list[Statement] = []
    target = _destination(ctx, to, False, env, code)
    (zone,) = target.zones

    def put(inner: Env, copies: Expr) -> list[Statement]:
        kind = inner.names[binder.name.name].expr
        at_once = zone.form == "pile"
        entering, placed = _enter(ctx, kind, target, False, copies if at_once else b.YES)
        mark = _moved(ctx, env, values.unplaced(kind), placed)
        if at_once:
            return entering + b.loop(ctx.local(), copies, [mark])
        return b.loop(ctx.local(), copies, [*entering, mark])

    if zone.form == "stack":
        steps = loops.each(ctx, binder, env, lambda inner: put(inner, b.YES), swapped=(node, []))
    else:
        steps = loops.each_kind(ctx, binder, env, put)
    return code + b.when(target.exists, steps, _no_such_zone(ctx, env, to))


def reveal(ctx: Context, node: t.Reveal, env: Env) -> list[Statement]:
    code: list[Statement] = []
    subject = ctx.pinned(ctx.value(node.subject, env), code)
    who = ctx.pinned(ctx.value(node.to, env), code) if node.to else None
    steps = secrets.show(ctx, subject, who.expr if who else None)
    if subject.form == "cards":
        cards, index = domains.of_zone(subject), ctx.local("i")
        shown = secrets.show(ctx, cards.item(index), who.expr if who else None)
        steps = b.loop(index, cards.count, b.when(b.lt(0, cards.copies(index)), shown))
    return code + b.when(who.exists if who else b.YES, steps)


def shuffle(ctx: Context, node: t.Shuffle, env: Env) -> list[Statement]:
    code: list[Statement] = []
    pile = ctx.pinned(ctx.zone(node.pile, env), code)
    (zone,), depth = pile.zones, depth_of(pile.zones[0])
    if not zone.shuffled:
        fix = "declare it as a `shuffled pile`"
        raise error("type", f"`{zone.name}` cannot be shuffled", node.pile.where, fix)
    cells = [b.add(b.mul(pile.parts[1], depth), n) for n in range(depth)]
    return code + b.when(pile.exists, [b.store(zone.top, cell, 0) for cell in cells if zone.top])


def orphans(ctx: Context) -> list[Statement]:
    """A gap for each card that has gone while others still lie under it."""
    code: list[Statement] = []
    for zone in ctx.zones.values():
        for stack in layout.stacks_in(ctx, zone):
            vacated, place = slots.vacated(ctx, zone), ctx.local("i")
            gaps: list[Statement] = []
            for n, (subject, rule, node) in enumerate(ctx.made(("movers", zone)) or (), 1):
                text = (
                    f"nothing says what becomes of the cards left in a card's `{stack.name}` stack"
                )
                gap = ctx.gap(Env(rule=rule, subject=subject), text, node)
                gaps += b.when(b.eq(b.load(vacated, place), n), gap)
            left = b.and_(
                b.ne(b.load(vacated, place), 0), domains.occupied(ctx, values.cards(stack, place))
            )
            code += b.loop(place, zone.array.size, b.when(left, gaps))
    return code
