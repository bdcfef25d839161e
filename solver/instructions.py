"""What a symbolic execution is told beforehand."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field

from ..grammar.core import Array, Site
from .focus import Focus
from .logic import Value
from .memory import Contents
from .run import Event, Group, Run
from .work import Work


@dataclass(frozen=True, slots=True)
class Depth:
    """How far loops and recursion are unrolled where their length depends on the position.

    Past that, a run for `proofs` lets the rest do anything that it could; any other drops the
    path. So it goes with all of a loop of events that is longer than `longest`, and with code that
    is out of focus and larger than `aside`.
    """

    laps: int
    calls: int
    proofs: bool = False
    longest: int = 2**31
    aside: int | None = None
    guesses: bool = False  # at what goes over every kind in a pile


@dataclass(slots=True, eq=False)
class Instructions:
    """What one execution is told.

    A run that has a `twin` repeats its choices, but for those in `own` and for options that only
    one of the two has.
    """

    depth: Depth
    name: Hashable  # sets its variables apart from those of other runs
    most_terms: int
    work: Work
    unknown: Callable[[Array, Hashable], Contents]
    focus: Focus = field(default_factory=Focus)
    twin: Run | None = None
    own: frozenset[Site] = frozenset()
    script: Mapping[Site, int] = field(default_factory=dict)  # options that are fixed
    # For a group that is fixed: how many of each card are taken.
    groups: Mapping[Site, Mapping[tuple[int, ...], int]] = field(default_factory=dict)
    memo: dict[Hashable, tuple[Value, list[Event | Group]]] = field(default_factory=dict)
