"""One compiled game, with all that questions about it can share."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from ....grammar.core import Entry, Position, Program
from ....grammar.errors import Location, did_you_mean, error
from ....grammar.model import Game, Query, Signature
from ...engine.interpreter import Chooser, Interpreter, Note, Step
from ...explain import Narrator
from ...positions import Form, Move, Notation
from ...positions.facts import Action
from .. import expressions as e
from .flow import Flow

ADDED = "asked_"  # starts the names of the declarations that a question adds to its game


class Runner(Interpreter):
    """Can stop once a move is offered, and lets its user listen in on every choice."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.listener: Callable[[Chooser], Chooser] | None = None
        self.observer: Callable[[Step], None] | None = None
        self._offers_only = False
        self._forced: list[Entry] = []
        self._offers: dict[Entry, Entry] = {}

    @contextmanager
    def manner(self, offers_only: bool, forced: list[Entry]) -> Iterator[None]:
        """Meanwhile the `forced` entries are on offer, whatever the phase."""
        self._offers_only, self._forced = offers_only, forced
        try:
            yield
        finally:
            self._offers_only, self._forced = False, []
            self.listener = self.observer = None

    def entries(self, position: Position) -> list[Entry]:
        enabled = super().entries(position)
        return self._forced + [entry for entry in enabled if not entry.name.startswith(ADDED)]

    def offer_of(self, entry: Entry) -> Entry:
        if entry not in self._offers:
            self._offers[entry] = replace(entry, body=())
        return self._offers[entry]

    def run(
        self,
        position: Position,
        entry: Entry,
        chooser: Chooser,
        *,
        trace: bool = False,
        all_needs: bool = False,
    ) -> Step:
        if self.listener is not None:
            chooser = self.listener(chooser)
        part = self.offer_of(entry) if self._offers_only else entry
        step = super().run(position, part, chooser, trace=trace, all_needs=all_needs)
        if self._offers_only:
            step = step._replace(entry=entry)
        if self.observer is not None:
            self.observer(step)
        return step


class Runtime:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.runner = Runner(game.program)
        self.notation = Notation(game, self.runner)
        self.narrator = Narrator(self.notation)
        self.words = self.narrator.words
        self.flow = Flow(game)
        self.turn, self.phase, self.over = (
            game.variable(name).array.offset for name in ("turn", "phase", "over")
        )
        self.groups: tuple[tuple[Position, Entry], list[Step]] | None = None  # the last found
        self._queries: dict[str, Query] = {}

    def query(self, expr: e.Expr, where: Location) -> Query:
        if (text := e.in_rules(expr)) not in self._queries:
            self._queries[text] = self.game.query(text, Location(where.file, where.line))
        return self._queries[text]

    def event(self, action: Action, where: Location) -> Signature:
        events = self.notation.names.events
        if action.name not in events:
            message = f"there is no event, action or phase called `{action.name}`"
            raise error("name", message, where, did_you_mean(action.name, events))
        return self.game.signatures[action.name]

    def kinds_in(self, *values: object) -> list[int]:
        """The cards that these parts of a question name."""
        exact = self.notation.names.cards.exact
        return list(dict.fromkeys(exact[name] for name in e.texts_in(values) if name in exact))

    def offer_marks(self, position: Position, step: Step) -> tuple[Note, ...]:
        """The trace of an offer, with every need that it fails."""
        options = iter(step.choices)
        follow = cast(Chooser, lambda _: next(options, None))
        with self.runner.manner(True, []):
            return self.runner.run(position, step.entry, follow, trace=True, all_needs=True).notes

    def beyond_the_box(self, kind: int, copies: int) -> bool:
        """Whether one zone cannot have so many. Built decks and made cards have no such bound."""
        card = self.game.cards[kind - 1]
        return self.game.deck_rules is None and 0 < card.copies < copies

    def is_waiting(self, position: Position) -> bool:
        waiting = self.game.waiting
        return waiting is not None and position[waiting.action.offset] != 0


@functools.lru_cache(maxsize=32)
def runtime_of(game: Game) -> Runtime:
    return Runtime(game)


def any_of(entries: list[Entry]) -> Move:
    """The move that any path through these entries fits."""
    return Move("", tuple(Form(entry, None, {}) for entry in entries))


def with_cell(position: Position, cell: int, value: int) -> Position:
    return (*position[:cell], value, *position[cell + 1 :])
