"""`c is dash`: the many things that a card, player or place can be said to be or have."""

from __future__ import annotations

from dataclasses import replace

from .. import tree as t
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import FLAG, Type, described
from . import attributes, words
from .context import Names, Resolver, comparable


def tested(
    r: Resolver, subject: t.Expression, trait: Node, names: Names, node: Node
) -> t.Expression:
    """`trait` is an `is_so` or `is_not` node, within `node`."""
    holds = _is(r, subject, trait.parts[0], names, node)
    if trait.kind == "is_so":
        return holds
    if isinstance(holds, t.Compare):
        return replace(holds, sign="!=")
    return holds.operand if isinstance(holds, t.Not) else t.Not(node, FLAG, holds)


def _is(r: Resolver, subject: t.Expression, word: Node, names: Names, node: Node) -> t.Expression:
    form = subject.type.form
    if form == "cards" and words.could_be_card(word) and word.text not in names:
        fix = f"write `{word.text} in …`"
        raise error("type", "a zone is not one of its cards", word.where, fix)
    if word.kind == "NAME" and word.text not in names:
        if form == "cards" and word.text == "empty":
            return t.Not(node, FLAG, t.Filled(node, FLAG, subject))
        if fixed := words.fixed(r, word, subject.type):
            return _same(subject, fixed, node)
        found = attributes.attribute(r, subject, node, word)
        if found and found.type.form in ("flag", "ability"):
            return found if found.type.form == "flag" else t.Filled(node, FLAG, found)
        if holds := _marked(r, subject, word.text, word, node):
            return holds
        if found and found.type.form == "cards":
            return t.Filled(node, FLAG, found)
        if found and found.type.form != form:
            test = "> 0" if found.type.form == "number" else "!= none"
            message = f"`{word.text}` is {described(found.type)}, not a flag"
            raise error("type", message, word.where, f"compare it, as in `x.{word.text} {test}`")
        if form in ("card", "kind") and word.text not in ("cause", "none"):
            _insist_on_a_name(r, subject, word)
    other = r.value(word, names, subject.type)
    if other.type.form == "enum" and subject.type.name != other.type.name:
        bearers = _bearers(r, subject, other.type)
        if len(bearers) == 1:
            return t.Has(node, FLAG, subject, bearers[0], other)
    return _same(subject, other, node)


def _same(subject: t.Expression, other: t.Expression, node: Node) -> t.Expression:
    comparable(subject.type, other.type, other.source)
    return t.Compare(node, FLAG, "=", subject, other)


def _insist_on_a_name(r: Resolver, subject: t.Expression, word: Node) -> None:
    name = word.text
    of_game = attributes.variable(r, None, name, word, word)
    if not (of_game or r.book.subject(name, "term") or words.kind_named(r, name)):
        known = [*known_traits(r, subject), *attributes.known_attributes(r, subject)]
        fix = did_you_mean(name, known, "declare it as a keyword, a flag or a term")
        raise error("name", f"nothing says what it is for a card to be `{name}`", word.where, fix)


def _bearers(r: Resolver, subject: t.Expression, enum: Type) -> list[t.Heading | t.State]:
    """Each column or variable of the subject that holds values of that enum."""
    found: list[t.Heading | t.State] = []
    if subject.type.form in ("card", "kind"):
        found += r.tree.columns.values()
    found += [each for each in attributes.variables_of(r, subject).values() if not each.family]
    return [each for each in found if each.type.name == enum.name]


def _marked(
    r: Resolver, subject: t.Expression, name: str, word: Node, node: Node
) -> t.Expression | None:
    """Whether the subject has the flag, keyword, type or card name; None if it is none of those."""
    is_card, column = subject.type.form in ("card", "kind"), r.tree.columns.get(name)
    flags = [each for each, _ in r.variables.get(name, ()) if each.type.form == "flag"]
    if any(attributes.holds(each.holder, subject) for each in flags):
        return attributes.variable(r, subject, name, node, word)
    if is_card and column and column.type.form == "flag":
        return t.Printed(node, FLAG, subject, r.use(word, column))
    tests = [
        t.Has(node, FLAG, subject, bearer, words.enum_value(r, word, enum, name))
        for enum in r.tree.enums.values()
        if name in enum.values
        for bearer in _bearers(r, subject, enum)
    ]
    if len(tests) > 1:
        fix = f"say which, as in `c.colour = {name}`"
        raise error("type", f"more than one thing about it can be `{name}`", word.where, fix)
    if tests:
        return tests[0]
    if is_card and words.could_be_card(word) and words.kind_named(r, name):
        return t.Compare(node, FLAG, "=", subject, words.card_named(r, word, name))
    return None


def implied_by_name(r: Resolver, local: t.Name, word: Node) -> t.Expression | None:
    """The test that a binder's name stands for, singular or plural."""
    name, subject = word.text, t.Local(word, local.type, local)
    if local.type.form in ("card", "kind", "player"):
        stems = [name, *(name.removesuffix(end) for end in ("s", "es") if name.endswith(end))]
        for stem in stems + [f"{name[:-3]}y"] * name.endswith("ies"):
            if holds := _marked(r, subject, stem, word, word):
                return holds
    return None


def known_traits(r: Resolver, subject: t.Expression) -> list[str]:
    types = {name: each.type for name, each in attributes.variables_of(r, subject).items()}
    types |= {name: column.type for name, column in r.tree.columns.items()}
    known = [value for type in types.values() if type.name for value in type.values]
    known += [name for name, type in types.items() if type.form == "flag"]
    return known + [card.name.replace(" ", "_") for card in r.tree.cards]
