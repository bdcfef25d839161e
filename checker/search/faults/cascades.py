"""Whether a move that was cut would really go on for ever, or only for longer than the model."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial

from ....grammar import core
from ....grammar.core import Array, Block, Position, Program, Role, Site, Space
from ....grammar.model import Game
from ...engine.interpreter import Choice, Interpreter, Note, Step
from .causes import Cause

_LAPS = 1500
_FRAMES_A_LAP = 16
_RANDOM_TRIES = 6
_TOO_LONG = Site(-1, Role.CASCADE, "")


class Cascades:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self._game, self._interpreter = game, interpreter
        self._endless: dict[object, tuple[Cause, bool]] = {}
        self._out_of_bounds = False
        self.possible = any(site.role is Role.LAP for site in game.program.sites)

    def endless(self, before: Position, step: Step) -> tuple[Cause, bool] | None:
        """The rules that keep each other going, and whether something grows as they do."""
        if step.cut is None or not self.possible:
            return None
        traced = self._interpreter.replay(before, step.entry, step.choices, trace=True)
        laps = _laps(traced)
        if not laps:
            return None
        middle = laps[len(laps) // 2]
        late = traced.notes[traced.notes.index(middle) :]
        repeats = len({(lap.site, lap.values) for lap in laps}) < len(laps)
        # One loop with the same rules at work in it is judged once, wherever it was entered.
        way = frozenset(note.site for note in late), repeats, step.cut
        if way not in self._endless and (found := self._judge(before, step, middle.picks)):
            self._endless[way] = found
        return self._endless.get(way)

    def _judge(self, before: Position, step: Step, entered: int) -> tuple[Cause, bool] | None:
        prefix = step.choices[:entered]
        run = self._run(before, step, step.choices, lambda choice: choice.options[0])
        if not self._spins(run):
            return None
        if any(len(pick.options) > 1 for pick in run.picks[len(prefix) :]):
            for policy in _policies(run):
                if not self._spins(self._run(before, step, prefix, policy)):
                    return None
        late = run.notes[len(run.notes) // 2 :]
        states = [note.values for note in late if note.site.role is Role.LAP]
        running = (Role.BEGIN, Role.LAP)
        names = {rule for note in late if note.site.role in running for rule in note.site.rules[:1]}
        rules = sorted(name for name in names if not self._game.rules[name].builtin)
        subject = min(note.site.subject for note in late if note.site.role is Role.LAP)
        return Cause("endless", subject, tuple(rules)), len(set(states)) == len(states)

    def _spins(self, run: Step) -> bool:
        """It never ended, and it either came round again or passed a limit with no sign of it."""
        if run.cut is not _TOO_LONG:
            return False
        states = [(lap.site, lap.values) for lap in _laps(run)]
        return len(set(states)) < len(states) or self._out_of_bounds

    def _run(
        self, before: Position, step: Step, prefix: tuple[int, ...], then: Callable[[Choice], int]
    ) -> Step:
        waiting = iter(prefix)
        self._out_of_bounds = False

        def choose(choice: Choice) -> int:
            if choice.site is self._unbounded.last_look:
                self._out_of_bounds = self._unbounded.passed_a_limit(choice.cells)
                return 0
            option = next(waiting, None)
            return option if option is not None and option in choice.options else then(choice)

        lifted = self._unbounded
        entry = lifted.program.entries[self._game.program.entries.index(step.entry)]
        with _deep_recursion():
            return lifted.interpreter.run(before, entry, choose, trace=True)

    @cached_property
    def _unbounded(self) -> _Unbounded:
        return _Unbounded(self._game.program)


class _Unbounded:
    """The same program with no limit on its numbers, and one generous count of laps."""

    def __init__(self, program: Program) -> None:
        self._limited = [array for array in program.arrays if array.limit is not None]
        self._too_long = len(program.sites)
        self.last_look = Site(self._too_long + 1, Role.CHANCE, "")
        self._laps = Array("laps", Space.SCRATCH, program.size(Space.SCRATCH), (0,), (0,), (_LAPS,))
        self.program = Program(
            [*program.arrays, self._laps],
            program.rows,
            {n: replace(f, body=self._block(f.body)) for n, f in program.functions.items()},
            [replace(entry, body=self._block(entry.body)) for entry in program.entries],
            [*program.sites, _TOO_LONG, self.last_look],
        )
        self.interpreter = Interpreter(self.program)

    def passed_a_limit(self, cells: Sequence[int]) -> bool:
        return any(
            not low <= cell <= high
            for array in self._limited
            for cell, low, high in zip(cells[array.offset :], array.low, array.high, strict=False)
        )

    def _block(self, block: Block) -> Block:
        return tuple(new for statement in block for new in self._statement(statement))

    def _statement(self, statement: core.Statement) -> Block:
        match statement:
            case core.Store():
                return (replace(statement, array=replace(statement.array, limit=None)),)
            case core.If():
                then, otherwise = self._block(statement.then), self._block(statement.otherwise)
                return (core.If(statement.condition, then, otherwise),)
            case core.For():
                return (replace(statement, body=self._block(statement.body)),)
            case core.While():
                return (replace(statement, body=self._block(statement.body), bound=2 * _LAPS),)
            case core.Cut() if statement.site.role is Role.CASCADE:
                return ()
            case core.Mark() if statement.site.role is Role.LAP:
                zero, one = core.Const(0), core.Const(1)
                laps = core.Load(self._laps, zero)
                # A choice is the one way to see the cells of a move that never completes.
                stop = (
                    core.Choose("last look", one, one, self.last_look),
                    core.Cut(replace(_TOO_LONG, id=self._too_long)),
                )
                return (
                    statement,
                    core.Store(self._laps, zero, core.Binary("+", laps, one)),
                    core.If(core.Binary("==", laps, core.Const(_LAPS)), stop),
                )
        return (statement,)


def _laps(step: Step) -> list[Note]:
    return [note for note in step.notes if note.site.role is Role.LAP]


def _policies(run: Step) -> Iterator[Callable[[Choice], int]]:
    """Ways to look for the way out: at random, and by keeping to one option."""
    rng = random.Random(0)
    for _ in range(_RANDOM_TRIES):
        yield lambda choice: rng.choice(choice.options)
    for place in range(min(8, max(len(pick.options) for pick in run.picks))):
        yield partial(_nth, place)
    yield lambda choice: choice.options[-1]


def _nth(place: int, choice: Choice) -> int:
    return choice.options[place % len(choice.options)]


@contextmanager
def _deep_recursion() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _LAPS * _FRAMES_A_LAP)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
