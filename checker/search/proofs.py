"""The one way to ask the solver: many questions share a budget, and the cheap ones go first.

Every open question gets the same allowance, and the allowance doubles until the work is spent. A
question goes on from where it stopped, so none can starve the rest, and a hard one costs at most
twice what it would have cost alone.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ...grammar.core import Position, Role, Site
from ...grammar.model import Game
from ...solver.goals import Stopped
from ...solver.replaying import Side
from ...solver.results import Impossible, Optimum, Unknown
from ..engine.budget import Budget
from ..engine.interpreter import Choice, Chooser, Interpreter, Pick, Step
from .compare import Run, compare

if TYPE_CHECKING:
    from ...solver.solver import Solver

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

WORK = 400_000  # in terms made and z3's steps; some ten seconds
_FIRST_ALLOWANCE = 4000  # any small count would do, since it doubles

_UNASKED = Unknown("the solver ran out of its budget", starved=True)


class Proofs:
    """`samples` are positions of real play, which spare the solver false guesses at invariants.

    `passed` holds the text of each bound of the model that play was seen to pass. None says that a
    search of the whole game passed none.
    """

    def __init__(
        self,
        game: Game,
        interpreter: Interpreter | None = None,
        budget: Budget | None = None,
        samples: Iterable[Position] = (),
        passed: Collection[str] | None = (),
    ) -> None:
        self._game, self._interpreter = game, interpreter or Interpreter(game.program)
        self._budget, self._samples, self._passed = budget, list(samples), passed
        self._solvers: dict[frozenset[Site], Solver] = {}
        self._until = 0
        # For a bound that is proved never to be the first that play passes: those that this needs.
        self._kept: dict[Site, frozenset[Site]] = {}

    @property
    def spent(self) -> int:
        return sum([solver.spent for solver in self._solvers.values()])

    def ask(self, question: Callable[[Solver], Result], work: int = WORK) -> Result | Unknown:
        return self.settle({None: question}, work)[None]

    def settle(
        self, questions: Mapping[Key, Callable[[Solver], Result]], work: int = WORK
    ) -> dict[Key, Result | Unknown]:
        """A proof keeps in `bounds` only those that it needs and that play may pass.

        Freeing proofs from bounds gets what the questions leave of `work`, and at least a quarter.
        """
        end = self.spent + work
        results = self._in_rounds(questions, frozenset(), end - work // 4)
        end = max(end, self.spent + work // 4)
        if self._passed is None:
            return {key: _within(result, ()) for key, result in results.items()}
        self._prove_bounds_kept(results.values(), (self.spent + end) // 2)
        results = {key: _within(each, self._doubtful(each)) for key, each in results.items()}
        needed = {site for result in results.values() for site in _bounds(result)}
        unproved = frozenset(needed.union(*self._kept.values()) - set(self._kept))
        # Failing a proof with none of them, one with a single bound names what is to blame.
        for ignored in [unproved, *(unproved - {site} for site in _in_order(unproved))]:
            again = {
                key: questions[key]
                for key, result in results.items()
                if len(_bounds(result)) > len(unproved - ignored)
            }
            if again and ignored:
                results |= self._without_bounds(again, results, ignored, end)
        return results

    def _prove_bounds_kept(self, results: Iterable[object], end: int) -> None:
        """Such a proof leans on bounds in turn, and those that lean only on each other all hold."""
        asked: set[Site] = set()
        while fresh := self._unproved(results := list(results), asked):
            asked.update(fresh)
            found = self._in_rounds({site: _passes(site) for site in fresh}, frozenset(), end)
            for site, result in found.items():
                if isinstance(result, Impossible):
                    self._kept[site] = frozenset(result.bounds)
                    results.append(result)

    def _unproved(self, results: Iterable[object], asked: set[Site]) -> list[Site]:
        needed = {site for result in results for site in _bounds(result)} - asked - set(self._kept)
        own = (site for site in needed if site in self._game.program.sites)
        unseen = (site for site in own if site.text not in (self._passed or ()))
        return _in_order(unseen)

    def _doubtful(self, result: object) -> list[Site]:
        """Of a proof's bounds, those that may be passed, perhaps only after some other one is."""
        holding = set(self._kept)
        while failing := {site for site in holding if not self._kept[site] <= holding}:
            holding -= failing
        return [site for site in _bounds(result) if site not in holding]

    def _without_bounds(
        self,
        questions: Mapping[Key, Callable[[Solver], Result]],
        results: Mapping[Key, Result | Unknown],
        ignored: frozenset[Site],
        end: int,
    ) -> dict[Key, Result | Unknown]:
        """The proofs that lean on fewer bounds when they are made again with some ignored."""
        shaken = [
            s for s in self._doubtful(Impossible.of((), self._kept)) if self._kept[s] & ignored
        ]
        asked: dict[Any, Callable[[Solver], Any]] = {**questions, **{s: _passes(s) for s in shaken}}
        found = self._in_rounds(asked, ignored, end)
        for site in shaken:
            if isinstance(proof := found[site], Impossible):
                self._kept[site] = frozenset(proof.bounds)
        better = {}
        for key in questions:
            proofs = [results[key], *[found[key]] * _proves_the_same(results[key], found[key])]
            narrowed = (_within(proof, self._doubtful(proof)) for proof in proofs)
            better[key] = min(narrowed, key=lambda proof: len(_bounds(proof)))
        return better

    def _in_rounds(
        self,
        questions: Mapping[Key, Callable[[Solver], Result]],
        ignored: frozenset[Site],
        end: int,
    ) -> dict[Key, Result | Unknown]:
        results: dict[Key, Result | Unknown] = dict.fromkeys(questions, _UNASKED)
        waiting, allowance = list(questions), _FIRST_ALLOWANCE
        while waiting:
            for key in list(waiting):
                if self._budget and self._budget.spent():
                    stopped = Unknown("the work was cut short", starved=True)
                    return results | dict.fromkeys(waiting, stopped)
                if self.spent >= end:
                    return results
                solver = self._solver(ignored)
                self._until = end if len(waiting) == 1 else min(end, self.spent + allowance)
                results[key] = result = questions[key](solver)
                if not (isinstance(result, Unknown) and result.starved):
                    waiting.remove(key)
            allowance *= 2
        return results

    def _solver(self, ignored: frozenset[Site]) -> Solver:
        from ...solver.solver import Solver

        if ignored not in self._solvers:
            solver = Solver(self._game, self._interpreter, 1, self._must_stop, ignored, contrast)
            solver.observe(self._samples)
            self._solvers[ignored] = solver
        return self._solvers[ignored]

    def _must_stop(self) -> bool:
        return self.spent >= self._until or bool(self._budget and self._budget.spent())


