"""`p.health`, `c.cost`, `me.hand`: what a value has, for reading and for writing."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..core import Const, Expr, Statement
from ..errors import RulesError, did_you_mean, error
from ..model import Column, Holder, Variable
from ..syntax import Node
from ..types import KIND, NONE
from . import build as b
from . import cards, expressions, names, terms, values, zones
from .context import Context
from .values import Env, Value, described

_BUILT_IN = {
    "player": ("seat", "opponent", "opponents"),
    "card": ("owner", "place", "name", "copies"),
    "enum": ("index", "row", "column"),
}


@dataclass(frozen=True, slots=True)
class Cell:
    """A variable's cell, which is the one meant when `present` holds."""

    present: Expr
    variable: Variable
    index: Expr


def _holds(holder: Holder, value: Value) -> bool:
    form = "card" if value.form == "kind" else value.form
    return holder.form == form and (form != "enum" or holder.name == value.type.name)


def variables_of(ctx: Context, value: Value) -> list[Variable]:
    return [variable for variable in ctx.variables if _holds(variable.holder, value)]


def place_in(ctx: Context, holder: Holder, value: Value) -> tuple[Expr, Expr]:
    """Whether the value is one of those holders, and which."""
    if holder.form != "card":
        return value.exists, value.expr
    value = zones.located(ctx, value)
    return value.is_in(ctx.zones[holder.name]), value.parts[2]


def cells(ctx: Context, value: Value, name: str) -> list[Cell]:
    found = []
    for variable in variables_of(ctx, value):
        if variable.name == name:
            present, index = place_in(ctx, variable.holder, value)
            found.append(Cell(present, variable, index))
    return found


def family_cells(
    ctx: Context, node: Node, env: Env, hoist: list[Statement] | None = None
) -> list[Cell]:
    """`p.stock(wood)`, or the game's `supply(wood)`."""
    *whose, word, _ = node.parts
    given = [expressions.value(ctx, part, env) for part in whose]
    if word.text not in ctx.families:
        fix = did_you_mean(
            word.text, ctx.families, f"for a term, write `{word.text}(…)` with all its arguments"
        )
        raise error("name", f"`{word.text}` is not kept for each value of an enum", word.where, fix)
    type = ctx.enums[ctx.families[word.text]]
    given += expressions.arguments(
        ctx, replace(node, parts=node.parts[-2:]), env, [(type.name.lower(), type)]
    )
    *base, which = given if hoist is None else (ctx.pinned(each, hoist) for each in given)
    found = []
    for index, name in enumerate(f"{word.text}_{value}" for value in type.values):
        own = ctx.variable(name)
        held = cells(ctx, base[0], name) if base else [Cell(b.YES, own, b.NO)] if own else []
        found += [
            replace(cell, present=b.and_(b.eq(which.expr, index), cell.present)) for cell in held
        ]
    if not found:
        raise error(
            "name",
            f"`{word.text}` belongs to something else",
            word.where,
            f"say whose, as in `me.{word.text}(…)`",
        )
    return found


def stored(found: list[Cell]) -> Value:
    """What has no such cell reads as the variable's first value."""
    first = found[0].variable
    result = Value(first.type, (Const(first.array.initial[0]),))
    for cell in reversed(found):
        now = Value(cell.variable.type, (b.load(cell.variable.array, cell.index),))
        result = values.merged(cell.present, now, result)
    return result


def printed(column: Column, kind: Expr) -> Value:
    array = column.array
    possible = {
        cell for low, high in zip(array.low, array.high, strict=True) for cell in (low, high)
    }
    if column.type.form == "ability":
        blanks = array.low != array.high
        abilities = range(column.type.high + 1) if blanks else sorted(possible)
        return Value(column.type, (b.load(array, kind),), abilities=tuple(abilities))
    if column.type.form == "number":
        return values.number(b.load(array, kind), min(possible), max(possible))
    return Value(column.type, (b.load(array, kind),))


