"""The cards that stand in for a description such as "a red card that costs 3"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....grammar.model import Card, Cell
from ..meaning import Count, Trait, UnclearError
from ..parsing.words import spaced
from .survey import Survey, Test
from .traits import fits

_MOST_PLAIN = 6
_MOST_MARKED = 10


def samples(
    survey: Survey,
    traits: Sequence[Trait],
    tests: Sequence[Test],
    taken: Sequence[str],
    zone: str,
) -> tuple[list[Card], list[Card]]:
    """Plain cards that differ in all else, and then one card for each flag or keyword.

    Preferred are cards that pass the `tests`, that may be found in `zone`, and whose names are
    not `taken`.
    """
    cards = survey.fitting(traits) or [_invented(survey, traits, tests)]
    if any(each.kind == "text" for each in traits):
        return cards[:1], []  # its keywords may be what its text needs
    for test in tests:
        cards = [card for card in cards if survey.holds(test, card) is not False] or cards
    if zone != survey.field or len({card.values.get(survey.sort) for card in cards}) > 1:
        cards = [card for card in cards if survey.may_lie(card, zone)] or cards
    seated = {card.name for seat in survey.game.seats for card in survey.residents(seat)}
    cards = [card for card in cards if card.name not in seated] or cards
    marks = {card.name: frozenset(survey.marks(card)) for card in cards}
    fewest = min(map(len, marks.values()))
    plain = [card for card in cards if len(marks[card.name]) == fewest]
    plain = [card for card in plain if card.name not in taken] or plain
    usual = [card.values.get(survey.sort) for card in cards]
    plain.sort(
        key=lambda c: (not c.copies, -usual.count(c.values.get(survey.sort)), _text(survey, c))
    )
    wanted = {str(t.value if t.kind == "member" else t.name) for t in traits if not t.negated}
    if marks[plain[0].name] - wanted and not tests:
        plain, fewest = [_bare(survey, plain[0], wanted)], len(marks[plain[0].name] & wanted)
    marked = {marks[card.name]: card for card in cards[::-1] if len(marks[card.name]) == fewest + 1}
    return _varied(survey, plain), list(marked.values())[::-1][:_MOST_MARKED]


def variants(survey: Survey, traits: Sequence[Trait]) -> list[Card]:
    """The game's cards again, with the value that none of them has; or else one made-up card."""
    lacking = {t.name: t.value for t in traits if t.kind == "column" and not survey.fitting([t])}
    if not lacking or any(not isinstance(value, str) for value in lacking.values()):
        return [_invented(survey, traits, ())]
    prefix = " ".join(spaced(str(value)).title() for value in lacking.values())
    changed: dict[str, Any] = dict(lacking)
    return [
        replace(
            card,
            name=f"{prefix} {card.name}",
            values={**card.values, **changed},
            copies=0,
            origin="described",
        )
        for card in survey.cards
        if card.copies
    ]


def _bare(survey: Survey, card: Card, wanted: set[str]) -> Card:
    """The card without the flags and keywords that were not asked for."""
    values: dict[str, Cell] = dict(card.values)
    for name, column in survey.game.columns.items():
        if isinstance(value := values.get(name), tuple):
            values[name] = tuple(each for each in value if each in wanted)
        elif column.type.form == "flag" and name not in wanted:
            values[name] = False
    return _sample(survey, card, values)


def _sample(survey: Survey, model: Card, values: dict[str, Cell]) -> Card:
    label = "Sample " + spaced(str(values.get(survey.sort) or "card")).title()
    return replace(model, name=label, values=values, copies=0, origin="described")


def _text(survey: Survey, card: Card) -> int:
    columns = survey.game.columns.values()
    return sum(len(str(card.values.get(c.name) or "")) for c in columns if c.type.form == "ability")


def _varied(survey: Survey, cards: list[Card]) -> list[Card]:
    """The first, and then whichever shows most that has not been seen yet."""
    shows: dict[str, set[tuple[str, object]]] = {card.name: set() for card in cards}
    for name, column in survey.game.columns.items():
        values = [card.values.get(name) for card in cards]
        numbers = [each if isinstance(each, int) else 0 for each in values]
        for card, value, number in zip(cards, values, numbers, strict=True):
            if column.type.form == "number":
                if name not in ("copies", "line") and number in (min(numbers), max(numbers)):
                    shows[card.name].add((name, number))
            else:
                shows[card.name].add(
                    (name, bool(value) if column.type.form == "ability" else value)
                )
    chosen, seen = [cards[0]], set(shows[cards[0].name])
    while len(chosen) < _MOST_PLAIN:
        best = max(cards, key=lambda card: len(shows[card.name] - seen))
        if shows[best.name] <= seen:
            break
        chosen.append(best)
        seen |= shows[best.name]
    return chosen


def _invented(survey: Survey, traits: Sequence[Trait], tests: Sequence[Test]) -> Card:
    """The game's nearest card, changed to fit."""

    def nearness(card: Card) -> tuple[int, ...]:
        met = [trait for trait in traits if fits(survey, trait, card)]
        sort = sum(trait.name == survey.sort for trait in met)
        passed = sum(survey.holds(test, card) is not False for test in tests)
        filled = sum(bool(card.values.get(trait.name)) for trait in traits)
        filled += sum(
            _shape(card.values.get(t.name)) == _shape(t.value) for t in traits if t.kind == "text"
        )
        return sort, len(met) + filled, passed, -len(list(survey.marks(card))), card.copies

    if not survey.cards:
        raise UnclearError
    model = max(survey.cards, key=nearness)
    values: dict[str, Cell] = dict(model.values)
    for trait in traits:
        if not fits(survey, trait, replace(model, values=values)):
            values[trait.name] = _fitting(survey, trait, values.get(trait.name))
    card = _sample(survey, model, values)
    if not all(fits(survey, trait, card) for trait in traits):
        raise UnclearError("no card can be all of those things at once")
    return card


def _shape(text: object) -> str:
    return re.sub(r"\d+", "", str(text))


def _fitting(survey: Survey, trait: Trait, now: Cell) -> Cell:
    column = survey.game.columns.get(trait.name)
    if trait.kind == "text":
        return str(trait.value)
    if column is None or (column.type.form == "ability" and not trait.negated):
        raise UnclearError("no card of this game is like that")
    if trait.kind == "member":
        members = set(now if isinstance(now, tuple) else ()) ^ {trait.value}
        return tuple(each for each in column.type.values if each in members)
    if trait.value is True:
        return None if trait.negated else True
    if isinstance(trait.value, Count):
        return (trait.value.value or 0) + trait.negated
    return next(v for v in (*column.type.values, None) if (v == trait.value) != trait.negated)
