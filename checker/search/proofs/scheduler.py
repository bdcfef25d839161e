"""Many questions share a budget, and the cheap ones go first.

Every open question gets the same allowance, and the allowance doubles until the work is spent. A
question stops between two of its steps and goes on from there, so that nothing is done twice;
a step is broken off only once it passes both twice the allowance and an even share of what is left.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

from ....grammar.core import Position, Site
from ....grammar.model import Game
from ....solver.results import Unknown
from ...engine.budget import Budget
from ...engine.interpreter import Interpreter
from ..fuzzer import Fuzzer
from .contrast import contrast

if TYPE_CHECKING:
    from ....solver.solver import Solver

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")

_FIRST_ALLOWANCE = 4000  # any small count would do, since it doubles
_SAMPLED_MOVES, _SAMPLES = 50_000, 300

_UNASKED = Unknown("the solver ran out of its budget", starved=True)


class Scheduler:
    """It has one solver for each set of bounds to ignore, and counts the work of them all."""

    def __init__(
        self,
        game: Game,
        interpreter: Interpreter,
        budget: Budget | None,
        samples: Iterable[Position],
    ) -> None:
        self._game, self._interpreter = game, interpreter
        self._budget, self._samples = budget, list(samples)
        self._solvers: dict[frozenset[Site], Solver] = {}
        self._until = 0

    @property
    def spent(self) -> int:
        return sum([solver.spent for solver in self._solvers.values()])

    def in_rounds(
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
                solver = self.solver(ignored)
                share = (end - self.spent) // len(waiting)
                self._until = end
                solver.take_turn(allowance if waiting[1:] else share, max(share, 2 * allowance))
                results[key] = result = questions[key](solver)
                if not (isinstance(result, Unknown) and result.starved):
                    waiting.remove(key)
            allowance *= 2
        return results

    def solver(self, ignored: frozenset[Site]) -> Solver:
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
