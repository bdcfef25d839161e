"""The stretches of play that come before what is asked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ....grammar.core import Entry
from ...positions import Move
from .measure import Measure


@dataclass(frozen=True, slots=True)
class Stage:
    """
    move    `move` is made, once the phases that stand in its way are over
    facts   the rules that watch for a condition act on what the question states
    toward  whatever runs by itself, until `move` or else some action is on offer
    settle  the actions that wait resolve
    phase   the rest of the phase, as `turn` is of the turn and `until` up to `condition`:
            players do no more than they must
    count   the tally starts again
    free    any moves by the seat whose turn it is, or by `seats`, to any point of the turn
    whole   the same, to the end of the turn
    """

    kind: Literal[
        "move", "facts", "toward", "settle", "phase", "turn", "until", "count", "free", "whole"
    ]
    text: str = ""
    move: Move | None = None
    condition: Measure | None = None
    seats: tuple[int, ...] = ()
    idle: frozenset[Entry] = frozenset()  # not worth taking
