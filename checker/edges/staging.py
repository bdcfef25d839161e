"""Positions made up from pieces of real ones, so that chosen cards meet without a long build-up."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from rulelawyer.checker.edges.lab import Lab
from rulelawyer.checker.notation.table import Held, Place, kinds_in
from rulelawyer.checker.notation.text import Unreadable
from rulelawyer.grammar.core import Position

_MOMENTS = 300
_ON_A_SIDE = 3

_Role = tuple[str, int | None, int | None]


class Stage:
    """Each card is in a state that play has been seen to give it, though the whole may be new."""

    def __init__(self, lab: Lab, rng: random.Random) -> None:
        self._lab, self._rng, self._table = lab, rng, lab.notation.table
        game, self._plain = lab.game, lab.notation.plain()
        self._fields = [place for place in self._table.places if place[0].form == "field"]
        self._hands = [
            (zone, holder)
            for zone, holder in self._table.places
            if zone in lab.sources and zone.holder.form == "player"
            if holder < game.players
        ]
        self._fixtures = {c.kind for p in self._fields for c in self._table.cards(self._plain, *p)}
        self._roles: dict[_Role, None] = {}
        self._known: set[tuple[_Role, Held]] = set()
        self._moments: list[Position] = []
        # By role and kind, one card for each state, with its amounts set aside.
        self._seen: dict[tuple[_Role, int], dict[object, Held]] = {}

    @property
    def ready(self) -> bool:
        return bool(self._moments and (self._fields or self._hands))

    def observe(self, position: Position, real: bool) -> None:
        waiting = self._lab.game.waiting
        if position[self._lab.over] or (waiting and position[waiting.action.offset]):
            return
        for place in self._fields:
            own, cards = self._role(place, position), self._table.cards(position, *place)
            for card in (each for each in cards if (own, each) not in self._known):
                self._known.add((own, card))
                if any(self._fixtures & kinds_in(cards).keys() for _, cards in card.stacks):
                    continue
                for kind in (
                    kinds_in([card])
                    if card.kind in self._fixtures
                    else kinds_in([card]).keys() - self._fixtures
                ):
                    self._seen.setdefault((own, kind), {})[_state(card)] = card
                    # How a card rests in another's turn, it may start its owner's.
                    rested = card._replace(
                        state=tuple(each for each in card.state if not each[0].lasts)
                    )
                    for role in self._roles if own[2] is None or not rested.state else ():
                        if role[:2] == own[:2]:
                            self._seen.setdefault((role, kind), {}).setdefault(
                                _state(rested), rested
                            )
            self._roles[own] = None
        if real and len(self._moments) < _MOMENTS:
            self._moments.append(position)
        elif real:
            self._moments[self._rng.randrange(_MOMENTS)] = position

    def position(self, focus: Sequence[int]) -> Position | None:
        table, moment = self._table, self._moment()
        cells = list(self._plain)
        for variable, holder in table.variables():
            cells[variable.array.offset + holder] = moment[variable.array.offset + holder]
        try:
            for place, cards in self._cast(moment, focus).items():
                kinds = {card.kind for card in cards}
                kept = [c for c in table.cards(self._plain, *place) if c.kind not in kinds]
                cards = [
                    c
                    for n, c in enumerate(cards)
                    if c.kind not in self._fixtures or all(c.kind != o.kind for o in cards[:n])
                ]
                table.put(
                    cells, *place, (kept + cards)[: None if place in self._hands else place[0].size]
                )
        except Unreadable:
            return None
        position = self._lab.interpreter.tidy(cells)
        # Where any move at all ends the game, the game would be over already.
        moves = (self._lab.interpreter.random_move(position, self._rng) for _ in range(3))
        return (
            None
            if all(not m or not m.position or m.position[self._lab.over] for m in moves)
            else position
        )

    def _moment(self) -> Position:
        """Mostly one in which a player is to act."""
        for _ in range(3):
            moment = self._rng.choice(self._moments)
            if any(entry in self._lab.offers for entry in self._lab.interpreter.entries(moment)):
                break
        return moment

    def _cast(self, moment: Position, focus: Sequence[int]) -> dict[Place, list[Held]]:
        """Each card goes somewhere, and some go to a second place too."""
        rng, turn = self._rng, moment[self._lab.clock[1]]
        cast: dict[Place, list[Held]] = {}
        spare = (k for k in focus if not self._lab.stock or self._lab.game.cards[k - 1].copies > 1)
        for kind in (*dict.fromkeys(focus), *(kind for kind in spare if rng.random() < 0.4)):
            card = self._lab.game.cards[kind - 1]
            places = [p for p in self._fields if (self._role(p, moment), kind) in self._seen]
            places = [place for place in places if len(cast.get(place, ())) < _ON_A_SIDE]
            weights = [2.0] * len(places)
            if kind not in self._fixtures and (card.copies or card.origin != "game"):
                places += self._hands
                weights += [1.5 if holder == turn else 0.3 for _, holder in self._hands]
            for place in rng.choices(places, weights) if places else ():
                held = (
                    Held(kind)
                    if place in self._hands
                    else self._in_some_state(place, moment, kind, focus)
                )
                cast.setdefault(place, []).append(held)
        return cast

    def _in_some_state(
        self, place: Place, moment: Position, kind: int, focus: Sequence[int]
    ) -> Held:
        states = list(self._seen[self._role(place, moment), kind].values())
        kindred = [card for card in states if kinds_in([card]).keys() <= set(focus)] or states
        sizes = Counter(_size(card) for card in kindred)
        return self._rng.choices(kindred, [1 / sizes[_size(c)] / (1 + _size(c)) for c in kindred])[
            0
        ]

    def _role(self, place: Place, position: Position) -> _Role:
        """What a card's state can be depends on whose turn it is, and on how far that has got."""
        zone, holder = place
        player = zone.holder.form == "player" and holder < self._lab.game.players
        phase, turn = (position[cell] for cell in self._lab.clock)
        return zone.name, None if player else holder, phase if holder == turn else None


def _state(card: Held) -> object:
    return card.kind, tuple(variable for variable, _ in card.state), card.stacks


def _size(card: Held) -> int:
    return len(card.state) + sum(len(cards) for _, cards in card.stacks)
