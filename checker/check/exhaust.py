"""Searching a version of the game to the end: the shortest plays, and all else ruled out."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...grammar.core import Position, Role, Site
from ..engine.interpreter import Note, Step
from ..search import StateGraph, search
from ..search.compare import QUICK, THOROUGH
from ..search.faults.causes import BOUND, NO_END, TODO, Cause, is_guess, is_skip, stuck_in
from ..search.faults.traps import PATHS
from ..search.routes import Route
from ..search.settings import under_every_reading
from .counterexamples import Counterexample, example_of, keep_best
from .dead_rules import EVERY_CARD
from .survey import Surveyor

_MOVES_A_POSITION = 20
_SCOUTING = 20  # moves, which show whether a search is worth starting
_WAYS = 300  # different ways of passing one mark that are judged
_SCANNED = 20_000  # moves gone through one by one, for what the search's marks cannot tell
_STUCK = 300  # positions that are asked why: the nearest, and as many of the rest
_FORKS_SCANNED = 2000  # of those, in which every fork is judged again
_PATHS = 2000  # from one position
_SPINNING = 200  # moves that one which spins counts as
_LAPS = 10_000  # run with more room, for the moves that one bound cuts
_TRAP_TRIES = 8
_SAMPLES = 60  # positions, for the solver


class Exhaustion:
    def __init__(
        self, surveyor: Surveyor, limit: int, wanted: Callable[[Cause], bool] = lambda _: True
    ) -> None:
        self._surveyor, self._limit, self._wanted = surveyor, limit, wanted
        self._variant, self._survey = surveyor.variant, surveyor.survey
        self._game, self._judge = self._variant.game, self._variant.judge
        self._marks = self._variant.sites_of(Role.FAULT, Role.READING)

    def run(self) -> None:
        """First with no step skipped, and then, if any had to be, past those too."""
        survey, judge = self._survey, self._judge
        starts, every_reading = under_every_reading(self._game, self._variant.start)
        if not every_reading or self._widest(starts[0]) > self._limit * _MOVES_A_POSITION:
            return
        judge.undecided.clear()
        judge.bounded.clear()
        barred = [site for site in self._marks if is_skip(site) or site.fault == TODO]
        barred += [site for site in self._marks if is_guess(self._game, site)]
        space = self._search(starts, barred)
        exact = space.complete
        whole = self._read(space, exact)
        if exact and any(site in space.marks for site in barred):
            space = self._search(starts, [])
            whole = self._read(space, exact)
        # As `explore` counts them: a setup that leaves nothing open is no move.
        unborn = sum(self._variant.interpreter.start(start) != start for start in starts)
        survey.positions = max(survey.positions, space.positions - unborn)
        if exact and space.complete:
            self._scan(space)
            # Whatever was judged after the budget ran out was not judged at all.
            survey.within_limits = not self._variant.budget.spent()
            survey.complete = survey.within_limits and whole
            undecided = judge.undecided | (judge.bounded if whole else set())
            survey.unsettled |= {cause.general for cause in undecided}
            spread = range(len(starts), space.positions, 1 + space.positions // _SAMPLES)
            survey.samples += map(space.position, spread)

    def _widest(self, position: Position) -> int:
        """About how many paths the widest move of a random play has."""
        rng, widest = random.Random(0), 0
        for _ in range(_SCOUTING):
            step = self._variant.interpreter.random_move(position, rng)
            if step is None:
                break
            widest = max(widest, math.prod(len(pick.options) for pick in step.picks))
            position = step.position or position
        return widest

    def _search(self, starts: Sequence[Position], barred: list[Site]) -> StateGraph:
        return search(
            self._game,
            starts,
            watch=[*self._marks, *self._surveyor.signs],
            barred=barred,
            keep=_WAYS,
            limit=self._limit,
            most_moves=self._limit * _MOVES_A_POSITION,
            edges=True,
            budget=self._variant.budget,
        )

    def _read(self, space: StateGraph, exact: bool) -> bool:
        """Takes in what the search met, and says whether no limit of the model was in its way."""
        survey = self._survey
        survey.unsettled.clear()
        numbers: dict[Cause, set[int]] = {}
        for site, found in space.marks.items():
            survey.alive.update(self._surveyor.signs.get(site, ()))
            if (cause := self._judge.causes.get(site)) is not None:
                numbers.setdefault(cause, set()).update(found)
                if len(found) == _WAYS:
                    survey.unsettled.add(cause.general)
        for cause, places in sorted(numbers.items()):
            if cause.kind != TODO and self._wanted(cause.general):
                self._look_for(cause, space, sorted(places)[: None if exact else 8], exact)
        endless = all([self._never_ends(site, space, exact) for site in space.cuts])
        self._dead_ends(space, exact)
        if not endless and self._variant.has_an_ending:
            self._counted_traps(space, exact)
        # Even a chain that never ends hides what its later laps would have marked.
        return not space.cuts

    def _look_for(
        self, cause: Cause, space: StateGraph, numbers: Iterable[int], exact: bool
    ) -> None:
        most, examples = THOROUGH if exact else QUICK, self._survey.examples
        shared = cause in self._judge.shared  # then each caller is a cause of its own
        for number in numbers:
            if cause in examples and examples[cause].exact and not shared:
                return
            before, judged = space.position(number), set()
            left = _PATHS if exact else 50
            for step in self._moves(before):
                if (left := left - (_SPINNING if step.spins else 1)) < 0:
                    self._survey.unsettled.add(cause.general)
                    break
                # Paths that part only after the last mark lie on the same side of every fork.
                marks = [n for n in step.notes if self._judge.causes.get(n.site) == cause]
                way = (step.entry, step.choices[: marks[-1].picks + 1]) if marks else None
                if way is None or way in judged:
                    continue
                judged.add(way)
                for seen in self._judge.marked(before, step, cause.__eq__, most):
                    self._keep(seen.cause, space, number, [step], seen.note, exact)
                found = examples.get(cause)
                if found and found.clean and (found.exact or not exact) and not shared:
                    return

    def _moves(self, position: Position) -> Iterator[Step]:
        if self._variant.budget.spent():
            return iter(())
        return self._variant.interpreter.successors(position)

    def _example(
        self,
        cause: Cause,
        space: StateGraph,
        number: int,
        last: list[Step],
        note: Note | None,
        exact: bool,
    ) -> Counterexample:
        route = Route(space.position(space.path(number)[0]), (*space.play(number), *last))
        return example_of(self._game, cause, route, note, exact)

    def _keep(
        self,
        cause: Cause,
        space: StateGraph,
        number: int,
        last: list[Step],
        note: Note | None,
        exact: bool,
    ) -> None:
        known = self._survey.examples.get(cause)
        if known is None or not (known.clean and known.exact):
            keep_best(self._survey.examples, self._example(cause, space, number, last, note, exact))

    def _dead_ends(self, space: StateGraph, exact: bool) -> None:
        phases: dict[Cause, int] = {}
        stuck = list(islice(space.stuck(), _SCANNED))
        for number in stuck[:_STUCK] + stuck[_STUCK :: 1 + len(stuck) // _STUCK]:
            phases.setdefault(stuck_in(self._game, space.position(number)), number)
        for cause, number in phases.items():
            self._keep(cause, space, number, [], None, exact)
        # A game with no ending at all may be one scene of a longer one, unless this is all of it.
        trapped = space.trapped() if exact or self._variant.has_an_ending else []
        if trapped:  # the first is the point of no return, unless play has yet to start
            number = next((n for n in trapped if space.path(n)[1:]), trapped[0])
            self._keep(NO_END, space, number, [], None, exact)

    def _counted_traps(self, space: StateGraph, exact: bool) -> None:
        """Where play can only go on until a counter reaches its top, it may never end at all."""
        doomed = [] if NO_END in self._survey.examples else space.trapped(past_cuts=True)
        doomed = [n for n in doomed[:2] if space.path(n)[1:]] + doomed[2:]
        spread = doomed[:: 1 + len(doomed) // _TRAP_TRIES]
        for number in dict.fromkeys([*doomed[:_TRAP_TRIES], *spread]):
            if self._variant.budget.spent():
                return
            if self._judge.traps.trap(space.position(number), PATHS):
                self._keep(
                    NO_END, space, number, [], None, exact and number in doomed[:_TRAP_TRIES]
                )
                return

    def _never_ends(self, site: Site, space: StateGraph, exact: bool) -> bool:
        """Whether each move that was cut here is an endless cascade, and so hides no position."""
        numbers, cascades = space.marks[site], self._judge.cascades
        end, whole = cascades.laps + _LAPS, len(numbers) < _WAYS
        for number in dict.fromkeys(numbers):
            before = space.position(number)
            moves = list(islice(self._moves(before), _PATHS // 10))
            whole &= len(moves) < _PATHS // 10
            for step in (step for step in moves if step.cut is site):
                if cascades.laps > end:
                    return self._passed(site, space, number, step)
                if endless := cascades.endless(before, step):
                    self._keep(endless.cause, space, number, [step], None, exact)
                    end -= _LAPS // 100
                else:
                    whole = self._passed(site, space, number, step)
        self._survey.limits.setdefault(site.text, None)
        return whole

    def _passed(self, site: Site, space: StateGraph, number: int, step: Step) -> bool:
        """Notes a play that passes the bound. The search is then not whole."""
        limits = self._survey.limits
        if any(fault.bound for fault in step.faults):  # that is a gap, and is shown as one
            limits.setdefault(site.text, None)
        elif (known := limits.get(site.text)) is None or not known.exact:
            limits[site.text] = self._example(
                Cause(BOUND, site.text), space, number, [step], None, True
            )
        return False

    def _scan(self, space: StateGraph) -> None:
        """Cards, readings and odds. Two moves that go alike on one side need not on another."""
        survey, interpreter = self._survey, self._variant.interpreter
        met = {self._judge.causes[s] for s in space.marks if s.forks or s.role is Role.READING}
        forks = {c for c in met - set(survey.examples) if self._wanted(c.general)}
        doubts = {cause for cause in forks if cause.kind == "ambiguity"}
        left = _SCANNED
        for number in range(space.positions):
            if not (forks or self._surveyor.cards.using):
                return
            before = space.position(number)
            self._surveyor.cards.look(before)
            for step in interpreter.successors(before, refused=True):
                left -= _SPINNING if step.spins else 1
                if left < 0 or self._variant.budget.spent():
                    survey.unsettled |= (doubts & forks) | {EVERY_CARD}
                    return
                if left <= _SCANNED - _FORKS_SCANNED:
                    forks &= doubts
                self._surveyor.cards.see(before, step)
                for seen in self._judge.marked(before, step, forks.__contains__, THOROUGH):
                    self._keep(seen.cause, space, number, [step], seen.note, True)
                    forks.discard(replace(seen.cause, caller=""))
