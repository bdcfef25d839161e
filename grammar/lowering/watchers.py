"""`whenever` and `as long as`: rules that fire on a condition, not on an event."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Array, Expr, Role, Statement
from ..walk import has_call
from . import build as b
from . import domains, loops, orders, spreads, tickets, values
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


def _watchers(ctx: Context, interrupting: bool | None = None) -> list[_Watcher]:
    def read() -> list[_Watcher]:
        found = []
        for clause in sorted(ctx.tree.nodes(t.Watcher), key=lambda each: each.repeats):
            with ctx.reporting():
                found.append(_watcher(ctx, clause))
        return found

    urgent = [each.rule for each in ctx.tree.directives("interrupts other events")]
    every = ctx.once("watchers", read)
    return [each for each in every if interrupting in (None, each.clause.rule in urgent)]


def _watcher(ctx: Context, clause: t.Watcher) -> _Watcher:
    condition, binder = clause.condition, next(iter(clause.each), None)
    name, prepare, spent = clause.rule.name, list[Statement](), list[Statement]()
    env = Env(rule=name, subject=name)
    things = loops.Joined(ctx.local("i"), b.YES, 1, values.flag(b.YES), b.YES, False)
    size, key = 1, b.lift(0)
    if clause.bearer:
        found = spreads.spread(ctx, clause, [], env)
        size, key, env = found.count, found.index, found.env
        things = loops.Joined(found.index, b.lift(size), size, found.shown, found.weight, True)
    elif binder:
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


def disturbed_by(ctx: Context, code: Sequence[Statement], interrupting: bool | None = None) -> bool:
    if not (watchers := _watchers(ctx, interrupting)):
        return False
    tests = [step for each in watchers for step in (*each.prepare, each.holds, each.things.count)]
    watched = ctx.once(("watched", interrupting), lambda: ctx.footprint(tests).reads)
    footprint = ctx.footprint(code)
    changed = {a for a in footprint.writes if a.space is core.Space.POSITION or a is ctx.me}
    return footprint.partial or bool(changed & watched)


def after(ctx: Context, code: Sequence[Statement], env: Env) -> list[Statement]:
    """What follows an event."""
    found: list[Statement] = []
    if not (env.interrupting or env.deferred) and disturbed_by(ctx, code, True):
        found = _settle(ctx, True)
    said = ctx.tree.directives("triggers wait for the end of the move")
    waits = b.or_(*(ctx.in_force(clause.rule) for clause in said))
    if env.outermost and waits != b.YES and disturbed_by(ctx, [*code, *found]):
        found += b.when(b.not_(waits), settle(ctx))
    return found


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
    return _settle(ctx, False) or _settle(ctx, True)


def _settle(ctx: Context, interrupting: bool) -> list[Statement]:
    if not _watchers(ctx, interrupting):
        return []
    key = "interrupt" if interrupting else "settle"
    call = ctx.call("whenever", key, [], lambda _: (_settling(ctx, interrupting), b.NO))
    ctx.once("settling", set[core.Call]).add(call)
    return [core.Do(call)]


def _settling(ctx: Context, interrupting: bool) -> list[Statement]:
    lap = [] if interrupting else _settle(ctx, True)
    effects = []
    for each in _watchers(ctx, interrupting):
        things, now, any_due = each.things, ctx.local("now"), ctx.local("due")
        fresh = b.and_(now, b.not_(b.load(each.was, each.key))) if not each.clause.repeats else now
        due = b.load(each.due, things.index)
        testing = [b.let(now, each.holds), b.store(each.due, things.index, fresh)]
        testing += [b.store(each.was, each.key, now), b.let(any_due, b.or_(any_due, due))]
        lap += [*each.prepare, b.let(any_due, 0), *b.loop(things.index, things.count, testing)]
        effects.append(
            orders.Effect((each.clause.rule.name,), any_due, _firing(ctx, each, interrupting))
        )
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


def _firing(ctx: Context, watcher: _Watcher, interrupting: bool) -> list[Statement]:
    node, things, env = watcher.clause, watcher.things, watcher.env
    pinning: list[Statement] = []
    names = [each.name for each in (node.bearer, *node.each) if each]
    env = replace(env, interrupting=interrupting)
    env = replace(env, names={name: ctx.pinned(v, pinning) for name, v in env.names.items()})
    for name in names[-1:]:
        value = env.names[name.name]
        env = replace(env, frame=Frame((name.name,), (value.type,), value.parts))
    applied = ctx.mark(Role.APPLIED, env, env.rule, text="whenever", node=node)
    body = tickets.followed(ctx, names, env, lambda inner: ctx.block(node.body, inner))
    steps = [*watcher.spent, applied, *spreads.as_its_card(ctx, node, env, body)]
    once = node.repeats or not node.bearer
    steps = pinning + (steps if once else b.loop(ctx.local(), things.weight, steps))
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
