"""What the solver answers: a witness, a proof that there is none, or that it does not know."""

from __future__ import annotations

from dataclasses import dataclass

from ..grammar.core import Array, Entry, Position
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
    """Proved of every position within the limits that keeps `invariants`, themselves proved."""

    invariants: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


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


Result = Witness | Impossible | Unknown
