"""The bounds of the model that a proof leans on, and a game with some of them taken away.

A proof is about positions within every bound, and about paths up to their cut. So it leans on each
bound of what it reads and on each cut that it meets. To show that it need not, it is made again
with those bounds ignored.
"""

from __future__ import annotations

from collections.abc import Iterable, Set
from functools import cached_property

from ..grammar.core import Array, Const, Site, Space, Store
from ..grammar.model import Game
from ..grammar.walk import Footprint, Footprints, nodes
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
        self._program = game.program
        self._zones = {zone.array for zone in game.zones.values()}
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
        runs = list(runs)
        noted = (self._notes.get(array, ()) for run in runs for array in run.read)
        return NO_BOUNDS.union(*(self.of_arrays(run.read) | run.cuts for run in runs), *noted)

    @cached_property
    def _notes(self) -> dict[Array, set[Site]]:
        """A loop may go by a note for each place in a zone, and so lean on its size unread."""
        program, found = self._program, dict[Array, set[Site]]()
        footprints = Footprints(program)
        bodies = [(*entry.offer, *entry.body) for entry in program.entries]
        for body in bodies + [function.body for function in program.functions.values()]:
            stores = (node for node in nodes(body) if isinstance(node, Store))
            scratch = (s for s in stores if s.array.space is Space.SCRATCH)
            if notes := {store.array for store in scratch if not isinstance(store.index, Const)}:
                limits = {a.limit for a in footprints.of(body).reads & self._zones if a.limit}
                for array in notes:
                    found.setdefault(array, set()).update(limits)
        return found


def is_of_an_amount(bound: Site | None) -> bool:
    return _kind(bound) in ("number", "pile")


def is_passed_by_a_store(bound: Site | None) -> bool:
    """Any other is passed only at a Cut, which shows where in the code that can happen."""
    return _kind(bound) in ("number", "pile", "value", "responses")


def _kind(site: Site | None) -> str:
    return site.bound.kind if site and site.bound else ""
