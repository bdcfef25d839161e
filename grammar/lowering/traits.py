"""`c is dash`: the many things that a card, player or place can be said to be or have."""

from __future__ import annotations

from collections.abc import Iterator

from ..core import Expr
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import Type
from . import attributes, cards, domains, expressions, names
from . import build as b
from .context import Context
from .values import Env, Value, described


def tested(ctx: Context, subject: Value, trait: Node, env: Env) -> Expr:
    """`trait` is an `is_so` or `is_not` node."""
    holds = _is(ctx, subject, trait.parts[0], env)
    return holds if trait.kind == "is_so" else b.not_(holds)


def _is(ctx: Context, subject: Value, word: Node, env: Env) -> Expr:
    if subject.form == "cards" and names.could_be_card(word) and word.text not in env.names:
        fix = f"write `{word.text} in …`"
        raise error("type", "a zone is not one of its cards", word.where, fix)
    if word.kind == "NAME" and word.text not in env.names:
        if subject.form == "cards" and word.text == "empty":
            return b.not_(domains.occupied(ctx, subject))
        if fixed := names.fixed(ctx, word, subject.type):
            return expressions.equal(subject, fixed, word)
        found = attributes.attribute(ctx, subject, word, env)
        if found and found.form in ("flag", "ability"):
            return found.expr if found.form == "flag" else found.exists
        if (holds := marked(ctx, subject, word.text, word)) is not None:
            return holds
        if found and found.form == "cards":
            return domains.occupied(ctx, found)
        if found and found.form != subject.form:
            test = "> 0" if found.form == "number" else "!= none"
            fix = f"compare it, as in `x.{word.text} {test}`"
            raise error(
                "type", f"`{word.text}` is {described(found.type)}, not a flag", word.where, fix
            )
        if subject.form in ("card", "kind") and word.text not in ("cause", "none"):
            _insist_on_a_name(ctx, subject, word)
    other = expressions.value(ctx, word, env, subject.type)
    if other.form == "enum" and subject.type.name != other.type.name:
        tests = [
            test for type, test in _bearers(ctx, subject, other) if type.name == other.type.name
        ]
        if len(tests) == 1:
            return tests[0]
    return expressions.equal(subject, other, word)


def _insist_on_a_name(ctx: Context, subject: Value, word: Node) -> None:
    name = word.text
    if not (ctx.variable(name) or ctx.book.subject(name, "term") or cards.kind_named(ctx, name)):
        known = [*known_traits(ctx, subject), *attributes.known_attributes(ctx, subject)]
        fix = did_you_mean(name, known, "declare it as a keyword, a flag or a term")
        raise error("name", f"nothing says what it is for a card to be `{name}`", word.where, fix)


def _bearers(ctx: Context, subject: Value, sought: Value) -> Iterator[tuple[Type, Expr]]:
    """Each column or variable of the subject that holds an enum, and whether it has that value."""
    if subject.form in ("card", "kind"):
        for column in ctx.columns.values():
            if column.type.form == "set":
                index = b.add(b.mul(subject.expr, len(column.type.values)), sought.expr)
                if column.type.name == sought.type.name:
                    yield column.type, b.and_(sought.exists, b.load(column.array, index))
            elif column.type.form == "enum":
                same = b.eq(b.load(column.array, subject.expr), sought.expr)
                yield column.type, b.and_(sought.exists, same)
    variables = attributes.variables_of(ctx, subject)
    for name in dict.fromkeys(v.name for v in variables if v.type.form == "enum"):
        held = attributes.stored(attributes.cells(ctx, subject, name))
        yield held.type, b.and_(sought.exists, b.eq(held.expr, sought.expr))


def marked(ctx: Context, subject: Value, name: str, word: Node) -> Expr | None:
    """Whether the subject has the flag, keyword, type or card name; None if it is none of those."""
    is_card = subject.form in ("card", "kind")
    if (found := attributes.cells(ctx, subject, name)) and found[0].variable.type.form == "flag":
        return attributes.stored(found).expr
    if is_card and name in ctx.columns and ctx.columns[name].type.form == "flag":
        return b.load(ctx.columns[name].array, subject.expr)
    tests = [
        test
        for enum in ctx.enums.values()
        if name in enum.values
        for type, test in _bearers(ctx, subject, Value(enum, (b.lift(enum.values.index(name)),)))
        if type.name == enum.name
    ]
    if len(tests) > 1:
        fix = f"say which, as in `c.colour = {name}`"
        raise error("type", f"more than one thing about it can be `{name}`", word.where, fix)
    if tests:
        return tests[0]
    kind = cards.kind_named(ctx, name) if is_card and names.could_be_card(word) else None
    return None if kind is None else b.eq(subject.expr, kind)


def implied_by_name(ctx: Context, subject: Value, word: Node) -> Expr | None:
    """The test that a binder's name stands for, singular or plural."""
    name = word.text
    if subject.form in ("card", "kind", "player"):
        stems = [name, *(name.removesuffix(end) for end in ("s", "es") if name.endswith(end))]
        for stem in stems + [f"{name[:-3]}y"] * name.endswith("ies"):
            if (holds := marked(ctx, subject, stem, word)) is not None:
                return holds
    return None


def known_traits(ctx: Context, subject: Value) -> list[str]:
    types = {each.name: each.type for each in attributes.variables_of(ctx, subject)}
    types |= {name: column.type for name, column in ctx.columns.items()}
    known = [value for type in types.values() if type.name for value in type.values]
    known += [name for name, type in types.items() if type.form == "flag"]
    return known + [card.name.replace(" ", "_") for card in ctx.cards]
