"""What may be asked of one move, in the terms of the core."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..grammar.core import Array, Expr, Position, Site

Bindings = tuple[tuple[str, Expr], ...]


@dataclass(frozen=True, slots=True)
class Before:
    """`expr` can be true of the position that the move starts from."""

    expr: Expr


@dataclass(frozen=True, slots=True)
class After:
    """The move completes and `expr` can be true of its position.

    Each of `before` is a Local, worked out in the position before. Where the subject is an
    expression, not an entry, its value is the Local "value".
    """

    expr: Expr
    before: Bindings = ()


@dataclass(frozen=True, slots=True, init=False)
class Passed:
    """One of these marks or choices is passed, or needs met.

    `where` holds no Call. It reads the site's values as the Locals "v0", "v1" and so on, and the
    position before the move.
    """

    sites: frozenset[Site]
    where: Expr | None

    def __init__(self, sites: Site | Iterable[Site], where: Expr | None = None) -> None:
        object.__setattr__(self, "sites", frozenset([sites] if isinstance(sites, Site) else sites))
        object.__setattr__(self, "where", where)


@dataclass(frozen=True, slots=True)
class Then:
    """`first` is passed and later `second`, with `first.values[i] == second.values[j]` for each
    `(i, j)` of `same`."""

    first: Passed
    second: Passed
    same: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Completes:
    """The move is neither refused nor cut."""


@dataclass(frozen=True, slots=True)
class Offered:
    """The move meets its needs. With `or_cut`, it may instead be cut while they are tested."""

    or_cut: bool = False


@dataclass(frozen=True, slots=True, init=False)
class Stopped:
    """The path ends at one of these: a need that refuses it, or a LIMIT or CASCADE that cuts it."""

    sites: frozenset[Site]

    def __init__(self, sites: Site | Iterable[Site]) -> None:
        object.__setattr__(self, "sites", frozenset([sites] if isinstance(sites, Site) else sites))


@dataclass(frozen=True, slots=True)
class Changes:
    """The move completes, and some cell of these arrays is not as it was."""

    arrays: tuple[Array, ...]


@dataclass(frozen=True, slots=True)
class Stuck:
    """The game is not over, and no move is offered. It stands alone, or beside `Before`s."""


@dataclass(frozen=True, slots=True, init=False)
class AllOf:
    goals: tuple[Goal, ...]

    def __init__(self, *goals: Goal) -> None:
        object.__setattr__(self, "goals", goals)


@dataclass(frozen=True, slots=True, init=False)
class AnyOf:
    goals: tuple[Goal, ...]

    def __init__(self, *goals: Goal) -> None:
        object.__setattr__(self, "goals", goals)


@dataclass(frozen=True, slots=True)
class Never:
    """`goal` does not hold of this path."""

    goal: Goal


Goal = (
    Before | After | Passed | Then | Completes | Offered | Stopped | Changes | AllOf | AnyOf | Never
) | Stuck

ANYTHING = AllOf()


@dataclass(frozen=True, slots=True)
class Given:
    """Narrows a question to `position`, but for the cells at the offsets `free`.

    A witness leaves each card in its slot, so its fields may not be sorted.
    """

    position: Position
    free: frozenset[int] = frozenset()
