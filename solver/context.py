"""What all questions about one game share: its terms, boards, executions and z3 context."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from ..grammar import core
from ..grammar.core import Array, Entry, Site
from ..grammar.model import Game
from .board import Board, unknown_contents
from .bounds import NO_BOUNDS, Bounds
from .code import Code, Subject
from .encoding import Encoding
from .executor import Executor
from .focus import Focus
from .goals import Given
from .instructions import Instructions
from .integers import Integers
from .logic import Value
from .memory import Contents, State
from .run import Run
from .sat import Sat
from .scales import BLIND, COUNTING, FULL, LEAN, SMALL, Scale
from .terms import Terms
from .vectors import Vectors
from .work import Undecided, Work

Made = TypeVar("Made")


class Context:
    def __init__(
        self, game: Game, terms: Terms, work: Work, ignored: Set[Site] = NO_BOUNDS
    ) -> None:
        self.game, self.terms, self.work = game, terms, work
        self.bounds = Bounds(game, ignored)
        self.code = Code(game, self.bounds)
        # Arrays that a rough proof of the question at hand has turned out to depend on.
        self.deciding: frozenset[Array] = frozenset()
        self._kept: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What was too large is remembered too."""
        if key not in self._kept:
            try:
                self._kept[key] = make()
            except Undecided as failure:
                self._kept[key] = Undecided(*failure.args)
        made: Made = self._kept[key]
        if isinstance(made, Undecided):
            raise Undecided(*made.args)
        return made

    def board(self, scale: Scale, subject: Subject = None, given: Given | None = None) -> Board:
        few: frozenset[str] = frozenset()
        if given is None and isinstance(subject, Entry) and subject.kind == "setup":
            given = self._before_setup()
        elif given is None and isinstance(subject, Entry) and scale.slots == SMALL.slots:
            few = self._unnamed_piles(subject)
        shape = scale.slots, given, few, scale is LEAN and given is None
        return self.once(shape, lambda: self._board(*shape))

    def _unnamed_piles(self, entry: Entry) -> frozenset[str]:
        """Those whose cards the move does not name, so that which they are seldom matters."""
        game = self.game
        parameters = [*game.signatures[entry.name].parameters] if entry.kind == "action" else []
        for each in game.waiting.parameters.values() if game.waiting else ():
            parameters += each
        named = {"decklist", *(zone for parameter in parameters for zone in parameter.zones)}
        return frozenset(z.name for z in game.zones.values() if z.form == "pile") - named

    def _before_setup(self) -> Given:
        game = self.game
        arrays = [ambiguity.array for ambiguity in game.ambiguities.values()]
        arrays += game.open_settings.values()
        arrays += [game.zones["decklist"].array] if game.deck_rules else []
        free = frozenset(array.offset + n for array in arrays for n in range(array.size))
        return Given(game.program.blank(), free)

    def _board(
        self, slots: int | None, given: Given | None, few: frozenset[str], first: bool
    ) -> Board:
        board = Board(self.terms, self.game, self.bounds, slots, given, few, first)
        if slots is not None and board.whole:
            return self.board(FULL, None, given)
        for n, condition in enumerate(self.game.printable or ()):
            run = self.execute(condition, board.state, FULL, ("printable", n))
            board.musts.append(self.terms.both(run.completes, self.terms.truth(run.value)))
        return board

    def legal_decks(self, board: Board) -> list[Value]:
        """For each seat, that it plays with the box as it is, or with a legal deck."""
        rules, terms = self.game.deck_rules, self.terms
        if rules is None:
            return []
        zone, seat_site = self.game.zones["decklist"], _first_choice(rules)

        def legal(seat: int) -> Value:
            cells = range(seat * zone.size, (seat + 1) * zone.size)
            lists, box = board.state[zone.array], zone.array.initial
            run = self.execute(rules, board.state, FULL, ("deck", seat), script={seat_site: seat})
            boxed = terms.all(terms.equal(lists.load(n), box[n]) for n in cells)
            return terms.either(boxed, run.completes)

        return self.once(("decks", board), lambda: [*map(legal, range(self.game.players))])

    def run(self, subject: Subject, board: Board, scale: Scale, focus: Focus | None = None) -> Run:
        """A run that left nothing out serves every scale."""
        focus = focus or Focus()
        run: Run | None = self._kept.get((subject, board, focus))
        if run is None:
            state = board.state
            # What piles hold is dear to reason about, and seldom the point.
            hidden = self.code.piles if scale.depth is BLIND.depth else ()
            state = state | {pile: self.unknown(pile, "blind") for pile in hidden}
            run = self.once(
                (subject, board, focus, scale.depth),
                lambda: self.execute(subject, state, scale, "move", focus=focus),
            )
            if run.whole and not (run.skipped or run.guessed or hidden):
                self._kept[subject, board, focus] = run
        return run

    def execute(
        self,
        subject: Subject,
        state: State,
        scale: Scale,
        name: Hashable,
        names: Mapping[str, Value] | None = None,
        offer: bool = False,
        **more: Any,
    ) -> Run:
        self.work.left()
        told = Instructions(
            scale.depth, name, int(scale.most * self.work.effort), self.work, self.unknown
        )
        told.memo = self.once(("calls", scale.depth), dict)
        executor = Executor(self.terms, self.code, state, replace(told, **more))
        return executor.execute(subject, names or {}, offer)

    def unknown(self, array: Array, name: Hashable) -> Contents:
        return self.once(
            (array, name), lambda: unknown_contents(self.terms, self.game, self.bounds, array, name)
        )

    @contextmanager
    def sat(self, scale: Scale) -> Iterator[Sat]:
        # Integers bring axioms with them, so each search starts afresh.
        encoding: Encoding = self.once("vectors", lambda: Vectors(self.terms, self.work))
        if scale is COUNTING:
            encoding = Integers(self.terms, self.work)
        sat = Sat(encoding, int(scale.most * self.work.effort))
        try:
            yield sat
        finally:
            sat.close()


def _first_choice(entry: Entry) -> core.Site:
    return next(step.site for step in entry.offer if isinstance(step, core.Choose))


@contextmanager
def room() -> Iterator[None]:
    """Terms nest deeply, and are too many and too long-lived for collecting them to pay."""
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, 200_000))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()
