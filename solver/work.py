"""Budgets. They count terms and z3's own steps, never seconds, so that results repeat."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .logic import Logic

STEPS_PER_TERM = 80  # z3 takes about this many steps in the time that a term takes to make
_MARGIN = 30_000
_SPENT = "the solver ran out of its budget"


class Undecided(Exception):
    """One way to settle a question gave out. Its argument says why."""


class Spent(Exception):
    """The question's whole budget is gone, or the caller has asked for a stop."""


class Work:
    def __init__(self, terms: Logic, effort: float, stop: Callable[[], bool]) -> None:
        self.effort, self.stop, self._terms = effort, stop, terms
        self.other = 0  # besides making terms
        self._until = 0
        self.pause = math.inf  # once this much is done, no further step is begun
        self.break_off = math.inf  # and at this much, the step at hand is given up
        terms.watch = self.watch

    def watch(self) -> None:
        """Reading an array can make any number of terms. The margin lets a witness be finished."""
        if self.done > min(self._until, self.break_off) + _MARGIN or self.stop():
            self.left()

    @property
    def done(self) -> int:
        return self._terms.count + self.other

    def allow(self, amount: int) -> None:
        self._until = self.done + int(amount * self.effort)

    def between_steps(self) -> None:
        """Work that stops here loses nothing, since the steps before are remembered."""
        if self.done >= self.pause:
            raise Spent(_SPENT)

    @contextmanager
    def for_many(self) -> Iterator[None]:
        """A step that serves many questions is not broken off at the end of one's turn."""
        break_off, self.break_off = self.break_off, math.inf
        try:
            yield
        finally:
            self.break_off = break_off

    def left(self) -> int:
        if self.done >= min(self._until, self.break_off) or self.stop():
            raise Spent(_SPENT)
        return self._until - self.done
