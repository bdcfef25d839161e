"""What the solver answers: a witness, a proof that there is none, or that it does not know."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..grammar.core import Array, Entry, Position, Site
from ..grammar.model import CardSpec

Tables = tuple[tuple[Array, tuple[int, ...]], ...]


@dataclass(frozen=True, slots=True)
class Witness:
    """A tidy position and one path from it, which the interpreter has replayed.

    `matters` are the offsets of the cells that the goal rests on. `cards` has one card for each
    blank kind, in order, and `tables` the same facts as the cells of the card tables.
    """

    position: Position
    entry: Entry | None
    choices: tuple[int, ...]
    after: Position | None
    matters: tuple[int, ...]
    cards: tuple[CardSpec, ...] = ()
    tables: Tables = ()
    value: int | None = None


@dataclass(frozen=True, slots=True)
class Impossible:
    """Proved of every position that keeps `invariants`, themselves proved, so long as play passes
    none of `bounds`. No other bound of the model has any part in the proof."""

    invariants: tuple[str, ...] = ()
    bounds: tuple[Site, ...] = ()

    @staticmethod
    def of(invariants: Iterable[str], bounds: Iterable[Site]) -> Impossible:
        in_order = sorted(set(bounds), key=lambda site: site.id)
        return Impossible(tuple(sorted(set(invariants))), tuple(in_order))


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str
    starved: bool = False  # asked again, the solver would go on from where it stopped


@dataclass(frozen=True, slots=True)
class Difference:
    """No path of the side of `other` ends as `one` does. `other` is the nearest that it has."""

    one: Witness
    other: Witness


@dataclass(frozen=True, slots=True)
class Optimum:
    """The best value found, which is `proved` when no position does better."""

    value: int
    witness: Witness
    proved: bool
    invariants: tuple[str, ...] = ()
    bounds: tuple[Site, ...] = ()


Result = Witness | Impossible | Unknown
