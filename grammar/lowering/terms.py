"""The function that gives a term its value."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from .. import tree as t
from ..core import Bound, Expr, Role, Statement
from ..errors import RulesError, error
from . import build as b
from . import cases, modifiers, patterns, shapes, values
from .context import Context
from .values import Env, Value


def value_of(ctx: Context, term: t.Definition, given: list[Value], env: Env, node: t.Node) -> Value:
    type = term.result
    assert type
    ctx.used.add(term)
    if term.name in ctx.under_way:
        chain = ctx.under_way[ctx.under_way.index(term.name) :]
        circle = " uses ".join([*(name for name in chain if isinstance(name, str)), term.name])
        fix = "give the inner question a term of its own, which does not ask this one"
        raise error("cycle", f"`{term.name}` depends on itself: {circle}", node.where, fix)
    with ctx.lowering(term.name):
        if type.form in ("card", "cards") or ctx.is_as_built_in(term):
            return _written_out(ctx, term, given, env)
        passed = [*shapes.as_declared(ctx, term, given), ctx.cause_for(term, env)]
        call = ctx.call(term.name, "term", passed, lambda inner: _function(ctx, term, inner))
    if type.form == "number":
        return values.number(call, type.low, type.high)
    return Value(replace(type, optional=type.form != "flag"), (call,))


def _written_out(ctx: Context, term: t.Definition, given: list[Value], env: Env) -> Value:
    """A term that is one expression, which stands in its place."""
    match term.said:
        case [t.Case(form="means", value=value) | t.Otherwise(value=value)] if value:
            return ctx.value(value, replace(env, names=patterns.named(term, given), spent=None))
    raise RulesError  # reported when it was resolved


def _function(
    ctx: Context, term: t.Definition, passed: list[Value]
) -> tuple[list[Statement], Expr]:
    (*given, cause), type, result = passed, term.result, ctx.local(term.name)
    assert type
    env = Env(rule=term.name, subject=term.name, frame=shapes.frame(ctx, term, given), cause=cause)
    decision = cases.Decision(ctx, term, given, env, result)
    body = decision.code()
    modifying, low = modifiers.applied(ctx, term, given, env, result, decision.low)
    body += modifying
    if type.form == "number":
        text = f"{term.name} must stay within {type.low}..{type.high}"
        bound = Bound("term", term.name, type.low, type.high, declared=True)
        cut = core.Cut(ctx.limit(term.name, text, bound, term.where))
        if low < type.low >= 0:
            body += b.when(b.lt(result, type.low), ctx.below_floor(env, cut.site))
        body += b.when(b.not_(b.within(result, type.low, type.high)), [cut])
    body.append(ctx.mark(Role.VALUE, env, term.name, frame=env.frame.plus("value", type, result)))
    return body, result
