"""A position seen as cards in zones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...grammar.core import Array
from ...grammar.model import Variable, Zone
from .names import Names
from .text import Unreadable

DECKLIST = "decklist"

Place = tuple[Zone, int]


class Held(NamedTuple):
    """A card. `state` has what is not at its initial value, and `stacks` those that hold cards."""

    kind: int
    state: tuple[tuple[Variable, int], ...] = ()
    stacks: tuple[tuple[Zone, tuple[Held, ...]], ...] = ()


class Table:
    def __init__(self, names: Names) -> None:
        game = names.game
        self.names, self.game = names, game
        self.zones = {zone.id: zone for zone in game.zones.values()}
        self.places: list[Place] = [
            (zone, holder)
            for zone in game.zones.values()
            if zone.holder.form != "card"
            for holder in range(zone.holder.count)
        ]
        on_cards = [each for each in game.variables if each.holder.form == "card"]
        stacks = [zone for zone in game.zones.values() if zone.holder.form == "card"]
        self.state = {
            zone: [each for each in on_cards if each.holder.name == zone.name]
            for zone in game.zones.values()
        }
        self.stacks = {
            zone: [each for each in stacks if each.holder.name == zone.name]
            for zone in game.zones.values()
        }

    def variables(self) -> Iterator[tuple[Variable, int]]:
        """Each variable that is not a card's, with each of its holders."""
        for variable in self.game.variables:
            if variable.holder.form != "card":
                yield from ((variable, holder) for holder in range(variable.holder.count))

    def cards(self, cells: Sequence[int], zone: Zone, holder: int) -> list[Held]:
        """A stack's come top first."""
        first = holder * zone.size
        own = cells[zone.array.offset + first : zone.array.offset + first + zone.size]
        if zone.form == "pile":
            return [Held(kind) for kind, count in enumerate(own, 1) for _ in range(count)]
        held = [self.at(cells, zone, first + slot) for slot, kind in enumerate(own) if kind]
        return held[::-1] if zone.form == "stack" else held

    def at(self, cells: Sequence[int], zone: Zone, place: int) -> Held:
        values = ((each, cells[each.array.offset + place]) for each in self.state[zone])
        stacks = ((each, tuple(self.cards(cells, each, place))) for each in self.stacks[zone])
        return Held(
            cells[zone.array.offset + place],
            tuple((each, value) for each, value in values if value != each.array.initial[place]),
            tuple((each, cards) for each, cards in stacks if cards),
        )

    def every_card(self, cells: Sequence[int]) -> list[tuple[int, int, int]]:
        """The kind, zone and place of each card in a slot, and then of each kind in a pile."""
        slots, piles = [], []
        for zone in self.zones.values():
            own = enumerate(cells[zone.array.offset : zone.array.offset + zone.array.size])
            if zone.form != "pile":
                slots += [(kind, zone.id, place) for place, kind in own if kind]
            elif zone.name != DECKLIST:
                piles += [(n % zone.size + 1, zone.id, n // zone.size) for n, c in own if c]
        return [*slots, *piles]

    def top(self, cells: Sequence[int], zone: Zone, holder: int) -> list[int]:
        return [cells[cell] for cell in self._top_cells(zone, holder) if cells[cell]]

    def put(
        self,
        cells: list[int],
        zone: Zone,
        holder: int,
        cards: Sequence[Held],
        top: Sequence[int] = (),
    ) -> None:
        """Makes these its only cards. The kinds of `top` are among them."""
        first = holder * zone.size
        if zone.form == "pile":
            counts = Counter(card.kind for card in cards)
            for kind in range(1, zone.size + 1):
                what = f"the number of {self.names.card(kind)} in {zone.name}"
                store(cells, zone.array, first + kind - 1, counts[kind], what)
            remembered = self._top_cells(zone, holder)
            if len(top) > len(remembered):
                message = f"{zone.name} remembers only {len(remembered)} of its top cards"
                raise Unreadable(message, "on top", "give the whole pile, with just those cards")
            for depth, cell in enumerate(remembered):
                cells[cell] = top[depth] if depth < len(top) else 0
            return
        if len(cards) > zone.size:
            fix = "give fewer, or raise its size in the game"
            raise Unreadable(f"{zone.name} has room for {zone.size} cards", zone.name, fix)
        ordered = list(cards[::-1] if zone.form == "stack" else cards)
        for place, card in enumerate(ordered + [Held(0)] * (zone.size - len(cards)), first):
            cells[zone.array.offset + place] = card.kind
            state, stacks = dict(card.state), dict(card.stacks)
            for each in self.state[zone]:
                value = state.get(each, each.array.initial[place])
                store(cells, each.array, place, value, each.name)
            for stack in self.stacks[zone]:
                self.put(cells, stack, place, stacks.get(stack, ()))

    def cells(self, zone: Zone, holder: int) -> list[int]:
        """The offsets of all that the zone holds."""
        places = range(holder * zone.size, (holder + 1) * zone.size)
        arrays = [zone.array, *(each.array for each in self.state[zone])]
        own = [array.offset + place for array in arrays for place in places]
        for stack in self.stacks[zone]:
            own += [cell for place in places for cell in self.cells(stack, place)]
        return own + list(self._top_cells(zone, holder))

    def holder_of(self, zone: Zone, place: int) -> int:
        return place if zone.form == "pile" else place // zone.size

    def owner(self, zone: Zone, place: int) -> str:
        """The seat or enum value whose card it is; empty for the game's."""
        holder = self.holder_of(zone, place)
        if zone.holder.form == "card":
            return self.owner(self.game.zones[zone.holder.name], holder)
        return self.names.holder(zone.holder, holder)

    def _top_cells(self, zone: Zone, holder: int) -> range:
        if zone.top is None:
            return range(0)
        depth = zone.top.size // zone.holder.count
        return range(zone.top.offset + holder * depth, zone.top.offset + (holder + 1) * depth)


def store(cells: list[int], array: Array, index: int, value: int, what: str) -> None:
    low, high = array.low[index], array.high[index]
    if not low <= value <= high:
        fix = "give a value in that range, or widen it in the game"
        raise Unreadable(
            f"{what} goes from {low} to {high}, and cannot be {value}", str(value), fix
        )
    cells[array.offset + index] = value


def kinds_in(cards: Sequence[Held]) -> Counter[int]:
    """Those in their stacks too."""
    counts = Counter(card.kind for card in cards)
    for card in cards:
        for _, stacked in card.stacks:
            counts += kinds_in(stacked)
    return counts
