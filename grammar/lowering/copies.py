"""Telling one copy of a card from another in a pile, which only counts them."""

from __future__ import annotations

from .. import tree as t
from ..core import Expr
from . import build as b
from . import zones
from .values import Env, Value


def left_out(binder: t.Binder, env: Env) -> tuple[list[Value], list[t.Expression]]:
    """The cards that `d in Z where d != c and …` leaves out, and its other tests."""
    where, name = binder.condition, binder.name.name
    cards, kept = dict[str, Value](), []
    for test in where.operands if isinstance(where, t.And) else filter(None, [where]):
        others = _told_apart(test)
        others = others - {name} if name in others else set()
        card = env.names.get(min(others)) if others else None
        if card and card.form == "card" and card.zones:
            cards[min(others)] = card
        else:
            kept.append(test)
    return list(cards.values()), kept


def _told_apart(test: t.Expression) -> set[str]:
    """The two names of `c != d`."""
    match test:
        case t.Compare(sign="!=", left=t.Local(name=one), right=t.Local(name=other)):
            return {one.name, other.name}
    return set()


def enough_for_both(test: t.Expression, env: Env) -> Expr:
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
