"""Choices by a player, by chance, by the referee, or by nobody in particular."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Expr, Role, Statement
from ..errors import error
from ..types import CARD, FLAG, NUMBER, Type
from ..walk import has_call
from . import build as b
from . import domains, loops, secrets, swaps, tickets, values, zones
from .context import Context
from .values import Env, Frame, Value

_ROLES = {"referee": Role.REFEREE, "someone": Role.FORK, "chance": Role.CHANCE}
_NOBODY = values.player(-1)


@dataclass(frozen=True, slots=True)
class Chooser:
    role: Role
    who: Value = _NOBODY


def _chooser(ctx: Context, node: t.Chooser, env: Env, code: list[Statement]) -> Chooser:
    if node.who is None:
        return Chooser(_ROLES[node.role])
    return Chooser(Role.PLAYER, ctx.pinned(ctx.value(node.who, env), code))


def menu(ctx: Context, binder: t.Binder, env: Env, code: list[Statement]) -> loops.Joined:
    """The options of a binder. Weights that call terms are worked out first, into scratch."""
    segments = domains.domain(ctx, binder.domain, env, code)
    things = loops.joined(ctx, binder, segments, env)
    if not has_call(things.weight):
        return things
    size, guard = loops.room_for(ctx, things, env, binder)
    weights = ctx.scratch("options", size, domains.most_copies(ctx, segments))
    code += guard + b.loop(
        things.index, things.count, [b.store(weights, things.index, things.weight)]
    )
    return replace(things, weight=b.load(weights, things.index))


def choice(
    ctx: Context, env: Env, things: loops.Joined, name: str, by: Chooser, node: t.Node
) -> list[Statement]:
    shown = things.value
    frame = Frame((name,), (NUMBER if shown.form == "number" else shown.type,), shown.parts)
    site = ctx.site(by.role, env.subject, [env.rule], node.heading, frame, node=node)
    code: list[Statement] = [
        core.Choose(things.index.name, things.count, things.weight, site, shown.parts, by.who.expr)
    ]
    if by.role is not Role.FORK:
        return code
    several = b.lt(1, b.fold("sum", things.index.name, things.count, b.lt(0, things.weight)))
    return b.when(several, [_unnamed(ctx, env, node)]) + code


def _unnamed(ctx: Context, env: Env, node: t.Node) -> Statement:
    text = "nobody is named to make this choice"
    marked = not isinstance(node, t.Take)
    return ctx.mark(
        Role.FAULT, env, env.rule, text=text, node=node, fault="gap", forks=True, marked=marked
    )


def _made(
    ctx: Context,
    env: Env,
    things: loops.Joined,
    name: str,
    by: Chooser,
    node: t.Node,
    then: list[Statement],
    otherwise: list[Statement],
) -> list[Statement]:
    if b.known(things.weight):
        some = b.lt(0, things.count)
    else:
        some = b.fold("any", things.index.name, things.count, b.lt(0, things.weight))
    chosen = choice(ctx, env, things, name, by, node) + then
    unattended = ctx.gap(env, "there is nobody to make this choice", node)
    return b.when(some, b.when(by.who.exists, chosen, unattended), otherwise)


def _ruled_over(
    ctx: Context, node: t.Take | t.Choose, env: Env, what: str
) -> tuple[Callable[[Env], list[Statement]], list[Statement]]:
    """The statements that a choice rules over, and what happens with no option."""
    lenient = env.lenient or node.if_able
    otherwise = _otherwise(ctx, node, env, what)
    quiet = lenient if node.indented else env.lenient
    named = (
        [node.name] if isinstance(node, t.Take) else [node.binder.name] * (not node.binder.group)
    )

    def ruled(inner: Env) -> list[Statement]:
        inner = replace(inner, lenient=quiet)
        return tickets.followed(ctx, named, inner, lambda own: ctx.block(node.body, own))

    return ruled, otherwise


def _otherwise(
    ctx: Context, node: t.Take | t.Choose | t.ChooseOne, env: Env, what: str
) -> list[Statement]:
    if node.otherwise is not None:
        return ctx.block(node.otherwise, env)
    return ctx.skipped(env, node) if node.if_able else ctx.gap(env, what, node)


def choose(ctx: Context, node: t.Choose, env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, binder, name = _chooser(ctx, node.chooser, env, code), node.binder, node.binder.name.name
    what = f"there is nothing to choose in {binder.domain.text}"
    ruled, otherwise = _ruled_over(ctx, node, env, what)
    if binder.group:
        picking, group = pick_group(ctx, binder, env, by, node)
        return code + picking() + ruled(env.bind(name, group))
    things, then = menu(ctx, binder, env, code), list[Statement]()
    inner = env.bind(name, ctx.pinned(things.value, then))
    if by.role is Role.PLAYER:
        blind = b.and_(
            by.who.exists, b.lt(0, things.weight), secrets.unseen(ctx, things.value, by.who.expr)
        )
        text = "a player chooses among cards that are hidden from them"
        if (blind := b.fold("any", things.index.name, things.count, blind)) != b.NO:
            code += b.when(
                blind, [ctx.mark(Role.FAULT, env, env.rule, text=text, node=node, fault="leak")]
            )
        then += secrets.show(ctx, inner.names[name])
    return code + _made(ctx, env, things, name, by, node, then + ruled(inner), otherwise)


def take(ctx: Context, node: t.Take, env: Env) -> list[Statement]:
    code: list[Statement] = []
    name, source = node.name.name, ctx.pinned(ctx.zone(node.zone, env), code)
    (zone,), holder = source.zones, source.parts[1]
    what = f"there is no card to take from the {zone.name.replace('_', ' ')}"
    ruled, otherwise = _ruled_over(ctx, node, env, what)
    if zone.form == "field":
        message = f"`{zone.name}` is a field, which has no top card"
        raise error("type", message, node.zone.where, f"write `choose {name} in {node.zone.text}`")
    if zone.form == "stack":
        top = ctx.pinned(zones.top_of(ctx, source, node), code)
        return code + b.when(top.exists, ruled(env.bind(name, top)), otherwise)
    index, then = ctx.local("i"), list[Statement]()
    segment = domains.of_zone(source)
    weight = segment.copies(index)
    if zone.top:
        known = b.load(zone.top, b.mul(b.most(0, holder), zones.depth_of(zone)))
        weight = b.if_else(b.or_(b.eq(known, 0), b.eq(known, b.add(index, 1))), weight, 0)
        then.append(b.store(zone.top, b.mul(holder, zones.depth_of(zone)), b.add(index, 1)))
    things = loops.Joined(index, segment.count, segment.most, segment.item(index), weight, True)
    inner = env.bind(name, ctx.pinned(things.value, then))
    by = Chooser(Role.CHANCE if zone.shuffled else Role.FORK)
    return code + _made(ctx, env, things, name, by, node, then + ruled(inner), otherwise)


def choose_one(ctx: Context, node: t.ChooseOne, env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, options = _chooser(ctx, node.chooser, env, code), node.options
    inner, index = replace(env, lenient=env.lenient or node.if_able), ctx.local("option")
    label = Value(Type("enum", "option", tuple(each.label for each in options)), (index,))
    offered = b.nth(index, [ctx.held(ctx.flag(each.when, env), code) for each in options])
    things = loops.Joined(index, b.lift(len(options)), len(options), label, offered, False)
    then: list[Statement] = []
    for n, option in enumerate(options):
        then += b.when(b.eq(index, n), secrets.freely(ctx, ctx.block(option.body, inner)))
    otherwise = _otherwise(ctx, node, env, "none of the options can be chosen")
    return code + _made(ctx, env, things, "option", by, node, then, otherwise)


def may(ctx: Context, node: t.May, env: Env) -> list[Statement]:
    code: list[Statement] = []
    by, index = _chooser(ctx, node.chooser, env, code), ctx.local("may")
    things = loops.Joined(index, b.lift(2), 2, Value(FLAG, (index,)), b.YES, False)
    then = b.when(index, secrets.freely(ctx, ctx.block(node.body, env)))
    return code + _made(ctx, env, things, "may", by, node, then, [])


def pick_group(
    ctx: Context, binder: t.Binder, env: Env, by: Chooser, node: t.Node
) -> tuple[Callable[[], list[Statement]], Value]:
    """The code is made last, since which slots are alike depends on all that a slot holds."""
    code: list[Statement] = []
    (segment,) = domains.domain(ctx, binder.domain, env, code)
    assert segment.zone and segment.source
    zone, index, taken = segment.zone, ctx.local("i"), ctx.local("taken")
    group = ctx.scratch(f"group {binder.name.name}", zone.size, domains.most_copies(ctx, [segment]))
    each, lap = domains.member(ctx, binder, segment, index, env), list[Statement]()
    available = ctx.held(each.weight, lap)
    frame = Frame((binder.name.name, "copies"), (CARD, NUMBER), (*each.value.parts, taken))
    site = ctx.site(by.role, env.subject, [env.rule], binder.text, frame, node=node, group=True)

    def finish() -> list[Statement]:
        weight: Expr = b.YES
        if by.role is Role.ARGUMENT:
            twin = swaps.follows_its_twin(ctx, each.value, env, swaps.same_as_previous)
            weight = b.or_(
                b.eq(taken, 0), b.not_(twin), b.ne(b.load(group, b.most(0, b.sub(index, 1))), 0)
            )
        choose = core.Choose(
            taken.name, b.add(available, 1), weight, site, frame.parts, by.who.expr
        )
        picking = b.when(b.lt(0, available), [choose], [b.let(taken, 0)])
        nobody = [_unnamed(ctx, env, node)] if by.role is Role.FORK else []
        steps = [*lap, *b.when(b.lt(0, available), nobody), *picking, b.store(group, index, taken)]
        return code + b.loop(index, segment.count, steps)

    return finish, replace(segment.source, group=group)
