"""Getting past a term's fault, by trying each value that it could have."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .. import core
from ..core import Array, Expr, Local, Role, Statement
from ..types import Type
from . import build as b
from . import layout
from .context import Context
from .values import Env

MAX_SIDES = 256


def memory(ctx: Context, subject: str, label: object) -> Array:
    """1 + the side taken earlier in this move, which is kept so that a move hangs together."""
    return ctx.once(
        ("side", subject, label), lambda: ctx.scratch(f"side of {subject}", 1, MAX_SIDES)
    )


def fork(
    ctx: Context,
    env: Env,
    label: object,
    faults: Sequence[Statement],
    rules: Sequence[str],
    sides: int,
    possible: Callable[[Expr], Expr],
    shown: Callable[[Expr], Expr],
    type: Type,
    result: Local,
) -> list[Statement]:
    kept, side = memory(ctx, env.subject, label), ctx.local("side")
    frame = env.frame.plus("value", type, shown(side))
    site = ctx.site(Role.FORK, env.subject, rules, frame=frame)
    choose = core.Choose(side.name, b.lift(sides), possible(side), site, frame.parts)
    settled = b.and_(b.le(0, side), possible(side))
    return [
        b.let(side, b.sub(b.load(kept), 1)),
        *b.when(b.not_(settled), [*faults, choose, b.store(kept, 0, b.add(side, 1))]),
        b.let(result, shown(side)),
    ]


def either(
    ctx: Context, env: Env, fault: core.Mark, sides: Sequence[Expr], type: Type, result: Local
) -> list[Statement]:
    rules, count = fault.site.rules, len(sides)
    return fork(
        ctx,
        env,
        fault.site,
        [fault],
        rules,
        count,
        lambda _: b.YES,
        lambda n: b.nth(n, sides),
        type,
        result,
    )


def every_value(ctx: Context, type: Type) -> tuple[int, Callable[[Expr], Expr]]:
    """How many values are tried, and the n-th. Of a very wide range: the lowest and the top."""
    low, high = layout.bounds(type, ctx)
    if high - low < MAX_SIDES:
        return high - low + 1, lambda n: b.add(n, low)
    return MAX_SIDES, lambda n: b.if_else(b.eq(n, MAX_SIDES - 1), high, b.add(n, low))


def referee(
    ctx: Context, env: Env, usual: Expr | None, type: Type, result: Local, text: str
) -> list[Statement]:
    """The referee's choice, which stands while the term is asked of the same things in one move."""
    arguments = env.frame.parts
    kept = ctx.once(
        ("ruled", env.subject, env.rule),
        lambda: ctx.scratch(f"ruling on {env.subject}", len(arguments) + 2, 2**20, -(2**20)),
    )
    count, nth = every_value(ctx, type)
    option, asking = ctx.local("option"), list[Statement]()
    shown, weight = nth(option), b.lift(1)
    if usual is not None:
        usual = ctx.held(usual, asking)
        count, other = count + 1, nth(b.sub(option, 1))
        shown = b.if_else(b.eq(option, 0), usual, other)
        weight = b.or_(b.eq(option, 0), b.ne(other, usual))
    frame = env.frame.plus("value", type, shown)
    site = ctx.site(Role.REFEREE, env.subject, [env.rule], text, frame, usual=usual is not None)
    asking.append(core.Choose(option.name, b.lift(count), weight, site, frame.parts))
    asking += [b.store(kept, n, part) for n, part in enumerate([shown, b.YES, *arguments])]
    same = b.and_(*(b.eq(b.load(kept, n), part) for n, part in enumerate([b.YES, *arguments], 1)))
    return [*b.when(b.not_(same), asking), b.let(result, b.load(kept))]
