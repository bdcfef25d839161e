"""What a search is asked, and the state graph that it hands back."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from ...grammar.core import Expr, Position, Role, Site
from ...grammar.model import Game
from .budget import Budget, Stop
from .interpreter import Interpreter, Step

# The flags of an expanded position.
HAS_MOVE = 1
HAS_CUT = 2
OVER = 4

_OUT = -1  # every position that is known to be no trap
_FRUITLESS = range(100_000, 20_000_000)

Ending = Stop | Literal["found", "limit"]


@dataclass(frozen=True, slots=True)
class Request:
    game: Game
    interpreter: Interpreter
    starts: tuple[Position, ...]  # tidy and distinct
    find: Expr | None  # stop at the first position where this holds, on any side of a fork
    watch: frozenset[Site]  # the marks to record, besides cuts
    barred: frozenset[Site]  # watched marks; a move that passes one is treated as cut
    keep: int  # how many positions to record for a site
    limit: int  # the most positions to store
    most_moves: int
    edges: bool
    budget: Budget
    label: str

    @property
    def most_fruitless(self) -> int:
        """How many paths of one entry from one position may give no move. A loop with a choice
        in it can have more than could ever be run, all of them cut."""
        return min(max(self.most_moves, _FRUITLESS.start), _FRUITLESS.stop)


class Sightings:
    """For each site, the first position of each way in which an entry that passes it turns out."""

    def __init__(self, keep: int) -> None:
        self._keep = keep
        self._ways: dict[Site, dict[Hashable, int]] = {}

    def add(self, site: Site, way: Hashable, position: int) -> bool:
        """Whether the site has room for more."""
        ways = self._ways.setdefault(site, {})
        if len(ways) < self._keep:
            ways.setdefault(way, position)
        return len(ways) < self._keep

    def before(self, end: int) -> dict[Site, list[int]]:
        ordered = sorted(self._ways.items(), key=lambda item: item[0].id)
        listed = ((site, [n for n in ways.values() if n < end]) for site, ways in ordered)
        return {site: positions for site, positions in listed if positions}


@dataclass(eq=False)
class StateGraph:
    """Positions are numbered in the order met, and the first `expanded` had every move followed.

    `marks` lists, for a watched or cutting site, positions from which some path passes it, refused
    paths included. It has one for each way that an entry turns out (the same choices, marks and
    changes to cells are the same way), so a position may stand twice, for two entries.
    """

    engine: Literal["interpreter", "native"]
    positions: int
    expanded: int
    moves: int
    stopped: Ending | None
    marks: dict[Site, list[int]]
    position: Callable[[int], Position] = field(repr=False)
    _interpreter: Interpreter = field(repr=False)
    _parents: Sequence[int] = field(repr=False)  # a start is its own parent
    _flags: bytes = field(repr=False)
    _degrees: Sequence[int] | None = field(repr=False)
    _targets: Sequence[int] = field(repr=False)

    @property
    def complete(self) -> bool:
        """No position is left to expand. Limits of the model may still have cut moves."""
        return self.stopped is None

    @property
    def found(self) -> int | None:
        return self.expanded if self.stopped == "found" else None

    @property
    def terminal(self) -> int:
        return self._where(lambda flags: flags & OVER).count(1)

    @property
    def depth(self) -> int:
        return len(self.path(self.positions - 1)) - 1 if self.positions else 0

    @property
    def cuts(self) -> dict[Site, int]:
        cutting = (Role.LIMIT, Role.CASCADE)
        return {site: found[0] for site, found in self.marks.items() if site.role in cutting}

    def stuck(self) -> Iterator[int]:
        return _ones(self._where(lambda flags: not flags))

    def path(self, number: int) -> list[int]:
        path = [number]
        while (parent := self._parents[path[-1]]) != path[-1]:
            path.append(parent)
        return path[::-1]

    def play(self, number: int) -> list[Step]:
        """A shortest play from a start, each move of it made again by the interpreter."""
        before, *rest = map(self.position, self.path(number))
        steps = []
        for after in rest:
            moves = self._interpreter.successors(before)
            step = next((move for move in moves if move.position == after), None)
            if step is None:
                raise AssertionError("the search made a move that the interpreter does not have")
            steps.append(step)
            before = after
        return steps

    def successors(self, number: int) -> Sequence[int]:
        """One for each move, so a position may repeat."""
        if number >= self.expanded:
            return ()
        return self._targets[self._offsets[number] : self._offsets[number + 1]]

    def trapped(self, past_cuts: bool = False) -> list[int]:
        """The positions from which play can only go on for ever, or `past_cuts` to a cut."""
        holding = (HAS_MOVE, HAS_CUT, HAS_MOVE | HAS_CUT) if past_cuts else (HAS_MOVE,)
        free = bytearray(self._where(lambda flags: flags not in holding))
        free += b"\1" * (self.positions - self.expanded)
        # Most moves lead to a later position, so one sweep backwards leaves little to reverse.
        left = []
        for number in reversed(range(self.expanded)):
            if free[number] or any(map(free.__getitem__, self.successors(number))):
                free[number] = 1
            else:
                left.append(number)
        if not left:
            return []
        import networkx

        graph = networkx.DiGraph(
            (n, _OUT if free[to] else to) for n in left for to in self.successors(n)
        )
        graph.add_node(_OUT)
        escaping = networkx.ancestors(graph, _OUT)
        return [number for number in reversed(left) if number not in escaping]

    def plays(self) -> dict[int, int] | None:
        """How many plays end at each position that has no move; None if play can cycle.

        This takes in the whole graph, which in networkx would need far more memory.
        """
        entering = array("I", bytes(4 * self.positions))
        for target in self._targets[: self._offsets[-1]]:
            entering[target] += 1
        arriving = {n: 1 for n in range(self.positions) if self._parents[n] == n}
        ready = [number for number in arriving if not entering[number]]
        ended = {}
        while ready:
            number = ready.pop()
            plays, targets = arriving.pop(number), self.successors(number)
            if not targets:
                ended[number] = plays
            for target in targets:
                arriving[target] = arriving.get(target, 0) + plays
                entering[target] -= 1
                if not entering[target]:
                    ready.append(target)
        return None if arriving else dict(sorted(ended.items()))

    @cached_property
    def _offsets(self) -> Sequence[int]:
        if self._degrees is None:
            raise ValueError("the search was not asked to keep its edges")
        return array("Q", accumulate(self._degrees[: self.expanded], initial=0))

    def _where(self, test: Callable[[int], object]) -> bytes:
        return self._flags.translate(bytes(bool(test(flags)) for flags in range(256)))


def _ones(marked: bytes) -> Iterator[int]:
    number = marked.find(1)
    while number >= 0:
        yield number
        number = marked.find(1, number + 1)
