"""What a bare name means, and a name with arguments."""

from __future__ import annotations

from ..core import Const, Expr
from ..errors import RulesError, did_you_mean, error
from ..syntax import Node
from ..types import KIND, NONE, NUMBER, PLAYER, Type
from . import arithmetic, attributes, cards, expressions, terms, values
from . import build as b
from .context import Context
from .values import Env, Value

_WORDS = ("yes", "no", "none", "me", "cause", "opponent")
_FUNCTIONS = ("min", "max", "abs", "next", "previous", "seat", "distance")
_SEVERAL = ("players", "seats", "opponents", "box")
_FLAG_WORDS = {"yes", "no"}
_SAID_OTHERWISE = {
    **dict.fromkeys(("true", "True"), "write `yes`"),
    **dict.fromkeys(("false", "False"), "write `no`"),
    **dict.fromkeys(("null", "None", "nobody"), "write `none`"),
    **dict.fromkeys(("I", "my", "you", "your", "self"), "write `me`"),
    "even": "write `x mod 2 = 0`",
    "odd": "write `x mod 2 = 1`",
}


def me(ctx: Context) -> Value:
    return values.player(b.load(ctx.me) if len(ctx.seats) > 1 else 0)


def opponent_of(ctx: Context, who: Value, node: Node) -> Value:
    if len(ctx.seats) != 2:
        message = f"`opponent` needs two seats, and here there are {len(ctx.seats)}"
        raise error("type", message, node.where, "write `some p in opponents`, or `choose` one")
    return values.player(b.if_else(who.exists, b.sub(1, who.expr), NONE), who.type.optional)


def _choice_types(ctx: Context) -> list[Type]:
    """Every type whose values are words."""
    found = list(ctx.enums.values())
    found += [variable.type for variable in ctx.variables[:1]]
    found += [Type("enum", name, each.readings) for name, each in ctx.ambiguities.items()]
    worded = [each for each in ctx.settings.values() if isinstance(each.value, str)]
    worded = [each for each in worded if not set(each.choices) <= _FLAG_WORDS]
    return found + [Type("enum", each.name, tuple(map(str, each.choices))) for each in worded]


def needs_a_type(ctx: Context, node: Node, env: Env) -> bool:
    if node.kind != "NAME" or node.text in env.names:
        return False
    return node.text == "none" or any(node.text in type.values for type in _choice_types(ctx))


def fixed(ctx: Context, node: Node, type: Type | None) -> Value | None:
    """The value of that type that a word stands for, if there is one."""
    name = node.text
    if type and name == "none" and type.form in ("player", "enum", "card", "kind", "ability"):
        return values.nothing(type)
    if type and type.form == "enum" and name in type.values:
        return Value(Type("enum", type.name, type.values), (Const(type.values.index(name)),))
    if name in ("yes", "no"):
        return values.flag(b.lift(name == "yes"))
    if name in ctx.seats:
        return values.player(ctx.seats.index(name))
    return None


def named(ctx: Context, node: Node, env: Env, expected: Type | None = None) -> Value:
    name = node.text
    if name in env.names:
        return env.names[name]
    if found := fixed(ctx, node, expected):
        return found
    if name == "me":
        return me(ctx)
    if name == "cause":
        return env.cause
    if name == "opponent":
        return opponent_of(ctx, me(ctx), node)
    if setting := ctx.settings.get(name):
        if isinstance(setting.value, int):
            return values.number(setting.value, 0, 0)
        if set(setting.choices) <= _FLAG_WORDS:
            return values.flag(b.lift(setting.value == "yes"))
        type = Type("enum", name, tuple(map(str, setting.choices)))
        return Value(type, (Const(type.values.index(setting.value)),))
    if variable := ctx.variable(name):
        return Value(variable.type, (b.load(variable.array),))
    if name in ctx.zones and ctx.zones[name].holder.form == "game":
        return values.cards(ctx.zones[name], 0)
    if name in ctx.ambiguities:
        return Value(Type("enum", name, ctx.ambiguities[name].readings), (ctx.reading(name),))
    if ctx.book.subject(name, "term") and ctx.variables:
        return called(ctx, node, env)
    types = [type for type in _choice_types(ctx) if name in type.values]
    if len(types) > 1:
        message = f"`{name}` is a value of both {types[0].name} and {types[1].name}"
        raise error("type", message, node.where, "compare it with something of the type you mean")
    if types:
        return Value(types[0], (Const(types[0].values.index(name)),))
    if could_be_card(node) and cards.kind_named(ctx, name):
        return card_named(ctx, node)
    raise _unknown(ctx, node, env, expected)


def could_be_card(node: Node) -> bool:
    return node.kind == "STRING" or (node.kind == "NAME" and not node.text[0].islower())


def card_named(ctx: Context, node: Node) -> Value:
    kind = cards.kind_named(ctx, node.string)
    if kind is None:
        fix = did_you_mean(node.string, [card.name for card in ctx.cards], "add it to the cards")
        raise error("name", f"there is no card called {node.text}", node.where, fix)
    return Value(KIND, (Const(kind),))