def read(ctx: Context, base: Value, node: Node, env: Env) -> Value:
    word: Node = node.parts[1]
    found = None if word.kind == "STRING" else attribute(ctx, base, word, env)
    if found is None and names.could_be_card(word) and base.form in ("player", "cards"):
        found = zones.first_copy(ctx, names.card_named(ctx, word).expr, base)
    if found is None:
        raise _lacks(ctx, base, node)
    return found


def attribute(ctx: Context, base: Value, word: Node, env: Env) -> Value | None:
    name = word.text
    if found := cells(ctx, base, name):
        return stored(found)
    if name in ctx.zones and _holds(ctx.zones[name].holder, base):
        present, index = place_in(ctx, ctx.zones[name].holder, base)
        return values.cards(ctx.zones[name], b.if_else(present, index, NONE), present != b.YES)
    if base.form in ("card", "kind") and name in ctx.columns:
        if ctx.columns[name].type.form == "set":
            fix = f"ask about one of them, as in `c is {ctx.columns[name].type.values[0]}`"
            raise error("type", f"`{name}` holds several values", word.where, fix)
        return printed(ctx.columns[name], base.expr)
    if term := ctx.book.subject(name, "term"):
        wanted = [type for _, type in terms.parameters(ctx, term)]
        form = "card" if base.form == "kind" else base.form
        if [(type.form, type.name) for type in wanted] == [(form, base.type.name)]:
            given = expressions.converted(ctx, base, wanted[0], word)
            return terms.value_of(ctx, term, [given], env, word)
    return _built_in(ctx, base, word)


def _built_in(ctx: Context, base: Value, word: Node) -> Value | None:
    size = len(base.type.values)
    match base.form, word.text:
        case "player", "seat":
            return values.number(b.add(base.expr, 1), 0, len(ctx.seats))
        case "player", "opponent":
            return names.opponent_of(ctx, base, word)
        case "card" | "kind", "owner":
            return zones.holder_of(ctx, zones.located(ctx, base), values.MAYBE_PLAYER)
        case "card" | "kind", "place":
            held = [zone.holder.name for zone in ctx.zones.values() if zone.holder.form == "enum"]
            if held:
                type = replace(ctx.enums[held[0]], optional=True)
                return zones.holder_of(ctx, zones.located(ctx, base), type)
        case "card" | "kind", "name":
            return Value(KIND, (base.expr,))
        case "card" | "kind", "copies":
            table = cards.copies_table(ctx)
            return values.number(b.load(table, base.expr), 0, max(table.high))
        case "enum", "index":
            return values.number(b.add(base.expr, 1), 0, size)
        case "enum", "column" | "row":
            return values.number(names.coordinates(ctx, base)[word.text == "row"], 0, size)
    return None


def known_attributes(ctx: Context, base: Value) -> list[str]:
    form = "card" if base.form == "kind" else base.form
    known = [variable.name for variable in variables_of(ctx, base)]
    known += [name for name, zone in ctx.zones.items() if _holds(zone.holder, base)]
    known += [*ctx.columns] * (form == "card")
    for term in ctx.book.of_kind("term"):
        known += [term.name] * ([type.form for _, type in terms.parameters(ctx, term)] == [form])
    return [*known, *_BUILT_IN.get(form, ())]


def _lacks(ctx: Context, base: Value, node: Node) -> RulesError:
    word, known = node.parts[1], known_attributes(ctx, base)
    if base.form == "player" and word.text == "opponents":
        fix = f"range over them, as in `some q in {node.line}`"
        return error("type", f"`{node.line}` is several players, not one", word.where, fix)
    if word.text in ctx.families:
        fix = f"write `{node.line}({ctx.enums[ctx.families[word.text]].values[0]})`"
        return error("type", f"which `{word.text}` is meant?", word.where, fix)
    fix = did_you_mean(word.text, known, f"it has {', '.join(known)}" if known else "")
    message = f"`{node.parts[0].line}` is {described(base.type)}, which has no `{word.text}`"
    return error("name", message, word.where, fix or "only players, cards and places have things")
