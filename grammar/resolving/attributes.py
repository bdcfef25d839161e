"""`p.health`, `c.cost`, `me.hand`: what a value has."""

from __future__ import annotations

from dataclasses import replace

from .. import tree as t
from ..declared import GAME, Holder
from ..errors import RulesError, did_you_mean, error
from ..syntax import Node
from ..types import CARD, CARDS, KIND, MAYBE_PLAYER, NUMBER, Type, described
from . import words
from .context import Names, Resolver, converted

_BUILT_IN = {
    "player": ("seat", "opponent", "opponents"),
    "card": ("owner", "original_owner", "host", "place", "name", "copies"),
    "enum": ("index", "row", "column"),
}


def form_of(type: Type) -> str:
    return "card" if type.form == "kind" else type.form


def holds(holder: Holder, owner: t.Expression | None) -> bool:
    if owner is None:
        return holder == GAME
    form = form_of(owner.type)
    return holder.form == form and (form != "enum" or holder.name == owner.type.name)


def variables_of(r: Resolver, owner: t.Expression) -> dict[str, t.State]:
    return {
        name: each
        for name, found in r.variables.items()
        for each, _ in reversed(found)
        if holds(each.holder, owner)
    }


def variable(
    r: Resolver, owner: t.Expression | None, name: str, node: Node, word: Node
) -> t.Read | None:
    for state, member in r.variables.get(name, ()):
        if holds(state.holder, owner):
            index = None
            if state.family and member is not None:
                index = t.Constant(word, state.family, member, state.family.values[member])
            return t.Read(node, state.type, owner, r.use(word, state), index)
    return None


def of_family(r: Resolver, node: Node, names: Names) -> t.Read:
    """`p.stock(wood)`, or the game's `supply(wood)`."""
    *whose, word, _ = node.parts
    owner = r.value(whose[0], names) if whose else None
    if word.text not in r.families:
        otherwise = f"for a term, write `{word.text}(…)` with all its arguments"
        fix = did_you_mean(word.text, r.families, otherwise)
        raise error("name", f"`{word.text}` is not kept for each value of an enum", word.where, fix)
    for state in r.families[word.text]:
        if state.family and holds(state.holder, owner):
            wanted = [(state.family.name.lower(), state.family)]
            (index,) = r.arguments(replace(node, parts=node.parts[-2:]), names, wanted)
            return t.Read(node, state.type, owner, r.use(word, state), index)
    fix = f"say whose, as in `me.{word.text}(…)`"
    raise error("name", f"`{word.text}` belongs to something else", word.where, fix)


def read(r: Resolver, owner: t.Expression, node: Node) -> t.Expression:
    word: Node = node.parts[1]
    found = None if word.kind == "STRING" else attribute(r, owner, node, word)
    if found is None and words.could_be_card(word) and owner.type.form in ("player", "cards"):
        found = t.FirstCopy(node, CARD, owner, words.card_named(r, word))
    if found is None:
        raise _lacks(r, owner, node)
    return found


def attribute(r: Resolver, owner: t.Expression, node: Node, word: Node) -> t.Expression | None:
    name, form = word.text, form_of(owner.type)
    if found := variable(r, owner, name, node, word):
        return found
    if (zone := r.tree.zones.get(name)) and holds(zone.holder, owner):
        return t.ZoneOf(node, CARDS, owner, r.use(word, zone))
    if form == "card" and (column := r.tree.columns.get(name)):
        if column.type.form == "set":
            fix = f"ask about one of them, as in `c is {column.type.values[0]}`"
            raise error("type", f"`{name}` holds several values", word.where, fix)
        return t.Printed(node, column.type, owner, r.use(word, column))
    if term := r.book.subject(name, "term"):
        wanted = [each.type for each in r.sound(term).parameters]
        if [(type.form, type.name) for type in wanted] == [(form, owner.type.name)]:
            given = converted(owner, wanted[0], word)
            term.parameters[0].origins += [given] * (not r.tree.sealed)
            return t.Call(node, result_of(term), r.use(word, term), (given,))
    return _built_in(r, owner, node, word)


def result_of(term: t.Definition) -> Type:
    assert term.result
    return replace(term.result, optional=term.result.form in ("player", "enum"))


def _built_in(r: Resolver, owner: t.Expression, node: Node, word: Node) -> t.Expression | None:
    name = word.text
    if name not in _BUILT_IN.get(form_of(owner.type), ()) or name == "opponents":
        return None
    if name == "opponent":
        return words.opponent_of(r, owner, node, word)
    if name == "place":
        held = [zone.holder.name for zone in r.tree.zones.values() if zone.holder.form == "enum"]
        if not held:
            return None
        return t.Property(node, replace(r.tree.enums[held[0]], optional=True), owner, name)
    types = {"owner": MAYBE_PLAYER, "original_owner": MAYBE_PLAYER, "host": CARD, "name": KIND}
    if name == "original_owner" and not r.tree.keeps_origins:  # only a question can get here
        message = "no rule of this game asks who brought a card, so that is not kept"
        raise error("name", message, word.where, "ask for its `owner`")
    return t.Property(node, types.get(name, NUMBER), owner, name)


def known_attributes(r: Resolver, owner: t.Expression) -> list[str]:
    form, known = form_of(owner.type), list(variables_of(r, owner))
    known += [name for name, zone in r.tree.zones.items() if holds(zone.holder, owner)]
    known += [*r.tree.columns] * (form == "card")
    for term in r.tree.of_kind("term"):
        known += [term.name] * ([each.type.form for each in term.parameters] == [form])
    return [*known, *_BUILT_IN.get(form, ())]


def _lacks(r: Resolver, owner: t.Expression, node: Node) -> RulesError:
    word, known = node.parts[1], known_attributes(r, owner)
    if owner.type.form == "player" and word.text == "opponents":
        fix = f"range over them, as in `some q in {node.line}`"
        return error("type", f"`{node.line}` is several players, not one", word.where, fix)
    if word.text in r.families and (family := r.families[word.text][0].family):
        fix = f"write `{node.line}({family.values[0]})`"
        return error("type", f"which `{word.text}` is meant?", word.where, fix)
    fix = did_you_mean(word.text, known, f"it has {', '.join(known)}" if known else "")
    message = f"`{node.parts[0].line}` is {described(owner.type)}, which has no `{word.text}`"
    return error("name", message, word.where, fix or "only players, cards and places have things")
