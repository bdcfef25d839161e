"""Choices by a player, by chance, by the referee, or by nobody in particular."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import core
from ..core import Expr, Role, Statement
from ..errors import error
from ..syntax import Node
from ..types import CARD, FLAG, NUMBER, Type
from ..walk import has_call
from . import build as b
from . import (
    domains,
    expressions,
    layout,
    loops,
    moving,
    names,
    statements,
    values,
    zones,
)
from .context import Context
from .values import Env, Frame, Value

_ROLES = {
    "referee_chooses": Role.REFEREE,
    "someone_chooses": Role.FORK,
    "chance_chooses": Role.CHANCE,
}
_NOBODY = values.player(-1)


@dataclass(frozen=True, slots=True)
class Chooser:
    role: Role
    who: Value = _NOBODY


def _chooser(ctx: Context, node: Node, env: Env, code: list[Statement]) -> Chooser:
    if node.kind in _ROLES:
        return Chooser(_ROLES[node.kind])
    who = expressions.player(ctx, node.parts[0], env) if node.parts else names.me(ctx)
    return Chooser(Role.PLAYER, ctx.pinned(who, code))


def menu(ctx: Context, binder: Node, env: Env, code: list[Statement]) -> loops.Joined:
    """The options of a binder. Weights that call terms are worked out first, into scratch."""
    segments = domains.bound(ctx, binder, env, None, code)
    things = loops.joined(ctx, binder, segments, env)
    if not has_call(things.weight):
        return things
    size, guard = loops.room_for(ctx, things, env, binder)
    weights = ctx.scratch("options", size, loops.most_copies(ctx, segments))
    code += guard + b.loop(
        things.index, things.count, [b.store(weights, things.index, things.weight)]
    )
    return replace(things, weight=b.load(weights, things.index))


def choice(
    ctx: Context, env: Env, things: loops.Joined, name: str, by: Chooser, node: Node
) -> list[Statement]:
    shown = things.value
    frame = Frame((name,), (NUMBER if shown.form == "number" else shown.type,), shown.parts)
    text = node.text.partition("\n")[0].strip()
    site = ctx.site(by.role, env.subject, [env.rule], text, frame, node.where)
    code: list[Statement] = [
        core.Choose(things.index.name, things.count, things.weight, site, shown.parts, by.who.expr)
    ]
    if by.role is not Role.FORK:
        return code
    several = b.lt(1, b.fold("sum", things.index.name, things.count, b.lt(0, things.weight)))
    text = "nobody is named to make this choice"
    fault = ctx.mark(
        Role.FAULT, env, env.rule, text=text, where=node.where, fault="gap", forks=True
    )
    return b.when(several, [fault]) + code


def _made(
    ctx: Context,
    env: Env,
    things: loops.Joined,
    name: str,
    by: Chooser,
    node: Node,
    then: list[Statement],
    otherwise: list[Statement],
) -> list[Statement]:
    if b.known(things.weight):
        some = b.lt(0, things.count)
    else:
        some = b.fold("any", things.index.name, things.count, b.lt(0, things.weight))
    chosen = choice(ctx, env, things, name, by, node) + then
    unattended = ctx.gap(env, "there is nobody to make this choice", node.where)
    return b.when(some, b.when(by.who.exists, chosen, unattended), otherwise)


def _ruled_over(
    ctx: Context, node: Node, rest: Sequence[Node], env: Env, what: str
) -> tuple[Callable[[Env], list[Statement]], list[Statement], list[Statement]]:
    """The statements that a choice rules over, what happens with no option, and what follows."""
    scope = node.parts[-1]
    own, fallback = next(iter(scope.each("block")), None), next(iter(scope.each("fallback")), None)
    lenient = replace(env, lenient=True) if node.parts[-2] else env
    otherwise = (
        statements.nested(ctx, fallback.parts[0], env)
        if fallback
        else ctx.gap(lenient, what, node.where)
    )
    if own:

        def ruled(inner: Env) -> list[Statement]:
            return statements.nested(ctx, own, replace(inner, lenient=lenient.lenient))

        return ruled, otherwise, statements.block(ctx, rest, env)
    return lambda inner: statements.block(ctx, rest, inner), otherwise, []


def choose(ctx: Context, node: Node, rest: Sequence[Node], env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, binder = _chooser(ctx, node.parts[0], env, code), node.parts[1]
    name = binder.parts[1].text
    what = f"there is nothing to choose in {binder.parts[2].line}"
    ruled, otherwise, after = _ruled_over(ctx, node, rest, env, what)
    if is_group(binder):
        picking, group = pick_group(ctx, binder, env, by, node)
        return code + picking() + ruled(env.bind(name, group)) + after
    things, then = menu(ctx, binder, env, code), list[Statement]()
    inner = env.bind(name, ctx.pinned(things.value, then))
    return code + _made(ctx, env, things, name, by, node, then + ruled(inner), otherwise) + after


def take(ctx: Context, node: Node, rest: Sequence[Node], env: Env) -> list[Statement]:
    code: list[Statement] = []
    name, written = node.parts[0].text, node.parts[1]
    source = ctx.pinned(expressions.zone(ctx, written, env), code)
    (zone,), holder = source.zones, source.parts[1]
    what = f"there is no card to take from the {zone.name.replace('_', ' ')}"
    ruled, otherwise, after = _ruled_over(ctx, node, rest, env, what)
    if zone.form == "field":
        fix = f"write `choose {name} in {written.line}`"
        raise error("type", f"`{zone.name}` is a field, which has no top card", written.where, fix)
    if zone.form == "stack":
        top = ctx.pinned(zones.top_of(ctx, source, node), code)
        return code + b.when(top.exists, ruled(env.bind(name, top)), otherwise) + after
    index, then = ctx.local("i"), list[Statement]()
    segment = domains.of_zone(source)
    weight = segment.copies(index)
    if zone.top:
        known = b.load(zone.top, b.mul(b.most(0, holder), moving.depth_of(zone)))
        weight = b.if_else(b.or_(b.eq(known, 0), b.eq(known, b.add(index, 1))), weight, 0)
        then.append(b.store(zone.top, b.mul(holder, moving.depth_of(zone)), b.add(index, 1)))
    things = loops.Joined(index, segment.count, segment.most, segment.item(index), weight, True)
    inner = env.bind(name, ctx.pinned(things.value, then))
    by = Chooser(Role.CHANCE if zone.shuffled else Role.FORK)
    return code + _made(ctx, env, things, name, by, node, then + ruled(inner), otherwise) + after


def choose_one(ctx: Context, node: Node, env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, options = _chooser(ctx, node.parts[0], env, code), node.each("option")
    inner = replace(env, lenient=True) if node.parts[1] else env
    labels = Type("enum", "option", tuple(option.parts[0].string for option in options))
    if len(set(labels.values)) < len(options):
        raise error("duplicate", "two options have the same label", node.where, "rename one")
    offered = [ctx.held(expressions.flag(ctx, option.parts[1], env), code) for option in options]
    index = ctx.local("option")
    things = loops.Joined(
        index,
        b.lift(len(options)),
        len(options),
        Value(labels, (index,)),
        b.nth(index, offered),
        False,
    )
    then: list[Statement] = []
    for n, option in enumerate(options):
        then += b.when(b.eq(index, n), statements.nested(ctx, option.parts[2], inner))
    fallback = node.each("fallback")
    otherwise = ctx.gap(inner, "none of the options can be chosen", node.where)
    if fallback:
        otherwise = statements.nested(ctx, fallback[0].parts[0], env)
    return code + _made(ctx, env, things, "option", by, node, then, otherwise)


def may(ctx: Context, node: Node, env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, index = _chooser(ctx, node, env, code), ctx.local("may")
    things = loops.Joined(index, b.lift(2), 2, Value(FLAG, (index,)), b.YES, False)
    then = b.when(index, statements.nested(ctx, node.parts[1], env))
    return code + _made(ctx, env, things, "may", by, node, then, [])


def is_group(binder: Node) -> bool:
    return bool(binder.parts[0]) and binder.parts[0].text == "group"


def pick_group(
    ctx: Context, binder: Node, env: Env, by: Chooser, node: Node
) -> tuple[Callable[[], list[Statement]], Value]:
    """The code is made last, since which slots are alike depends on all that a slot holds."""
    code: list[Statement] = []
    segment, *others = domains.domain(ctx, binder.parts[2], env, code)
    if others or not segment.zone or not (source := segment.source):
        fix = "name one zone of one holder, such as `me.hand`"
        raise error("type", "a group is picked from a single zone", binder.parts[2].where, fix)
    zone, index, taken = segment.zone, ctx.local("i"), ctx.local("taken")
    group = ctx.scratch(
        f"group {binder.parts[1].text}", zone.size, loops.most_copies(ctx, [segment])
    )
    each, lap = domains.member(ctx, binder, segment, index, env), list[Statement]()
    available = ctx.held(each.weight, lap)
    frame = Frame((binder.parts[1].text, "copies"), (CARD, NUMBER), (*each.value.parts, taken))
    site = ctx.site(by.role, env.subject, [env.rule], binder.line, frame, node.where, group=True)

    def finish() -> list[Statement]:
        weight: Expr = b.YES
        if by.role is Role.ARGUMENT:
            twin = repeats_slot(ctx, each.value, env)
            weight = b.or_(
                b.eq(taken, 0), b.not_(twin), b.ne(b.load(group, b.most(0, b.sub(index, 1))), 0)
            )
        choose = core.Choose(
            taken.name, b.add(available, 1), weight, site, frame.parts, by.who.expr
        )
        picking = b.when(b.lt(0, available), [choose], [b.let(taken, 0)])
        nobody = []
        if by.role is Role.FORK:
            text = "nobody is named to make this choice"
            nobody = [
                ctx.mark(
                    Role.FAULT, env, env.rule, text=text, where=node.where, fault="gap", forks=True
                )
            ]
        steps = [*lap, *b.when(b.lt(0, available), nobody), *picking, b.store(group, index, taken)]
        return code + b.loop(index, segment.count, steps)

    return finish, replace(source, group=group)


def repeats_slot(ctx: Context, card: Value, env: Env) -> Expr:
    """Whether the slot before the card's is just like it, with neither already picked."""
    tests = []
    for zone in (zone for zone in card.zones if zone.form == "field"):
        place = card.parts[2]
        previous = b.sub(place, 1)
        same = [
            b.eq(*(b.load(array, b.add(b.mul(at, width), cell)) for at in (place, previous)))
            for array, width in layout.slot_columns(ctx, zone)
            for cell in range(width)
        ]
        picked = [
            b.and_(other.is_in(zone), b.within(other.parts[2], previous, place))
            for other in env.names.values()
            if other.form == "card"
        ]
        grouped = any(other.group and zone in other.zones for other in env.names.values())
        follows = b.and_(card.is_in(zone), b.ne(b.mod(place, zone.size), 0), b.lift(not grouped))
        tests.append(b.and_(follows, *same, b.not_(b.or_(*picked))))
    return b.or_(*tests)
