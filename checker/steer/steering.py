"""One game's steering, which keeps what it learns from goal to goal."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable
from functools import partial

from ...grammar.core import Position
from ...grammar.model import Game
from ..engine.interpreter import Interpreter, Step
from .chase import Chase
from .decks import Decks
from .flow import Flow
from .goal import Goal, Node, Route, is_guess
from .layout import Layout
from .mover import Mover
from .policy import Policy
from .relax import relax
from .shorten import Shortener
from .target import Target

Watcher = Callable[[Position, Step, Callable[[], Route]], None]

_LESSON = 700  # steps of free play that teach how the cards flow
_BOREDOM = 800  # steps with no new position, after which play stops
_BREADTHS = 4, 100  # paths tried for each entry, and then if none of them was a move
_LONG, _SHORT = 500, 40  # moves in a playout from setup, and in one from a novel position


class Steering:
    def __init__(
        self,
        game: Game,
        *,
        seed: int = 0,
        start: Position | None = None,
        stop: Callable[[], bool] | None = None,
        interpreter: Interpreter | None = None,
    ) -> None:
        self.game = game
        self.interpreter = interpreter or Interpreter(game.program)
        self._layout = Layout(game)
        self._flow = Flow(self._layout)
        self._mover = Mover(self.interpreter, stop)
        self._decks = Decks(game, self.interpreter)
        self._rng = random.Random(seed)
        self._given = start
        self.start = start or self._decks.holding(game.program.blank(), {}, None)
        self._features: set[tuple[int, int]] = set()
        self._novel: list[Node] = []
        self._roamed = self._last_news = 0
        self._seen: set[int] = set()

    def reach(self, goal: Goal, effort: int = 4000) -> Route | None:
        """A short play whose last move passes the goal's test. None rules nothing out."""
        found: list[Route] = []

        def watch(before: Position, step: Step, route: Callable[[], Route]) -> None:
            if not found and goal.passes(before, step):
                found.append(route())

        if (lesson := max(_LESSON, effort // 4) - self._roamed) > 0:
            self.roam(watch, lesson, goal.trace, lambda: bool(found) and not goal.guides)
        chased = self._chase(goal, min(effort, 800) if found else effort)
        if chased is None and not found:
            self.roam(watch, effort, goal.trace, lambda: bool(found))
        routes = [*(chased or ()), *found]
        if not routes:
            return None
        return self.shorten(min(routes, key=lambda route: route.cost), goal, effort // 2)

    @property
    def spent(self) -> int:
        return self._mover.spent

    def charge(self, steps: int) -> None:
        """Counts against the effort the steps that a goal's test has run for itself."""
        self._mover.spent += steps

    def shorten(self, route: Route, goal: Goal, effort: int = 4000) -> Route:
        return Shortener(self._mover, self._layout, goal).shorten(route, effort)

    def plainer(self, route: Route, goal: Goal) -> Route:
        """The same play under the first reading of every ambiguity that it can do without."""
        shortener = Shortener(self._mover, self._layout, goal)
        first = self.game.program.blank()
        changed = [cell for cell in self._layout.readings if route.start[cell] != first[cell]]
        for cells in [changed, *([cell] for cell in changed)]:
            start = tuple(first[n] if n in cells else old for n, old in enumerate(route.start))
            if start != route.start:
                route = shortener.follow(start, route.steps) or route
        return route

    def improve(self, route: Route, goal: Goal, effort: int = 4000) -> Route:
        """Shortens a play that was stumbled on, and then looks for a straighter way to its end."""
        route = self.shorten(route, goal, effort // 2)
        if len(route.steps) <= 4 and not any(map(is_guess, route.steps[1:-1])):
            return route
        if self._roamed < _LESSON:
            self.roam(lambda *_: None, _LESSON)
        last = route.steps[-1]
        guided = Goal(
            goal.test,
            (route.positions[-1],),
            goal.entries or (last.entry.name,),
            goal.trace,
            goal.refused,
            (last.choices,),
        )
        others = [
            self.shorten(r, goal, effort // 4) for r in self._chase(guided, effort // 2) or ()
        ]
        return min([route, *others], key=lambda each: each.cost)

    def _chase(self, goal: Goal, effort: int) -> list[Route] | None:
        """No more than one play; None if no guide gave anything to steer by."""
        usual = next((n.position for n in self._novel if n.position[self._layout.clock[0]]), None)
        steered = False
        for number, guide in enumerate(goal.guides):
            target = relax(
                self._mover, self._flow, self._layout, goal, number, usual or guide, effort
            )
            start = None if target is None else self._start_for(guide, target)
            if target is None or start is None:
                continue
            steered = True
            chase = Chase(self._mover, goal, target, [Node(start)], self._rng)
            if (node := chase.run(effort // len(goal.guides))) is not None:
                return [node.route()]
        return [] if steered else None

    def _start_for(self, guide: Position, target: Target) -> Position | None:
        """Before setup, with the guide's readings, and deck lists that hold its cards."""
        cells = list(self.start or self.game.program.blank())
        for cell in self._layout.readings:
            cells[cell] = guide[cell]
        if self._given is not None:
            return tuple(cells)
        wanted: dict[int, Counter[int]] = {}
        for card in target.cards:
            seat = 0 if card.place.shared else card.place.holder
            listed, used = self._decks.of(tuple(cells), seat), wanted.setdefault(seat, Counter())
            there = (kind for kind in card.kinds if listed and listed[kind - 1] > used[kind])
            used[next(there, card.kinds[0])] += 1
        return self._decks.holding(tuple(cells), wanted, guide)

    def roam(
        self,
        watch: Watcher,
        effort: int,
        trace: bool = False,
        done: Callable[[], bool] = lambda: False,
        halt: Callable[[Route], None] = lambda _: None,
    ) -> None:
        """Playouts from setup, and from positions in which some cell first had its value.

        `halt` is shown each playout that found nowhere new to go.
        """
        if self.start is None:
            return
        mover, rng = self._mover, self._rng
        began = mover.spent
        from_setup, self._last_news = 0, began
        while mover.within(min(began + effort, self._last_news + _BOREDOM)) and not done():
            spent = mover.spent
            fresh = not self._novel or from_setup * 2 <= spent - began
            if fresh:
                # The first playouts are short, so that plays to shallow things are short too.
                root = self._fresh_root()
                moves = min(_LONG, 20 + (self._roamed + spent - began) // 4)
            else:
                recent = max(rng.randrange(len(self._novel)) for _ in range(2))
                root, moves = self._novel[recent], _SHORT
            if end := self._playout(root, moves, watch, trace, began + effort, done):
                halt(end.route())
            from_setup += (mover.spent - spent) * fresh
        self._roamed += mover.spent - began

    def _fresh_root(self) -> Node:
        assert self.start is not None
        cells = list(self.start)
        if self._novel:
            for ambiguity in self.game.ambiguities.values():
                array = ambiguity.array
                cells[array.offset] = self._rng.randint(array.low[0], array.high[0])
        return Node(tuple(cells))

    def _playout(
        self,
        node: Node,
        moves: int,
        watch: Watcher,
        trace: bool,
        limit: int,
        done: Callable[[], bool],
    ) -> Node | None:
        """Where it came to a halt, if it did."""
        policy = Policy(self._layout, self._flow, self._rng)
        visited = {hash(node.position)}
        for _ in range(moves):
            self._mover.spent += 1
            if not self._mover.within(limit) or done():
                return None
            tries = (self._wander(node, policy, watch, trace, visited, n) for n in _BREADTHS)
            chosen = next(filter(None, tries), None)
            if chosen is None or chosen.step is None:
                return node
            self._flow.learn(node.position, chosen.step)
            node = chosen
            visited.add(hash(node.position))
            if hash(node.position) not in self._seen:
                self._seen.add(hash(node.position))
                self._last_news = self._mover.spent
            if self._is_novel(node.position):
                self._novel.append(node)
        return None

    def _wander(
        self, node: Node, policy: Policy, watch: Watcher, trace: bool, visited: set[int], most: int
    ) -> Node | None:
        """The policy's move. Now and then other moves are looked at too."""
        curious = self._rng.random() < 0.08
        chosen = guess = stale = None
        for entry in policy.order(self.interpreter.entries(node.position)):
            for step in self._mover.steps(node.position, entry, policy.narrow, most, trace):
                watch(node.position, step, partial(_route, node, step))
                if step.position is None or step.position[self._layout.over]:
                    continue
                if hash(step.position) in visited:
                    stale = stale or node.then(step)
                    continue
                if not policy.bold and is_guess(step):
                    guess = guess or node.then(step)
                    continue
                chosen = chosen or node.then(step)
                if not curious:
                    return chosen
        return chosen or guess or (stale if self._rng.random() < 0.6 else None)

    def _is_novel(self, position: Position) -> bool:
        known = len(self._features)
        self._features.update(enumerate(position))
        self._features.update((-1 - p.number, p.size(position)) for p in self._layout.places)
        return len(self._features) > known


def _route(node: Node, step: Step) -> Route:
    return node.then(step).route()