def contrast(one: Side, other: Side, like: Sequence[Pick]) -> tuple[tuple[Step, Step] | None, int]:
    """Lets the solver, which lies below it, use the one comparison of two runs."""
    enabled = [side.entry in side.machine.entries(side.position) for side in (one, other)]
    if not all(enabled):
        steps = [
            _run(side).play(_first_option) if can else Step(side.entry, None, (), ())
            for side, can in zip((one, other), enabled, strict=True)
        ]
        return (steps[0], steps[1]) if steps[0].position or steps[1].position else None, 2
    found = compare(_run(one), _run(other), like=like or one.like)
    difference = found.difference
    return (difference.one, difference.other) if difference else None, found.paths


def _first_option(choice: Choice) -> int:
    return choice.options[0]


def _run(side: Side) -> Run:
    whole = Run.of(side.game, side.machine, side.position, side.entry, side.prefix)
    picks = (pick for pick in side.like if pick.site.role is Role.ARGUMENT)
    picked = {(pick.site.names, pick.values[: pick.site.group]): pick.option for pick in picks}

    def play(choose: Chooser) -> Step:
        def pinned(choice: Choice) -> int:
            key = choice.site.names, choice.shows(choice.options[0])[: choice.site.group]
            option = picked.get(key) if choice.site.role is Role.ARGUMENT else None
            return option if option is not None and option in choice.options else choose(choice)

        return whole.play(pinned)

    def result(step: Step) -> Hashable:
        return side.result and step.position and side.result(step.position)

    return Run(side.game, play, side.result and result)


def _passes(bound: Site) -> Callable[[Solver], object]:
    return partial(_find_cut, Stopped(bound))


def _find_cut(goal: Stopped, solver: Solver) -> object:
    return solver.find(goal, shrink=False)


def _in_order(sites: Iterable[Site]) -> list[Site]:
    return sorted(sites, key=lambda site: (site.id, site.text))


def _bounds(result: object) -> tuple[Site, ...]:
    return result.bounds if isinstance(result, Impossible | Optimum) else ()


def _within(result: Result, bounds: Iterable[Site]) -> Result:
    return replace(result, bounds=tuple(bounds)) if _bounds(result) else result  # type: ignore[type-var]


def _proves_the_same(proof: object, other: object) -> bool:
    if isinstance(proof, Optimum):
        return isinstance(other, Optimum) and other.proved and other.value == proof.value
    return isinstance(other, Impossible)
