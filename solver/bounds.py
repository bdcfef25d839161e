"""The bounds of the model that a proof leans on, and a game with some of them taken away.

A proof is about positions within every bound, and about paths up to their cut. So it leans on each
bound of what it reads and on each cut that it meets. To show that it need not, it is made again
with those bounds ignored.
"""

from __future__ import annotations

from collections.abc import Iterable, Set

from ..grammar.core import Array, Site
from ..grammar.model import Game
from ..grammar.walk import Footprint
from .run import Run

_HUGE = 2**30  # the core's values fit 32 bits

# The other kinds of cut guard the lowering's own notes, without which no code makes sense.
_HIDDEN = "field", "top", "responses", "term", "value", "depth"

NO_BOUNDS: frozenset[Site] = frozenset()


class Bounds:
    """A number or pile whose bound is `ignored` is `lifted`: it may hold any amount. Any other
    ignored bound, such as a field's size, cannot be lifted, so code that minds it may do anything.
    """

    def __init__(self, game: Game, ignored: Set[Site] = NO_BOUNDS) -> None:
        arrays, self.ignored = game.program.arrays, ignored
        self.lifted = frozenset(
            a for a in arrays if a.limit in ignored and is_of_an_amount(a.limit)
        )
        self._opaque = frozenset(site for site in ignored if _kind(site) in _HIDDEN)

    def ends(self, array: Array, n: int) -> tuple[int, int]:
        """A floor of zero or more is a rule, and not a bound."""
        if array not in self.lifted:
            return array.low[n], array.high[n]
        return array.low[n] if array.low[n] >= 0 else -_HUGE, _HUGE

    def most(self, array: Array) -> int:
        return _HUGE if array in self.lifted else max(array.high, default=0)

    @property
    def hide_code(self) -> bool:
        return bool(self._opaque)

    def hide(self, touched: Footprint) -> bool:
        return not self._opaque.isdisjoint(
            self.of_arrays(touched.reads | touched.writes) | touched.sites
        )

    def of_arrays(self, arrays: Iterable[Array]) -> frozenset[Site]:
        """A flag, a seat or an enum's value has no more values to take."""
        limits = (array.limit for array in arrays if array not in self.lifted)
        return frozenset(limit for limit in limits if limit and _kind(limit) != "value")

    def of_runs(self, runs: Iterable[Run]) -> frozenset[Site]:
        return NO_BOUNDS.union(*(self.of_arrays(run.read) | run.cuts for run in runs))


def is_of_an_amount(bound: Site | None) -> bool:
    return _kind(bound) in ("number", "pile")


def is_passed_by_a_store(bound: Site | None) -> bool:
    """Any other is passed only at a Cut, which shows where in the code that can happen."""
    return _kind(bound) in ("number", "pile", "value", "responses")


def _kind(site: Site | None) -> str:
    return site.bound.kind if site and site.bound else ""