def _unknown(ctx: Context, node: Node, env: Env, expected: Type | None) -> RulesError:
    name = node.text
    holder = next((each.holder for each in ctx.variables if each.name == name), None)
    holder = ctx.zones[name].holder if name in ctx.zones else holder
    if holder or name in ctx.columns:
        whose = "me" if holder and holder.form == "player" else "c"
        return error("name", f"whose `{name}` is meant?", node.where, f"write `{whose}.{name}`")
    if name in _SEVERAL or name in ctx.enums:
        fix = f"range over it, as in `some x in {name} where …`"
        return error("type", f"`{name}` is several things, not one", node.where, fix)
    if name == "none":
        return error(
            "type",
            "it is not clear what there is `none` of",
            node.where,
            "compare it with a card, player or value",
        )
    if name in _SAID_OTHERWISE:
        return error("name", f"unknown name `{name}`", node.where, _SAID_OTHERWISE[name])
    if name == "this":
        fix = "name the card: `this` is for phrases and `cards may`"
        return error("name", "there is no `this` here", node.where, fix)
    if item := ctx.book.items.get(name):
        fix = f"write `could {name}`" if item.kind == "action" else "only a term has a value"
        return error("type", f"the {item.kind} `{name}` has no value", node.where, fix)
    known = [*env.names, *_WORDS, *_SEVERAL, *ctx.settings, *ctx.zones, *ctx.seats, *ctx.enums]
    known += [variable.name for variable in ctx.variables] + [*ctx.ambiguities]
    known += [item.name for item in ctx.book.of_kind("term")]
    known += [value for type in _choice_types(ctx) for value in type.values]
    known += [card.name.replace(" ", "_") for card in ctx.cards]
    if expected and expected.form == "enum":
        fix = did_you_mean(name, expected.values, f"use one of {', '.join(expected.values)}")
    else:
        fix = did_you_mean(name, known, "declare it, or name it in the rule's pattern")
    return error("name", f"unknown name `{name}`", node.where, fix)


def called(ctx: Context, node: Node, env: Env) -> Value:
    word = node.parts[0] if node.parts else node
    name = word.text
    if term := ctx.book.subject(name, "term"):
        given = expressions.arguments(ctx, node, env, terms.parameters(ctx, term))
        return terms.value_of(ctx, term, given, env, node)
    if name in ctx.families:
        return attributes.stored(attributes.family_cells(ctx, node, env))
    if name in ("min", "max"):
        count = max(2, sum(part is not None for part in node.parts[1].parts))
        return arithmetic.extreme(
            name, expressions.arguments(ctx, node, env, [("n", NUMBER)] * count)
        )
    if name == "abs":
        return arithmetic.absolute(*expressions.arguments(ctx, node, env, [("n", NUMBER)]))
    if name in ("next", "previous"):
        (who,) = expressions.arguments(ctx, node, env, [("p", PLAYER)])
        return _neighbour(ctx, who, 1 if name == "next" else -1)
    if name == "seat":
        (seat,) = expressions.arguments(ctx, node, env, [("n", NUMBER)])
        there = b.within(seat.expr, 1, len(ctx.seats))
        return values.player(b.if_else(there, b.sub(seat.expr, 1), NONE), there != b.YES)
    if name == "distance":
        return _distance(ctx, node, env)
    if name in ctx.enums:
        return _place(ctx, ctx.enums[name], node, env)
    if item := ctx.book.items.get(name):
        fix = f"write `could {node.line}`" if item.kind == "action" else "only a term has a value"
        raise error("type", f"the {item.kind} `{name}` has no value", word.where, fix)
    known = [*_FUNCTIONS, *(item.name for item in ctx.book.of_kind("term"))]
    fix = did_you_mean(name, known, f"declare it: `term {name}(…): flag`")
    raise error("name", f"there is no term called `{name}`", word.where, fix)


def _neighbour(ctx: Context, who: Value, way: int) -> Value:
    count, out = len(ctx.seats), ctx.cells("out")
    later = [b.mod(b.add(who.expr, way * step % count), count) for step in range(1, count)]
    if count == 2:
        later = [b.sub(1, who.expr)]
    found = b.first_of([(b.not_(b.load(out, seat)), seat) for seat in later], who.expr)
    return values.player(b.if_else(who.exists, found, NONE), who.type.optional)


def _place(ctx: Context, type: Type, node: Node, env: Env) -> Value:
    """The n-th value of an enum, or the place of a grid by its column and row."""
    width = ctx.widths.get(type.name, len(type.values))
    height = len(type.values) // width
    wanted = [("column", NUMBER), ("row", NUMBER)] if height > 1 else [("n", NUMBER)]
    column, row = [*(each.expr for each in expressions.arguments(ctx, node, env, wanted)), b.YES][
        :2
    ]
    there = b.and_(b.within(column, 1, width), b.within(row, 1, height))
    index = b.add(b.mul(b.sub(row, 1), width), b.sub(column, 1))
    return Value(
        (type if there == b.YES else values.nothing(type).type), (b.if_else(there, index, NONE),)
    )


def coordinates(ctx: Context, place: Value) -> tuple[Expr, Expr]:
    """Its column and row, from 1; both are 0 for `none`."""
    width = ctx.widths.get(place.type.name, len(place.type.values))
    flat = width == len(place.type.values)
    column = b.add(place.expr if flat else b.mod(place.expr, width), 1)
    row = b.YES if flat else b.add(b.div(place.expr, width), 1)
    return b.if_else(place.exists, column, 0), b.if_else(place.exists, row, 0)


def _distance(ctx: Context, node: Node, env: Env) -> Value:
    given = [part for part in node.parts[1].parts if part]
    pair = expressions.alike(ctx, given[0], given[1], env) if len(given) == 2 else None
    if pair is None or pair[0].form != "enum":
        fix = "give it two places of a `row` or `grid`"
        raise error("type", "`distance` is between two places", node.where, fix)
    size = len(pair[0].type.values)
    steps = zip(coordinates(ctx, pair[0]), coordinates(ctx, pair[1]), strict=True)
    apart = [arithmetic.absolute(values.number(b.sub(*each), -size, size)).expr for each in steps]
    return values.number(b.total(apart), 0, size)
