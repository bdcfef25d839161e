"""The search for one goal: best-first expansions for precision, and long dives for depth."""

from __future__ import annotations

import heapq
import random
from collections.abc import Iterator
from functools import partial

from ...grammar.core import Entry, Position
from ..engine.interpreter import Narrower, Step
from .goal import Goal, Node
from .mover import Mover
from .policy import Policy, like
from .target import Target

_BREADTH = 14  # paths tried for each entry in an expansion
_PATIENCE = 50, 250  # moves that a dive goes on for without getting nearer
_OVERTIME = 3  # times the effort, that a chase may take if it keeps getting nearer
_UNDEALT = 10_000.0
_DEPTH_COST, _GUESS_COST = 0.02, 6


class _Arrived(Exception):
    def __init__(self, node: Node) -> None:
        self.node = node


class Chase:
    def __init__(
        self, mover: Mover, goal: Goal, target: Target, roots: list[Node], rng: random.Random
    ) -> None:
        self._mover, self._goal, self._target, self._rng = mover, goal, target, rng
        self._roots = roots
        self._layout, self._flow = target.layout, target.flow
        self._open: list[tuple[float, int, Node]] = []
        self._seen: set[int] = set()
        # Where dives got nearer, with the temperament that did it.
        self._camps: list[tuple[float, int, Node, Policy | None]] = []
        self._record, self._gained = _UNDEALT, 0  # the least cost so far, and when it was met
        self._finishing = partial(like, target.picks)
        self._vital = [s for s in self._layout.scalars if s.array in self._flow.vital]

    def run(self, effort: int) -> Node | None:
        mover = self._mover
        limit, last_call = mover.spent + effort, mover.spent + _OVERTIME * effort
        for root in self._roots:
            self._offer(root, None)
        turn = 0
        try:
            while mover.within(limit):
                # Expansions go on for as long as they gain ground; dives get the rest.
                until, best = mover.spent + (400 if turn == 0 else 120), self._nearest()
                while self._open and mover.within(min(limit, until)):
                    self._expand(heapq.heappop(self._open)[2])
                    if self._nearest() < best - 0.25 and turn < 2:
                        until, best = max(until, mover.spent + 200), self._nearest()
                until = mover.spent + 360
                while mover.within(min(limit, until)):
                    self._dive(limit)
                turn += 1
                # A long way is not given up while it is still being gone.
                limit = min(last_call, max(limit, self._gained + effort // 3))
        except _Arrived as arrival:
            return arrival.node
        return None

    def _nearest(self) -> float:
        return self._camps[0][0] if self._camps else 0.0

    def _cost(self, position: Position, thrifty: bool = True) -> float:
        target = self._target
        if not position[self._layout.clock[0]]:
            return _UNDEALT  # before setup every zone is empty, which is no sign of being near
        cost = target.distance(position) + (target.pressure(position) if thrifty else 0)
        # A long way is only gone by those who stay alive on it.
        for scalar in self._vital:
            if position[scalar.cell] < scalar.initial and scalar.array not in self._meant_to_fall:
                cost += (
                    min(cost, 40)
                    * 0.5
                    * (1 - position[scalar.cell] / scalar.initial)
                    / len(self._vital)
                )
        return cost

    @property
    def _meant_to_fall(self) -> list[object]:
        return [w.scalar.array for w in self._target.values if w.allowed[-1] < w.scalar.initial]

    def _offer(self, node: Node, policy: Policy | None) -> None:
        key = hash(node.position)
        if key in self._seen or node.position[self._layout.over]:
            return
        self._seen.add(key)
        cost = self._cost(node.position) + _DEPTH_COST * node.depth + _GUESS_COST * node.guesses
        late = 0.0 if self._target.on_time(node.position) else 0.3
        heapq.heappush(self._open, (cost + late, len(self._seen), node))
        heapq.heappush(self._camps, (cost, len(self._seen), node, policy))

    def _steps(self, node: Node, entry: Entry, narrow: Narrower, most: int) -> Iterator[Step]:
        """The legal ones. Every step is tested on the way."""
        goal = self._goal
        trace = goal.trace and (not goal.entries or entry.name in goal.entries)
        for step in self._mover.steps(node.position, entry, narrow, most, trace):
            if goal.passes(node.position, step):
                raise _Arrived(node.then(step))
            if step.position is not None:
                yield step

    def _finish(self, node: Node, entries: list[Entry]) -> None:
        distance = self._target.distance(node.position)
        if distance <= 1.5:
            for entry in entries:
                if not self._goal.entries or entry.name in self._goal.entries:
                    for _ in self._steps(node, entry, self._finishing, 2 if distance else 12):
                        pass

    def _expand(self, node: Node) -> None:
        entries = self._mover.interpreter.entries(node.position)
        self._mover.spent += 1
        self._finish(node, entries)
        for entry in entries:
            # Chance is narrowed to one outcome, so a move that is all chance is run again.
            for _ in range(1 if entry.kind == "action" else 3):
                policy, luck = Policy(self._layout, self._flow, self._rng, self._target), False
                for step in self._steps(node, entry, policy.narrow, _BREADTH):
                    self._offer(node.then(step), None)
                    luck = luck or any(len(pick.options) > 1 for pick in step.picks)
                if not luck:
                    break

    def _camp(self) -> tuple[Node, Policy]:
        """Where the next dive starts. Each use makes a camp less attractive."""
        rng = self._rng
        fresh = Policy(self._layout, self._flow, rng, self._target)
        if not self._camps or rng.random() < 0.15:
            return rng.choice(self._roots), fresh
        cost, order, node, policy = self._camps[0]
        heapq.heapreplace(self._camps, (cost + 0.5, order, node, None))
        if policy is None and rng.random() < 0.4:  # the way on may have been lost earlier
            for _ in range(rng.randrange(node.depth + 1) // rng.choice((1, 2, 8))):
                node = node.parent or node
        return node, policy or fresh

    def _dive(self, limit: int) -> None:
        node, policy = self._camp()
        best = cost = self._cost(node.position, policy.thrifty)
        visited, idle = {hash(node.position)}, 0
        patience = self._rng.randint(*_PATIENCE)
        while idle < patience and self._mover.within(limit):
            self._mover.spent += 1
            chosen = self._next(node, policy, cost, visited)
            if chosen is None:
                return
            cost, node = chosen
            visited.add(hash(node.position))
            idle += 1
            if cost < best:
                best, idle = cost, 0
                if cost < self._record - 0.9:
                    self._record, self._gained = cost, self._mover.spent
                self._offer(node, policy)

    def _next(
        self, node: Node, policy: Policy, cost: float, visited: set[int]
    ) -> tuple[float, Node] | None:
        """The first move in the policy's order that does no harm, or the best of a few."""
        entries = self._mover.interpreter.entries(node.position)
        self._finish(node, entries)
        best: tuple[float, float, Node] | None = None
        harmless = 0
        for entry in policy.order(entries):
            passes = self._flow.passes[entry.name] > 0
            if passes and harmless:
                continue
            for tried, step in enumerate(self._attempts(node, entry, policy)):
                after = node.then(step)
                if after.position[self._layout.over] or hash(after.position) in visited:
                    continue
                if self._mover.spent % 4 == 0:
                    self._flow.learn(node.position, step)
                new = self._cost(after.position, policy.thrifty)
                new += _GUESS_COST * (after.guesses - node.guesses)
                # Time has to pass, and a favourite is an investment.
                excused = passes or (new <= cost + 2 and policy.favours(step.picks))
                felt = min(new, cost) if excused else new
                if best is None or (felt, new) < best[:2]:
                    best = felt, new, after
                harmless += felt <= cost
                if new < cost - 0.01 or harmless >= policy.looks:
                    return best[1:]
                if tried >= 2:
                    break
        return best and best[1:]

    def _attempts(self, node: Node, entry: Entry, policy: Policy) -> Iterator[Step]:
        for _ in range(1 if entry.kind == "action" else 3):
            luck = False
            for step in self._steps(node, entry, policy.narrow, 8):
                luck = luck or any(len(pick.options) > 1 for pick in step.picks)
                yield step
            if not luck:
                return
