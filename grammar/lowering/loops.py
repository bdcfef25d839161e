"""`for each`, over the things that are there when it starts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Bound, Expr, Local, Role, Statement
from ..errors import error
from . import build as b
from . import domains, orders, swaps, tickets
from .context import Context
from .values import Env, Frame, Value, merged

MAX_REPEATS = 1000
MAX_OPTIONS = 2**16  # that a range may have, where each needs a cell


@dataclass(frozen=True, slots=True)
class Joined:
    """A binder's segments end to end, as seen at one index."""

    index: Local
    count: Expr
    most: int
    value: Value
    weight: Expr
    counted: bool


def joined(ctx: Context, binder: t.Binder, segments: Sequence[domains.Segment], env: Env) -> Joined:
    index = ctx.local("i")
    start: Expr = b.NO
    parts = []
    for segment in segments:
        each = domains.member(ctx, binder, segment, b.sub(index, start), env)
        start = b.add(start, segment.count)
        parts.append((b.lt(index, start), each))
    value = parts[-1][1].value
    for inside, each in reversed(parts[:-1]):
        value = merged(inside, each.value, value)
    weight = b.first_of([(inside, each.weight) for inside, each in parts[:-1]], parts[-1][1].weight)
    most = sum(segment.most for segment in segments)
    return Joined(index, start, most, value, weight, any(segment.counted for segment in segments))


def room_for(
    ctx: Context, things: Joined, env: Env, binder: t.Binder
) -> tuple[int, list[Statement]]:
    """How many cells it takes to note something about each, and a cut in case there are more."""
    size = min(things.most, MAX_OPTIONS)
    text, bound = f"`{binder.text}` ranges over too many", Bound("options", "", 0, MAX_OPTIONS)
    cut = core.Cut(ctx.limit(env.subject, text, bound, binder.where))
    return size, b.when(b.lt(size, things.count), [cut])


def each_kind(
    ctx: Context, binder: t.Binder, env: Env, body: Callable[[Env, Expr], list[Statement]]
) -> list[Statement]:
    """Runs `body` once for all the copies of each thing. It must not change which there are."""
    code: list[Statement] = []
    for segment in domains.domain(ctx, binder.domain, env, code):
        index, lap = ctx.local("i"), list[Statement]()
        each = domains.member(
            ctx, binder, segment, index, env, ctx.pinned(segment.item(index), lap)
        )
        counting: list[Statement] = []
        copies = ctx.held(each.copies, counting)
        lap += b.when(each.there, counting + body(each.env, copies))
        code += b.loop(index, segment.count, lap)
    return code


def each(
    ctx: Context,
    binder: t.Binder,
    env: Env,
    body: Callable[[Env], list[Statement]],
    node: t.ForEach | None = None,
    swapped: tuple[t.Node, list[t.Expression]] | None = None,
) -> list[Statement]:
    """With `swapped`, the step depends on the order of the cards that pass those tests."""
    order = node if node and node.any_order else None
    code: list[Statement] = []
    segments = domains.domain(ctx, binder.domain, env, code)
    things = joined(ctx, binder, segments, env)
    locals_ = replace(
        things.value,
        parts=tuple(p if b.known(p) is not None else ctx.local() for p in things.value.parts),
    )
    steps = tickets.followed(ctx, [binder.name], env.bind(binder.name.name, locals_), body)
    done, seen = ctx.footprint(steps), ctx.footprint([things.weight, *things.value.parts])
    any_order = order and things.most > 1 and orders.clashes_with_itself(ctx, steps)
    if things.most < 2 or not swaps.are_unordered(segments):
        swapped = None
    elif node and not order and (tests := t.matters(ctx.tree, node)) is not None:
        swapped = node, tests
    who = None
    if order and order.ordered_by:
        who = ctx.held(ctx.value(order.ordered_by, env).expr, code)
    if not (any_order or swapped or done.partial or done.writes & seen.reads):
        lap = _named(locals_, things.value) + steps
        lap = (
            b.loop(ctx.local(), things.weight, lap)
            if things.counted
            else b.when(things.weight, lap)
        )
        return code + b.loop(things.index, things.count, lap)
    size, guard = room_for(ctx, things, env, binder)
    release: list[Statement] = []
    count, level = levels(ctx, env, binder, done.partial, code, release)
    left = ctx.scratch("left to visit", size * count, domains.most_copies(ctx, segments))
    at = b.add(b.mul(level, size), things.index)
    noting, value = [b.store(left, at, things.weight)], things.value
    if any(segment.zone and segment.zone.form != "pile" for segment in segments):
        kinds = ctx.scratch("kinds to visit", size * count, len(ctx.cards))
        noting.append(b.store(kinds, at, value.expr))
        value = replace(value, parts=(b.load(kinds, at), *value.parts[1:]))
    elif value.form != "card" and ctx.footprint(value.parts).reads:
        noted = ctx.scratch("values to visit", size * count, 2**20, -(2**20))
        noting.append(b.store(noted, at, value.expr))
        value = replace(value, parts=(b.load(noted, at),))
    code += guard + b.loop(things.index, things.count, noting)
    lap = _named(locals_, value) + steps
    if any_order:
        waiting = replace(things, value=value, weight=b.load(left, at))
        return (
            code + shuffled(ctx, env, waiting, [b.bump(left, at, -1), *lap], who, order) + release
        )
    lap = (
        b.loop(ctx.local(), b.load(left, at), lap)
        if things.counted
        else b.when(b.ne(b.load(left, at), 0), lap)
    )
    if swapped is None:
        return code + b.loop(things.index, things.count, lap) + release
    inner = env.bind(binder.name.name, things.value)
    counts = b.and_(b.lt(0, b.load(left, at)), *(ctx.flag(each, inner) for each in swapped[1]))
    options = swaps.Options(things.index, things.count, size, things.value, counts)
    return code + swaps.each_first(ctx, env, options, swapped[0], lap) + release


