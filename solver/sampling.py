"""Quick play at random, to take down false guesses at invariants before z3 has to.

Now and then a position is nudged to another that breaks no guess. Induction would have to cover
that one too, so what follows from it counts against a guess just as real play does.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

from ..grammar.core import Position
from ..grammar.model import Game
from .facts import Facts
from .replaying import Machine

_MOVES = 800
_QUIET = 150  # moves with nothing new, after which sampling ends
_LONGEST = 120
_TRIES = 30  # blind ones, since finding a legal path can take long


class Sampler:
    def __init__(self, game: Game, machine: Machine, facts: Facts) -> None:
        self._game, self._machine, self._facts = game, machine, facts
        self._rng = random.Random(0)
        self._piles = [z for z in game.zones.values() if z.form == "pile" and z.name != "decklist"]
        variables = [v for v in game.variables if v.holder.form != "card"]
        self._numbers = [v.array for v in variables if v.type.form == "number" and v.array.size]

    def play(self, stop: Callable[[], bool]) -> None:
        position, length, quiet = None, 0, 0
        for _ in range(_MOVES):
            if stop() or quiet > _QUIET:
                return
            if position is None or length > _LONGEST:
                position, length = self._start(), 0
            position = self._move(self._nudged(position) if length else position)
            news = position is not None and self._facts.observe(position)
            length, quiet = length + 1, 0 if news else quiet + 1

    def _start(self) -> Position:
        cells = list(self._game.program.blank())
        for array in (ambiguity.array for ambiguity in self._game.ambiguities.values()):
            cells[array.offset] = self._rng.randint(array.low[0], array.high[0])
        return tuple(cells)

    def _move(self, position: Position) -> Position | None:
        """A move with nothing to pick often ends the turn, so it is taken less."""
        rng, entries = self._rng, self._machine.entries(position)
        weights = [(8 if len(entry.offer) > 2 else 1) for entry in entries]
        for _ in range(_TRIES if entries else 0):
            step = self._machine.run(position, rng.choices(entries, weights)[0], self._pick)
            if step.position is not None:
                return tuple(step.position)
        return None

    def _pick(self, choice: Any) -> int:
        return int(self._rng.choice(choice.options))

    def _nudged(self, position: Position) -> Position:
        rng, cells = self._rng, list(position)
        if self._numbers and rng.random() < 0.3:
            array = rng.choice(self._numbers)
            n = rng.randrange(array.size)
            ends = array.low[n], min(array.high[n], array.low[n] + 12)
            cells[array.offset + n] = rng.randint(*ends)
        elif self._piles and self._game.cards and not self._shift(cells):
            return position
        nudged = tuple(cells)
        return position if self._facts.broken(nudged, ()) else nudged

    def _shift(self, cells: list[int]) -> bool:
        """Moves a card from one pile to another, unless a top card that is known could go."""
        rng, kind = self._rng, self._rng.randrange(len(self._game.cards))
        places = [
            (zone.array, n)
            for zone in self._piles
            if not (zone.top and any(cells[zone.top.offset : zone.top.offset + zone.top.size]))
            for n in range(kind, zone.array.size, zone.size)
        ]
        sources = [array.offset + n for array, n in places if cells[array.offset + n]]
        targets = [
            array.offset + n for array, n in places if cells[array.offset + n] < array.high[n]
        ]
        if sources and targets:
            cells[rng.choice(sources)] -= 1
            cells[rng.choice(targets)] += 1
        return bool(sources and targets)
