"""The search as the interpreter runs it, which needs no compiling and defines the result."""

from __future__ import annotations

from collections.abc import Hashable

from ...grammar.core import Entry, Position, Role, Site
from ..engine.interpreter import Step
from ..engine.state_graph import HAS_CUT, HAS_MOVE, OVER, Ending, Request, Sightings, StateGraph


def search_interpreted(request: Request, patience: int | None) -> StateGraph | None:
    """None if the search takes more work than `patience` plain paths."""
    search = _Search(request, patience)
    stopped: Ending | None = None
    try:
        if not request.budget.attempt(search.run):
            stopped = request.budget.stopped
    except _Stopped as stop:
        if stop.why is None:
            return None
        stopped = stop.why
    return StateGraph(
        engine="interpreter",
        positions=len(search.positions),
        expanded=len(search.flags),
        moves=search.moves,
        stopped=stopped,
        marks=search.sightings.before(len(search.flags)),
        position=search.positions.__getitem__,
        _interpreter=request.interpreter,
        _parents=search.parents,
        _flags=bytes(search.flags),
        _degrees=search.degrees if request.edges else None,
        _targets=search.targets,
    )


class _Stopped(Exception):
    def __init__(self, why: Ending | None) -> None:
        self.why = why


class _Search:
    def __init__(self, request: Request, patience: int | None) -> None:
        self.positions = list(request.starts)
        self.parents = list(range(len(self.positions)))
        self.flags = bytearray()
        self.degrees: list[int] = []
        self.targets: list[int] = []
        self.moves = 0
        self.sightings = Sightings(request.keep)
        self._numbers = {position: n for n, position in enumerate(self.positions)}
        self._request = request
        self._patience = patience
        self._paths = 0.0  # long paths and wide positions count for more
        self._over = request.game.variable("over").array.offset
        self._trace = any(site.role not in (Role.FAULT, Role.READING) for site in request.watch)

    def run(self) -> bool:
        while len(self.flags) < len(self.positions):
            self._expand(len(self.flags))
        return True

    def _expand(self, number: int) -> None:
        request, position, moves = self._request, self.positions[number], self.moves
        interpreter = request.interpreter
        request.budget.report(request.label, len(self.positions))
        self._tick()
        if request.find is not None:
            for value, _, _ in interpreter.evaluate(position, request.find):
                if value:
                    raise _Stopped("found")
                self._tick()
        flags = OVER if position[self._over] else 0
        for entry in interpreter.entries(position):
            flags |= self._run(number, entry)
        self.degrees.append(self.moves - moves)
        self.flags.append(flags)
        self._give_up_early()

    def _give_up_early(self) -> None:
        """The positions in the queue may already promise more work than there is patience for."""
        request = self._request
        if self._patience is None or request.find is not None or self._paths < self._patience / 8:
            return
        ahead = len(self.positions) / len(self.flags)
        ahead = min(
            ahead, request.limit / len(self.positions), request.most_moves / (self.moves + 1)
        )
        if self._paths * ahead**2 > self._patience and ahead > 1:
            raise _Stopped(None)

    def _run(self, number: int, entry: Entry) -> int:
        position, watch = self.positions[number], self._request.watch
        paths = self._request.interpreter.successors(
            position, entry, trace=self._trace, refused=True
        )
        flags, steps, moves = 0, [], self.moves
        passed: set[Site] = set()
        for step in paths:
            self._tick(1 + len(step.picks) / 4 + len(position) / 250)
            steps.append(step)
            passed.update(note.site for note in step.notes if note.site in watch)
            if step.cut is not None:
                flags |= HAS_CUT
                passed.add(step.cut)
            elif step.position is not None:
                if any(note.site in self._request.barred for note in step.notes):
                    flags |= HAS_CUT
                else:
                    flags |= HAS_MOVE
                    self._add(step.position, number)
            if len(steps) - (self.moves - moves) > self._request.most_fruitless:
                raise _Stopped("limit")
        if passed:
            way = entry, tuple(self._outcome(position, step) for step in steps)
            for site in passed:
                self.sightings.add(site, way, number)
        return flags

    def _outcome(self, before: Position, step: Step) -> Hashable:
        """What the native search hashes of a path."""
        watch, changes = self._request.watch, None
        if step.position is not None:
            cells = enumerate(zip(before, step.position, strict=True))
            changes = tuple((cell, old, new) for cell, (old, new) in cells if old != new)
        picks = tuple((pick.site, pick.option) for pick in step.picks)
        marks = tuple((note.site, note.picks) for note in step.notes if note.site in watch)
        return picks, marks, step.cut, changes

    def _add(self, position: Position, parent: int) -> None:
        if self.moves >= self._request.most_moves:
            raise _Stopped("limit")
        number = self._numbers.get(position)
        if number is None:
            number = len(self.positions)
            if number >= self._request.limit:
                raise _Stopped("limit")
            self._numbers[position] = number
            self.parents.append(parent)
            self.positions.append(position)
        self.moves += 1
        if self._request.edges:
            self.targets.append(number)

    def _tick(self, work: float = 1) -> None:
        self._paths += work
        if self._request.budget.spent():
            raise _Stopped(self._request.budget.stopped)
        if self._patience is not None and self._paths > self._patience:
            raise _Stopped(None)
