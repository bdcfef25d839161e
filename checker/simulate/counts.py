"""What random games came to, and how sure a share of them is."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, field, fields
from statistics import NormalDist

from ..search.faults import Cause

_Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class Counts:
    """Each but `moves` is a number of games. Those `apart` have no length."""

    games: int = 0
    moves: int = 0
    # Wins by seat, and draws under the number after the last seat.
    results: Counter[int] = field(default_factory=Counter)
    results_apart: Counter[int] = field(default_factory=Counter)  # of those that still ended
    apart: Counter[str] = field(default_factory=Counter)  # by the first reason
    lengths: Counter[int] = field(default_factory=Counter)
    rules: Counter[str] = field(default_factory=Counter)
    chosen: Counter[int] = field(default_factory=Counter)  # by kind of card
    dealt: Counter[int] = field(default_factory=Counter)
    causes: Counter[Cause] = field(default_factory=Counter)

    def __add__(self, other: Counts) -> Counts:
        return Counts(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays true near 0 and 1."""
    if not total:
        return 0.0, 1.0
    middle = count + _Z**2 / 2
    spread = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = ((middle + side * spread) / (total + _Z**2) for side in (-1, 1))
    return low if count else 0.0, high if count < total else 1.0


def mean_interval(values: Counter[int]) -> tuple[float, float, float]:
    """The mean, and its 95% interval."""
    total = values.total()
    mean = sum(value * times for value, times in values.items()) / total
    squares = sum((value - mean) ** 2 * times for value, times in values.items())
    spread = _Z * math.sqrt(squares / max(1, total - 1) / total)
    return mean, mean - spread, mean + spread
