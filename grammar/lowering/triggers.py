"""The rules that act before an event, instead of it and after it, and the claims about it."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

from .. import tree as t
from ..core import Expr, Role, Statement
from . import build as b
from . import implication, lasting, orders, patterns, precedence
from .context import Context
from .values import Env


@dataclass(eq=False, slots=True)
class _Trigger:
    clause: t.Trigger
    env: Env
    due: Expr
    spent: list[Statement]
    facts: implication.Facts


def beforehand(ctx: Context, item: t.Definition, env: Env) -> list[Statement]:
    return _claims(ctx, item, "before", env) + _fired(ctx, item, "before", env)


def afterwards(ctx: Context, item: t.Definition, env: Env) -> list[Statement]:
    period = item.name.removesuffix("_ends")
    ended = lasting.expiry(ctx, period, env) if period != item.name else []
    return _fired(ctx, item, "after", env) + _claims(ctx, item, "after", env) + ended


def unless_replaced(
    ctx: Context, item: t.Definition, env: Env, usual: list[Statement]
) -> list[Statement]:
    code: list[Statement] = []
    effects = []
    for rival in _due(ctx, item, "instead", env, code):
        inner = replace(rival.env, replacing=env.replacing | {rival.clause.rule.name})
        body = [ctx.mark(Role.REPLACED, env, item.name, inner.rule), *_body(ctx, rival, inner)]
        effects.append(orders.Effect((inner.rule,), rival.due, body, facts=rival.facts))
    if not effects:
        return usual
    before, numbers = orders.precedences(ctx, effects), range(len(effects))
    ready = []
    for n in numbers:
        earlier = (b.and_(effects[m].due, before[m][n]) for m in numbers if m != n)
        ready.append(ctx.held(b.and_(effects[n].due, *map(b.not_, earlier)), code))
    pairs = [
        (i, j, b.and_(ready[i], ready[j]))
        for i, j in itertools.combinations(numbers, 2)
        if not orders.exclusive(ctx, effects[i], effects[j])
    ]
    chosen_by = orders.chooser(ctx, item, list(env.names.values()), env)
    picking, index = orders.pick(
        ctx, env, effects, ready, pairs, chosen_by, "both rules replace it"
    )
    for n in reversed(numbers):
        usual = b.when(b.eq(index, n), effects[n].body, usual)
    return code + picking + usual


def _due(
    ctx: Context, item: t.Definition, timing: str, env: Env, code: list[Statement]
) -> list[_Trigger]:
    """All conditions are tested before any of their rules acts."""
    found = []
    for clause in item.about(t.Trigger):
        if clause.timing != timing or (timing == "instead" and clause.rule.name in env.replacing):
            continue
        with ctx.reporting():
            inner, fits = patterns.matched(ctx, clause, list(env.names.values()), env)
            spent: list[Statement] = []
            if clause.granted:
                fits = b.and_(fits, lasting.granted(ctx, clause))
            test = ctx.flag(clause.when, replace(inner, spent=spent))
            due = patterns.applies(ctx, clause, inner, fits, test, clause.when, code)
            found.append(_Trigger(clause, inner, due, spent, implication.facts(b.and_(fits, test))))
    tested = {trigger: trigger.due for trigger in found}
    for loser, winner in itertools.permutations(found, 2):
        one, other = winner.clause.rule, loser.clause.rule
        # Triggers do not compete, so no principle parts them: only an override by name does.
        if one is not other and (timing == "instead" or precedence.overrides(one, other)):
            for holds, principle in precedence.defeats(ctx, item.name, one, other):
                lost = ctx.held(b.and_(loser.due, tested[winner], holds), code)
                code += b.when(
                    lost, [ctx.mark(Role.DEFEATED, env, other.name, one.name, principle)]
                )
                loser.due = ctx.held(b.and_(loser.due, b.not_(lost)), code)
    return found


def _body(ctx: Context, trigger: _Trigger, env: Env) -> list[Statement]:
    clause = trigger.clause
    applied = ctx.mark(Role.APPLIED, env, env.rule, text=clause.timing, node=clause)
    steps = [applied, *ctx.spoken(env, ctx.block(clause.body, env))]
    return trigger.spent + (lasting.used_up(ctx, clause, steps) if clause.granted else steps)


def _fired(ctx: Context, item: t.Definition, timing: str, env: Env) -> list[Statement]:
    code: list[Statement] = []
    effects = []
    for trigger in _due(ctx, item, timing, env, code):
        # What a trigger raises is a new occurrence, to which every replacement applies afresh.
        inner = replace(trigger.env, replacing=frozenset(), lenient=False)
        body = _body(ctx, trigger, inner)
        effects.append(orders.Effect((inner.rule,), trigger.due, body, facts=trigger.facts))
    chosen_by = orders.chooser(ctx, item, list(env.names.values()), env) if effects else None
    return code + orders.in_any_order(ctx, env, effects, chosen_by)


def _claims(ctx: Context, item: t.Definition, timing: str, env: Env) -> list[Statement]:
    code: list[Statement] = []
    for clause in (each for each in item.about(t.Claim) if each.timing == timing):
        with ctx.reporting():
            inner, fits = patterns.matched(ctx, clause, list(env.names.values()), env)
            code += b.when(b.and_(fits, ctx.flag(clause.when, inner)), claim(ctx, clause, inner))
    return code


def claim(ctx: Context, clause: t.Claim, env: Env) -> list[Statement]:
    asserted, name = clause.asserted, clause.rule.name
    text = f"it is not so that {asserted.text}"
    false = ctx.mark(Role.FAULT, env, name, text=text, node=asserted, fault="false-claim")
    held = ctx.mark(Role.APPLIED, env, name, text="claim", node=asserted)
    return b.when(ctx.flag(asserted, env), [held], [false])
