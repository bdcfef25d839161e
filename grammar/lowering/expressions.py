"""Types and lowers expressions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core import Const, Expr
from ..errors import RulesError, error
from ..syntax import Node
from ..types import CARD, FLAG, KIND, NUMBER, PLAYER, Type
from . import (
    actions,
    arithmetic,
    attributes,
    copies,
    domains,
    lasting,
    names,
    quantifiers,
    traits,
    values,
    zones,
)
from . import build as b
from .context import Context
from .values import LARGEST, Env, Value, described

_QUANTIFIERS = ("some", "none_of", "every", "count", "the", "aggregate", "aggregate_of")
_SIGNS = {"==": "=", "\u2260": "!=", "\u2264": "<=", "\u2265": ">="}


def value(ctx: Context, node: Node, env: Env, expected: Type | None = None) -> Value:
    """`expected` only settles what a word means. `typed` also insists on it."""
    parts = node.parts
    match node.kind:
        case "NAME":
            return names.named(ctx, node, env, expected)
        case "STRING":
            return names.card_named(ctx, node)
        case "NUMBER":
            return arithmetic.literal(node)
        case "attribute":
            return attributes.read(ctx, value(ctx, parts[0], env), node, env)
        case "indexed":
            return attributes.stored(attributes.family_cells(ctx, node, env))
        case "call":
            return names.called(ctx, node, env)
        case "arithmetic" | "signed":
            return arithmetic.worked_out(ctx, node, env)
        case "conditional":
            test = flag(ctx, parts[0], env)
            return values.merged(test, *alike(ctx, parts[1], parts[2], env, expected))
        case "top_of":
            return zones.top_of(ctx, zone(ctx, parts[0], env), node)
        case kind if kind in _QUANTIFIERS:
            return quantifiers.quantified(ctx, node, env)
        case "several" | "span":
            fix = "it can stand only after `in`"
            raise error("type", f"`{node.line}` is several things, not one", node.where, fix)
    return values.flag(_truth(ctx, node, env))


def _truth(ctx: Context, node: Node, env: Env) -> Expr:
    parts = node.parts
    match node.kind:
        case "no":
            return b.NO
        case "conjunction":
            return b.and_(*(flag(ctx, part, env) for part in parts))
        case "disjunction":
            return b.or_(*(flag(ctx, part, env) for part in parts))
        case "negated":
            return b.not_(flag(ctx, parts[0], env))
        case "compare":
            sign = _SIGNS.get(parts[1].text, parts[1].text)
            holds = _compared(ctx, parts[0], sign, parts[2], env)
            return b.or_(holds, copies.enough_for_both(node, env))
        case "at_least" | "at_most":
            return _compared(
                ctx, parts[0], ">=" if node.kind == "at_least" else "<=", parts[1], env
            )
        case "between":
            return b.within(*(number(ctx, part, env).expr for part in parts))
        case "tested":
            holds = traits.tested(ctx, value(ctx, parts[0], env), parts[1], env)
            return b.or_(holds, copies.enough_for_both(node, env))
        case "member" | "not_member":
            segments = domains.domain(ctx, parts[1], env)
            sought = value(ctx, parts[0], env, segments[0].type)
            there = domains.contains(ctx, segments, sought, parts[0])
            if copies.has_gone(parts[0], env) and segments[0].zone:
                there = b.NO
            return there if node.kind == "member" else b.not_(there)
        case "could":
            return actions.could(ctx, node, env)
        case "once":
            return lasting.unused(ctx, node, env)
    raise error("syntax", f"`{node.line}` is not an expression", node.where)


def typed(ctx: Context, node: Node, env: Env, type: Type) -> Value:
    return converted(ctx, value(ctx, node, env, type), type, node)


def converted(ctx: Context, found: Value, type: Type, node: Node) -> Value:
    if (found.form, type.form) == ("kind", "card"):
        return zones.located(ctx, found)
    if (found.form, type.form) == ("card", "kind"):
        return Value(KIND, (found.expr,))
    if (found.form, found.type.name) != (type.form, type.name):
        raise mistyped(node, found.type, type)
    return found


def mistyped(node: Node, found: Type, wanted: Type) -> RulesError:
    fix = {
        ("number", "flag"): f"compare it, as in `{node.line} > 0`",
        ("cards", "number"): f"count it: `count cards in {node.line}`",
        ("cards", "flag"): f"write `some card in {node.line}`",
        ("flag", "number"): f"write `if {node.line} then 1 else 0`",
        ("enum", "number"): f"write `{node.line}.index`, which counts from 1",
        ("number", "enum"): f"write `{wanted.name}({node.line})`",
        ("enum", "flag"): f"say what has it, as in `x is {node.line}`",
        ("cards", "card"): f"take one with `choose c in {node.line}`, or all with `every card in`",
        ("card", "player"): f"did you mean `{node.line}.owner`?",
    }.get((found.form, wanted.form), f"put {described(wanted)} here")
    message = f"`{node.line}` is {described(found)}, where {described(wanted)} is needed"
    return error("type", message, node.where, fix)


def flag(ctx: Context, node: Node | None, env: Env) -> Expr:
    """A condition that is left out holds."""
    return b.YES if node is None else typed(ctx, node, env, FLAG).expr


def number(ctx: Context, node: Node, env: Env) -> Value:
    return typed(ctx, node, env, NUMBER)


def player(ctx: Context, node: Node, env: Env) -> Value:
    return typed(ctx, node, env, PLAYER)


def card(ctx: Context, node: Node, env: Env) -> Value:
    return typed(ctx, node, env, CARD)


def zone(ctx: Context, node: Node, env: Env) -> Value:
    found = value(ctx, node, env)
    if found.form != "cards" or found.group:
        message = (
            f"`{node.line}` is {'a group' if found.group else described(found.type)}, not a zone"
        )
        raise error("type", message, node.where, "name a pile, field or stack, such as `me.hand`")
    return found


def constant(ctx: Context, node: Node, type: Type) -> int:
    result = b.known(typed(ctx, node, Env(), type).expr)
    if result is None:
        fix = "use only numbers, values and settings here"
        raise error("type", f"`{node.line}` is not known before play", node.where, fix)
    return result


def whole_number(ctx: Context, node: Node, low: int = -LARGEST, high: int = LARGEST) -> int:
    result = constant(ctx, node, NUMBER)
    if not low <= result <= high:
        fix = f"use a number from {low} to {high}"
        raise error("type", f"{result} is out of range here", node.where, fix)
    return result


def alike(
    ctx: Context, left: Node, right: Node, env: Env, expected: Type | None = None
) -> tuple[Value, Value]:
    """Two values of one type. A word such as `none` takes its type from the other side."""
    if expected is None and names.needs_a_type(ctx, left, env):
        other = value(ctx, right, env)
        one = value(ctx, left, env, other.type)
    else:
        one = value(ctx, left, env, expected)
        other = value(ctx, right, env, one.type)
    if {one.form, other.form} == {"card", "kind"}:
        return converted(ctx, one, CARD, left), converted(ctx, other, CARD, right)
    if one.form == other.form == "cards" and (one.zones, one.group) != (other.zones, other.group):
        fix = "use an `if` statement, with one zone in each branch"
        raise error("type", "the two zones must have the same name", right.where, fix)
    return one, converted(ctx, other, one.type, right)


def equal(one: Value, other: Value, node: Node) -> Expr:
    if {one.form, other.form} <= {"card", "kind"}:
        if not one.zones or not other.zones:
            return b.eq(one.expr, other.expr)
    elif (one.form, one.type.name) != (other.form, other.type.name):
        raise mistyped(node, other.type, one.type)
    return b.and_(*map(b.eq, one.parts, other.parts))


def _compared(ctx: Context, left: Node, sign: str, right: Node, env: Env) -> Expr:
    if sign in ("=", "!="):
        if names.needs_a_type(ctx, left, env):
            left, right = right, left
        one = value(ctx, left, env)
        same = equal(one, value(ctx, right, env, one.type), right)
        return same if sign == "=" else b.not_(same)
    first, second = number(ctx, left, env).expr, number(ctx, right, env).expr
    if sign.startswith(">"):
        first, second = second, first
    return b.le(first, second) if sign.endswith("=") else b.lt(first, second)


def arguments(
    ctx: Context, node: Node, env: Env, parameters: Sequence[tuple[str, Type]], all: bool = True
) -> list[Value]:
    """Those of a `call`, `could` or bare name."""
    given = [part for listed in node.each("arguments") for part in listed.parts if part]
    if len(given) > len(parameters) or (all and len(given) < len(parameters)):
        name = node.parts[0].text if node.parts else node.text
        count = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
        fix = f"write `{name}({', '.join(name for name, _ in parameters)})`"
        raise error("type", f"`{name}` takes {count}, not {len(given)}", node.where, fix)
    return [typed(ctx, part, env, type) for part, (_, type) in zip(given, parameters, strict=False)]


def as_declared(given: Value, type: Type) -> Value:
    """A function is made once for all numbers in the declared range, and once for any below it."""
    if type.form != "number":
        return given
    return replace(given, type=replace(type, low=-LARGEST) if given.type.low < type.low else type)


def example(ctx: Context, type: Type) -> Value:
    """Any value of the type, for checking a declaration that nothing uses."""
    some: Expr = ctx.local()
    every_zone = tuple(ctx.zones.values())
    if type.form == "card":
        return Value(CARD, (some, some, some), every_zone)
    if type.form == "cards" and every_zone:
        return values.cards(every_zone[0], Const(0))
    return Value(type, (some,) * type.width)