def levels(
    ctx: Context,
    env: Env,
    node: t.Node,
    recurs: bool,
    code: list[Statement],
    release: list[Statement],
) -> tuple[int, Expr]:
    """A loop whose body may lead back to it needs its own notes each time: how many, and which."""
    if not recurs:
        return 1, b.NO
    count = ctx.max_depth + 1
    level, text = ctx.scratch("loops under way", 1, count), "a loop goes on leading back to itself"
    bound = Bound("depth", env.subject, 0, count)
    site = ctx.site(Role.CASCADE, env.subject, [env.rule], text, where=node.where, bound=bound)
    code += b.when(b.eq(b.load(level), count), [core.Cut(site)])
    now = ctx.held(b.load(level), code)
    code.append(b.bump(level, 0, 1))
    release.append(b.bump(level, 0, -1))
    return count, now


def _named(locals_: Value, value: Value) -> list[Statement]:
    pairs = zip(locals_.parts, value.parts, strict=True)
    return [b.let(local, part) for local, part in pairs if isinstance(local, Local)]


def shuffled(
    ctx: Context,
    env: Env,
    things: Joined,
    lap: list[Statement],
    who: Expr | None = None,
    node: t.ForEach | None = None,
) -> list[Statement]:
    """Runs `lap` for each thing in every order. `lap` lowers the weight of the one at the index."""
    index, waiting = things.index, b.lt(0, things.weight)
    shown = things.value
    frame = Frame(("first",), (shown.type,), shown.parts)
    text = "nothing says which of them goes first"
    fault = ctx.mark(
        Role.FAULT, env, env.rule, text=text, fault="order", forks=True, marked=bool(node)
    )
    site = ctx.site(Role.FORK, env.subject, [env.rule], "which goes first", frame)
    choose = core.Choose(index.name, things.count, waiting, site, shown.parts)
    several = b.lt(1, b.fold("sum", index.name, things.count, waiting))
    only: list[Statement] = []
    found = ctx.held(b.fold("sum", index.name, things.count, b.if_else(waiting, index, 0)), only)
    picking: list[Statement] = [fault, choose]
    if who is not None:
        site = ctx.site(Role.PLAYER, env.subject, [env.rule], "which goes first", frame)
        picking = b.when(b.le(0, who), [replace(choose, site=site, who=who)], picking)
    step = b.when(several, picking, [*only, b.let(index, found)])
    return b.loop(
        ctx.local("lap"), b.fold("sum", index.name, things.count, things.weight), step + lap
    )


def counted(ctx: Context, node: t.Repeat, env: Env) -> list[Statement]:
    code: list[Statement] = []
    wanted, text = ctx.value(node.times, env), f"`repeat` goes up to {MAX_REPEATS:,} times"
    if wanted.type.low > MAX_REPEATS:
        raise error("limit", text, node.times.where, "work the total out with `*`")
    times = ctx.held(b.most(0, wanted.expr), code)
    if wanted.type.high > MAX_REPEATS:
        limit = ctx.limit(env.subject, text, Bound("repeat", "", 0, MAX_REPEATS), node.where)
        code += b.when(b.lt(MAX_REPEATS, times), [core.Cut(limit)])
    return code + b.loop(ctx.local(), times, ctx.block(node.body, env))


def repeated(ctx: Context, node: t.While, env: Env) -> list[Statement]:
    condition, body = ctx.flag(node.condition, env), ctx.block(node.body, env)
    text = f"`repeat while {node.condition.text}` goes on"
    site = ctx.cascade(env.subject, [env.rule], text, node.where)
    lap = core.Mark(ctx.site(Role.LAP, env.subject, [env.rule], text, node=node))
    return [] if condition == b.NO else [core.While(condition, (lap, *body), ctx.max_laps, site)]
