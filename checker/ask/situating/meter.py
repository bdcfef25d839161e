"""Work is counted, so that the same question gets the same answer on any machine."""

from __future__ import annotations

from ...engine.budget import Budget

WORK = 200_000  # for one question
MOVE_COST = 5  # an offer or an expression costs 1
MARKS_PER_UNIT = 10  # a long move, such as a deal, costs by the marks that it passes

_BRIEF = 2_000  # work that is over before the clock and memory are worth looking at


class Meter:
    def __init__(self, work: int, budget: Budget | None) -> None:
        self.left, self.budget = work, budget
        self._watched_from = work - _BRIEF

    def spent(self) -> bool:
        return self.left <= 0 or (self.left < self._watched_from and self.interrupted())

    def interrupted(self) -> bool:
        return self.budget is not None and self.budget.spent()
