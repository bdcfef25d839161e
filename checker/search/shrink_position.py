"""The smallest position that still shows something: facts are dropped while it does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain

from ...grammar.core import Position
from ...grammar.errors import RulesError
from ...grammar.model import Variable
from ..positions import Notation
from ..positions.facts import Equals, Fact, Holds, Option
from ..positions.table import DECKLIST, Held, Place
from ..positions.text import Unreadable
from ..positions.waiting import waits_in
from .fewest import fewest

_TRIALS = 90
_AMOUNTS = 1, 2, 3, 5, 8

_Facts = tuple[Fact, ...]  # that stay or go together
_Cards = dict[Place, tuple[Held, ...]]


def shrink_position(
    notation: Notation,
    position: Position,
    holds: Callable[[Position], bool],
    whole: Collection[Variable] = (),
) -> Position:
    """As plain as `holds` allows. A card with one of `whole` keeps all its state."""
    said = _Said(notation, position, holds)
    said.drop_places([place for place in said.cards if place[0].form == "pile"])
    said.drop_facts()
    for place in list(said.cards):
        if place[0].form != "pile":
            said.drop_places([place])
        while place in said.cards and any(
            said.attempt(said.facts, said.cards | {place: cards})
            for cards in _plainer(said.cards[place], whole)
        ):
            pass
    said.drop_facts()
    for n, facts in enumerate(said.facts):
        for smaller in _smaller(facts):
            if said.attempt([*said.facts[:n], smaller, *said.facts[n + 1 :]], said.cards):
                break
    return said.best


class _Said:
    """How the best position so far differs from the plain one."""

    def __init__(
        self, notation: Notation, position: Position, holds: Callable[[Position], bool]
    ) -> None:
        self._notation, self._holds, self._trials = notation, holds, _TRIALS
        table, plain = notation.table, notation.plain()
        self.best = position
        self.facts = _facts(notation, position)
        self.cards: _Cards = {
            place: tuple(cards)
            for place in table.places
            if place[0].name != DECKLIST
            and (cards := table.cards(position, *place)) != table.cards(plain, *place)
        }

    def drop_facts(self) -> None:
        fewest(self.facts, lambda fewer: self.attempt(fewer, self.cards))

    def drop_places(self, places: list[Place]) -> None:
        def keeping(kept: list[Place]) -> bool:
            cards = {p: held for p, held in self.cards.items() if p in kept or p not in places}
            return self.attempt(self.facts, cards)

        fewest(places, keeping)

    def attempt(self, facts: list[_Facts], cards: _Cards) -> bool:
        self._trials -= 1
        trial = self._build(facts, cards) if self._trials >= 0 else None
        if trial is None or not self._holds(trial):
            return False
        self.facts, self.cards, self.best = facts, cards, trial
        return True

    def _build(self, facts: list[_Facts], cards: _Cards) -> Position | None:
        names, refs = self._notation.names, self._notation.refs
        # A field keeps what setup put there: a game without that would be no smaller to a player.
        zones = [
            Holds(names.holder(zone.holder, n), zone.name, refs.listed(held, zone.form == "stack"))
            for (zone, n), held in cards.items()
            if zone.form != "field" or held
        ]
        try:
            return self._notation.build([*chain.from_iterable(facts), *zones]).position
        except (RulesError, Unreadable):
            return None


def _facts(notation: Notation, position: Position) -> list[_Facts]:
    table, names, plain = notation.table, notation.names, notation.plain()
    values = [
        Equals(names.holder(each.holder, holder), each.name, names.decode(each.type, value))
        for each, holder in table.variables()
        if (value := position[each.array.offset + holder]) != plain[each.array.offset + holder]
    ]
    readings = [
        Option("assume", name, each.readings[position[each.array.offset]])
        for name, each in notation.game.ambiguities.items()
        if position[each.array.offset] != plain[each.array.offset]
    ]
    # A phase may belong to one seat's turn alone.
    clock = tuple(fact for fact in values if not fact.owner and fact.name in ("phase", "turn"))
    facts: list[Fact] = [*values, *readings]
    singles = [(fact,) for fact in facts if fact not in clock]
    return list(filter(None, [clock, *singles, tuple(waits_in(table, notation.refs, position))]))


def _smaller(facts: _Facts) -> Iterator[_Facts]:
    match facts:
        case [Equals(value=int(amount)) as fact]:
            yield from ((replace(fact, value=n),) for n in _AMOUNTS if n < amount)


def _plainer(cards: tuple[Held, ...], whole: Collection[Variable]) -> Iterator[tuple[Held, ...]]:
    if len(cards) > 1:
        yield from ((card,) for card in dict.fromkeys(cards) if len(cards) > 2)
    if len(cards) > 3:
        yield from (cards[: len(cards) // 2], cards[len(cards) // 2 :])
    for card in dict.fromkeys(cards):
        at = cards.index(card)
        yield (*cards[:at], *cards[at + 1 :])
    for at, card in enumerate(cards):
        state = () if any(each in whole for each, _ in card.state) else card.state
        bare = [card._replace(state=state[:n] + state[n + 1 :]) for n in range(len(state))]
        bare += [
            card._replace(stacks=((z, under[:1]),)) for z, under in card.stacks if len(under) > 1
        ]
        yield from ((*cards[:at], each, *cards[at + 1 :]) for each in bare)
