"""Terms: their signatures, and the function that gives each its value."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from .. import core
from ..core import Bound, Expr, Role, Statement
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import Type
from . import build as b
from . import cases, expressions, layout, modifiers, patterns, values
from .book import Item
from .context import Context
from .values import NO_CARD, Env, Value

_PARAMETERS = ("flag", "number", "player", "enum", "card", "cards", "ability")
_RESULTS = ("flag", "number", "player", "enum", "card", "cards")


def parameters(ctx: Context, item: Item) -> list[tuple[str, Type]]:
    """Those of a term or an event."""

    def read() -> list[tuple[str, Type]]:
        found: dict[str, Type] = {}
        for parameter in (p for listed in item.node.each("parameters") for p in listed.parts if p):
            name, written, zone = parameter.parts
            if name.text in found:
                raise error(
                    "duplicate",
                    f"two parameters are called `{name.text}`",
                    name.where,
                    "rename one",
                )
            if zone and zone.text not in ctx.zones:
                fix = did_you_mean(zone.text, ctx.zones, "name a zone")
                raise error("name", f"there is no zone called `{zone.text}`", zone.where, fix)
            found[name.text] = layout.read_type(ctx, written, _PARAMETERS)
        return list(found.items())

    return ctx.once(("parameters", item), read)


def result_type(ctx: Context, term: Item) -> Type:
    return ctx.once(("result", term), lambda: layout.read_type(ctx, term.node.parts[2], _RESULTS))


def has_cases(ctx: Context, name: str) -> bool:
    """Whether the game says anything about a built-in term."""
    said = any(not clause.item.rule.builtin for clause in ctx.book.about[name])
    return said or bool(unwritten(ctx, name)) or bool(ctx.book.said_of(name, *cases.KINDS))


def unwritten(ctx: Context, subject: str) -> list[str]:
    """The `todo` declarations that may bear on a term, event or action."""
    affecting = [
        c.item for c in ctx.book.clauses["affects"] if subject in c.node.parts[0].strings()
    ]
    return [item.name for item in [ctx.book.items[subject], *affecting] if item.rule.todo]


def cause_for(ctx: Context, subject: str, env: Env) -> Value:
    return env.cause if subject in ctx.book.needing_cause else NO_CARD


@contextmanager
def _lowering(ctx: Context, term: Item, node: Node) -> Iterator[None]:
    if term.name in ctx.under_way:
        chain = ctx.under_way[ctx.under_way.index(term.name) :]
        circle = " uses ".join([*(name for name in chain if isinstance(name, str)), term.name])
        fix = "give the inner question a term of its own, which does not ask this one"
        raise error("cycle", f"`{term.name}` depends on itself: {circle}", node.where, fix)
    ctx.under_way.append(term.name)
    try:
        yield
    finally:
        ctx.under_way.pop()


def value_of(ctx: Context, term: Item, given: list[Value], env: Env, node: Node) -> Value:
    declared, type = parameters(ctx, term), result_type(ctx, term)
    ctx.once(("used", term), lambda: True)
    with _lowering(ctx, term, node):
        if type.form in ("card", "cards") or (term.rule.builtin and not has_cases(ctx, term.name)):
            return _written_out(ctx, term, given, env)
        given = [expressions.as_declared(v, t) for v, (_, t) in zip(given, declared, strict=True)]
        passed = [*given, cause_for(ctx, term.name, env)]
        call = ctx.call(term.name, "term", passed, lambda inner: _function(ctx, term, inner))
    if type.form == "number":
        return values.number(call, type.low, type.high)
    return Value(replace(type, optional=type.form != "flag"), (call,))


def _written_out(ctx: Context, term: Item, given: list[Value], env: Env) -> Value:
    """A term that is one expression, which stands in its place."""
    clauses = ctx.book.about[term.name]
    if [c.node.kind for c in clauses] != ["otherwise" if term.rule.builtin else "means"]:
        where = clauses[-1].node.where if clauses else term.rule.where
        fix = "give it one `means` line, with `if … then … else` for its cases"
        raise error("type", f"`{term.name}` stands for cards, so it can have no cases", where, fix)
    names = {name: value for (name, _), value in zip(parameters(ctx, term), given, strict=True)}
    inner = replace(env, names=names, spent=None)
    return expressions.typed(ctx, clauses[0].node.parts[0], inner, result_type(ctx, term))


def _function(ctx: Context, term: Item, passed: list[Value]) -> tuple[list[Statement], Expr]:
    declared, type = parameters(ctx, term), result_type(ctx, term)
    *given, cause = passed
    arguments = [(name, value) for (name, _), value in zip(declared, given, strict=True)]
    env = Env(rule=term.name, subject=term.name, frame=patterns.frame(declared, given), cause=cause)
    result = ctx.local(term.name)
    decision = cases.Decision(ctx, term, arguments, env, result)
    body = decision.code()
    modifying, low = modifiers.applied(ctx, term, arguments, env, result, decision.low)
    body += modifying
    if type.form == "number":
        text = f"{term.name} must stay within {type.low}..{type.high}"
        bound = Bound("term", term.name, type.low, type.high, declared=True)
        cut = core.Cut(ctx.limit(term.name, text, bound, term.rule.where))
        if low < type.low >= 0:
            body += b.when(b.lt(result, type.low), ctx.below_floor(env, cut.site, term.rule.where))
        body += b.when(b.not_(b.within(result, type.low, type.high)), [cut])
    body.append(ctx.mark(Role.VALUE, env, term.name, frame=env.frame.plus("value", type, result)))
    return body, result
