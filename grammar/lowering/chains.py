"""A chain of responses: an action starts to wait, and is then cancelled or resolved."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from .. import tree as t
from ..compiled import Waiting
from ..core import Expr, Role, Statement
from ..errors import error
from . import build as b
from . import events, patterns, responses, shapes, slots, tickets, triggers, values, waiting
from .context import Context
from .values import Env, Value


def wait(ctx: Context, node: t.Wait, env: Env) -> list[Statement]:
    action, flag = ctx.definitions[env.subject], env.names[events.WAITS].expr
    given = [env.names[each.name] for each in action.parameters]
    kept = []
    for name, shape in patterns.named(action, shapes.when_waiting(ctx, action)).items():
        now = tickets.now(ctx, slots.on_its_side(ctx, env.names[name]))
        kept.append(replace(now, zones=tuple(zone for zone in now.zones if zone in shape.zones)))
        if set(env.names[name].zones) - set(shape.zones):
            fix = f"give the new value another name, or write `move {name} to … as {name}`"
            message = f"`{name}` was given a new meaning before the wait"
            raise error("type", message, node.where, fix)
    assert isinstance(flag, core.Local)
    waits = [*waiting.push(ctx, action, kept), b.let(flag, 1)]
    inner = replace(events.entered(ctx, action, given, env), frame=env.frame)
    return b.when(ctx.flag(node.condition, env), waits, ctx.block(node.body + node.closing, inner))


def cancel(ctx: Context, node: t.Cancel, env: Env) -> list[Statement]:
    window = waiting.window(ctx)
    asked = b.load(waiting.answering(ctx, window))
    entry, nothing = b.sub(asked, 1), ctx.gap(env, "there is no waiting action to cancel", node)
    if not any(each.closing for each in waiting.waiters(ctx).values()):
        return b.when(b.lt(0, asked), [waiting.drop(ctx, window, entry)], nothing)

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        code: list[Statement] = []
        was = ctx.held(b.load(ctx.me), code)
        code += _taken_up(ctx, window, given[0].expr, resolves=False)
        return [*code, b.store(ctx.me, 0, was)], b.NO

    closing = ctx.call("cancel", "closing", [values.number(entry, 0, window.depth)], build)
    return b.when(b.lt(0, asked), [core.Do(closing)], nothing)


def resolution(ctx: Context, window: Waiting) -> list[Statement]:
    """The move `resolve`: a pass, or the rest of one waiting action."""
    code, entry = responses.next_to_resolve(ctx, window)
    code.append(b.store(waiting.answering(ctx, window), 0, b.add(b.load(window.answers, entry), 1)))
    code += _taken_up(ctx, window, entry, resolves=True)
    passes = responses.passes(ctx)
    if passes is None:
        return code
    said = ctx.tree.directives(responses.ROUND_THE_TABLE)[0]
    seats = b.total(b.not_(b.load(ctx.cells("out"), seat)) for seat in range(len(ctx.seats)))
    others = b.and_(responses.go_round(ctx), b.lt(b.add(b.load(passes), 1), seats))
    passed = ctx.mark(Role.APPLIED, Env(subject="resolve"), said.rule.name, text="pass", node=said)
    return b.when(others, [passed, b.bump(passes, 0, 1)], [b.store(passes, 0, 0), *code])


def _taken_up(ctx: Context, window: Waiting, entry: Expr, resolves: bool) -> list[Statement]:
    """An action stops waiting. It does its `finally` steps, even if it is not to do the rest."""
    code: list[Statement] = []
    which = ctx.held(b.load(window.action, entry), code)
    code.append(b.store(ctx.me, 0, b.load(window.actor, entry)))
    for number, (action, node) in enumerate(waiting.waiters(ctx).items(), 1):

        def rest(env: Env, action: t.Definition = action, node: t.Wait = node) -> list[Statement]:
            steps: list[Statement] = []
            if not resolves:
                return ctx.spoken(env, ctx.block(node.closing, env)) if node.closing else []
            since = triggers.began(ctx, action, steps)
            steps += ctx.spoken(env, ctx.block(node.body + node.closing, env))
            return steps + triggers.afterwards(ctx, action, env, since)

        steps: list[Statement] = []
        given = waiting.restored(ctx, window, action, entry, steps)
        env = events.entered(ctx, action, given, Env(outermost=resolves))
        steps += [
            waiting.drop(ctx, window, entry),
            *tickets.followed(ctx, action.parameters, env, rest),
        ]
        code += b.when(b.eq(which, number), steps)
    return code
