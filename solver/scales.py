"""The scales at which a question is asked: how many cards, how many laps, and how much work."""

from __future__ import annotations

from dataclasses import dataclass, replace

from .instructions import Depth


@dataclass(frozen=True, slots=True, eq=False)
class Scale:
    """Witnesses are looked for among few cards, and proofs are tried roughly before in full."""

    slots: int | None
    depth: Depth
    most: int  # work for one execution, and as much again for z3
    rough: bool = False  # what z3 finds need not be real
    facts: bool = True  # invariants are used


_STEP = 40_000  # about a second's work; each dearer kind of step gets twice the one before
_STATEMENT, _EVENT = 300, 1500  # nodes in the core of a long statement, and of a small event

BLIND = Scale(
    None,
    Depth(laps=0, calls=1, proofs=True, longest=5, aside=_STATEMENT, guesses=True),
    _STEP,
    rough=True,
    facts=False,
)
INFORMED = replace(BLIND, facts=True)
LEAN = Scale(2, Depth(laps=1, calls=1, aside=_EVENT), _STEP)
SMALL = Scale(2, Depth(laps=2, calls=2), 2 * _STEP)
ROUGH = Scale(
    None, Depth(laps=2, calls=1, proofs=True, aside=_EVENT, guesses=True), 2 * _STEP, rough=True
)
MEDIUM = Scale(4, Depth(laps=5, calls=3), 2 * _STEP)
FULL = Scale(None, Depth(laps=3, calls=2, proofs=True), 4 * _STEP)
COUNTING = replace(FULL, most=2 * _STEP)  # with integers in place of bit vectors
DEAR = MEDIUM, FULL, COUNTING
