"""The one way to ask the solver: many questions share a budget, and the cheap ones go first.

Every open question gets the same allowance, and the allowance doubles until the work is spent. A
question stops between two of its steps and goes on from there, so that nothing is done twice;
only a step that would take over half of what is left is broken off.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ....grammar.core import Position, Site
from ....grammar.model import Game
from ....solver.goals import Stopped
from ....solver.results import Impossible, Optimum, Unknown
from ...engine.budget import Budget
from ...engine.interpreter import Interpreter
from ..fuzzer import Fuzzer
from .contrast import contrast

if TYPE_CHECKING:
    from ....solver.solver import Solver

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

WORK = 400_000  # in terms made and z3's steps; some ten seconds
_FIRST_ALLOWANCE = 4000  # any small count would do, since it doubles
_SAMPLED_MOVES, _SAMPLES = 50_000, 300

_UNASKED = Unknown("the solver ran out of its budget", starved=True)


class Proofs:
    """`samples` are positions of real play, which spare the solver false guesses at invariants.
    Without any, the fuzzer is asked for some once a question needs them.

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
        if self._passed is None or not any(map(_bounds, results.values())):
            return {key: _within(result, ()) for key, result in results.items()}
        # Most proofs need no bound at all, which is cheaper to show than that one is kept.
        piles = self._solver(frozenset()).piles_never_full()
        self._kept |= {site: frozenset() for site in piles if site.text not in self._passed}
        results = self._narrowed(results)
        tried = self._open_bounds(results)
        bounded = {key: questions[key] for key, result in results.items() if _bounds(result)}
        results |= self._without_bounds(bounded, results, tried, (self.spent + end) // 2)
        self._prove_bounds_kept(results.values(), (self.spent + end) // 2)
        results = self._narrowed(results)
        unproved = self._open_bounds(results)
        # Failing a proof with none of them, one with a single bound names what is to blame.
        for ignored in [unproved, *(unproved - {site} for site in _in_order(unproved))]:
            again = {
                key: questions[key]
                for key, result in results.items()
                if len(_bounds(result)) > len(unproved - ignored)
            }
            if again and ignored and ignored != tried:
                results |= self._without_bounds(again, results, ignored, end)
        return results

    def _narrowed(self, results: Mapping[Key, Result]) -> dict[Key, Result]:
        return {key: _within(each, self._doubtful(each)) for key, each in results.items()}

    def _open_bounds(self, results: Mapping[Key, object]) -> frozenset[Site]:
        needed = {site for result in results.values() for site in _bounds(result)}
        return frozenset(needed.union(*self._kept.values()) - set(self._kept))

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
                self._until = end if len(waiting) == 1 else (self.spent + end + 1) // 2
                solver.pause_after(end if len(waiting) == 1 else allowance)
                results[key] = result = questions[key](solver)
                if not (isinstance(result, Unknown) and result.starved):
                    waiting.remove(key)
            allowance *= 2
        return results

    def _solver(self, ignored: frozenset[Site]) -> Solver:
        from ....solver.solver import Solver

        if ignored not in self._solvers:
            given = self._game, self._interpreter, 1, self._must_stop, ignored
            self._solvers[ignored] = Solver(*given, contrast, self._real_positions)
        return self._solvers[ignored]

    def _real_positions(self) -> list[Position]:
        if not self._samples:
            fuzzer = Fuzzer(self._game, budget=self._budget, interpreter=self._interpreter)
            fuzzer.run(_SAMPLED_MOVES)
            self._samples = fuzzer.samples(_SAMPLES)
        return self._samples

    def _must_stop(self) -> bool:
        return self.spent >= self._until or bool(self._budget and self._budget.spent())


def _passes(bound: Site) -> Callable[[Solver], object]:
    return lambda solver: solver.find(Stopped(bound), shrink=False)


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
