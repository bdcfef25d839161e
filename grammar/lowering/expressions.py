"""Lowers expressions."""

from __future__ import annotations

from .. import tree as t
from ..core import Const, Expr
from ..errors import error
from ..types import KIND
from . import (
    arithmetic,
    attributes,
    copies,
    domains,
    lasting,
    needs,
    places,
    quantifiers,
    remembered,
    secrets,
    sides,
    slots,
    terms,
    tickets,
    values,
    zones,
)
from . import build as b
from .context import Context
from .values import Env, Value


def value(ctx: Context, node: t.Expression, env: Env) -> Value:
    found = secrets.told(ctx, node, _value(ctx, node, env))
    if (found.form, node.type.form) == ("kind", "card"):
        return zones.located(ctx, found)
    return Value(KIND, (found.expr,)) if (found.form, node.type.form) == ("card", "kind") else found


def _value(ctx: Context, node: t.Expression, env: Env) -> Value:
    match node:
        case t.Local():
            return slots.on_its_side(ctx, env.names[node.name.name])
        case t.Constant():
            return _constant(ctx, node)
        case t.Me():
            return ctx.actor
        case t.Read() if node.variable.points_into:
            return remembered.read(ctx, node, env)
        case t.Read():
            return attributes.stored(attributes.cells(ctx, node, env))
        case t.Printed():
            return attributes.printed(ctx, node.column, value(ctx, node.card, env))
        case t.ZoneOf():
            return attributes.zone_of(ctx, node, env)
        case t.Call():
            given = [value(ctx, each, env) for each in node.arguments]
            return terms.value_of(ctx, ctx.definitions[node.term.name], given, env, node)
        case t.Property(name="original_owner" | "host"):
            card = zones.located(ctx, value(ctx, node.owner, env))
            return (sides.host if node.name == "host" else sides.original_owner)(ctx, card)
        case t.Property():
            return attributes.built_in(ctx, node, value(ctx, node.owner, env))
        case t.Quantified():
            return quantifiers.quantified(ctx, node, env)
        case t.Arithmetic():
            return arithmetic.worked_out(ctx, node, env)
        case t.Function():
            return _function(ctx, node, [value(ctx, each, env) for each in node.arguments])
        case t.Cause():
            return slots.on_its_side(ctx, env.cause)
        case t.Reading():
            return Value(node.type, (ctx.reading(node.ambiguity.name),))
        case t.FirstCopy():
            return zones.first_copy(ctx, Const(node.card.value), value(ctx, node.within, env))
        case t.Conditional():
            return _conditional(ctx, node, env)
        case t.Top():
            return zones.top_of(ctx, ctx.zone(node.stack, env), node)
    return values.flag(_truth(ctx, node, env))


def _constant(ctx: Context, node: t.Constant) -> Value:
    if node.symbol and ctx.tree.is_open(node.symbol):
        return Value(node.type, (b.load(ctx.open_settings[node.word]),))
    if node.type.form == "number":
        return values.number(node.value, 0, 0)
    return Value(KIND if node.type.form == "card" else node.type, (Const(node.value),))


def _function(ctx: Context, node: t.Function, given: list[Value]) -> Value:
    match node.name:
        case "min" | "max":
            return arithmetic.extreme(node.name, given)
        case "abs":
            return arithmetic.absolute(*given)
        case "next" | "previous":
            return places.neighbour(ctx, given[0], 1 if node.name == "next" else -1)
        case "seat":
            return places.seat(ctx, *given)
        case "distance":
            return places.distance(ctx, *given)
    return places.place_at(ctx, ctx.tree.enums[node.name], given)


def _conditional(ctx: Context, node: t.Conditional, env: Env) -> Value:
    test = ctx.flag(node.condition, env)
    one, other = value(ctx, node.then, env), value(ctx, node.otherwise, env)
    if one.form == "cards" and (one.zones, one.group) != (other.zones, other.group):
        fix = "use an `if` statement, with one zone in each branch"
        raise error("type", "the two zones must have the same name", node.otherwise.where, fix)
    return values.merged(test, one, other)


def _truth(ctx: Context, node: t.Expression, env: Env) -> Expr:
    match node:
        case t.And():
            return b.and_(*(ctx.flag(each, env) for each in node.operands))
        case t.Or():
            return b.or_(*(ctx.flag(each, env) for each in node.operands))
        case t.Not():
            return b.not_(ctx.flag(node.operand, env))
        case t.Compare():
            return b.or_(_compared(ctx, node, env), copies.enough_for_both(node, env))
        case t.Between():
            return b.within(*(value(ctx, n, env).expr for n in (node.value, node.low, node.high)))
        case t.Has():
            subject, sought = value(ctx, node.subject, env), value(ctx, node.value, env)
            return attributes.has(ctx, subject, node.attribute, sought)
        case t.Filled():
            subject = value(ctx, node.subject, env)
            return domains.occupied(ctx, subject) if subject.form == "cards" else subject.exists
        case t.Member():
            segments = domains.domain(ctx, node.domain, env)
            return domains.contains(ctx, segments, value(ctx, node.sought, env))
        case t.Could():
            given = [value(ctx, each, env) for each in node.arguments]
            return needs.possible(ctx, ctx.definitions[node.action.name], given, node)
    assert isinstance(node, t.Once)
    return lasting.unused(ctx, node, env)


def _compared(ctx: Context, node: t.Compare, env: Env) -> Expr:
    left, right = value(ctx, node.left, env), value(ctx, node.right, env)
    if {left.form, right.form} == {"card", "kind"}:
        left, right = (Value(KIND, (secrets.kind_of(ctx, each),)) for each in (left, right))
    if node.sign in ("=", "!="):
        same = tickets.same(ctx, left, right)
        return same if node.sign == "=" else b.not_(same)
    if node.sign.startswith(">"):
        left, right = right, left
    return (b.le if node.sign.endswith("=") else b.lt)(left.expr, right.expr)
