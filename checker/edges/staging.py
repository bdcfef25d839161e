"""Positions made up from pieces of real ones, so that chosen cards meet without a long build-up."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from ...grammar.core import Position
from ..positions.table import Held, Place, kinds_in
from ..positions.text import Unreadable
from .keywords import traits
from .lab import Lab
from .topics import Topic

_MOMENTS = 300
_ON_A_SIDE = 3

_Role = tuple[str, int | None, int | None]


class Stage:
    """Each card is in a state that play has been seen to give it, though the whole may be new."""

    def __init__(self, lab: Lab, rng: random.Random, topics: Sequence[Topic] = ()) -> None:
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
        asked = {name for topic in topics if not topic.cards for name in topic.rules}
        passing = lab.graph.passes.items() if asked else ()
        self._moves = [e for e, sites in passing if any(asked & set(s.rules) for s in sites)]
        numbers = (pair for pair in self._table.variables() if pair[0].type.form == "number")
        self._amounts = [(variable.array, holder) for variable, holder in numbers]
        self._kin = _kin(lab, self._fixtures)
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
                    for other in self._kin.get(kind, ()) if not card.stacks else ():
                        if self._would_fit(card, other):
                            like = card._replace(kind=other)
                            self._seen.setdefault((own, other), {}).setdefault(_state(like), like)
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

    def _would_fit(self, card: Held, kind: int) -> bool:
        """Whether a card of that kind could be in the same state, as far as can be guessed."""
        ours, theirs = (self._lab.game.cards[each - 1].values for each in (card.kind, kind))
        numbers = [
            (value, theirs.get(name) or 0) for name, value in ours.items() if type(value) is int
        ]
        as_large = all(isinstance(other, int) and other >= own for own, other in numbers)
        return all(as_large if each.type.form == "number" else each.lasts for each, _ in card.state)

    def position(self, focus: Sequence[int]) -> Position | None:
        table, moment = self._table, self._moment()
        cells = list(self._plain)
        for variable, holder in table.variables():
            cells[variable.array.offset + holder] = moment[variable.array.offset + holder]
        self._push_to_extremes(cells)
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
        """Mostly one in which a player is to act, or a move that was asked about is due."""
        wanted = self._moves or self._lab.offers
        for _ in range(12 if self._moves else 3):
            moment = self._rng.choice(self._moments)
            if any(entry in wanted for entry in self._lab.interpreter.entries(moment)):
                break
        return moment

    def _push_to_extremes(self, cells: list[int]) -> None:
        """Rules meet where a stock is nearly gone or a gain is great, which play seldom shows."""
        for array, holder in self._amounts:
            cell = array.offset + holder
            if self._rng.random() < (0.4 if self._moves else 0.1):
                seen = [moment[cell] for moment in self._moments[::4]]
                if min(seen) < self._plain[cell]:
                    cells[cell] = min(max(array.low[holder], self._rng.randint(1, 3)), max(seen))
                else:
                    cells[cell] = self._rng.choice(sorted(set(seen)))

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
                own = [c for p, cards in cast.items() if p[1] == place[1] for c in cards]
                if kinds_in(own)[kind] < card.copies or not card.copies:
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


def _kin(lab: Lab, fixtures: set[int]) -> dict[int, list[int]]:
    """For each card, those that can be expected to lie on the table as it does."""
    game = lab.game
    spoken = set(lab.spoken)
    stacks = {zone.name for zone in game.zones.values() if zone.holder.form == "card"}
    spoken -= {
        n
        for n, k in lab.keywords.items()
        if not any(stacks & game.rules[r].mentions for r in k.rules)
    }
    sorts = {
        c.kind: spoken.intersection(traits(game, c)) for c in game.cards if c.kind not in fixtures
    }
    return {kind: [k for k in sorts if sorts[k] == sort] for kind, sort in sorts.items()}


def _state(card: Held) -> object:
    return card.kind, tuple(variable for variable, _ in card.state), card.stacks


def _size(card: Held) -> int:
    return len(card.state) + sum(len(cards) for _, cards in card.stacks)
