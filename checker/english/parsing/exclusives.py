"""The grammar of "the only ...", which also says what there is not."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ME,
    Cards,
    Clause,
    Place,
    Seat,
)
from .chart import Grammar


def add_exclusives(grammar: Grammar) -> None:
    add = grammar.add
    add("clause", "the only other? <nominal> <located>? is <whereabouts>", _the_only)
    add("clause", "the only other? <side> <nominal> is <cards>", _the_only_of)
    add("clause", "<owner> only other? <nominal> is <located>", _only_there)
    add("whereabouts", "<cards>", lambda cards: cards)
    add("whereabouts", "<possessor>", lambda seat: seat)
    add("possessor", "mine|my_own", ME)
    add("possessor", "<seat> 's", lambda seat: seat if isinstance(seat, Seat) else None)
    add("side", "enemy|opposing", Seat("opponent"))
    add("clause", "<owner> only other? <nominal> <located>? is <cards>", _only_card)


def _only_card(owner: Any, kind: Cards, place: Place | None, cards: Cards) -> Clause | None:
    one = replace(
        cards, place=cards.place or place, traits=cards.traits + kind.traits, sole=kind.traits
    )
    return None if kind.name or kind.clauses else Clause("have", (one,), subject=owner)


def _the_only(kind: Cards, place: Place | None, what: Any) -> Clause | None:
    """ "The only ship in port is mine", or "is Sloop"."""
    if isinstance(what, Cards):
        return _only_card(place.owner, kind, place, what) if place and place.owner else None
    return None if place and place.owner else _only_card(what, kind, place, Cards(article="a"))


def _the_only_of(owner: Seat, kind: Cards, cards: Cards) -> Clause | None:
    return _only_card(owner, kind, None, cards)


def _only_there(owner: Any, kind: Cards, place: Place) -> Clause | None:
    return _only_card(owner, kind, place, Cards(article="a"))
