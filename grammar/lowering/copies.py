"""Telling one copy of a card from another in a pile, which only counts them."""

from __future__ import annotations

from dataclasses import replace

from ..core import Expr
from ..syntax import Node
from . import build as b
from . import zones
from .values import Env, Value


def left_out(binder: Node, env: Env) -> tuple[list[Value], Node]:
    """The cards that `d in Z where d != c and …` leaves out, and the binder without those tests."""
    mark, name, source, where = binder.parts
    if where is None:
        return [], binder
    cards, kept = dict[str, Value](), []
    for test in where.parts if where.kind == "conjunction" else (where,):
        others = _told_apart(test)
        others = others - {name.text} if name.text in others else set()
        card = env.names.get(min(others)) if others else None
        if card and card.form == "card" and card.zones:
            cards[min(others)] = card
        else:
            kept.append(test)
    if not cards:
        return [], binder
    rest = replace(where, kind="conjunction", parts=tuple(kept))
    return list(cards.values()), replace(binder, parts=(mark, name, source, rest))


def has_gone(written: Node, env: Env) -> bool:
    """A name does not follow its card, and must not come to stand for another copy."""
    return written.kind == "NAME" and env.names.get(written.text) in env.gone


def _told_apart(test: Node) -> set[str]:
    """The two names of `c != d` or `c is not d`."""
    if test.kind == "compare" and test.parts[1].text in ("!=", "\u2260"):
        pair = test.parts[0], test.parts[2]
    elif test.kind == "tested" and test.parts[1].kind == "is_not":
        pair = test.parts[0], test.parts[1].parts[0]
    else:
        return set()
    return {each.text for each in pair} if all(each.kind == "NAME" for each in pair) else set()


def enough_for_both(test: Node, env: Env) -> Expr:
    """Where it tells two of an action's arguments apart: whether a pile has a copy for each."""
    pair = [env.names.get(name) for name in sorted(_told_apart(test))]
    cards = [card for card in pair if card and card.form == "card" and card in env.arguments]
    return enough(cards[0], env) if len(cards) == 2 else b.NO


def enough(card: Value, env: Env) -> Expr:
    """Whether the card is in a pile, with a copy there for each argument that is like it."""
    kind, _, holder = card.parts
    alike = [each for each in env.arguments if each.form == "card"]
    wanted = b.total(b.and_(*map(b.eq, each.parts, card.parts)) for each in alike)
    return b.or_(
        *(
            b.and_(
                card.is_in(zone),
                b.le(wanted, b.load(zone.array, zones.pile_index(zone, holder, kind))),
            )
            for zone in card.zones
            if zone.form == "pile"
        )
    )
