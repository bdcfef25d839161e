"""What the moves seen so far teach: how cards travel, how numbers move, and which cards do it."""

from __future__ import annotations

from collections import Counter

from ...grammar.core import Array, Position, Role
from ..engine.interpreter import Step
from .layout import Layout, Place, shows_card

UNSEEN = 9.0  # the length given to a journey that no card has been seen to make
_ACROSS = 3.0  # a card seldom changes hands, and two moves at once can look as if it had

# Two zones and whether one seat has both, or an array and whether it went up.
Effect = tuple[str, str, bool]


class Flow:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers = [scalar for scalar in layout.scalars if scalar.numeric]
        self._flags = [s for s in layout.scalars if not s.numeric and s.cell not in layout.clock]
        self._journeys: Counter[Effect] = Counter()
        self._strides: dict[Array, tuple[int, int]] = {}
        self._lengths: list[list[float]] | None = None
        self.doers: dict[Effect, dict[int, None]] = {}  # the kinds of card whose moves do it
        self.passes: Counter[str] = Counter()  # for each entry, above 0 if it mostly ends a phase
        self.vital: dict[Array, None] = {}  # numbers whose running out has ended a game

    def learn(self, before: Position, step: Step) -> None:
        after = step.position
        if after is None:
            return
        passed = any(before[cell] != after[cell] for cell in self._layout.clock)
        self.passes[step.entry.name] += 1 if passed else -1
        named = (p for p in step.picks if p.site.role is Role.ARGUMENT and shows_card(p.site))
        doer = next((pick.values[0] for pick in named), 0)
        # A card that moves only itself is no help in moving others.
        effects = [e for kind, e in self._learn_journeys(before, after) if kind != doer]
        for scalar in self._numbers:
            if change := after[scalar.cell] - before[scalar.cell]:
                total, times = self._strides.get(scalar.array, (0, 0))
                self._strides[scalar.array] = total + abs(change), times + 1
                effects.append((scalar.array.name, "", change > 0))
                if after[self._layout.over] and after[scalar.cell] <= 0 and scalar.initial > 0:
                    self.vital[scalar.array] = None
        for scalar in self._flags:
            if after[scalar.cell] > before[scalar.cell]:
                effects.append((scalar.array.name, "", True))
        for effect in effects if doer else ():
            self.doers.setdefault(effect, {})[doer] = None

    def _learn_journeys(self, before: Position, after: Position) -> list[tuple[int, Effect]]:
        left: dict[int, list[Place]] = {}
        came: dict[int, list[Place]] = {}
        for place in self._layout.places:
            if before[place.start : place.end] != after[place.start : place.end]:
                old, new = place.cards(before), place.cards(after)
                for kind in old | new:
                    if change := new.get(kind, 0) - old.get(kind, 0):
                        (came if change > 0 else left).setdefault(kind, []).append(place)
        effects = []
        for kind, targets in came.items():
            for target in targets:
                sources = left.get(kind, [])
                near = [source for source in sources if _related(source, target)]
                effects += [(kind, _effect(source, target)) for source in near or sources]
        if any(effect not in self._journeys for _, effect in effects):
            self._lengths = None
        self._journeys.update(effect for _, effect in effects)
        return effects

    def stride(self, array: Array) -> float:
        """By how much one move usually changes the number."""
        total, times = self._strides.get(array, (1, 1))
        return total / times

    def lengths(self) -> list[list[float]]:
        """From each place to each other, the fewest hops that a card needs."""
        if self._lengths is None:
            places = self._layout.places
            table = [[self._hop(source, target) for target in places] for source in places]
            for middle, onward in enumerate(table):
                for row in table:
                    if (first := row[middle]) < UNSEEN:
                        row[:] = [min(a, first + b) for a, b in zip(row, onward, strict=True)]
            self._lengths = table
        return self._lengths

    def _hop(self, source: Place, target: Place) -> float:
        if source is target:
            return 0.0
        if _effect(source, target) not in self._journeys:
            return UNSEEN
        return 1.0 if _related(source, target) else _ACROSS

    def circuit(self, place: Place) -> list[Place]:
        """The seat's other places that cards pass through on their way back to this one."""
        lengths, here = self.lengths(), place.number
        return [
            other
            for other in self._layout.places
            if other is not place
            and (other.shared, other.holder) == (place.shared, place.holder)
            and max(lengths[here][other.number], lengths[other.number][here]) < UNSEEN
        ]


def _related(source: Place, target: Place) -> bool:
    return source.shared or target.shared or source.holder == target.holder


def _effect(source: Place, target: Place) -> Effect:
    return source.zone.name, target.zone.name, _related(source, target)
