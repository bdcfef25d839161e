"""The same game with more room in its fields, stacks, loops and chains."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from ....grammar.core import Position, Site, Space
from ....grammar.model import Game, Zone
from ...engine.interpreter import Choice, Pick


class Roomier:
    def __init__(self, game: Game, times: int) -> None:
        self._small = game
        self.game = game.rulebook.compile(replace(game.options, room=game.options.room * times))

    def position(self, position: Position) -> Position:
        small, large = self._small.program, self.game.program
        cells = list(large.blank())
        arrays = ([a for a in each.arrays if a.space is Space.POSITION] for each in (small, large))
        for one, other in zip(*arrays, strict=True):
            if one.size == other.size:
                cells[other.offset : other.offset + one.size] = position[one.offset :][: one.size]
        zones = {zone.array: zone for zone in self._small.zones.values()}
        for rows, larger in zip(small.rows, large.rows, strict=True):
            zone = zones[rows.columns[0][0]]
            for (one, width), (other, wider) in zip(rows.columns, larger.columns, strict=True):
                for slot in range(rows.holders * rows.size if width == wider else 0):
                    old, new = one.offset + slot * width, self._slot(zone, slot) * width
                    cells[other.offset + new : other.offset + new + width] = position[
                        old : old + width
                    ]
        return tuple(cells)

    def follower(self, picks: Sequence[Pick]) -> Follower:
        made = ((_name(p.site), self._values(p.site, p.values), p.option) for p in picks)
        return Follower(deque(made))

    def _slot(self, zone: Zone, place: int) -> int:
        holder, slot = divmod(place, zone.size)
        if zone.holder.form == "card":
            holder = self._slot(self._small.zones[zone.holder.name], holder)
        return holder * self.game.zones[zone.name].size + slot

    def _values(self, site: Site, values: tuple[int, ...]) -> tuple[int, ...]:
        carried, at = list(values), 0
        for kind in site.types:
            if kind.form == "card" and values[at + 1]:
                zone = self._small.zone(values[at + 1])
                if zone.form != "pile":
                    carried[at + 2] = self._slot(zone, values[at + 2])
            at += kind.width
        return tuple(carried)


class Follower:
    """Makes the choices of a move of the smaller game, as they come up in the larger."""

    def __init__(self, made: deque[tuple[object, tuple[int, ...], int]]) -> None:
        self._made = made

    def option(self, choice: Choice) -> int | None:
        if not self._made or self._made[0][0] != _name(choice.site):
            return None
        _, values, option = self._made.popleft()
        alike = [each for each in choice.options if choice.shows(each) == values]
        return option if option in alike else next(iter(alike), None)


def _name(site: Site) -> object:
    return site.role, site.subject, site.rules, site.text
