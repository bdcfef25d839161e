"""Lays a small directed graph out in columns, for the report to draw as SVG."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

_MARGIN = 14
_HEAD = 7


@dataclass(frozen=True, slots=True)
class Box:
    name: Hashable
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Arrow:
    path: str
    head: str
    label: str


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    nodes: list[Box]
    edges: list[Arrow]
    said: str = ""  # for those who cannot see it


def draw(
    graph: Any, columns: Sequence[Sequence[Any]], width: Callable[[Any], int], height: int, gap: int
) -> Drawing:
    """Each node goes near the nodes that lead to it, which keeps most arrows from crossing."""
    pitch = height + 10
    tallest = max(map(len, columns)) * pitch - 10
    boxes: dict[Hashable, Box] = {}
    x = _MARGIN
    for column in columns:
        near = {
            node: fmean([boxes[p].y for p in graph.predecessors(node) if p in boxes] or [0])
            for node in column
        }
        top, wide = _MARGIN + (tallest - len(column) * pitch + 10) / 2, max(map(width, column))
        for row, node in enumerate(sorted(column, key=near.__getitem__)):
            boxes[node] = Box(node, x, top + row * pitch, wide, height)
        x += wide + gap
    arrows = [_arrow(boxes[a], boxes[b], label) for a, b, label in graph.edges(data="label")]
    return Drawing(x - gap + 2 * _MARGIN, tallest + 2 * _MARGIN, list(boxes.values()), arrows)


def _arrow(start: Box, end: Box, label: str | None) -> Arrow:
    x1, y1, y2 = start.x + start.width, start.y + start.height / 2, end.y + end.height / 2
    if end.x > start.x:
        x2 = end.x
        bend = (x1 + x2) / 2, y1, (x1 + x2) / 2, y2
    elif end.x == start.x:
        x2, y1, y2 = x1, y1 - 4, y2 + 4
        bend = x1 + 24, y1 - 8, x1 + 24, y2 + 8
    else:  # back to an earlier column, over the top
        x1, y1, x2, y2 = start.x + start.width / 2, start.y, end.x + end.width / 2, end.y
        bend = x1 - 10, y1 - 16, x2 + 10, y2 - 16
    angle = math.atan2(y2 - bend[3], x2 - bend[2])
    wings = [
        (x2 - _HEAD * math.cos(a), y2 - _HEAD * math.sin(a)) for a in (angle - 0.4, angle + 0.4)
    ]
    path = "M{:g} {:g}C{:g} {:g} {:g} {:g} {:g} {:g}".format(x1, y1, *bend, x2, y2)
    return Arrow(path, " ".join(f"{x:.1f},{y:.1f}" for x, y in [(x2, y2), *wings]), label or "")
