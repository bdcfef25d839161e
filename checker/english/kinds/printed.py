"""Questions of what is printed on the cards: a value, a sum, a comparison, the most or least."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Value
from ..meaning import (
    Cards,
    Count,
    Place,
    Quantity,
    UnclearError,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from ..scenes.traits import condition


def compared(expression: str, count: Any) -> Value:
    """The value itself where it is asked for, and otherwise whether it is as stated."""
    if isinstance(count, Count) and count.value is not None:
        return Value(f"({expression}) {count.compare} {count.value}")
    return Value(
        f"{expression} = {count}" if isinstance(count, str) and count != "?" else expression
    )


def total(teller: Teller, cards: Any, column: str, count: Any, extras: Extras) -> Asked:
    extras.take("together")
    column = column or teller.scene.survey.worth().name
    if isinstance(cards, Cards) and cards.plural and not cards.count:
        raise UnclearError
    figures = teller.cast.figures(cards)
    for figure in figures:
        figure.last_use = ("box", "")
    return compared(" + ".join(f"{f.count} * {f.kind}.{column}" for f in figures), count)


def exceeds(teller: Teller, subject: Any, sign: str, column: str, other: Any) -> Asked:
    one, two = (teller.cast.figure(each, fresh=True) for each in (subject, other))
    one.last_use = two.last_use = ("box", "")
    first, second = (f"{f.count} * " * (f.count > 1) + f"{f.kind}.{column}" for f in (one, two))
    return Value(f"{first} {sign} {second}")


def utmost(teller: Teller, what: Quantity, direction: str, extras: Extras) -> Asked:
    """Of the game's cards that have that number printed on them."""
    scene, name, cards = teller.scene, what.measure.name, what.of or Cards()
    where = extras.take("where")
    extras.take("box")
    if what.measure.kind != "column" or not isinstance(cards, Cards) or scene.game.deck_rules:
        raise UnclearError
    place = cards.place or (where.value if where else None)
    if cards.rank not in (None, (direction, name)) or cards.count not in (None, Count(1)):
        raise UnclearError
    if replace(cards, place=None, rank=None) != Cards(
        "", cards.traits, cards.count, cards.article, cards.plural
    ):
        raise UnclearError
    zone = "box" if place is None or place.zone == "box" else _whole_pile(teller, place)
    test = " and ".join(
        filter(None, [condition(cards.traits, ""), f"c.{name} > 0" * _has_blanks(teller, name)])
    )
    word = {"most": "highest", "least": "lowest"}[direction]
    return Value(f"{word} c.{name} for c in {zone}{f' where {test}' * bool(test)}")


def _has_blanks(teller: Teller, column: str) -> bool:
    values = [card.values.get(column) for card in teller.scene.survey.cards]
    return None in values and 0 not in values


def _whole_pile(teller: Teller, place: Place) -> str:
    """The pile that a zone is dealt from stands for it."""
    zones = teller.scene.game.zones
    name = next(
        (
            each
            for each in (place.zone, f"{place.zone}_deck")
            if each in zones and zones[each].shuffled
        ),
        "",
    )
    if not name:
        raise UnclearError
    teller.scene.assumed.append(f"{name} is whole, as before the deal")
    return f"{teller.cast.me}.{name}" if zones[name].holder.form == "player" else name


def different(teller: Teller, cards: Cards, count: Count) -> Asked:
    """How many cards of the game's list are like that, whatever their copies."""
    names = [card.name for card in teller.scene.survey.fitting(cards.traits) if card.copies]
    if teller.scene.game.deck_rules or cards.name:
        raise UnclearError
    teller.scene.assumed.append(f"those cards are {', '.join(names)}")
    return compared(str(len(names)), count)
