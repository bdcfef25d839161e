"""Runs a card's ability: the statements of its phrases, with their blanks filled in."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from ..core import Const, Expr, Role, Statement
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import CARD, KIND, Type
from . import build as b
from . import cards, expressions, statements, values
from .book import Item
from .context import Context
from .values import NO_CARD, Env, Frame, Value
from .wordings import Ability, Hole


def resolve(ctx: Context, node: Node, env: Env) -> list[Statement]:
    (written,) = node.parts
    code: list[Statement] = []
    this = env.names.get("this", env.cause)
    ability = expressions.typed(ctx, written, env, Type("ability"))
    if written.kind == "attribute":
        this = ctx.pinned(expressions.card(ctx, written.parts[0], env), code)

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        which, card = given
        steps = unwritten_card(ctx, card, Env(subject="ability"))
        for number in which.abilities:
            steps += b.when(
                b.eq(which.expr, number), _run(ctx, ctx.abilities.meanings[number], card, env)
            )
        return steps, b.NO

    return [*code, core.Do(ctx.call("ability", env.manner, [ability, this], build))]


def unwritten_card(ctx: Context, card: Value, env: Env) -> list[Statement]:
    kinds = [each.kind for each in ctx.cards if each.todo]
    return b.when(b.among(card.expr, kinds), [_unwritten(ctx, card, env, "")]) if kinds else []


def _unwritten(ctx: Context, card: Value, env: Env, rule: str) -> Statement:
    frame = Frame(("card",), (CARD,), card.parts)
    return ctx.mark(
        Role.FAULT, env, rule, text="this card is not written yet", frame=frame, fault="todo"
    )


def _run(ctx: Context, ability: Ability, card: Value, outer: Env) -> list[Statement]:
    code: list[Statement] = []
    for use in ability:
        if use.phrase is None or use.phrase.rule.todo:
            code.append(
                _unwritten(ctx, card, Env(subject="ability"), use.phrase.name if use.phrase else "")
            )
        else:
            given = {hole.name: _filling(ctx, hole, value) for hole, value in use.arguments}
            code += _phrase(ctx, use.phrase, given, card, outer)
    return code


def _filling(ctx: Context, hole: Hole, filled: int | Ability) -> Value:
    if not isinstance(filled, int):
        number = ctx.abilities.inner_number(filled)
        return Value(Type("ability"), (Const(number),), abilities=(number,))
    if hole.form == "number":
        return values.number(filled, 0, 0)
    return Value(KIND if hole.form == "card" else ctx.enums[hole.form], (Const(filled),))


def _phrase(
    ctx: Context, phrase: Item, given: dict[str, Value], card: Value, outer: Env
) -> list[Statement]:
    ctx.once(("used", phrase), lambda: True)
    env = replace(
        outer,
        names={**given, "this": card},
        rule=phrase.name,
        subject=phrase.name,
        frame=Frame(("this",), (CARD,), card.parts),
        cause=card,
        may_wait=False,
    )
    return ctx.spoken(env, statements.block(ctx, phrase.body, env))


def check_unused(ctx: Context, phrase: Item) -> None:
    """A phrase that no card has is still held to the language."""
    if not ctx.made(("used", phrase)):
        holes = ctx.abilities.holes.get(phrase, [])
        given = {
            hole.name: _filling(
                ctx, hole, () if hole.form == "ability" else int(hole.form == "number")
            )
            for hole in holes
        }
        _phrase(ctx, phrase, given, expressions.example(ctx, CARD) if ctx.zones else NO_CARD, Env())


def printable(ctx: Context) -> tuple[Expr, ...] | None:
    """For each blank card, whether its table cells make a card that `cards may` allows."""
    declarations = ctx.book.declared("cards_may")
    if not declarations:
        return None
    lines = [line for each in declarations for line in each.node.each("may_do", "needs")]
    columns = [name for name, column in ctx.columns.items() if column.type.form == "ability"]
    for word in (line.parts[0] for line in lines if line.kind == "may_do"):
        if word.text not in columns:
            fix = did_you_mean(word.text, columns, f"declare the column `{word.text}: ability`")
            raise error("name", f"cards have no ability called `{word.text}`", word.where, fix)

    def allowed(kind: Expr) -> Expr:
        env = Env({"this": values.unplaced(kind)})
        tests = [
            b.among(
                b.load(ctx.columns[name].array, kind), [0, *cards.printable_abilities(ctx, name)]
            )
            for name in columns
        ]
        for conditions, when in (line.parts for line in lines if line.kind == "needs"):
            needed = b.and_(*(expressions.flag(ctx, each, env) for each in conditions.parts))
            tests.append(b.or_(b.not_(expressions.flag(ctx, when, env)), needed))
        return b.and_(*tests)

    allowed(ctx.local())  # its errors are reported whether or not there are blanks
    return tuple(allowed(Const(card.kind)) for card in ctx.cards if card.origin == "blank")
