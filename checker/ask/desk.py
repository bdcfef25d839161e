"""One compiled game, with all that questions about it can share."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from ...grammar.core import Entry, Position, Program
from ...grammar.errors import Location
from ...grammar.model import Game, Query
from ...grammar.parser import parse_expression
from ...grammar.syntax import Node
from ..engine.interpreter import Chooser, Interpreter, Note, Step
from ..positions import Move, Notation
from ..positions.moves import Form
from .flow import Flow
from .text import folded, quoted, without_quotes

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
        return self._forced or [
            entry for entry in super().entries(position) if not entry.name.startswith(ADDED)
        ]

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


class Desk:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.runner = Runner(game.program)
        self.notation = Notation(game, self.runner)
        self.flow = Flow(game)
        self.turn, self.phase, self.over = (
            game.variable(name).array.offset for name in ("turn", "phase", "over")
        )
        self.groups: tuple[tuple[Position, Entry], list[Step]] | None = None  # the last found
        self._queries: dict[str, Query] = {}
        self._sources: dict[Query, tuple[str, Location]] = {}
        self._moves: dict[str, Move] = {}

    def query(self, text: str, where: Location) -> Query:
        if text not in self._queries:
            place = Location(where.file, where.line)
            source = self.spelt(text), place
            self._queries[text] = self.game.query(*source)
            self._sources[self._queries[text]] = source
        return self._queries[text]

    def tree(self, query: Query) -> Node:
        return parse_expression(*self._sources[query])

    def move(self, text: str, where: Location) -> Move:
        if text not in self._moves:
            self._moves[text] = self.notation.read_move(text, Location(where.file, where.line))
        return self._moves[text]

    def spelt(self, text: str, same_length: bool = False) -> str:
        """Quotes the card names of several words, or else hides what parts those words."""
        for card in sorted(self.game.cards, key=lambda card: -len(card.name)):
            if not card.name.isidentifier() and card.name in text:
                name = "_" * len(card.name) if same_length else quoted(card.name)
                places = re.finditer(rf"(?<!\w){re.escape(card.name)}(?!\w)", without_quotes(text))
                for found in reversed(list(places)):
                    text = text[: found.start()] + name + text[found.end() :]
        return text

    def named_kinds(self, text: str) -> list[int]:
        """The cards that the text may name, longest names first."""
        rest, found = f" {_words(text)} ", []
        for name, kind in self._names:
            for ending in ("", "s", "es"):
                if f" {name}{ending} " in rest:
                    rest = re.sub(f"(?<= ){re.escape(name + ending)}(?= )", "-", rest)
                    found.append(kind)
        return list(dict.fromkeys(found))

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

    @functools.cached_property
    def _names(self) -> list[tuple[str, int]]:
        names = ((_words(card.name), card.kind) for card in self.game.cards)
        return sorted(names, key=lambda name: -len(name[0]))


def _words(text: str) -> str:
    return folded(re.sub(r"['\u2019]s\b", "", text))


@functools.lru_cache(maxsize=32)
def desk_of(game: Game) -> Desk:
    return Desk(game)


def any_of(entries: list[Entry]) -> Move:
    """The move that any path through these entries fits."""
    return Move("", tuple(Form(entry, None, {}) for entry in entries), ())


def with_cell(position: Position, cell: int, value: int) -> Position:
    return (*position[:cell], value, *position[cell + 1 :])
