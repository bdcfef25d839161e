"""Types expressions."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .. import tree as t
from ..declared import GAME
from ..errors import error
from ..syntax import Node
from ..types import CARD, FLAG, LARGEST, NUMBER, Type
from . import attributes, domains, periods, signatures, traits, words
from .context import Names, Resolver, comparable
from .names import alike, called, named

_SIGNS = {"==": "=", "\u2260": "!=", "\u2264": "<=", "\u2265": ">=", "\u00d7": "*"}
_SIGNS |= {"\u2212": "-", "\u2013": "-", "at_least": ">=", "at_most": "<="}


def value(r: Resolver, node: Node, names: Names, expected: Type | None = None) -> t.Expression:
    parts = node.parts
    match node.kind:
        case "NAME":
            return named(r, node, names, expected)
        case "STRING":
            return words.card_named(r, node)
        case "NUMBER":
            if len(node.text) > 8 or int(node.text) > LARGEST:
                fix = "count in larger units"
                raise error("limit", f"numbers go up to {LARGEST:,}", node.where, fix)
            return t.Constant(node, NUMBER, int(node.text), node.text)
        case "attribute":
            return attributes.read(r, value(r, parts[0], names), node)
        case "indexed":
            return attributes.of_family(r, node, names)
        case "call":
            return called(r, node, names)
        case "arithmetic" | "signed":
            *before, sign, after = parts
            left = r.number(before[0], names) if before else None
            return t.Arithmetic(node, NUMBER, _sign(sign.text), left, r.number(after, names))
        case "conditional":
            test = r.flag(parts[0], names)
            then, otherwise = alike(r, parts[1], parts[2], names, expected)
            type = replace(then.type, optional=then.type.optional or otherwise.type.optional)
            return t.Conditional(node, type, test, then, otherwise)
        case "top_of":
            return t.Top(node, CARD, r.zone(parts[0], names))
        case "some" | "none_of" | "every" | "count" | "the" | "aggregate" | "aggregate_of":
            return _quantified(r, node, replace(names, may_spend=False))
        case "several" | "span":
            fix = "it can stand only after `in`"
            raise error("type", f"`{node.line}` is several things, not one", node.where, fix)
    return _truth(r, node, names)


def _sign(text: str) -> str:
    return _SIGNS.get(text, text)


def _truth(r: Resolver, node: Node, names: Names) -> t.Expression:
    parts = node.parts
    match node.kind:
        case "no":
            return t.Constant(node, FLAG, 0, "no")
        case "conjunction" | "disjunction":
            form = t.And if node.kind == "conjunction" else t.Or
            return form(node, FLAG, tuple(r.flag(part, names) for part in parts))
        case "negated":
            return t.Not(node, FLAG, r.flag(parts[0], names))
        case "compare" | "at_least" | "at_most":
            sign = _sign(parts[1].text if node.kind == "compare" else node.kind)
            return _compared(r, node, sign, names)
        case "between":
            return t.Between(node, FLAG, *(r.number(part, names) for part in parts))
        case "tested":
            return traits.tested(r, value(r, parts[0], names), parts[1], names, node)
        case "member" | "not_member":
            over = domains.domain(r, parts[1], names)
            sought = value(r, parts[0], names, over.type)
            comparable(over.type, sought.type, parts[0])
            there = t.Member(node, FLAG, sought, over)
            return there if node.kind == "member" else t.Not(node, FLAG, there)
        case "could":
            action = signatures.action_named(r, parts[0])
            return t.Could(node, FLAG, action, r.passed(node, names, action, all=False))
        case "once":
            return _once(r, node, names)
    raise error("syntax", f"`{node.line}` is not an expression", node.where)


def _compared(r: Resolver, node: Node, sign: str, names: Names) -> t.Expression:
    left, right = node.parts[0], node.parts[-1]
    if sign not in ("=", "!="):
        return t.Compare(node, FLAG, sign, r.number(left, names), r.number(right, names))
    if words.needs_a_type(r, left, names):
        left, right = right, left
    one = value(r, left, names)
    other = value(r, right, names, one.type)
    comparable(one.type, other.type, right)
    return t.Compare(node, FLAG, sign, one, other)


def _once(r: Resolver, node: Node, names: Names) -> t.Expression:
    word, each = node.parts
    if not names.may_spend:
        fix = "put it directly in an action's `needs`, or a trigger's `when`"
        raise error("syntax", "nothing here would use up `once per`", node.where, fix)
    lasts = "" if word.text == "game" else periods.period(r, node, GAME)
    who = each and value(r, each, names)
    if who and who.type.form not in ("player", "enum", "card"):
        fix = "name a player, or a card in a field"
        raise error("type", f"`{each.line}` cannot keep track of being used", each.where, fix)
    return t.Once(node, FLAG, lasts, who)


def _quantified(r: Resolver, node: Node, names: Names) -> t.Expression:
    if node.kind.startswith("aggregate"):
        word, amount, written = node.parts if node.kind == "aggregate" else _spelt_out(node)
        binder, inner = domains.binder(r, written, names, [amount])
        return t.Quantified(node, NUMBER, word.text, binder, r.number(amount, inner))
    binder, inner = domains.binder(r, node.parts[0], names, node.parts[1:])
    name = binder.name
    if node.kind == "count":
        return t.Quantified(node, NUMBER, "count", binder)
    if node.kind == "the":
        if name.type.form == "number":
            fix = "write `lowest n for n in …`"
            raise error("type", "`the` finds a card, a player or a value", binder.where, fix)
        type = replace(name.type, optional=name.type.form in ("player", "enum"))
        return t.Quantified(node, type, "the", binder)
    test = node.parts[1]
    if test and test.kind in ("is_so", "is_not"):
        subject = t.Local(node.parts[0].parts[1], name.type, name)
        body: t.Expression | None = traits.tested(r, subject, test, inner, test)
    else:
        body = r.when(test, inner)
    said: Any = node.kind.replace("none_of", "no")
    return t.Quantified(node, FLAG, said, binder, body)


def _spelt_out(node: Node) -> tuple[Any, ...]:
    """`total cost of Z` is `total c.cost for c in Z`."""
    word, column, source = node.parts
    each = replace(column, text="_", where=word.where)
    amount = replace(column, kind="attribute", parts=(each, column))
    return word, amount, replace(source, kind="binder", parts=(None, each, source, None))
