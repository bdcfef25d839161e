"""The facts that a goal needs, and how far a position is from having them."""

from __future__ import annotations

from dataclasses import dataclass, field

from .flow import UNSEEN, Flow
from .layout import Cells, Layout, Place, Scalar


@dataclass(frozen=True, slots=True)
class Value:
    """A number must lie between the least and greatest of `allowed`; all else, be one of them."""

    scalar: Scalar
    allowed: tuple[int, ...]

    def distance(self, value: int, flow: Flow) -> float:
        if not self.scalar.numeric:
            return float(value not in self.allowed)
        short = max(self.allowed[0] - value, value - self.allowed[-1])
        return 0.5 + short / flow.stride(self.scalar.array) if short > 0 else 0.0


@dataclass(frozen=True, slots=True)
class Card:
    """A card of one of `kinds` must be in the place, and in a field have this state."""

    place: Place
    kinds: tuple[int, ...]
    state: tuple[Value, ...] = ()


@dataclass(frozen=True, slots=True)
class Size:
    """How many cards the place may hold: of one kind, or with kind 0 of all."""

    place: Place
    least: int
    most: int
    kind: int = 0


@dataclass(slots=True)
class Target:
    layout: Layout
    flow: Flow
    values: list[Value] = field(default_factory=list)
    clock: list[Value] = field(default_factory=list)  # whose turn, and which phase
    cards: list[Card] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)
    # By site, what the guide's move picked there.
    picks: dict[int, list[tuple[int, ...]]] = field(default_factory=dict)
    _circuits: dict[Place, list[Place]] = field(default_factory=dict)

    def distance(self, cells: Cells) -> float:
        """Roughly how many useful moves away the facts are, the clock aside."""
        total = sum(want.distance(cells[want.scalar.cell], self.flow) for want in self.values)
        total += sum(length for length, _, _ in self._sources(cells))
        for card in self.cards:
            if card.state:
                total += self._state_distance(card, cells)
        for size in self.sizes:
            place = size.place
            count = place.count(cells, size.kind) if size.kind else place.size(cells)
            total += max(0, size.least - count, count - size.most)
            if size.kind and count > size.most:
                total += self._wear(place, size.kind, cells)
        return total

    def pressure(self, cells: Cells) -> float:
        """What the cards add that will come round again to a place that must be nearly empty."""
        total = 0
        for size in self.sizes:
            if not size.kind and not size.least:
                if size.place not in self._circuits:
                    self._circuits[size.place] = self.flow.circuit(size.place)
                there = size.place.size(cells) - size.most
                returning = sum(place.size(cells) for place in self._circuits[size.place])
                total += max(0, there + returning) - max(0, there)
        return total

    def helpers(self) -> list[list[int]]:
        """For each fact that some cards have been seen to bring nearer, those cards."""
        doers, groups = self.flow.doers, []
        for want in self.values:
            up = want.allowed[0] > want.scalar.initial
            groups.append(list(doers.get((want.scalar.array.name, "", up), ())))
        for size in self.sizes:
            if not size.least:
                inside = {place.zone.name for place in (size.place, *self.flow.circuit(size.place))}
                exits = (e for e in doers if e[0] in inside and e[1] and e[1] not in inside)
                groups.append(list(dict.fromkeys(kind for e in exits for kind in doers[e])))
        return [group for group in groups if group]

    def on_time(self, cells: Cells) -> bool:
        return all(cells[want.scalar.cell] in want.allowed for want in self.clock)

    def pulls(self, cells: Cells) -> dict[tuple[int, int], int]:
        """By kind and place: 1 for a card that should move on, -1 for one that should stay."""
        pulls: dict[tuple[int, int], int] = {}
        for length, kind, place in self._sources(cells):
            if length:
                pulls[kind, place.number] = 1
            elif place.count(cells, kind) <= sum(kind in card.kinds for card in self.cards):
                pulls.setdefault((kind, place.number), -1)
        return pulls

    def _sources(self, cells: Cells) -> list[tuple[float, int, Place]]:
        """For each card wanted, the nearest copy that is not spoken for."""
        lengths, places = self.flow.lengths(), self.layout.places
        used: dict[tuple[int, Place], int] = {}
        found, missing = [], []
        for card in self.cards:
            for kind in card.kinds:
                if card.place.count(cells, kind) > used.get((kind, card.place), 0):
                    used[kind, card.place] = used.get((kind, card.place), 0) + 1
                    found.append((0.0, kind, card.place))
                    break
            else:
                missing.append(card)
        for card in missing:
            best = UNSEEN + 1, card.kinds[0], card.place
            for place in places:
                length = lengths[place.number][card.place.number]
                if 0 < length < best[0]:
                    for kind in card.kinds:
                        if place.count(cells, kind) > used.get((kind, place), 0):
                            best = length, kind, place
                            break
            used[best[1:]] = used.get(best[1:], 0) + 1
            found.append(best)
        return found

    def _state_distance(self, card: Card, cells: Cells) -> float:
        flow = self.flow
        distances = [
            sum(
                want.distance(cells[want.scalar.cell + slot * want.scalar.stride], flow)
                for want in card.state
            )
            for slot, kind in enumerate(cells[card.place.start : card.place.end])
            if kind in card.kinds
        ]
        fresh = sum(want.distance(want.scalar.initial, flow) for want in card.state)
        # Arriving must count as progress even where it spoils the card's state for a while.
        return min(distances) * 0.7 if distances else fresh * 0.7 + 0.5

    def _wear(self, place: Place, kind: int, cells: Cells) -> float:
        """A card that must leave a field is taken to be nearer to it as its numbers change."""
        if place.zone.form == "pile":
            return 0.0
        slot = cells[place.start : place.end].index(kind)
        worn = sum(
            abs(cells[column.cell + slot * column.stride] - column.initial)
            for column in self.layout.slot_columns(place)
            if column.numeric
        )
        return 8 / (2 + worn)
