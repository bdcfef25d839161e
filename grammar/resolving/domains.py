"""What stands after `in`, and the binders that range over it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import tree as t
from ..declared import GAME
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import CARD, CARDS, KIND, NUMBER, PLAYER
from . import traits
from .context import Names, Resolver, mistyped

_PLAIN_NAMES = ("card", "cards", "player", "players", "seat", "seats", "opponent", "opponents")


def domain(r: Resolver, node: Node, names: Names) -> t.Domain:
    if node.kind == "several":
        parts = tuple(domain(r, part, names) for part in node.parts)
        type = parts[0].type
        for part in parts:
            if (part.type.form, part.type.name) != (type.form, type.name):
                raise mistyped(node, part.type, type)
        return t.Several(node, type, parts)
    if node.kind == "span":
        return t.Span(node, NUMBER, r.number(node.parts[0], names), r.number(node.parts[1], names))
    if holders := _holders(r, node, names):
        return holders
    word = node.parts[1] if node.kind == "attribute" else node
    zone = r.tree.zones.get(word.text)
    if zone and node.kind == "attribute":
        holders, whose = _holders(r, node.parts[0], names), zone.holder
        if holders and (whose.form, whose.name) == (holders.type.form, holders.type.name):
            return t.Across(node, CARD, holders, r.use(word, zone))
    if node.kind == "NAME" and node.text not in names:
        if zone and zone.holder != GAME:
            return t.Across(node, CARD, None, r.use(word, zone))
        if node.text == "waiting" and not (
            zone or "waiting" in {*r.variables, *r.tree.definitions}
        ):
            return t.Waiting(node, NUMBER)
        if node.text == "box":
            return t.Box(node, KIND)
    found = r.value(node, names)
    if found.type.form in ("flag", "ability"):
        raise mistyped(node, found.type, CARDS)
    if found.type.form == "cards":
        return t.Within(node, CARD, found)
    return t.Single(node, replace(found.type, optional=False), found)


def _holders(r: Resolver, node: Node, names: Names) -> t.Domain | None:
    """Several players, or the values of an enum."""
    if node.kind == "attribute" and node.parts[1].text == "opponents":
        return t.Opponents(node, PLAYER, r.player(node.parts[0], names))
    if node.kind != "NAME" or node.text in names:
        return None
    if node.text == "opponents":
        return t.Opponents(node, PLAYER, t.Me(node, PLAYER))
    if node.text in ("players", "seats"):
        return t.Seats(node, PLAYER, node.text == "seats")
    if node.text not in r.tree.enums:
        return None
    r.use(node, r.symbol("enum", node.text))
    return t.Values(node, r.tree.enums[node.text])


def binder(
    r: Resolver,
    node: Node,
    names: Names,
    users: Sequence[Node | None] | None = None,
    may_group: bool = False,
) -> tuple[t.Binder, Names]:
    """Given the code that may use its name, a name with no use must filter."""
    mark, word, written, where = node.parts
    group = bool(mark) and mark.text == "group"
    if group and not may_group:
        fix = "only an action's parameter or a `choose` can be a group"
        raise error("syntax", "a group cannot stand here", node.where, fix)
    over = domain(r, written, names)
    if group and not isinstance(over, t.Within):
        fix = "name one zone of one holder, such as `me.hand`"
        raise error("type", "a group is picked from a single zone", written.where, fix)
    name = r.name(word, over.type, over)
    implied = traits.implied_by_name(r, name, word)
    if users is not None and over.type.form in ("card", "kind") and len(word.text) > 2:
        used = any(word.text in each.names() for each in (where, *users) if each)
        if not (used or implied or word.text in _PLAIN_NAMES):
            otherwise = f"write `c in …`, or `c in … where c is {word.text}` for a term"
            known = traits.known_traits(r, t.Local(word, name.type, name))
            message = f"`{word.text}` is no keyword, flag or type, so it would stand for any card"
            raise error("name", message, word.where, did_you_mean(word.text, known, otherwise))
    other = _oneself(node, name, names) if mark and not group else None
    condition = r.when(where, replace(names.bind(name), may_spend=False))
    made = t.Binder(node, name, over, other, implied, condition, group)
    if group:  # in the condition the name is one card, and after it all that are picked
        name = r.name(word, CARDS, over)
    return made, names.bind(name)


def _oneself(node: Node, like: t.Name, names: Names) -> t.Expression:
    mark = node.parts[0]
    if like.type.form == "player":
        return t.Me(mark, PLAYER)
    at_hand = [each for each in names.known.values() if each.type.form == "card"]
    if like.type.form == "card" and ("this" in names or len(at_hand) == 1):
        return t.Local(mark, CARD, names.known.get("this") or at_hand[0])
    fix = f"leave out `other`, and add `where {like.name} != …`"
    raise error("name", "it is not clear what `other` leaves out", node.where, fix)
