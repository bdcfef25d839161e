"""Numbers known only to lie in a range, which the interpreter's code can run on unchanged.

What holds with a counter at "100 or more" holds however far it counts.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Ends = tuple[float, float]


class Unsure(Exception):
    """The next step turns on which value an interval has."""


def _give_up() -> bool:
    raise Unsure


def ends(value: Any) -> Ends:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


@dataclass(frozen=True, slots=True, eq=False)
class Interval:
    """`guess` settles a comparison that could go either way."""

    low: float
    high: float
    guess: Callable[[], bool] = _give_up

    def _between(self, *values: float) -> Any:
        low, high = min(values), max(values)
        return int(low) if low == high else Interval(low, high, self.guess)

    def __pos__(self) -> Interval:
        return self

    def __neg__(self) -> Any:
        return self._between(-self.high, -self.low)

    def __add__(self, other: Any) -> Any:
        low, high = ends(other)
        return self._between(self.low + low, self.high + high)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        return self._between(*(a * b if a and b else 0 for a in ends(self) for b in ends(other)))

    def __floordiv__(self, other: Any) -> Any:
        return self._between(*(end if math.isinf(end) else end // int(other) for end in ends(self)))

    def __mod__(self, other: Any) -> Any:
        return self._between(0, int(other) - 1)

    def __rfloordiv__(self, other: Any) -> Any:
        return self._between(0, other // int(self.low)) if self.low > 0 else _give_up()

    def __rmod__(self, other: Any) -> Any:
        return other if 0 <= other < self.low else _give_up()

    __radd__, __rmul__ = __add__, __mul__

    def _either(self, surely: bool, never: bool) -> bool:
        return surely or (not never and self.guess())

    def __lt__(self, other: Any) -> bool:
        low, high = ends(other)
        return self._either(self.high < low, self.low >= high)

    def __gt__(self, other: Any) -> bool:
        low, high = ends(other)
        return self._either(self.low > high, self.high <= low)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        low, high = ends(other)
        return self._either(False, self.high < low or self.low > high)

    def __hash__(self) -> int:
        return hash((self.low, self.high))

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        raise Unsure


def plain(value: Any) -> Any:
    """Something that can be compared and hashed without guessing."""
    return (value.low, value.high) if isinstance(value, Interval) else value


def widened(value: Any, start: float, sign: int, guess: Callable[[], bool] = _give_up) -> Any:
    """All the numbers from `start` up (or with a negative `sign`, down), if `value` is one."""
    low, high = ends(value)
    if sign > 0:
        return Interval(start, math.inf, guess) if low >= start else value
    return Interval(-math.inf, start, guess) if high <= start else value


def trend(values: list[Any]) -> tuple[float, int] | None:
    """For a series that keeps rising or falling: where its second half starts, and which way."""
    size = len(values) // 4
    if size < 2:
        return None
    quarters = [list(map(ends, values[n * size : (n + 1) * size])) for n in (1, 2, 3)]
    lows = [min(low for low, _ in quarter) for quarter in quarters]
    highs = [max(high for _, high in quarter) for quarter in quarters]
    if lows[0] < lows[1] < lows[2]:
        return lows[1], 1
    return (highs[1], -1) if highs[0] > highs[1] > highs[2] else None
