"""`hit(c, 2)` at the head of a clause: which arguments it names, and which it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import tree as t
from ..core import Expr, Role, Statement
from . import build as b
from . import slots, tickets
from .context import Context
from .values import Env, Value

Arguments = Sequence[Value]


def named(subject: t.Definition, arguments: Arguments) -> dict[str, Value]:
    return {each.name: value for each, value in zip(subject.parameters, arguments, strict=True)}


def matched(ctx: Context, clause: t.Clause, arguments: Arguments, env: Env) -> tuple[Env, Expr]:
    """The names of a clause, and whether it is about these arguments."""
    env = own_names(clause, arguments, env)
    return bound(ctx, clause.pattern, arguments, env) if clause.pattern else (env, b.YES)


def own_names(clause: t.Clause, arguments: Arguments, env: Env) -> Env:
    own = clause.pattern and clause.pattern.subject is clause.rule
    return replace(env, names=named(clause.rule, arguments) if own else {}, rule=clause.rule.name)


def bound(ctx: Context, pattern: t.Pattern, arguments: Arguments, env: Env) -> tuple[Env, Expr]:
    tests: list[Expr] = []
    for slot, value in zip(pattern.slots, arguments, strict=False):
        if slot.equals:
            tests.append(
                tickets.same(ctx, slots.on_its_side(ctx, value), ctx.value(slot.equals, env))
            )
        elif slot.name:
            env = env.bind(slot.name.name, value)
            tests.append(ctx.flag(slot.implied, env))
    return env, b.and_(*tests)


def applies(
    ctx: Context,
    clause: t.Clause,
    env: Env,
    fits: Expr,
    test: Expr,
    when: t.Expression | None,
    into: list[Statement],
) -> Expr:
    """Whether a clause applies, with a mark where its own condition `when` is what fails."""
    holds = ctx.held(b.and_(fits, ctx.guarded(clause.rule, test)), into, "applies")
    if when:
        failed = b.and_(b.not_(holds), fits, ctx.in_force(clause.rule, marked=False))
        mark = ctx.mark(Role.FAILED, env, env.rule, text=when.text, where=clause.where, node=when)
        into += b.when(failed, [mark])
    return holds
