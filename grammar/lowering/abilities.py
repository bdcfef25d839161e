"""Runs a card's ability: the statements of its phrases, with their blanks filled in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .. import core
from .. import tree as t
from ..core import Const, Expr, Role, Statement
from ..types import CARD
from . import build as b
from . import tickets, values
from .context import Context
from .values import Env, Frame, Value


def resolve(ctx: Context, node: t.Resolve, env: Env) -> list[Statement]:
    code: list[Statement] = []
    ability, this = ctx.value(node.ability, env), ctx.pinned(ctx.value(node.this, env), code)

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        which, card = given
        steps = unwritten_card(ctx, card, Env(subject="ability"))
        for use, numbers in _shared_uses(ctx.tree.abilities, which.abilities):
            steps += b.when(b.among(which.expr, numbers), run(ctx, use, card, env))
        return steps, b.NO

    return [*code, core.Do(ctx.call("ability", env.manner, [ability, this], build))]


def _shared_uses(
    abilities: Sequence[Sequence[t.Use]], numbers: Iterable[int]
) -> list[tuple[t.Use, list[int]]]:
    """Each first sentence with the abilities that open with it, then each second one, and so on.

    The code then grows with the number of wordings, and not with the number of cards.
    """
    shared: dict[tuple[int, object], tuple[t.Use, list[int]]] = {}
    for number in numbers:
        for place, use in enumerate(abilities[number]):
            sentence = use.phrase, *sorted(use.fillings.items())
            shared.setdefault((place, sentence), (use, []))[1].append(number)
    return [shared[key] for key in sorted(shared, key=lambda key: key[0])]


def unwritten_card(ctx: Context, card: Value, env: Env) -> list[Statement]:
    kinds = [each.kind for each in ctx.cards if each.todo]
    return b.when(b.among(card.expr, kinds), [_unwritten(ctx, card, env, "")]) if kinds else []


def _unwritten(ctx: Context, card: Value, env: Env, rule: str) -> Statement:
    frame, text = Frame(("card",), (CARD,), card.parts), "this card is not written yet"
    return ctx.mark(Role.FAULT, env, rule, text=text, frame=frame, fault="todo")


def run(ctx: Context, use: t.Use, card: Value, outer: Env) -> list[Statement]:
    phrase = use.phrase
    if phrase is None or phrase.rule.todo:
        return [_unwritten(ctx, card, Env(subject="ability"), phrase.name if phrase else "")]
    ctx.used.add(phrase)
    given = {p.name: values.constant(p.type, use.fillings[p.name]) for p in phrase.parameters[1:]}
    env = replace(
        outer,
        names={**given, "this": card},
        rule=phrase.name,
        subject=phrase.name,
        frame=Frame(("this",), (CARD,), card.parts),
        cause=card,
    )
    if phrase.in_force and not phrase.body:
        return []
    body = tickets.followed(ctx, phrase.parameters[:1], env, lambda e: ctx.block(phrase.body, e))
    return ctx.spoken(env, body)


def printable(ctx: Context) -> tuple[Expr, ...] | None:
    """For each blank card, whether its table cells make a card that `cards may` allows."""
    if ctx.tree.printable is None:
        return None
    abilities, clauses = ctx.tree.printable

    def allowed(kind: Expr) -> Expr:
        env = Env({"this": values.unplaced(kind)})
        tests = [
            b.among(b.load(ctx.columns[name].array, kind), [0, *numbers])
            for name, numbers in abilities.items()
        ]
        for clause in clauses:
            needed = b.and_(*(ctx.flag(each, env) for each in clause.conditions))
            tests.append(b.or_(b.not_(ctx.flag(clause.when, env)), needed))
        return b.and_(*tests)

    return tuple(allowed(Const(card.kind)) for card in ctx.cards if card.origin == "blank")
