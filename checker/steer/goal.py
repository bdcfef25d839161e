"""What steering looks for, and the plays that it finds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...grammar.core import Position
from ..engine.interpreter import Step

_GUESS = 12


@dataclass(frozen=True, slots=True)
class Goal:
    """A move to arrive at. `test` gets the position before it, and the move."""

    test: Callable[[Position, Step], bool]
    guides: tuple[Position, ...] = ()  # from which some move passes; they need not be reachable
    entries: tuple[str, ...] = ()  # what the last move may be; empty for anything
    trace: bool = False
    refused: bool = False  # refused and cut steps are tested too
    choices: tuple[tuple[int, ...], ...] = ()  # those of each guide's move, where known

    def passes(self, before: Position, step: Step) -> bool:
        if self.entries and step.entry.name not in self.entries:
            return False
        return (self.refused or step.position is not None) and self.test(before, step)


@dataclass(frozen=True, slots=True)
class Route:
    """A play. Only its last step may be without a position."""

    start: Position
    steps: tuple[Step, ...]

    @property
    def positions(self) -> list[Position]:
        """The position before each step."""
        after = [step.position for step in self.steps[:-1] if step.position is not None]
        return [self.start, *after][: len(self.steps)]

    @property
    def cost(self) -> int:
        """Its length, with each guess on the way counted as many moves."""
        return len(self.steps) + _GUESS * sum(map(is_guess, self.steps[:-1]))

    @property
    def end(self) -> Position:
        reached = (step.position for step in reversed(self.steps) if step.position is not None)
        return next(reached, self.start)


def is_guess(step: Step) -> bool:
    """Whether it takes a side in a contradiction, or skips a step. Plays are better without."""
    return any(
        note.site.fault in ("conflict", "mismatch", "todo")
        or (note.site.fault == "gap" and not note.site.forks)
        for note in step.notes
    )


@dataclass(slots=True, eq=False)
class Node:
    """A position, and the play that led to it."""

    position: Position
    parent: Node | None = None
    step: Step | None = None
    depth: int = 0
    guesses: int = 0  # the moves on the way that got past a fault by guessing

    def then(self, step: Step) -> Node:
        guesses = self.guesses + is_guess(step)
        return Node(step.position or self.position, self, step, self.depth + 1, guesses)

    def route(self) -> Route:
        steps, node = [], self
        while node.parent is not None and node.step is not None:
            steps.append(node.step)
            node = node.parent
        return Route(node.position, tuple(reversed(steps)))
