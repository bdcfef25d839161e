"""What a move asks for: the end of a phase, a turn or the game."""

from __future__ import annotations

from dataclasses import dataclass

from .. import tree as t
from ..core import Array, Statement
from . import build as b
from .context import Context
from .values import Env

PHASE_ENDS, TURN_ENDS = 1, 2


@dataclass(frozen=True, slots=True)
class Flow:
    """In scratch. Each is 0 for nothing."""

    ending: Array
    go_to: Array
    pass_to: Array  # 1 + the seat


def asked(ctx: Context) -> Flow:
    def make() -> Flow:
        sizes = {"ending": TURN_ENDS, "go to": len(ctx.tree.phases), "pass to": len(ctx.seats)}
        return Flow(*(ctx.scratch(name, 1, high) for name, high in sizes.items()))

    return ctx.once("flow", make)


def control(ctx: Context, node: t.Control, env: Env) -> list[Statement]:
    flow, over = asked(ctx), b.store(ctx.cells("over"), 0, 1)
    if node.phase:
        return [b.store(flow.go_to, 0, ctx.tree.phases.index(node.phase) + 1)]
    if node.who is None:
        ending = PHASE_ENDS if node.word == "end phase" else TURN_ENDS
        return [over if node.word == "end game" else end(ctx, ending)]
    code: list[Statement] = []
    who = ctx.pinned(ctx.value(node.who, env), code)
    if node.word == "wins":
        steps = [b.store(ctx.cells("won"), who.expr, 1), over]
    elif node.word == "loses":
        nobody_left = b.and_(*(b.load(ctx.cells("out"), seat) for seat in range(len(ctx.seats))))
        steps = [b.store(ctx.cells("out"), who.expr, 1), *b.when(nobody_left, [over])]
    else:
        steps = [b.store(flow.pass_to, 0, b.add(who.expr, 1)), end(ctx, TURN_ENDS)]
    return code + b.when(who.exists, steps, ctx.gap(env, f"there is no {node.who.text}", node))


def end(ctx: Context, what: int = PHASE_ENDS) -> Statement:
    ending = asked(ctx).ending
    return b.store(ending, 0, b.most(b.load(ending), what))


def asks_to_move_on(ctx: Context, code: list[Statement]) -> bool:
    flow = asked(ctx)
    return bool(
        ctx.footprint(code).writes & {flow.ending, flow.go_to, flow.pass_to, ctx.cells("out")}
    )
