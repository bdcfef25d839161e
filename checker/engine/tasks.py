"""One task of many, as any process runs it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .budget import Budget, Stop

Function = Callable[[Any, Any, Budget], Any]  # of what all the tasks share, and of one task

POLL_SECONDS = 0.1
GRACE_SECONDS = 1.5  # for other processes to hand in what they have once the budget is spent


class Outcome(NamedTuple):
    number: int
    result: Any
    stopped: Stop | None


def run_task(
    function: Function, shared: object, number: int, task: object, budget: Budget
) -> Outcome:
    result = None if budget.spent() else budget.attempt(function, shared, task, budget)
    return Outcome(number, result, budget.stopped)
