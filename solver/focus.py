"""Executing only the paths that can come to the sites which a goal needs."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

from ..grammar.core import Array, Expr, Site
from . import goals
from .bounds import is_passed_by_a_store
from .goals import Goal


@dataclass(frozen=True)
class Focus:
    """Sets of sites are bit masks. A path is dropped once it must miss all of some set of `needs`.

    Unless `until` is None, a path is left unfinished once none of those sites lies ahead of it.
    """

    needs: tuple[int, ...] = ()
    until: int | None = None
    # Code that writes these arrays or holds these sites is never set aside.
    arrays: frozenset[Array] = frozenset()
    also: int = 0

    @cached_property
    def sites(self) -> int:
        return reduce(operator.or_, self.needs, self.also | (self.until or 0))


def mask(sites: Iterable[Site]) -> int:
    return sum(1 << number for number in {site.id for site in sites})


def focus_on(goal: Goal, hope: bool, reads: Callable[[Expr], Iterable[Array]]) -> Focus:
    """With `hope`, a path that is left unfinished is taken to complete."""
    needs = tuple(mask(sites) for sites in needed(goal) if not _has_limit(sites))
    return Focus(needs, _last_sites(goal, hope), frozenset(_ends(goal, reads)))


def _ends(goal: Goal, reads: Callable[[Expr], Iterable[Array]]) -> Iterator[Array]:
    """The arrays that the goal reads once the move is over."""
    match goal:
        case goals.After():
            yield from reads(goal.expr)
        case goals.Changes():
            yield from goal.arrays
        case goals.Never():
            yield from _ends(goal.goal, reads)
        case goals.AllOf() | goals.AnyOf():
            for each in goal.goals:
                yield from _ends(each, reads)


def _has_limit(sites: Iterable[Site]) -> bool:
    """No mark says where a store may pass one."""
    return any(map(is_passed_by_a_store, sites))


def needed(goal: Goal) -> list[frozenset[Site]]:
    """Sets of sites, one of each of which a path must come to."""
    match goal:
        case goals.Passed() | goals.Stopped():
            return [goal.sites]
        case goals.Then():
            return [goal.first.sites, goal.second.sites]
        case goals.AllOf():
            return [sites for each in goal.goals for sites in needed(each)]
        case goals.AnyOf() if all(ways := [needed(each) for each in goal.goals]):
            return [frozenset(site for way in ways for site in way[0])]
        case _:
            return []


def _last_sites(goal: Goal, hope: bool) -> int | None:
    """The sites that the goal speaks of, or None if it speaks of the end."""
    match goal:
        case goals.Passed() | goals.Stopped() if not _has_limit(goal.sites):
            return mask(goal.sites)
        case goals.Then():
            return mask(goal.first.sites | goal.second.sites)
        case goals.Before() | goals.Offered():
            return 0
        case goals.Completes() if hope:
            return 0
        case goals.Never():
            return _last_sites(goal.goal, False)
        case goals.AllOf() | goals.AnyOf():
            sites = 0
            for each in goal.goals:
                if (more := _last_sites(each, hope)) is None:
                    return None
                sites |= more
            return sites
        case _:
            return None
