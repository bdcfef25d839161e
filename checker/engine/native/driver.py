"""The native search. Threads expand stretches of the queue, and this one stores their moves.

Stretches are stored strictly in order, so positions get the same numbers with any number of jobs.
"""

from __future__ import annotations

import time
from bisect import bisect_left
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..state_graph import Ending, Request, Sightings, StateGraph
from . import records
from .memory import Words
from .records import Machine
from .stepper import Stepper
from .store import PositionStore

_SLICE_SECONDS = 0.05  # between looks at the budget
_FIRST_FUEL = 2000
_LEAST_STRETCH = 64
_MACHINE_BYTES = 2**26


def search_natively(request: Request, jobs: int) -> StateGraph:
    request.budget.report("compiling the rules", 0)
    jobs = max(1, min(jobs, request.budget.room() // (4 * _MACHINE_BYTES)))
    with ThreadPoolExecutor(jobs) as pool:
        search = _Search(request, jobs, pool)
        stopped: Ending | None = "memory"
        with suppress(MemoryError), request.budget.halting(search.abandon):
            stopped = search.run()
    if stopped == "memory":
        request.budget.stop("memory")
    return search.space(stopped)


class _Task:
    """One call of `expand`. With no pool it runs when its status is asked for."""

    def __init__(self, m: Machine, stepper: Stepper, pool: ThreadPoolExecutor | None) -> None:
        self.machine, self.fuel, self.seconds = m, m.fuel, 0.0
        self._expand = stepper.runner(m)
        self._status: int | None = None
        self._future = pool.submit(self._run) if pool else None

    def status(self) -> int:
        if self._status is None:
            self._status = self._future.result() if self._future else self._run()
        return self._status

    def _run(self) -> int:
        started = time.thread_time()
        status = self._expand()
        self.seconds = time.thread_time() - started
        return status


class _Search:
    def __init__(self, request: Request, jobs: int, pool: ThreadPoolExecutor) -> None:
        self._request, self._jobs, self._pool = request, jobs, pool
        self._stepper = Stepper(request)
        self._store = PositionStore(request, self._stepper.layout, self._pause)
        self._sightings = Sightings(request.keep)
        self._machines = [self._stepper.machine()]
        self._idle = list(self._machines)
        self._spare = self._stepper.batch(self._machines[0])
        self._tasks: deque[_Task] = deque()
        self._handed = 0  # positions before this one have been given to a machine
        self._expanded = 0
        self._stretch = _LEAST_STRETCH
        self._fuel = _FIRST_FUEL

    def run(self) -> Ending | None:
        try:
            return self._run()
        finally:
            self.abandon()  # what other threads still have in hand

    def _run(self) -> Ending | None:
        budget, table = self._request.budget, self._store.table
        while True:
            self._hand_out()
            if not self._tasks:
                return None
            budget.report(self._request.label, table.count)
            if budget.spent():
                return budget.stopped
            if stopped := self._collect(self._tasks.popleft()):
                return stopped

    def abandon(self) -> None:
        for m in self._machines:
            m.abandon()

    def space(self, stopped: Ending | None) -> StateGraph:
        table, expanded = self._store.table, self._expanded
        self._store.finish()
        return StateGraph(
            engine="native",
            positions=table.count,
            expanded=expanded,
            moves=table.moves,
            stopped=stopped,
            marks=self._sightings.before(expanded),
            position=self._store.position,
            _interpreter=self._request.interpreter,
            _parents=table.parents.view,
            _flags=self._store.flags.view[:expanded].tobytes(),
            _degrees=table.degrees.view if self._request.edges else None,
            _targets=table.targets.view,
        )

    def _hand_out(self) -> None:
        count = self._store.table.count
        while self._handed < count and len(self._tasks) < self._jobs:
            if self._tasks and count - self._handed < _LEAST_STRETCH:
                return
            if not self._idle:
                self._machines.append(self._stepper.machine())
                self._idle.append(self._machines[-1])
            m = self._idle.pop()
            m.next, m.end = self._handed, min(count, self._handed + self._stretch)
            m.step = m.planned = m.resuming = m.filled = m.sighted = 0
            m.unplanned = m.next
            self._handed = m.end
            self._tasks.append(self._start(m))

    def _start(self, m: Machine) -> _Task:
        m.keys, m.flags, m.fuel = self._store.table.keys, self._store.flags, self._fuel
        worth_a_thread = self._jobs > 1 and m.end - m.next >= _LEAST_STRETCH
        return _Task(m, self._stepper, self._pool if worth_a_thread else None)

    def _pause(self) -> None:
        for task in self._tasks:
            task.status()

    def _collect(self, task: _Task) -> Ending | None:
        m, status = task.machine, task.status()
        if status == records.TOO_DEEP:
            raise MemoryError
        self._pace(task, status)
        batch, filled, reached = m.batch, m.filled, m.next
        found = self._read_sightings(m)
        m.batch, self._spare, m.filled = self._spare, batch, 0
        if found is None and status == records.DONE:
            self._idle.append(m)
            self._hand_out()  # so that the threads have work while this one stores
        if found is not None:
            reached, filled = found, bisect_left(self._parents(batch, filled), found)
        moves = self._store.table.moves
        try:
            self._store.insert(batch, filled)
        finally:
            taken = self._store.table.moves - moves
            self._expanded = reached if taken == filled else self._parents(batch, filled)[taken]
        if taken < filled:
            return "limit"
        if found is not None:
            return "found"
        if status == records.ABANDONED:
            return self._request.budget.stopped
        if status == records.FRUITLESS:
            return "limit"
        if status == records.WANTS_BITS:
            self._admit(m)
        if status != records.DONE:
            self._tasks.appendleft(self._start(m))
        return None

    def _parents(self, batch: Words, filled: int) -> memoryview:
        width = self._store.table.width
        return batch.view[width : filled * (width + 1) : width + 1]

    def _read_sightings(self, m: Machine) -> int | None:
        """The position that was being looked for, if it is among them."""
        stepper, finding = self._stepper, self._request.find is not None
        words = iter(m.sightings.view[: m.sighted * records.SIGHTING_WORDS].tolist())
        m.sighted = 0
        for site, entry, position, way in zip(*[words] * records.SIGHTING_WORDS, strict=True):
            if site == stepper.found.id:
                return int(position)
            if (entry or not finding) and not self._sightings.add(
                stepper.sites[site], way, position
            ):
                stepper.sated[site] = 1
        return None

    def _admit(self, m: Machine) -> None:
        """Gives a cell more bits. Later stretches were packed without them, and start again."""
        self._pause()
        self._idle += (task.machine for task in self._tasks)
        self._tasks.clear()
        self._handed = m.end
        layout = self._stepper.layout
        layout.admit(m.wanted_cell, m.wanted_bits)
        for machine in self._machines:
            self._stepper.refit(machine)
        if layout.width != self._store.table.width:
            self._spare = self._stepper.batch(m)
            self._store.widen()

    def _pace(self, task: _Task, status: int) -> None:
        """Sizes the next tasks to end soon and fill most of a batch. No result depends on this."""
        m, stepper = task.machine, self._stepper
        spent = task.fuel - m.fuel
        if task.seconds > 2 * _SLICE_SECONDS:
            self._fuel = max(1, spent // 2)
        elif 2 * spent > self._fuel and task.seconds < _SLICE_SECONDS / 2:
            self._fuel *= 2
        if status in (records.FULL, records.TIRED):
            self._stretch = max(_LEAST_STRETCH, self._stretch // 2)
        elif status == records.DONE and 3 * m.filled < m.room and 3 * spent < self._fuel:
            self._stretch = min(2 * self._stretch, m.room // 8 + _LEAST_STRETCH)
        if 2 * spent > m.filled:
            stepper.code.ran(task.seconds)
