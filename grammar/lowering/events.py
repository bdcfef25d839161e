"""Raising events, actions and phases: one after another, or several at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import core
from .. import tree as t
from ..core import Bound, Expr, Role, Statement
from . import build as b
from . import (
    needs,
    patterns,
    responses,
    shapes,
    slots,
    tickets,
    triggers,
    values,
    waiting,
    watchers,
)
from .context import Context
from .values import Deferred, Env, Value

WAITS = " waits"  # no name of the game's: the flag that an action has started to wait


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

    def happening(own: Env) -> list[Statement]:
        code: list[Statement] = []
        since = triggers.began(ctx, item, code)
        if part == "close":
            return code + triggers.afterwards(ctx, item, own, since)
        code += _beforehand(ctx, item, own)
        if part == "whole":
            code += triggers.unless_replaced(ctx, item, own, _carried_out(ctx, item, own, since))
        return code

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        own = entered(ctx, item, passed[:-1], replace(inner, cause=passed[-1]))
        return tickets.followed(ctx, item.parameters, own, happening), b.NO

    passed = [*shapes.as_declared(ctx, item, given), ctx.cause_for(item, env)]
    call = core.Do(ctx.call(item.name, (part, inner.manner), passed, build))
    return [call, *watchers.after(ctx, [call], env)] if item.kind == "event" else [call]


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


def _carried_out(ctx: Context, item: t.Definition, env: Env, since: Expr) -> list[Statement]:
    """The usual effect, and what comes after it unless it has to wait."""
    code: list[Statement] = []
    inner, _ = responses.answered(ctx, item, env, code)
    waits: Expr = b.NO
    if item in waiting.waiters(ctx):
        code.append(b.let(waits := ctx.local("waits"), 0))
        inner = inner.bind(WAITS, values.flag(waits))
    code += ctx.spoken(env, ctx.block(item.body, inner))
    if env.deferred:
        return code + _put_off(ctx, item, env, env.deferred)
    return code + b.when(b.not_(waits), triggers.afterwards(ctx, item, env, since))


def at_once(ctx: Context, node: t.AtOnce, env: Env) -> list[Statement]:
    """Its events all happen, and only then do their `after` rules run, in the order of the events.
    Those count the cards that were in a field at its start."""
    if env.deferred:
        return ctx.block(node.body, env)
    size, code = ctx.max_at_once, list[Statement]()
    count = ctx.once("events put off", lambda: ctx.scratch("events put off", 1, size))
    deferred = Deferred(ctx.scratch("which event", size, 2**10), count, [])
    start, index = ctx.held(b.load(count), code), ctx.local("event")
    since = ctx.held(b.load(slots.clock(ctx)), code) if slots.looks_back(ctx) else b.NO
    body = ctx.block(node.body, replace(env, deferred=deferred, outermost=False))
    at, turns = b.add(start, index), list[Statement]()
    for number, (function, arrays) in enumerate(deferred.calls):
        call = core.Call(function, (*(b.load(array, at) for array in arrays), since))
        turns += b.when(b.eq(b.load(deferred.which, at), number), [core.Do(call)])
    body += [*b.loop(index, b.sub(b.load(count), start), turns), b.store(count, 0, start)]
    return code + tickets.kept_through(ctx, body) + watchers.after(ctx, body, env)


def _put_off(ctx: Context, item: t.Definition, env: Env, deferred: Deferred) -> list[Statement]:
    later = replace(env, deferred=None)

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        *given, cause, actor, since = passed
        own, code = entered(ctx, item, given, replace(later, cause=cause)), list[Statement]()
        was = ctx.held(b.load(ctx.me), code)
        code += [b.store(ctx.me, 0, actor.expr), *triggers.afterwards(ctx, item, own, since.expr)]
        return [*code, b.store(ctx.me, 0, was)], b.NO

    clauses = [*item.about(t.Trigger), *item.about(t.Claim)]
    if not (
        item.name.endswith("_ends") or any(getattr(c, "timing", "") == "after" for c in clauses)
    ):
        return []
    passed = [*env.names.values(), env.cause, ctx.actor, values.number(ctx.local(), 0, 0)]
    call, size = ctx.call(item.name, ("later", later.manner), passed, build), ctx.max_at_once
    arrays = [ctx.scratch("argument put off", size, 2**20, -(2**20)) for _ in call.arguments[:-1]]
    deferred.calls.append((call.function, arrays))
    code: list[Statement] = []
    at, text = ctx.held(b.load(deferred.count), code), f"at most {size} events happen at once"
    full = core.Cut(ctx.limit(item.name, text, Bound("at once", item.name, 0, size)))
    code += [*b.when(b.eq(at, size), [full]), b.store(deferred.which, at, len(deferred.calls) - 1)]
    code += [b.store(array, at, part) for array, part in zip(arrays, call.arguments, strict=False)]
    return [*code, b.bump(deferred.count, 0, 1)]
