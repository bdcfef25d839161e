"""Cycles, by the standard library: importing networkx would double the time to load a game."""

from __future__ import annotations

import graphlib
from collections.abc import Hashable, Iterable
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def cycle_in(edges: Iterable[tuple[Vertex, Vertex]]) -> list[Vertex]:
    sorter: graphlib.TopologicalSorter[Vertex] = graphlib.TopologicalSorter()
    for first, second in edges:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except graphlib.CycleError as found:
        return list(found.args[1])
    return []
