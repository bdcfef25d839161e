"""The one way to ask the solver. A proof comes back with just the bounds that it needs.

It needs a bound unless it can be made again without that, or play is proved never to pass it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ....grammar.core import Position, Site
from ....grammar.model import Game
from ....solver.bounds import is_of_an_amount
from ....solver.goals import Stopped
from ....solver.results import Impossible, Optimum, Unknown
from ...engine.budget import Budget
from ...engine.interpreter import Interpreter
from .scheduler import Scheduler

if TYPE_CHECKING:
    from ....solver.solver import Solver

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

WORK = 400_000  # in terms made and z3's steps; some ten seconds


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
        self._game, self._passed = game, passed
        self._scheduler = Scheduler(game, interpreter or Interpreter(game.program), budget, samples)
        # For a bound that is proved never to be the first that play passes: those that this needs.
        self._kept: dict[Site, frozenset[Site]] = {}

    @property
    def spent(self) -> int:
        return self._scheduler.spent

    def ask(self, question: Callable[[Solver], Result], work: int = WORK) -> Result | Unknown:
        return self.settle({None: question}, work)[None]

    def settle(
        self, questions: Mapping[Key, Callable[[Solver], Result]], work: int = WORK
    ) -> dict[Key, Result | Unknown]:
        """A proof keeps in `bounds` only those that it needs and that play may pass.

        Freeing proofs from bounds gets what the questions leave of `work`, and at least a quarter.
        """
        end = self.spent + work
        results = self._scheduler.in_rounds(questions, frozenset(), end - work // 4)
        end = max(end, self.spent + work // 4)
        if self._passed is None or not any(map(_bounds, results.values())):
            return {key: _within(result, ()) for key, result in results.items()}
        piles = self._scheduler.solver(frozenset()).piles_never_full()
        self._kept |= {site: frozenset() for site in piles if site.text not in self._passed}
        results, tried = self._narrowed(results), {frozenset[Site]()}

        def ignore(bounds: frozenset[Site], needs: Callable[[set[Site]], object]) -> None:
            again = {k: questions[k] for k, each in results.items() if needs({*_bounds(each)})}
            if again and bounds not in tried:
                tried.add(bounds)
                half = (self.spent + end) // 2
                results.update(self._without_bounds(again, results, bounds, half))

        # That a proof needs no bound is cheaper to show than that one is kept; of amounts, easier.
        amounts = frozenset(filter(is_of_an_amount, self._game.program.sites)) - set(self._kept)
        ignore(amounts, amounts.intersection)
        self._prove_bounds_kept(results, amounts, (self.spent + end) // 2)
        ignore(self._open_bounds(results) | amounts, bool)
        self._prove_bounds_kept(results, frozenset(), (self.spent + end) // 2)
        ignore(unproved := self._open_bounds(results), bool)
        for site in _in_order(unproved):  # a proof with a single bound names what is to blame
            ignore(unproved - {site}, lambda bounds: len(bounds) > 1)
        return results

    def _narrowed(self, results: Mapping[Key, Result]) -> dict[Key, Result]:
        return {key: _within(each, self._doubtful(each)) for key, each in results.items()}

    def _open_bounds(self, results: Mapping[Key, object]) -> frozenset[Site]:
        needed = {site for result in results.values() for site in _bounds(result)}
        return frozenset(needed.union(*self._kept.values()) - set(self._kept))

    def _prove_bounds_kept(
        self, results: dict[Key, Any], ignored: frozenset[Site], end: int
    ) -> None:
        """Such a proof leans on bounds in turn, and those that lean only on each other all hold."""
        asked, proofs = set(ignored), list(results.values())
        while fresh := self._unproved(proofs, asked):
            asked.update(fresh)
            found = self._scheduler.in_rounds({site: _passes(site) for site in fresh}, ignored, end)
            for site, result in found.items():
                if isinstance(result, Impossible):
                    self._kept[site] = frozenset(result.bounds)
                    proofs.append(result)
        results.update(self._narrowed(results))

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
        found = self._scheduler.in_rounds(asked, ignored, end)
        for site in shaken:
            if isinstance(proof := found[site], Impossible):
                self._kept[site] = frozenset(proof.bounds)
        better = {}
        for key in questions:
            proofs = [results[key], *[found[key]] * _proves_the_same(results[key], found[key])]
            narrowed = (_within(proof, self._doubtful(proof)) for proof in proofs)
            better[key] = min(narrowed, key=lambda proof: len(_bounds(proof)))
        return better


def _passes(bound: Site) -> Callable[[Solver], object]:
    return lambda solver: solver.find(Stopped(bound), shrink=False)


def _in_order(sites: Iterable[Site]) -> list[Site]:
    return sorted(sites, key=lambda site: (site.id, site.text))


def _bounds(result: object) -> tuple[Site, ...]:
    return result.bounds if isinstance(result, Impossible | Optimum) else ()


def _within(result: Result, bounds: Iterable[Site]) -> Result:
    if isinstance(result, Impossible | Optimum):
        return replace(result, bounds=tuple(bounds))
    return result


def _proves_the_same(proof: object, other: object) -> bool:
    if isinstance(proof, Optimum):
        return isinstance(other, Optimum) and other.proved and other.value == proof.value
    return isinstance(other, Impossible)
