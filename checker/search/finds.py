"""What the fuzzer reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, Protocol

from ...grammar.core import Entry, Position, Site
from ..engine.interpreter import Interpreter, Step
from ..engine.native.playing.records import GUESS_COST, SKIP_COST
from .routes import Play, Route, leaves_out, takes_a_side

What = Literal[
    "mark",  # the last move passes `site`
    "fork",  # and it ends otherwise on another side of that fault, or under another reading
    "cut",  # the last move is cut at `site`
    "refused",  # the need `site` refuses the last move, whose last card is of `kind`
    "named",  # in the last move, a player picks a card of `kind` at `site`
    "stuck",  # there is no move after the last
    "circling",  # after the last move, play may never end
    "win",
    "signature",  # the first move with its entry, its set of sites and its labels
    "condition",  # it holds after the last move
    "goal",  # the last move is of the sort that was being looked for
]


class Log(Protocol):
    """Moves, each known by a number, and each the end of one play."""

    interpreter: Interpreter

    def before(self, move: int) -> Position: ...
    def last(self, move: int) -> tuple[int, tuple[int, ...]]: ...
    def play(self, move: int) -> Play: ...
    def sites(self, move: int) -> frozenset[Site]: ...


@dataclass(frozen=True, slots=True)
class Find:
    """The cheapest play seen to show something. Only the interpreter's replay confirms it."""

    what: What
    site: Site | None
    kind: int
    hits: int  # how often it had been seen
    length: int
    cost: int
    move: int
    log: Log = field(repr=False, compare=False)

    @property
    def clean(self) -> bool:
        """Whether its play leaves out no step, but perhaps at `site`."""
        return self.cost < SKIP_COST

    @property
    def before(self) -> Position:
        """The position before the last move."""
        return self.log.before(self.move)

    @property
    def entry(self) -> Entry:
        return self.log.interpreter.program.entries[self.log.last(self.move)[0]]

    @property
    def sites(self) -> frozenset[Site]:
        """The watched marks of the last move, and what cut or refused it."""
        return self.log.sites(self.move)

    @property
    def play(self) -> Play:
        return self.log.play(self.move)

    def step(self, trace: bool = False) -> Step:
        _, choices = self.log.last(self.move)
        return self.log.interpreter.replay(self.before, self.entry, choices, trace=trace)

    def route(self) -> Route:
        return self.play.route(self.log.interpreter)


def cost_of(site: Site) -> int:
    """What passing it adds to the cost of a play. Any play that leaves nothing out is cheaper."""
    return SKIP_COST * leaves_out(site) + GUESS_COST * takes_a_side(site)
