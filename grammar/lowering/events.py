"""Raising events, actions and phases, and carrying out an action that has waited."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import core
from .. import tree as t
from ..compiled import Waiting
from ..core import Expr, Role, Statement
from ..errors import error
from . import build as b
from . import needs, patterns, responses, shapes, triggers, values, waiting, watchers
from .context import Context
from .values import Env, Value

_WAITS = " waits"  # no name of the game's: the flag that an action has started to wait


def raise_statement(ctx: Context, node: t.Raise, env: Env) -> list[Statement]:
    given = [ctx.value(each, env) for each in node.arguments]
    if node.cause:
        env = replace(env, cause=ctx.value(node.cause, env))
    return raised(ctx, ctx.definitions[node.event.name], given, env)


def raised(
    ctx: Context, item: t.Definition, given: Sequence[Value], env: Env, part: str = "whole"
) -> list[Statement]:
    """A phase that offers actions has no `whole`: its `start` and `close` are moves apart."""
    ctx.used.add(item)
    inner = replace(env, outermost=env.outermost and item.kind != "event")

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        own = entered(ctx, item, passed[:-1], replace(inner, cause=passed[-1]))
        if part == "close":
            return triggers.afterwards(ctx, item, own), b.NO
        code = _beforehand(ctx, item, own)
        if part == "whole":
            code += triggers.unless_replaced(ctx, item, own, _carried_out(ctx, item, own))
        return code, b.NO

    passed = [*shapes.as_declared(ctx, item, given), ctx.cause_for(item, env)]
    call = core.Do(ctx.call(item.name, (part, inner.manner), passed, build))
    settles = env.outermost and item.kind == "event"
    return [call, *watchers.after(ctx, [call])] if settles else [call]


def entered(ctx: Context, item: t.Definition, given: Sequence[Value], env: Env) -> Env:
    names, frame = patterns.named(item, given), shapes.frame(ctx, item, given)
    return replace(env, names=names, rule=item.name, subject=item.name, frame=frame, spent=None)


def _beforehand(ctx: Context, item: t.Definition, env: Env) -> list[Statement]:
    code: list[Statement] = [ctx.mark(Role.RAISED, env, item.name)]
    if unwritten := ctx.tree.unwritten(item.name):
        text = f"{item.name} rests on a rule that is not written yet"
        code.append(ctx.mark(Role.FAULT, env, *unwritten, text=text, fault="todo"))
    if item.kind == "action":
        code += needs.spend(ctx, item, env)
    return code + triggers.beforehand(ctx, item, env)


def _carried_out(ctx: Context, item: t.Definition, env: Env) -> list[Statement]:
    """The usual effect, and what comes after it unless it has to wait."""
    code: list[Statement] = []
    inner, _ = responses.answered(ctx, item, env, code)
    waits: Expr = b.NO
    if item in waiting.waiters(ctx):
        code.append(b.let(waits := ctx.local("waits"), 0))
        inner = inner.bind(_WAITS, values.flag(waits))
    code += ctx.spoken(env, ctx.block(item.body, inner))
    return code + b.when(b.not_(waits), triggers.afterwards(ctx, item, env))


def wait(ctx: Context, node: t.Wait, env: Env) -> list[Statement]:
    action, flag = ctx.definitions[env.subject], env.names[_WAITS].expr
    given = [env.names[each.name] for each in action.parameters]
    for name, shape in patterns.named(action, shapes.when_waiting(ctx, action)).items():
        if set(env.names[name].zones) - set(shape.zones):
            fix = f"give the new value another name, or write `move {name} to … as {name}`"
            message = f"`{name}` was given a new meaning before the wait"
            raise error("type", message, node.where, fix)
    assert isinstance(flag, core.Local)
    waits = [*waiting.push(ctx, action, given), b.let(flag, 1)]
    at_once = ctx.block(node.body, replace(entered(ctx, action, given, env), frame=env.frame))
    return b.when(ctx.flag(node.condition, env), waits, at_once)


def resolution(ctx: Context, window: Waiting) -> list[Statement]:
    """The move `resolve`, which carries out the rest of one waiting action."""
    code, entry = responses.next_to_resolve(ctx, window)
    which = ctx.held(b.load(window.action, entry), code)
    code.append(b.store(ctx.me, 0, b.load(window.actor, entry)))
    code.append(b.store(waiting.answering(ctx, window), 0, b.add(b.load(window.answers, entry), 1)))
    for number, (action, wait) in enumerate(waiting.waiters(ctx).items(), 1):
        steps: list[Statement] = []
        given = waiting.restored(ctx, window, action, entry, steps)
        env = entered(ctx, action, given, Env(outermost=True))
        steps += [waiting.drop(ctx, window, entry), *ctx.spoken(env, ctx.block(wait.body, env))]
        code += b.when(b.eq(which, number), steps + triggers.afterwards(ctx, action, env))
    return code
