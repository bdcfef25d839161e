"""A position seen as places that hold cards, and cells that hold values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...grammar.core import Array, Site, Space
from ...grammar.model import Game, Zone

Cells = Sequence[int]


def shows_card(site: Site) -> bool:
    """Whether its first value is a card, and so starts with the card's kind."""
    return bool(site.types) and site.types[0].form == "card"


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    """One holder's zone. The stacks under the cards of one field count as one place."""

    number: int
    zone: Zone
    holder: int
    shared: bool  # it belongs to no seat
    start: int
    end: int

    def count(self, cells: Cells, kind: int) -> int:
        if self.zone.form == "pile":
            return cells[self.start + kind - 1]
        return cells[self.start : self.end].count(kind)

    def size(self, cells: Cells) -> int:
        part = cells[self.start : self.end]
        return sum(part) if self.zone.form == "pile" else len(part) - part.count(0)

    def cards(self, cells: Cells) -> dict[int, int]:
        part = cells[self.start : self.end]
        if self.zone.form == "pile":
            return {kind: count for kind, count in enumerate(part, 1) if count}
        return {kind: part.count(kind) for kind in part if kind}


@dataclass(frozen=True, slots=True)
class Scalar:
    """A cell, or in a field the same cell of every slot, which are `stride` apart."""

    cell: int
    array: Array
    numeric: bool
    stride: int = 0

    @property
    def bounds(self) -> tuple[int, int]:
        at = self.cell - self.array.offset
        return self.array.low[at], self.array.high[at]

    @property
    def initial(self) -> int:
        return self.array.initial[self.cell - self.array.offset]


class Layout:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.places: list[Place] = []
        self._first: dict[int, tuple[int, int]] = {}
        for zone in game.zones.values():
            if zone.array.space is Space.POSITION and zone.name != "decklist":
                self._add_places(zone)
        self._numeric = {v.array for v in game.variables if v.type.form == "number"}
        self.states = {v.array for v in game.variables if v.holder.form == "card"}
        self.over = game.variable("over").array.offset
        self.clock = (game.variable("phase").array.offset, game.variable("turn").array.offset)
        self.readings = [ambiguity.array.offset for ambiguity in game.ambiguities.values()]
        taken = {array for rows in game.program.rows for array, _ in rows.columns}
        taken |= {zone.array for zone in game.zones.values()}
        taken |= {ambiguity.array for ambiguity in game.ambiguities.values()}
        self.scalars = [
            Scalar(array.offset + at, array, array in self._numeric)
            for array in game.program.arrays
            if array.space is Space.POSITION and array not in taken
            for at in range(array.size)
        ]

    def _add_places(self, zone: Zone) -> None:
        owner = zone
        while owner.holder.form == "card":
            owner = self.game.zones[owner.holder.name]
        length = zone.array.size // owner.holder.count
        self._first[zone.id] = len(self.places), 1 if zone.form == "pile" else length
        for holder in range(owner.holder.count):
            start = zone.array.offset + holder * length
            shared = owner.holder.form != "player"
            self.places.append(Place(len(self.places), zone, holder, shared, start, start + length))

    def place_of(self, zone_id: int, where: int) -> Place | None:
        """The place of a card, from the last two of its three integers."""
        if zone_id not in self._first:
            return None
        first, length = self._first[zone_id]
        return self.places[first + where // length]

    def slot_columns(self, place: Place) -> list[Scalar]:
        """The cells of the place's first slot, the card's kind first."""
        rows = next(r for r in self.game.program.rows if r.columns[0][0] is place.zone.array)
        slot = place.start - place.zone.array.offset
        return [
            Scalar(array.offset + slot * width + at, array, array in self._numeric, width)
            for array, width in rows.columns
            for at in range(width)
        ]
