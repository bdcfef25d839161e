"""Words that stand for one fixed value: `yes`, `none`, a seat, an enum's value, a card's name."""

from __future__ import annotations

import re
from dataclasses import replace

from .. import tree as t
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import FLAG, KIND, NONE, PLAYER, Type
from .context import Names, Resolver


def spelling(name: str) -> str:
    """What is left of a card's name for comparing: `Big_Imp` is "Big Imp"."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def kind_named(r: Resolver, name: str) -> int | None:
    return r.kinds.get(name) or r.kinds.get(spelling(name))


def could_be_card(node: Node) -> bool:
    return node.kind == "STRING" or (node.kind == "NAME" and not node.text[0].islower())


def card_named(r: Resolver, node: Node, name: str = "") -> t.Constant:
    kind, cards = kind_named(r, name or node.string), r.tree.cards
    if kind is None:
        fix = did_you_mean(node.string, [card.name for card in cards], "add it to the cards")
        raise error("name", f"there is no card called {node.text}", node.where, fix)
    card = cards[kind - 1]
    return t.Constant(node, KIND, kind, card.name, r.use(node, r.symbol("card", card.name)))


def enum_value(r: Resolver, node: Node, type: Type, name: str) -> t.Constant:
    symbol = r.use(node, r.symbol("value", name, within=type.name))
    plain = Type("enum", type.name, type.values)
    return t.Constant(node, plain, type.values.index(name), name, symbol)


def fixed(r: Resolver, node: Node, type: Type | None) -> t.Constant | None:
    """The value of that type that a word stands for, if there is one."""
    name = node.text
    if type and name == "none" and type.form in ("player", "enum"):
        return t.Constant(node, replace(type, optional=True), NONE, name)
    if type and name == "none" and type.form in ("card", "kind", "ability"):
        return t.Constant(node, type, 0, name)
    if type and type.form == "enum" and name in type.values:
        return enum_value(r, node, type, name)
    if name in ("yes", "no"):
        return t.Constant(node, FLAG, int(name == "yes"), name)
    if name in r.tree.seats:
        seat = r.use(node, r.symbol("seat", name))
        return t.Constant(node, PLAYER, r.tree.seats.index(name), name, seat)
    return None


def needs_a_type(r: Resolver, node: Node, names: Names) -> bool:
    if node.kind != "NAME" or node.text in names:
        return False
    return node.text == "none" or any(node.text in type.values for type in r.worded)


def opponent_of(r: Resolver, who: t.Expression, node: Node, word: Node) -> t.Expression:
    if len(r.tree.seats) != 2:
        message = f"`opponent` needs two seats, and here there are {len(r.tree.seats)}"
        raise error("type", message, word.where, "write `some p in opponents`, or `choose` one")
    return t.Property(node, who.type, who, "opponent")
