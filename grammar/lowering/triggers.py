"""The rules that act before an event, instead of it and after it, and the claims about it."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

from .. import tree as t
from ..core import Expr, Role, Statement
from . import build as b
from . import (
    implication,
    lasting,
    orders,
    patterns,
    precedence,
    secrets,
    slots,
    spreads,
    tickets,
    values,
)
from .context import Context
from .copies_due import CopiesDue
from .values import Env


@dataclass(eq=False, slots=True)
class _Trigger:
    clause: t.Trigger
    env: Env
    due: Expr
    spent: list[Statement]
    facts: implication.Facts
    copies: CopiesDue | None = None


def began(ctx: Context, item: t.Definition, code: list[Statement]) -> Expr:
    """The time at which an event begins, where its triggers will look back to that."""
    looks = any(each.is_spread and each.timing == "after" for each in item.about(t.Trigger))
    return ctx.held(b.load(slots.clock(ctx)), code) if looks else b.NO


def beforehand(ctx: Context, item: t.Definition, env: Env) -> list[Statement]:
    return _claims(ctx, item, "before", env) + _fired(ctx, item, "before", env, None)


def afterwards(ctx: Context, item: t.Definition, env: Env, since: Expr) -> list[Statement]:
    period = item.name.removesuffix("_ends")
    ended = lasting.expiry(ctx, period, env) if period != item.name else []
    return _fired(ctx, item, "after", env, since) + _claims(ctx, item, "after", env) + ended


def unless_replaced(
    ctx: Context, item: t.Definition, env: Env, usual: list[Statement]
) -> list[Statement]:
    code: list[Statement] = []
    rivals, effects = _due(ctx, item, "instead", env, code, None), []
    chosen_by = spreads.chooser(ctx, item, list(env.names.values()), env) if rivals else None
    for rival in rivals:
        inner = replace(rival.env, replacing=env.replacing | {rival.clause.rule.name})
        body = [ctx.mark(Role.REPLACED, env, item.name, inner.rule), *_body(ctx, rival, inner)]
        body = rival.copies.for_one(body, chosen_by) if rival.copies else body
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
    picking, index = orders.pick(
        ctx, env, effects, ready, pairs, chosen_by, "both rules replace it"
    )
    for n in reversed(numbers):
        usual = b.when(b.eq(index, n), effects[n].body, usual)
    return code + picking + usual + _released(rivals)


def _released(triggers: list[_Trigger]) -> list[Statement]:
    return [step for each in triggers if each.copies for step in each.copies.release]


def _due(
    ctx: Context,
    item: t.Definition,
    timing: str,
    env: Env,
    code: list[Statement],
    since: Expr | None,
) -> list[_Trigger]:
    """All conditions are tested before any of their rules acts."""
    found = []
    for clause in item.about(t.Trigger):
        under_way = timing == "instead" and clause.rule.name in env.replacing
        if clause.timing == timing and (clause.is_spread or not under_way):
            with ctx.reporting():
                found.append(_tested(ctx, item, clause, env, code, since))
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


def _tested(
    ctx: Context,
    item: t.Definition,
    clause: t.Trigger,
    env: Env,
    code: list[Statement],
    since: Expr | None,
) -> _Trigger:
    arguments, spent = list(env.names.values()), list[Statement]()
    granted = lasting.granted(ctx, clause) if clause.granted else b.YES
    if clause.is_spread:
        since = ctx.held(b.load(slots.clock(ctx)), code) if since is None else since
        found = spreads.spread(ctx, clause, arguments, env, slots.since(ctx, since))
        test = ctx.guarded(clause.rule, ctx.flag(clause.when, replace(found.env, spent=spent)))
        if clause.bearer:
            weight = secrets.told(ctx, clause.bearer, values.flag(found.weight)).expr
            found = replace(found, weight=weight)
        copies = CopiesDue(ctx, clause, found, ctx.tree.leads_to_itself(item))
        due = copies.noted(b.and_(granted, test), code)
        return _Trigger(clause, copies.env, due, spent, {}, copies)
    inner, fits = patterns.matched(ctx, clause, arguments, env)
    fits, test = b.and_(fits, granted), ctx.flag(clause.when, replace(inner, spent=spent))
    due = patterns.applies(ctx, clause, inner, fits, test, clause.when, code)
    return _Trigger(clause, inner, due, spent, implication.facts(b.and_(fits, test)))


def _body(ctx: Context, trigger: _Trigger, env: Env) -> list[Statement]:
    clause = trigger.clause
    applied = ctx.mark(Role.APPLIED, env, env.rule, text=clause.timing, node=clause)
    names = [each.name for each in (clause.bearer, *clause.each) if each]
    body = tickets.followed(ctx, names, env, lambda inner: ctx.block(clause.body, inner))
    steps = [applied, *spreads.as_its_card(ctx, clause, env, body)]
    return trigger.spent + (lasting.used_up(ctx, clause, steps) if clause.granted else steps)


def _fired(
    ctx: Context, item: t.Definition, timing: str, env: Env, since: Expr | None
) -> list[Statement]:
    code: list[Statement] = []
    triggers, effects = _due(ctx, item, timing, env, code, since), []
    chosen_by = spreads.chooser(ctx, item, list(env.names.values()), env) if triggers else None
    for trigger in triggers:
        # What a trigger raises is a new occurrence, to which every replacement applies afresh.
        inner = replace(trigger.env, replacing=frozenset(), lenient=False)
        body = _body(ctx, trigger, inner)
        body = trigger.copies.for_each(body, chosen_by) if trigger.copies else body
        effects.append(orders.Effect((inner.rule,), trigger.due, body, facts=trigger.facts))
    return code + orders.in_any_order(ctx, env, effects, chosen_by) + _released(triggers)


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
