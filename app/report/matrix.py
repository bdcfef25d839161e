"""The pairs of rules and keywords that meet, as a table."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..api.edges import Pair
from .cases import Case

_SIZE = 28
_GRAVITY = ("settled", "in doubt", "open")


@dataclass(slots=True)
class Cell:
    ids: list[str] = field(default_factory=list)
    verdict: str = "settled"


@dataclass(frozen=True, slots=True)
class Matrix:
    names: list[str]
    cells: dict[tuple[str, str], Cell]
    never: set[tuple[str, str]]  # proved not to meet
    left_out: int


def matrix(edges: Sequence[Case], keywords: Sequence[str], pairs: Sequence[Pair]) -> Matrix:
    """The game's keywords come first, and then the other rules that meet most often."""
    cells: dict[tuple[str, str], Cell] = {}
    for edge in edges:
        if len(edge.between) == 2:
            for row, column in dict.fromkeys(itertools.permutations(edge.between)):
                cell = cells.setdefault((row, column), Cell())
                cell.ids.append(edge.id)
                cell.verdict = max(cell.verdict, edge.kind, key=_GRAVITY.index)
    met = Counter(row for row, _ in sorted(cells) if row not in keywords)
    others = sorted(name for name, _ in met.most_common(max(0, _SIZE - len(keywords))))
    never = {
        (row, column)
        for pair in pairs
        if pair.status == "never"
        for row, column in itertools.permutations(pair.between, 2)
    }
    return Matrix([*keywords, *others] if cells else [], cells, never, len(met) - len(others))
