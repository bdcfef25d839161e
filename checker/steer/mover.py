"""Running moves for a search: counting them, and showing each to whoever is watching."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...grammar.core import Entry, Position
from ..engine.interpreter import Interpreter, Narrower, Step

_REFUSALS = 4


class Mover:
    def __init__(self, interpreter: Interpreter, stop: Callable[[], bool] | None) -> None:
        self.interpreter = interpreter
        self.spent = 0
        self._stop = stop

    def within(self, limit: int) -> bool:
        return self.spent < limit and not (self._stop and self._stop())

    def steps(
        self, position: Position, entry: Entry, narrow: Narrower, most: int, trace: bool = False
    ) -> Iterator[Step]:
        """The first paths through the entry in the order that `narrow` gives.

        Refused ones come too. They end early, so several count as one.
        """
        paths = self.interpreter.successors(
            position, entry, narrow=narrow, trace=trace, refused=True
        )
        left = most * _REFUSALS
        for step in paths:
            left -= 1 if step.refusals else _REFUSALS
            self.spent += left % 2 if step.refusals else 1 + len(step.picks) // 16
            yield step
            if left <= 0:
                return
