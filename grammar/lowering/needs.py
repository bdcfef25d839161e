"""What an action needs, and whether it could be taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Expr, Role, Statement
from ..errors import error
from . import build as b
from . import copies, domains, patterns, responses, shapes, spreads, values
from .context import Context
from .values import Env, Value


@dataclass(frozen=True, slots=True)
class Need:
    rule: str
    node: t.Node
    holds: Expr


def of_action(ctx: Context, action: t.Definition, env: Env, spent: list[Statement]) -> list[Need]:
    """`env` names the parameters, and what the action is in response to."""
    arguments = tuple(env.names[each.name] for each in action.parameters)
    env, found = replace(env, arguments=arguments), []
    for clause in action.about(t.Needs):
        with ctx.reporting():
            if clause.bearer:
                found += _of_copies(ctx, clause, spreads.spread(ctx, clause, arguments, env), spent)
                continue
            own = clause.rule is action
            inner, fits = (env, b.YES) if own else patterns.matched(ctx, clause, arguments, env)
            found += required(ctx, clause, replace(inner, rule=clause.rule.name), fits, spent)
    return found


def _of_copies(
    ctx: Context, clause: t.Needs, copies: spreads.Spread, spent: list[Statement]
) -> list[Need]:
    relevant, found = ctx.flag(clause.when, copies.env), []
    for condition in clause.conditions:
        using: list[Statement] = []
        holds = ctx.flag(condition, replace(copies.env, spent=using))
        broken = copies.some(b.and_(relevant, b.not_(holds)))
        found.append(Need(clause.rule.name, condition, b.not_(broken)))
        spent += copies.loop(using, relevant)
    return found


def required(
    ctx: Context, clause: t.Needs, env: Env, fits: Expr, spent: list[Statement]
) -> list[Need]:
    relevant, found = b.and_(fits, ctx.flag(clause.when, env)), []
    for condition in clause.conditions:
        using: list[Statement] = []
        holds: Expr = b.YES
        with ctx.reporting():
            holds = ctx.flag(condition, replace(env, spent=using))
        broken = ctx.guarded(clause.rule, b.and_(relevant, b.not_(holds)))
        holds = holds if broken == b.not_(holds) else b.not_(broken)
        found.append(Need(clause.rule.name, condition, holds))
        spent += b.when(b.and_(relevant, ctx.in_force(clause.rule)), using)
    return found


def require(ctx: Context, subject: str, need: Need) -> Statement:
    site = ctx.site(Role.NEED, subject, [need.rule], need.node.text, node=need.node)
    return core.Require(need.holds, site)


def spend(ctx: Context, action: t.Definition, env: Env) -> list[Statement]:
    """Uses up each `once per` of the action's needs."""
    spent: list[Statement] = []
    if any(clause.find(t.Once) for clause in action.about(t.Needs)):
        of_action(ctx, action, responses.answered(ctx, action, env, spent)[0], spent)
    return spent


def possible(ctx: Context, action: t.Definition, given: Sequence[Value], node: t.Node) -> Expr:
    """Whether its needs are met with these arguments, and with some choice of any others."""

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        code: list[Statement] = []
        env, _ = responses.answered(ctx, action, Env(rule=action.name, subject=action.name), code)
        found = []
        for binder, value in zip(action.binders, passed, strict=False):
            env = replace(env, arguments=(*env.arguments, value))
            found.append(Need(action.name, binder, _fits(ctx, binder, value, env)))
            env = env.bind(binder.name.name, value)
        if len(passed) < len(action.binders):
            others = _for_some(ctx, action, passed, env, node)
            return code, b.and_(*(need.holds for need in found), others)
        env, met = replace(env, frame=shapes.frame(ctx, action, passed)), ctx.local("met")
        code.append(b.let(met, 1))
        for need in found + of_action(ctx, action, env, []):
            failed = ctx.mark(Role.FAILED, env, need.rule, text=need.node.text, node=need.node)
            code += b.when(b.and_(met, b.not_(need.holds)), [b.let(met, 0), failed])
        return code, met

    if (key := ("could", action, len(given))) in ctx.under_way:
        message = f"whether one could `{action.name}` depends on itself"
        raise error("cycle", message, node.where, "put what both ask for in a term")
    with ctx.lowering(key):
        shaped = shapes.as_declared(ctx, action, given)
        return ctx.call(f"could {action.name}", "could", shaped, build)


def _fits(ctx: Context, binder: t.Binder, value: Value, env: Env) -> Expr:
    segments = domains.domain(ctx, binder.domain, env)
    if not binder.group:
        inside = domains.contains(ctx, segments, value)
        if binder.other:
            same = values.equal(value, ctx.value(binder.other, env))
            spare = copies.enough(value, env) if value.form == "card" else b.NO
            inside = b.and_(inside, b.or_(b.not_(same), spare))
        return b.and_(inside, domains.described_by(ctx, binder, value, env)[1])
    group, index = domains.of_zone(value), ctx.local("i")
    each = domains.member(ctx, binder, group, index, env)
    allowed = b.and_(domains.contains(ctx, segments, each.value), each.wanted)
    return b.fold("all", index.name, group.count, b.or_(b.not_(each.present), allowed))


def _for_some(
    ctx: Context, action: t.Definition, passed: list[Value], env: Env, node: t.Node
) -> Expr:
    binder, ways = action.binders[len(passed)], []
    if binder.group:
        message = f"`could` cannot try every group for `{binder.name.name}`"
        raise error("type", message, node.where, "give it that argument")
    for segment in domains.domain(ctx, binder.domain, env):
        index = ctx.local("i")
        works = possible(ctx, action, [*passed, segment.item(index)], node)
        there = b.lt(0, segment.copies(index))
        ways.append(b.fold("any", index.name, segment.count, b.and_(there, works)))
    return b.or_(*ways)
