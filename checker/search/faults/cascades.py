"""Whether a move that was cut would really go on for ever, or only for longer than the model.

The move is run again with more room, and its state is noted at each lap. Whatever keeps growing
is then widened to all larger values. If every path from there comes back to a lap that is still
under way, in the same state, none can end.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ....grammar.core import Position, Role, Site
from ....grammar.errors import RulesError
from ....grammar.model import Game
from ...engine.interpreter import Choice, Interpreter, Step
from .causes import Cause
from .intervals import Interval, Unsure, ends, plain, trend, widened
from .laps import Lap, Watched

_FRAMES = 20_000  # of Python's stack
_REPEATS = 4  # of a state, after which the first run has seen enough
_LAPS = 20_000  # over all the paths through the choices within a loop
_FAR = 2**30  # a number that passes it is widened at once, or squaring would never finish


@dataclass(frozen=True, slots=True)
class Endless:
    cause: Cause
    grows: bool  # it never comes round to the very same position


class Cascades:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self._game, self._interpreter = game, interpreter
        self._known: dict[Hashable, Endless | None] = {}
        self.laps = 0  # run with more room, as a measure of the work

    def endless(self, before: Position, step: Step) -> Endless | None:
        if step.cut is None or any(site.bound for site in step.faults):
            return None
        key = before, step.entry, step.choices
        if key not in self._known:
            self._known[key] = self._judged(before, step)
        return self._known[key]

    def _judged(self, before: Position, step: Step) -> Endless | None:
        traced = self._interpreter.replay(before, step.entry, step.choices, trace=True)
        looped = step.cut and step.cut.bound and step.cut.bound.kind == "laps"
        if not (looped or any(n.site.role is Role.LAP for n in traced.notes)) or not self._watched:
            return None
        with _deep_recursion():
            first = _Run(self._watched, before, step)
            proof = _Proof(first)
            endless = first.goes_on() and proof.holds()
            self.laps += len(first.laps) + proof.laps
            if not endless:
                return None
        names = {name for site in proof.cycle for name in site.rules[:1]}
        rules = sorted(name for name in names if not self._game.rules[name].builtin)
        subject = min(site.subject for site in proof.cycle if site.role is Role.LAP)
        return Endless(Cause("endless", subject, tuple(rules)), first.grows)

    @cached_property
    def _watched(self) -> Watched | None:
        try:
            return Watched(self._game)
        except RulesError:  # with more room, the game is too large to compile
            return None


class _Enough(Exception):
    """Unwinds a run that has shown what it can."""


@dataclass(slots=True)
class _Stack:
    """The loops and chains that are under way, each with the states of its laps."""

    frames: list[list[Hashable]] = field(default_factory=list)
    states: Counter[Hashable] = field(default_factory=Counter)

    def push(self, state: Hashable) -> None:
        self.frames[-1].append(state)
        self.states[state] += 1

    def leave(self) -> list[Hashable]:
        left = self.frames.pop()
        self.states.subtract(left)
        return left


class _Run:
    """The move with more room: its own choices, and then the first option of each."""

    def __init__(self, watched: Watched, before: Position, step: Step) -> None:
        self.watched = watched
        self._position = watched.roomier.position(before)
        self._entry = watched.entry(step.entry)
        self._follower = watched.roomier.follower(step.picks)
        self.options: list[int] = []
        self.laps: list[tuple[Site, list[Any], list[int]]] = []
        self.settled = 0  # the lap from which it keeps to one pattern
        self.trends: dict[Hashable, tuple[float, int]] = {}
        self.filling: set[int] = set()  # the fields that keep gaining cards
        self.grows = False
        self._stack = _Stack()

    def play(self, choose: Any) -> Step:
        return self.watched.interpreter.run(self._position, self._entry, choose)

    def goes_on(self) -> bool:
        try:
            cut = self.play(self._choose).cut
        except Unsure:
            return False
        except _Enough:
            self.settled = len(self.laps) // 2
            return True
        if cut is None or cut.bound is None or not cut.bound.grows or not self.laps:
            return False
        self.settled = len(self.laps) // 2
        for site in {site for site, _, _ in self.laps}:
            series = zip(*(numbers for at, numbers, _ in self.laps if at is site), strict=True)
            for number, values in enumerate(series):
                if plain(values[0]) != plain(values[-1]) and (found := trend(list(values))):
                    self.trends[site, number] = found
        sizes = zip(*(sizes for _, _, sizes in self.laps), strict=True)
        self.filling = {n for n, each in enumerate(sizes) if (trend(list(each)) or (0, 0))[1] > 0}
        self.grows |= bool(self.trends or self.filling)
        return True

    def _choose(self, choice: Choice) -> int:
        watched = self.watched
        if choice.site is watched.enter:
            self._stack.frames.append([])
        elif choice.site is watched.leave:
            self._stack.leave()
        elif lap := watched.lap(choice):
            self.grows |= _capped(lap)
            self.laps.append((lap.site, lap.numbers(), lap.sizes()))
            state = lap.state(())
            self._stack.push(state)
            if self._stack.states[state] == _REPEATS:
                raise _Enough
        elif choice.site not in watched.begins:
            option = self._follower.option(choice)
            self.options.append(choice.options[0] if option is None else option)
            return self.options[-1]
        return 0


def _capped(lap: Lap) -> bool:
    far = [(n, ends(value)) for n, value in enumerate(lap.numbers()) if not _near(value)]
    for number, (low, high) in far:
        if low >= _FAR or high <= -_FAR:
            sign = 1 if low > 0 else -1
            lap.put(number, widened(lap.get(number), sign * _FAR, sign))
    return bool(far)


def _near(value: Any) -> bool:
    return type(value) is int and -_FAR < value < _FAR


class _Proof:
    """Follows the first run until it has settled, and then every path."""

    def __init__(self, first: _Run) -> None:
        self._first, self._watched = first, first.watched
        self._endless: dict[Hashable, Counter[Hashable]] = {}  # if all the paths bear it out
        self._waiting: list[list[int]] = [[]]
        self.laps = 0
        self.cycle: set[Site] = set()  # the laps and rules of the first path

    def holds(self) -> bool:
        while self._waiting and self.laps < _LAPS:
            if not self._comes_round(self._waiting.pop(), set() if self.laps else self.cycle):
                return False
        return not self._waiting

    def _comes_round(self, fixed: list[int], sites: set[Site]) -> bool:
        first, watched, stack = self._first, self._watched, _Stack()
        earlier, made, laps = iter(first.options), list[int](), 0
        cards: dict[Hashable, Counter[Hashable]] = {}
        wide: set[Hashable] = set()

        def look(lap: Lap) -> None:
            for number, value in enumerate(lap.numbers()):
                if found := first.trends.get((lap.site, number)):
                    # It is counted afresh from a growing field, whose size is not widened.
                    if (lap.site, number) in wide and not isinstance(value, Interval):
                        raise Unsure
                    lap.put(number, widened(value, *found))
                    wide.update([(lap.site, number)] * isinstance(lap.get(number), Interval))
            lap.widen_counts(first.filling)
            state, held = lap.state(first.filling), lap.cards()
            known = cards[state] if stack.states[state] else None
            if known is None and len(made) >= len(fixed):
                known = self._endless.get(state)
            if known is not None and held >= known:
                self._endless.update((s, cards[s]) for s in +stack.states if s not in self._endless)
                raise _Enough
            cards[state] = held
            stack.push(state)

        def choose(choice: Choice) -> int:
            nonlocal laps
            settled = laps > first.settled
            if choice.site is watched.enter:
                stack.frames.append([])
            elif choice.site is watched.leave:
                if any(state in self._endless for state in stack.leave()):
                    raise Unsure
            elif choice.site in watched.begins:
                sites.update([watched.begins[choice.site]] * settled)
            elif lap := watched.lap(choice):
                laps, self.laps = laps + 1, self.laps + 1
                _capped(lap)
                if laps > first.settled:
                    sites.add(lap.site)
                    look(lap)
            elif not settled:
                return next(earlier)
            elif len(made) < len(fixed):
                made.append(fixed[len(made)])
                return made[-1]
            else:
                self._waiting += [[*made, option] for option in choice.options[1:]]
                made.append(choice.options[0])
                return made[-1]
            return 0

        try:
            first.play(choose)
        except _Enough:
            return True
        except Unsure:
            pass
        return False


@contextmanager
def _deep_recursion() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
