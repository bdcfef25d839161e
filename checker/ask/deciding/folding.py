"""Values that range over a graph of lines: the best that is sure to be had, and exact chances."""

from __future__ import annotations

import graphlib
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ....grammar.core import Role
from ...engine.interpreter import Pick
from .doubts import decides_term
from .lines import Edge, Graph, Line


def is_open(pick: Pick, loose: bool = False) -> bool:
    """Whether neither a player nor chance decides it: an order, or a choice given to nobody."""
    role = pick.site.role
    settled = pick.site.usual or (decides_term(pick.site) and not loose)  # by the stance
    return role in (Role.FORK, Role.REFEREE) and len(pick.options) > 1 and not settled


def assured(graph: Graph, worth: Mapping[Line, float]) -> float:
    """The most that players and luck can reach, however the open choices fall."""
    living = _living(graph, worth)
    value = {line: worth.get(line, -math.inf) for line in living}

    def best(edges: Sequence[Edge], depth: int) -> float:
        parts = _parts(edges, depth)
        values = [value[p[0].to] if _ends(p, depth) else best(p, depth + 1) for p in parts]
        pick = _pick(edges, depth)
        return min(values) if pick and is_open(pick, loose=True) else max(values)

    changed = True
    while changed:
        changed = False
        for line, edges in living.items():
            if edges and (now := best(edges, -1)) > value[line]:
                value[line], changed = now, True
    return value.get(graph.root, -math.inf)


class Odds(NamedTuple):
    """The chance that it is true, and that the moves can be made, each as choices may make it."""

    true: tuple[Fraction, Fraction]
    made: tuple[Fraction, Fraction]


def odds(graph: Graph, truths: Mapping[Line, tuple[bool, bool]]) -> Odds | None:
    """None if play can go round in a circle."""
    living = _living(graph, truths)
    known: dict[Line, list[Fraction]] = {}

    def fold(edges: Sequence[Edge], depth: int) -> list[Fraction]:
        parts = _parts(edges, depth)
        values = [known[p[0].to] if _ends(p, depth) else fold(p, depth + 1) for p in parts]
        pick = _pick(edges, depth)
        if pick is None or pick.site.role is not Role.CHANCE:
            return [(max if n % 2 else min)(each[n] for each in values) for n in range(4)]
        shares = [Fraction(p[0].path.weights[depth], pick.total) for p in parts if p[0].path]
        pairs = list(zip(shares, values, strict=True))
        return [sum((share * each[n] for share, each in pairs), Fraction(0)) for n in range(4)]

    after = {line: [edge.to for edge in edges] for line, edges in living.items()}
    try:
        for line in graphlib.TopologicalSorter(after).static_order():
            if line in truths:
                known[line] = [Fraction(each) for each in (*truths[line], True, True)]
            else:
                known[line] = fold(living[line], -1)
    except graphlib.CycleError:
        return None
    low, high, least, most = known[graph.root]
    return Odds((low, high), (least, most))


def _living(graph: Graph, ends: Mapping[Line, object]) -> dict[Line, list[Edge]]:
    """The lines that lead to an end, nearest to one first, with the edges that do."""
    sources: dict[Line, list[Line]] = {}
    for line in graph.lines:
        for edge in line.edges:
            sources.setdefault(edge.to, []).append(line)
    order, seen = list(ends), set(ends)
    for line in order:
        for source in sources.get(line, ()):
            if source not in seen:
                seen.add(source)
                order.append(source)
    return {line: [edge for edge in line.edges if edge.to in seen] for line in order}


def _parts(edges: Sequence[Edge], depth: int) -> list[list[Edge]]:
    """Edges that agree before pick `depth`, parted by it. At -1 they are parted by their entry."""
    parts: dict[object, list[Edge]] = {}
    for edge in edges:
        step = edge.path.step if edge.path else None
        key = step and (step.entry if depth < 0 else step.picks[depth].option)
        parts.setdefault(key, []).append(edge)
    return list(parts.values())


def _ends(edges: Sequence[Edge], depth: int) -> bool:
    path = edges[0].path
    return path is None or len(path.step.picks) == depth + 1


def _pick(edges: Sequence[Edge], depth: int) -> Pick | None:
    path = edges[0].path
    return path.step.picks[depth] if path and depth >= 0 else None
