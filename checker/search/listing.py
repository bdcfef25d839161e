"""Every move of a tiny game, listed by the interpreter, so that fuzzing it needs no compiling."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...grammar import core
from ...grammar.core import Expr, Position, Role, Site
from ...grammar.model import Game
from ..engine.cards import LABELLED, is_labelled, named_kind
from ..engine.interpreter import Interpreter, Step
from ..engine.native.playing.records import MOVE_COST
from .finds import Find, What, cost_of
from .routes import Play

_MOST_PATHS = 1500  # about what compiling costs
_CELLS_A_PATH = 50  # games with large positions have long moves
_WIDEST = 300  # ways through one move
_WAYS = 8

_Feature = tuple[What, Site | None, int, Hashable]  # with a kind, and what else tells it apart


class _TooLarge(Exception):
    pass


class _Move(NamedTuple):
    parent: int  # or -1
    before: Position
    step: Step
    length: int
    cost: int


class Listing:
    """Cheapest plays first. A move is known by its place in `moves`."""

    def __init__(
        self,
        game: Game,
        interpreter: Interpreter,
        watch: frozenset[Site],
        labels: Expr | None,
        condition: Expr | None,
    ) -> None:
        self.interpreter = interpreter
        self.moves: list[_Move] = []
        self._game, self._watch, self._condition = game, watch, condition
        self._over = game.variable("over").array.offset
        self._arrivals: dict[Position, int] = {}  # the move to each position that was expanded
        self._finds: dict[_Feature, Find] = {}
        self._hits: Counter[_Feature] = Counter()
        self._work = 0.0
        self._labeller = None
        if labels is not None:
            label = {"label": core.Function("label", LABELLED, (), labels)}
            self._labeller = Interpreter(replace(game.program, functions=label))

    def add(self, starts: Sequence[Position]) -> bool:
        """Lists all that follows from these, and says whether it was little enough to list."""
        try:
            self._list(starts)
        except _TooLarge:
            return False
        return True

    def finds(self) -> dict[Hashable, Find]:
        return {key: replace(find, hits=self._hits[key]) for key, find in self._finds.items()}

    def positions(self) -> list[Position]:
        return [position for position, move in self._arrivals.items() if move >= 0]

    def before(self, move: int) -> Position:
        return self.moves[move].before

    def last(self, move: int) -> tuple[int, tuple[int, ...]]:
        step = self.moves[move].step
        return self._game.program.entries.index(step.entry), step.choices

    def play(self, move: int) -> Play:
        line = [move]
        while (parent := self.moves[line[-1]].parent) >= 0:
            line.append(parent)
        return Play(self.before(line[-1]), tuple(map(self.last, reversed(line))))

    def sites(self, move: int) -> frozenset[Site]:
        step = self.moves[move].step
        marks = (note.site for note in step.notes if note.site in self._watch)
        return frozenset((*marks, *step.refusals, *filter(None, [step.cut])))

    def _list(self, starts: Sequence[Position]) -> None:
        first = len(self.moves)
        waiting = [(min(n, 1), n - len(starts), start) for n, start in enumerate(starts)]
        while waiting:
            cost, parent, position = heapq.heappop(waiting)
            if position in self._arrivals:
                continue
            self._arrivals[position] = parent = max(parent, -1)
            numbers = [self._log(parent, position, step, cost) for step in self._paths(position)]
            for number in numbers:
                move = self.moves[number]
                for feature in self._features(number):
                    self._note(feature, number)
                if move.step.position is not None:
                    heapq.heappush(waiting, (move.cost, number, move.step.position))
            refusals = [self.moves[number].step.refusals for number in numbers]
            if all(refusals) and parent >= 0 and not position[self._over]:
                phase = position[self._game.variable("phase").array.offset]
                self._note(("stuck", None, 0, (phase, frozenset(refusals))), parent)
        self._note_circles(first)

    def _paths(self, position: Position) -> Iterator[Step]:
        for step in self.interpreter.successors(position, trace=True, refused=True):
            self._work += 1 + len(position) / _CELLS_A_PATH
            ways = math.prod(len(pick.options) for pick in step.picks)
            if self._work > _MOST_PATHS or ways > _WIDEST:
                raise _TooLarge
            if all(site.role is Role.NEED for site in step.refusals):
                yield step

    def _log(self, parent: int, before: Position, step: Step, cost: int) -> int:
        cost += MOVE_COST + sum(map(cost_of, {note.site for note in step.notes}))
        length = 1 if parent < 0 else self.moves[parent].length + 1
        self.moves.append(_Move(parent, before, step, length, cost))
        return len(self.moves) - 1

    def _features(self, number: int) -> Iterator[_Feature]:
        step, sites = self.moves[number].step, self.sites(number)
        named = [(pick, kind) for pick in step.picks if (kind := named_kind(pick))]
        way = _WAYS if step.refusals else number % _WAYS
        for site in sorted(sites, key=lambda site: site.id):
            if site is step.cut:
                yield "cut", site, 0, way
            elif site in step.refusals:
                yield "refused", site, named[-1][1] if named else 0, None
            else:
                yield "mark", site, 0, way if site.role in (Role.FAULT, Role.READING) else None
                if (site.forks or site.role is Role.READING) and not step.refusals:
                    yield "fork", site, 0, number  # so few that each can be judged
        if self._labeller is not None:
            labelled = (pick for pick, _ in named if is_labelled(pick.site))
            labels = tuple((pick.site, self._label(number, pick.values)) for pick in labelled)
            yield "signature", None, 0, (step.entry, sites, labels)
        if step.position is None:
            return
        yield from (("named", pick.site, kind, None) for pick, kind in named)
        won = self._game.variable("won", "player").array
        if step.position[self._over] and any(step.position[won.offset : won.offset + won.size]):
            yield "win", None, 0, None
        if self._condition is not None:
            values = self.interpreter.evaluate(step.position, self._condition)
            if any(value for value, _, _ in values):
                yield "condition", None, 0, way

    def _label(self, number: int, shown: tuple[int, ...]) -> int:
        assert self._labeller is not None
        call = core.Call("label", tuple(map(core.Const, shown[: len(LABELLED)])))
        return next(self._labeller.evaluate(self.before(number), call))[0]

    def _note(self, feature: _Feature, number: int) -> None:
        (what, site, kind, _), move = feature, self.moves[number]
        cost = move.cost - (cost_of(site) if site else 0)
        self._hits[feature] += 1
        if feature not in self._finds or cost < self._finds[feature].cost:
            self._finds[feature] = Find(what, site, kind, 0, move.length, cost, number, self)

    def _note_circles(self, first: int) -> None:
        """Of each set of positions that no move leaves, and that is no dead end."""
        made = [move for move in self.moves if not move.step.refusals]
        order = {position: n for n, position in enumerate(self._arrivals)}
        if all(order[move.step.position or move.before] > order[move.before] for move in made):
            return  # importing networkx costs as much as compiling
        import networkx

        graph = networkx.DiGraph((move.before, move.step.position or move.before) for move in made)
        for circle in networkx.attracting_components(graph):
            arrivals = [self._arrivals[position] for position in circle if graph[position]]
            if arrivals and max(arrivals) >= first:
                number = min(number for number in arrivals if number >= first)
                self._note(("circling", None, 0, number), number)
