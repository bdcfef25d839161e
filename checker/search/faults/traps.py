"""Positions from which the game can never end: with no move, or with no way out."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....grammar.core import Position, Space
from ....grammar.model import Game
from ...engine.interpreter import Choice, Interpreter, Step
from .causes import NO_END, Cause, stuck_in
from .intervals import Unsure, ends, plain, trend, widened
from .rewriting import rewritten, unlimited, without_tops

PATHS = 6000
_WALK = 120  # moves
_MARGINS = 1, 12  # how far a counter is followed exactly, before it is only "more"


@dataclass(frozen=True, slots=True)
class Trap:
    """All that play can reach from a position, where none of it is an end."""

    positions: int  # with counters, how many there are apart from those
    moves: tuple[str, ...]
    counters: tuple[str, ...]  # the numbers and piles that go on growing meanwhile


class Traps:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self._game, self._interpreter = game, interpreter
        self._over = game.variable("over").array.offset
        self._branches = _Branches()

    def dead_end(self, position: Position, most: int = PATHS) -> Cause | None:
        """What is wrong, if the game can never end from here."""
        if self.is_stuck(position):
            return stuck_in(self._game, position)
        return NO_END if self.trap(position, most) else None

    def is_stuck(self, position: Position) -> bool:
        moves = self._interpreter.successors(position)
        return not position[self._over] and next(moves, None) is None

    def trap(self, position: Position, most: int = PATHS) -> Trap | None:
        """None unless `most` paths show that play can never stop."""
        walk = self._walk(position)
        if walk is None:
            return None
        rising, wandering = self._counters(walk)
        steady = {tuple(c for n, c in enumerate(each) if n not in wandering) for each in walk}
        if most <= PATHS and len(steady) > 0.9 * _WALK:  # it seldom meets itself, so it is large
            return None
        tries = [(rising, margin) for margin in _MARGINS if rising]
        for counters, margin in tries + [(wandering, _MARGINS[-1])] * (wandering != rising):
            starts = {n: (position[n] + sign * margin, sign) for n, sign in counters.items()}
            if trap := self._closed(self._unlimited, position, starts, min(most, PATHS)):
                return trap
        return self._closed(self._interpreter, position, {}, most)

    def _counters(self, walk: list[Position]) -> tuple[dict[int, int], dict[int, int]]:
        """The cells that keep rising or falling, with which way; and those and any that might."""
        rising, wandering = {}, {}
        for cell, (_, top) in self._numbers.items():
            values = [each[cell] for each in walk]
            if values[0] != values[-1] and (found := trend(values)):
                rising[cell] = found[1]
            elif max(values) > values[0] and top > values[0] + _MARGINS[-1]:
                wandering[cell] = 1
        return rising, wandering | rising

    def _walk(self, position: Position) -> list[Position] | None:
        """Random play, past the top of any number. None if it ends."""
        rng, walk, interpreter = random.Random(0), [position], self._interpreter
        while len(walk) <= _WALK:
            step = None if walk[-1][self._over] else interpreter.random_move(walk[-1], rng)
            if step is not None and step.position is not None:
                walk.append(step.position)
            elif step is None or interpreter is not self._interpreter:
                return walk if step and max(walk[-1]) > 2**20 else None
            else:
                interpreter = self._wide
        return walk

    def _closed(
        self,
        interpreter: Interpreter,
        position: Position,
        counters: dict[int, tuple[int, int]],
        most: int,
    ) -> Trap | None:
        seen, waiting, moves = {position}, [position], dict[str, None]()
        try:
            while waiting:
                paths = list(itertools.islice(self._steps(interpreter, waiting.pop()), most + 1))
                most, steps = most - len(paths), [path for path in paths if not path.refusals]
                if not steps or most < 0:
                    return None
                for step in steps:
                    if step.position is None or step.position[self._over]:
                        return None
                    moves[step.entry.name] = None
                    for after in self._split(step.position, counters):
                        if (key := tuple(map(plain, after)) if counters else after) not in seen:
                            seen.add(key)
                            waiting.append(after)
        except Unsure:
            return None
        names = dict.fromkeys(self._numbers[cell][0] for cell in counters)
        steady = {tuple(c for n, c in enumerate(each) if n not in counters) for each in seen}
        return Trap(len(steady), tuple(moves), tuple(names))

    def _steps(self, interpreter: Interpreter, position: Position) -> Iterator[Step]:
        """Every path, for every way in which comparisons of the counters could go."""

        def choose(choice: Choice) -> int:
            return choice.options[self._branches.take(len(choice.options))]

        for entry in interpreter.entries(position):
            for _ in self._branches.each_way():
                yield interpreter.run(position, entry, choose)

    def _split(self, position: Position, counters: dict[int, tuple[int, int]]) -> Iterator[Any]:
        """With each counter either exact, or anywhere from its start on."""
        options: list[list[Any]] = []
        for cell, (start, sign) in counters.items():
            near, far = sorted(sign * end for end in ends(position[cell]))
            if near == -math.inf:
                raise Unsure
            exact = [sign * n for n in range(int(near), int(min(far + 1, sign * start)))]
            beyond = [widened(start, start, sign, self._branches.guess)] * (far >= sign * start)
            options.append(exact + beyond)
        for values in itertools.product(*options):
            cells = list(position)
            for cell, value in zip(counters, values, strict=True):
                cells[cell] = value
            yield tuple(cells)

    @cached_property
    def _numbers(self) -> dict[int, tuple[str, int]]:
        """The cells that count something, with their names and tops."""
        return {
            array.offset + cell: (array.limit.bound.name, array.high[cell])
            for array in self._game.program.arrays
            if array.space is Space.POSITION and array.limit and array.limit.bound
            if array.limit.bound.kind in ("number", "pile")
            for cell in range(array.size)
        }

    @cached_property
    def _wide(self) -> Interpreter:
        return Interpreter(rewritten(self._game.program, without_tops))

    @cached_property
    def _unlimited(self) -> Interpreter:
        return Interpreter(rewritten(self._game.program, unlimited))


class _Branches:
    """Choices, and the comparisons that intervals leave open, in every combination in turn."""

    _LONGEST = 200

    def __init__(self) -> None:
        self._left: list[int] = []  # at each branching, how many options are still to come
        self._depth = 0

    def take(self, options: int) -> int:
        if self._depth == self._LONGEST:
            raise Unsure
        if self._depth == len(self._left):
            self._left.append(options - 1)
        self._depth += 1
        return self._left[self._depth - 1]

    def guess(self) -> bool:
        return bool(self.take(2))

    def each_way(self) -> Iterator[None]:
        self._left = []
        while True:
            self._depth = 0
            yield
            while self._left and not self._left[-1]:
                self._left.pop()
            if not self._left:
                return
            self._left[-1] -= 1
