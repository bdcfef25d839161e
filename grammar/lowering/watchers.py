"""`whenever` and `as long as`: rules that fire on a condition, not on an event."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Array, Expr, Role, Statement
from ..walk import has_call
from . import build as b
from . import domains, loops, orders, values
from .context import Context
from .values import Env, Frame


@dataclass(frozen=True, slots=True)
class _Watcher:
    clause: t.Watcher
    env: Env
    things: loops.Joined
    prepare: list[Statement]
    holds: Expr  # of the thing at the index
    key: Expr  # which cell of `was` is that thing's, whoever `me` is by then
    was: Array
    due: Array
    spent: list[Statement]


def _watchers(ctx: Context) -> list[_Watcher]:
    def read() -> list[_Watcher]:
        found = []
        for clause in sorted(ctx.tree.nodes(t.Watcher), key=lambda each: each.repeats):
            with ctx.reporting():
                found.append(_watcher(ctx, clause))
        return found

    return ctx.once("watchers", read)


def _watcher(ctx: Context, clause: t.Watcher) -> _Watcher:
    condition, binder = clause.condition, next(iter(clause.each), None)
    name, prepare, spent = clause.rule.name, list[Statement](), list[Statement]()
    env = Env(rule=name, subject=name)
    things = loops.Joined(ctx.local("i"), b.YES, 1, values.flag(b.YES), b.YES, False)
    size, key = 1, b.lift(0)
    if binder:
        segments = domains.domain(ctx, binder.domain, env, prepare)
        things = loops.joined(ctx, binder, segments, env)
        size, guard = loops.room_for(ctx, things, env, binder)
        prepare += guard
        env, key = env.bind(binder.name.name, things.value), things.index
        if len(segments) == 1 and segments[0].zone and not segments[0].counted:
            size, key = segments[0].zone.array.size, things.value.parts[2]
    test = ctx.flag(condition, replace(env, spent=spent))
    holds = b.and_(b.lt(0, things.weight), ctx.guarded(clause.rule, test))
    was, due = (ctx.scratch(f"{name} {word}", size) for word in ("held", "is due"))
    return _Watcher(clause, env, things, prepare, holds, key, was, due, spent)


def _watched(ctx: Context) -> set[Array]:
    code = [
        step for each in _watchers(ctx) for step in (*each.prepare, each.holds, each.things.count)
    ]
    return ctx.once("watched", lambda: ctx.footprint(code).reads)


def disturbed_by(ctx: Context, code: Sequence[Statement]) -> bool:
    if not _watchers(ctx):
        return False
    footprint = ctx.footprint(code)
    changed = {a for a in footprint.writes if a.space is core.Space.POSITION or a is ctx.me}
    return footprint.partial or bool(changed & _watched(ctx))


def after(ctx: Context, code: Sequence[Statement]) -> list[Statement]:
    """What follows an outermost event."""
    said = ctx.tree.directives("triggers wait for the end of the move")
    waits = b.or_(*(ctx.in_force(clause.rule) for clause in said))
    return b.when(b.not_(waits), settle(ctx)) if waits != b.YES and disturbed_by(ctx, code) else []


def at_end_of_move(ctx: Context, code: Sequence[Statement]) -> list[Statement]:
    level = any(each.clause.repeats for each in _watchers(ctx))
    return settle(ctx) if level or disturbed_by(ctx, code) else []


def remember(ctx: Context, move: Sequence[Statement]) -> list[Statement]:
    """Notes which conditions hold as a move starts, if the move will test them."""
    code: list[Statement] = []
    if any(call.function in ctx.footprint(move).calls for call in ctx.made("settling") or ()):
        for each in _watchers(ctx):
            if not each.clause.repeats:
                note = b.store(each.was, each.key, each.holds)
                code += each.prepare + b.loop(each.things.index, each.things.count, [note])
    return code


def settle(ctx: Context) -> list[Statement]:
    if not _watchers(ctx):
        return []
    call = ctx.call("whenever", "settle", [], lambda _: (_settling(ctx), b.NO))
    ctx.once("settling", lambda: [call])
    return [core.Do(call)]


def _settling(ctx: Context) -> list[Statement]:
    lap: list[Statement] = []
    effects = []
    for each in _watchers(ctx):
        things, now, any_due = each.things, ctx.local("now"), ctx.local("due")
        fresh = b.and_(now, b.not_(b.load(each.was, each.key))) if not each.clause.repeats else now
        due = b.load(each.due, things.index)
        testing = [b.let(now, each.holds), b.store(each.due, things.index, fresh)]
        testing += [b.store(each.was, each.key, now), b.let(any_due, b.or_(any_due, due))]
        lap += [*each.prepare, b.let(any_due, 0), *b.loop(things.index, things.count, testing)]
        effects.append(orders.Effect((each.clause.rule.name,), any_due, _firing(ctx, each)))
    again, rules = ctx.local("again"), [effect.rules[0] for effect in effects]
    text = "these rules go on firing"
    lap.append(b.let(again, b.or_(*(effect.due for effect in effects))))
    marked = core.Mark(ctx.site(Role.LAP, "whenever", rules, text))
    lap += b.when(again, [marked, *orders.in_any_order(ctx, Env(subject="whenever"), effects)])
    going = b.and_(again, b.not_(b.load(ctx.cells("over"))))
    return [
        b.let(again, 1),
        core.While(going, tuple(lap), ctx.max_laps, ctx.cascade("whenever", rules, text)),
    ]


def _firing(ctx: Context, watcher: _Watcher) -> list[Statement]:
    node, things, env = watcher.clause, watcher.things, watcher.env
    pinning: list[Statement] = []
    for binder in node.each:
        name, value = binder.name.name, ctx.pinned(things.value, pinning)
        env = replace(env.bind(name, value), frame=Frame((name,), (value.type,), value.parts))
    applied = ctx.mark(Role.APPLIED, env, env.rule, text="whenever", node=node)
    steps = [
        *pinning,
        *watcher.spent,
        applied,
        *ctx.spoken(env, ctx.block(node.body, env)),
    ]
    # What fired just before may have ended this one's condition, or taken its card away.
    still = watcher.holds if node.repeats else things.value.exists
    steps = [b.store(watcher.due, things.index, 0), *b.when(still, steps)]
    due = b.load(watcher.due, things.index)
    if (
        things.most > 1
        and orders.clashes_with_itself(ctx, steps)
        and not any(map(has_call, things.value.parts))
    ):
        return loops.shuffled(ctx, watcher.env, replace(things, weight=due), steps)
    return b.loop(things.index, things.count, b.when(due, steps))
