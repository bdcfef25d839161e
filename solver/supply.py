"""Card conservation: there are never more copies of a card than setup made.

Moving a card conserves it, so the proof looks only at the marks of cards that come from nowhere.
"""

from __future__ import annotations

import operator
from functools import cached_property, partial

from ..grammar import core
from ..grammar.core import Position, Role, Site
from ..grammar.model import Game
from ..grammar.types import NO_ZONE
from ..grammar.walk import nodes
from . import sets
from .code import body_of
from .logic import Value
from .memory import State
from .run import Run
from .terms import Terms
from .traits import Trait


def _sources(game: Game) -> list[int]:
    return [NO_ZONE, *(zone.id for zone in game.zones.values() if zone.name == "decklist")]


def card_makers(game: Game) -> set[Site]:
    """The marks of cards that come from nowhere."""
    program, nowhere = game.program, [core.Const(zone) for zone in _sources(game)]
    units: list[core.Entry | core.Function] = [*program.entries, *program.functions.values()]
    return {
        node.site
        for unit in units
        for node in nodes(body_of(unit))
        if isinstance(node, core.Mark)
        and node.site.role is Role.MOVED
        and node.values[1] in nowhere
    }


class Supply:
    """The most copies is that of the deck lists where there are any, or else the most seen."""

    def __init__(self, terms: Terms, game: Game) -> None:
        self._terms, self._game = terms, game
        self._lists = game.zones.get("decklist")
        self._zones = [zone for zone in game.zones.values() if zone is not self._lists]
        self._sources = _sources(game)
        self._most = [0] * (len(game.cards) + 1)  # beyond the deck lists
        self._traits: dict[tuple[int, int], Trait] = {}
        self._meaning: dict[Trait, tuple[int, int]] = {}
        self._unbounded: set[int] = set()

    def __contains__(self, trait: Trait) -> bool:
        return trait in self._meaning

    def _totals(self, position: Position) -> list[int]:
        piles, totals = [(0,) * len(self._game.cards)], [0] * len(self._most)
        for zone in self._game.zones.values():
            cells = position[zone.array.offset : zone.array.offset + zone.array.size]
            if zone.form != "pile":
                for kind in filter(None, cells):
                    totals[kind] += 1
                continue
            cells = tuple(map(operator.neg, cells)) if zone is self._lists else cells
            piles += [cells[n : n + zone.size] for n in range(0, len(cells), zone.size or 1)]
        return [0, *map(operator.add, totals[1:], map(sum, zip(*piles, strict=True)))]

    def observe(self, position: Position) -> None:
        self._most = [*map(max, self._most, self._totals(position))]

    def exceeded(self, position: Position) -> list[Trait]:
        return [
            self._trait(kind, most)
            for kind, (total, most) in enumerate(
                zip(self._totals(position), self._most, strict=True)
            )
            if total > most and kind not in self._unbounded
        ]

    def stands(self, trait: Trait) -> bool:
        kind, most = self._meaning[trait]
        return kind not in self._unbounded and most == self._most[kind]

    def give_up(self, trait: Trait) -> None:
        self._unbounded.add(self._meaning[trait][0])

    def _trait(self, kind: int, most: int) -> Trait:
        if (kind, most) not in self._traits:
            reads = tuple(zone.array for zone in self._zones)
            occurs = partial(self._too_many, kind, most)
            trait = Trait("there are more copies of a card than setup made", False, reads, occurs)
            self._traits[kind, most], self._meaning[trait] = trait, (kind, most)
        return self._traits[kind, most]

    def _allowed(self, kind: int, most: int, state: State) -> Value:
        lists = self._lists
        cells = range(kind - 1, lists.array.size, lists.size) if lists else ()
        return self._terms.total([most, *(state[lists.array].load(n) for n in cells if lists)])

    def _too_many(self, kind: int, most: int, state: State, _: int) -> Value:
        terms, copies = self._terms, list[Value]()
        for zone in self._zones:
            load = state[zone.array].load
            if zone.form == "pile":
                copies += map(load, range(kind - 1, zone.array.size, zone.size))
            else:
                copies += (terms.equal(load(n), kind) for n in range(zone.array.size))
        return terms.less(self._allowed(kind, most, state), terms.total(copies))

    @cached_property
    def makers(self) -> set[Site]:
        return card_makers(self._game)

    def grows(self, trait: Trait, run: Run, setup: bool) -> Value:
        terms, (kind, most), made = self._terms, self._meaning[trait], []
        for event in run.passed(self.makers):
            new = terms.within(event.values[1], sets.of(self._sources))
            happens = terms.all([event.guard, new, terms.equal(event.values[0], kind)])
            made.append(terms.ite(happens, event.times, 0))
        unseen = [
            each.reached
            for each in run.skipped
            if (setup or not each.sampled) and not self.makers.isdisjoint(each.sites)
        ]
        allowed = self._allowed(kind, most, run.start) if setup else 0
        return terms.any([terms.less(allowed, terms.total(made)), *unseen])
