"""What a bare name means, and a name with arguments."""

from __future__ import annotations

from dataclasses import replace

from .. import tree as t
from ..declared import GAME, Setting
from ..errors import RulesError, did_you_mean, error
from ..syntax import Node
from ..types import CARD, CARDS, FLAG, MAYBE_PLAYER, NUMBER, PLAYER, Type
from . import attributes, words
from .context import BROKEN, Names, Resolver, converted

_WORDS = ("yes", "no", "none", "me", "cause", "opponent")
_FUNCTIONS = ("min", "max", "abs", "next", "previous", "seat", "distance")
_SEVERAL = ("players", "seats", "opponents", "box")
_SAID_OTHERWISE = {
    **dict.fromkeys(("true", "True"), "write `yes`"),
    **dict.fromkeys(("false", "False"), "write `no`"),
    **dict.fromkeys(("null", "None", "nobody"), "write `none`"),
    **dict.fromkeys(("I", "my", "you", "your", "self"), "write `me`"),
    "even": "write `x mod 2 = 0`",
    "odd": "write `x mod 2 = 1`",
}


def type_of(setting: Setting) -> Type:
    choices = setting.choices
    if isinstance(choices[0], int) and isinstance(choices[-1], int):
        return Type("number", low=choices[0], high=choices[-1])
    if set(choices) <= {"yes", "no"}:
        return FLAG
    return Type("enum", setting.name, tuple(map(str, choices)))


def named(r: Resolver, node: Node, names: Names, expected: Type | None = None) -> t.Expression:
    name, tree = node.text, r.tree
    if local := names.known.get(name):
        if local is BROKEN:
            raise RulesError
        return t.Local(node, local.type, r.use(node, local))
    if found := words.fixed(r, node, expected):
        return found
    if name == "me":
        return t.Me(node, PLAYER)
    if name == "cause":
        return t.Cause(node, CARD)
    if name == "opponent":
        return words.opponent_of(r, t.Me(node, PLAYER), node, node)
    if setting := tree.settings.get(name):
        symbol = r.use(node, r.symbol("setting", name))
        return t.Constant(node, type_of(setting), setting.encoded, name, symbol)
    if variable := attributes.variable(r, None, name, node, node):
        return variable
    if name in tree.zones and tree.zones[name].holder == GAME:
        return t.ZoneOf(node, CARDS, None, r.use(node, tree.zones[name]))
    if (ambiguity := r.book.subject(name, "ambiguity")) and ambiguity.result:
        return t.Reading(node, ambiguity.result, r.use(node, ambiguity))
    if r.book.subject(name, "term") and r.variables:
        return called(r, node, names)
    types = [type for type in r.worded if name in type.values]
    if len(types) > 1:
        message = f"`{name}` is a value of both {types[0].name} and {types[1].name}"
        raise error("type", message, node.where, "compare it with something of the type you mean")
    if types:
        return words.enum_value(r, node, types[0], name)
    if words.could_be_card(node) and words.kind_named(r, name):
        return words.card_named(r, node)
    raise _unknown(r, node, names, expected)


def _unknown(r: Resolver, node: Node, names: Names, expected: Type | None) -> RulesError:
    name, tree = node.text, r.tree
    holder = next((each.holder for each, _ in r.variables.get(name, ())), None)
    holder = tree.zones[name].holder if name in tree.zones else holder
    if holder or name in tree.columns:
        whose = "me" if holder and holder.form == "player" else "c"
        return error("name", f"whose `{name}` is meant?", node.where, f"write `{whose}.{name}`")
    if name in _SEVERAL or name in tree.enums:
        fix = f"range over it, as in `some x in {name} where …`"
        return error("type", f"`{name}` is several things, not one", node.where, fix)
    if name == "none":
        fix = "compare it with a card, player or value"
        return error("type", "it is not clear what there is `none` of", node.where, fix)
    if name in _SAID_OTHERWISE:
        return error("name", f"unknown name `{name}`", node.where, _SAID_OTHERWISE[name])
    if name == "this":
        fix = "name the card: `this` is for phrases and `cards may`"
        return error("name", "there is no `this` here", node.where, fix)
    if item := tree.definitions.get(name):
        fix = f"write `could {name}`" if item.kind == "action" else "only a term has a value"
        return error("type", f"the {item.kind} `{name}` has no value", node.where, fix)
    known = [*names.known, *_WORDS, *_SEVERAL, *tree.settings, *tree.zones, *tree.seats]
    known += [*tree.enums, *r.variables, *(each.name for each in tree.of_kind("term", "ambiguity"))]
    known += [value for type in r.worded for value in type.values]
    known += [card.name.replace(" ", "_") for card in tree.cards]
    if expected and expected.form == "enum":
        fix = did_you_mean(name, expected.values, f"use one of {', '.join(expected.values)}")
    else:
        fix = did_you_mean(name, known, "declare it, or name it in the rule's pattern")
    return error("name", f"unknown name `{name}`", node.where, fix)


def called(r: Resolver, node: Node, names: Names) -> t.Expression:
    word = node.parts[0] if node.parts else node
    name = word.text

    def function(result: Type, *wanted: tuple[str, Type]) -> t.Expression:
        return t.Function(node, result, name, r.arguments(node, names, wanted))

    if term := r.book.subject(name, "term"):
        given = r.passed(node, names, term)
        return t.Call(node, attributes.result_of(term), term, given)
    if name in r.families:
        return attributes.of_family(r, node, names)
    if name in ("min", "max", "abs"):
        count = max(2, sum(part is not None for part in node.parts[1].parts))
        return function(NUMBER, *[("n", NUMBER)] * (1 if name == "abs" else count))
    if name in ("next", "previous", "seat"):
        return function(MAYBE_PLAYER, ("n", NUMBER) if name == "seat" else ("p", PLAYER))
    if name == "distance":
        return _distance(r, node, names)
    if enum := r.tree.enums.get(name):
        r.use(word, r.symbol("enum", name))
        flat = r.tree.widths.get(name, len(enum.values)) == len(enum.values)
        wanted = ["n"] if flat else ["column", "row"]
        return function(replace(enum, optional=True), *((each, NUMBER) for each in wanted))
    if item := r.tree.definitions.get(name):
        fix = f"write `could {node.line}`" if item.kind == "action" else "only a term has a value"
        raise error("type", f"the {item.kind} `{name}` has no value", word.where, fix)
    known = [*_FUNCTIONS, *(item.name for item in r.tree.of_kind("term"))]
    fix = did_you_mean(name, known, f"declare it: `term {name}(…): flag`")
    raise error("name", f"there is no term called `{name}`", word.where, fix)


def alike(
    r: Resolver, left: Node, right: Node, names: Names, expected: Type | None = None
) -> tuple[t.Expression, t.Expression]:
    """Two values of one type. A word such as `none` takes its type from the other side."""
    if expected is None and words.needs_a_type(r, left, names):
        other = r.value(right, names)
        one = r.value(left, names, other.type)
    else:
        one = r.value(left, names, expected)
        other = r.value(right, names, one.type)
    if {one.type.form, other.type.form} == {"card", "kind"}:
        return converted(one, CARD, left), converted(other, CARD, right)
    return one, converted(other, one.type, right)


def _distance(r: Resolver, node: Node, names: Names) -> t.Expression:
    given = [part for part in node.parts[1].parts if part]
    pair = alike(r, given[0], given[1], names) if len(given) == 2 else None
    if pair is None or pair[0].type.form != "enum":
        fix = "give it two places of a `row` or `grid`"
        raise error("type", "`distance` is between two places", node.where, fix)
    return t.Function(node, NUMBER, "distance", pair)
