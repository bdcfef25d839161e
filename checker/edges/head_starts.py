"""Made-up positions in which every player already holds a few cards that must first be gained."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from ...grammar.core import Position
from .analysis import Analysis

_MOST_BLOCKS = 14  # each two of them make one position


def head_starts(
    analysis: Analysis, starts: Sequence[Position]
) -> list[tuple[tuple[int, ...], Position]]:
    """Each two such cards share one of them. What is found there has yet to be reached."""
    start, game = _after_setup(analysis, starts), analysis.game
    if start is None:
        return []
    piles = [
        zone.array.offset + holder * zone.size
        for zone, holder in analysis.notation.table.places
        if zone.form == "pile" and zone.holder.form == "player"
    ]
    piles = [first for first in piles if any(start[first : first + len(game.cards)])]
    gained = [
        kind
        for kind in analysis.texts
        if game.cards[kind - 1].copies and not any(start[first + kind - 1] for first in piles)
    ]
    size = -(-len(gained) // _MOST_BLOCKS) or 1
    blocks = [tuple(gained[at : at + size]) for at in range(0, len(gained), size)]
    groups = [one + other for one, other in itertools.combinations(blocks, 2)] or blocks
    asked = [party.kinds for party in analysis.asked if party.kinds]
    groups = [g for g in groups if all(k.intersection(g) or k.isdisjoint(gained) for k in asked)]

    def holding(group: tuple[int, ...]) -> Position:
        """They take the place of others, since a large hand has too many ways to be played."""
        cells = list(start)
        for first in piles:
            counts = start[first : first + len(game.cards)]
            held = [first + n for n, count in enumerate(counts) for _ in range(count)]
            for cell in held[:0:-1][: len(group)]:
                cells[cell] -= 1
            for kind in group:
                cells[first + kind - 1] += 1
        return tuple(cells)

    return [(group, holding(group)) for group in groups if piles]


def _after_setup(analysis: Analysis, starts: Sequence[Position]) -> Position | None:
    position = next(iter(starts), None)
    if position is not None and not position[analysis.phase]:
        step = next(analysis.interpreter.successors(position), None)
        return step.position if step else None
    return position
