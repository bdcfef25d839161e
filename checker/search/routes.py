"""Plays, and the moves that a search for one may look for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...grammar.core import Position, Site
from ..engine.interpreter import Interpreter, Step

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
    sites: tuple[Site, ...] = ()  # the last move passes one, which native code can test; or any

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

    def play(self, interpreter: Interpreter) -> Play:
        entries = interpreter.program.entries
        return Play(self.start, tuple((entries.index(s.entry), s.choices) for s in self.steps))

    @property
    def end(self) -> Position:
        reached = (step.position for step in reversed(self.steps) if step.position is not None)
        return next(reached, self.start)


@dataclass(frozen=True, slots=True)
class Play:
    """A route in a form that can pass between processes."""

    start: Position
    moves: tuple[tuple[int, tuple[int, ...]], ...]  # each move's entry, and its choices

    def route(self, interpreter: Interpreter) -> Route:
        position, steps = self.start, []
        for entry, choices in self.moves:
            steps.append(interpreter.replay(position, interpreter.program.entries[entry], choices))
            position = steps[-1].position or position
        return Route(self.start, tuple(steps))


def leaves_out(site: Site) -> bool:
    """Whether play gets past it only without a step that cannot be done, or is not written."""
    return site.fault == "todo" or (site.fault == "gap" and not site.forks)


def takes_a_side(site: Site) -> bool:
    return site.fault in ("conflict", "mismatch")


def is_guess(step: Step) -> bool:
    """Plays are better without such moves."""
    return any(leaves_out(note.site) or takes_a_side(note.site) for note in step.notes)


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
