"""The coverage-guided fuzzer: many plays in native code, of which only what is new is kept.

A play is kept if it passes a new mark, or a new pair of marks in one move, comes closer to meeting
a comparison, gives a cell a new value, or does one of these more cheaply than any play before.
Later playouts go on from where it ended, and chance deals the cards that it used.
"""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from ...grammar.core import Expr, Position, Role, Site
from ...grammar.model import Game
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..engine.native.playing import records
from .decks import Decks
from .finds import Find, What, cost_of
from .listing import Listing
from .routes import Play

if TYPE_CHECKING:
    from ..engine.native.playing.fuzzing import NativeFuzzer

__all__ = ["Find", "Fuzzer"]

_WATCHED = (Role.APPLIED, Role.DEFEATED, Role.REPLACED, Role.BEGIN, Role.RAISED)
_ALWAYS_WATCHED = (Role.FAULT, Role.READING)
_NOT_MARKS = (Role.NEED, Role.ARGUMENT, Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK)
_MOST_READINGS = 24  # combinations that play starts under


class Fuzzer:
    """What it finds depends on the seed and the calls made, and on nothing else.

    `labels` is an expression of the locals `kind`, `zone` and `place` of a card that a player
    picks; moves that differ in it have different signatures. `condition` is tested after each move.
    """

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        budget: Budget | None = None,
        start: Position | None = None,
        watch: Iterable[Site] | None = None,
        labels: Expr | None = None,
        condition: Expr | None = None,
        interpreter: Interpreter | None = None,
    ) -> None:
        self.game, self.budget = game, budget or Budget()
        self.interpreter = interpreter or Interpreter(game.program)
        self.decks = Decks(game, self.interpreter)
        self.given = start
        sites = game.program.sites
        marks = [site for site in sites if site.role in _WATCHED] if watch is None else watch
        self._watch = frozenset(site for site in marks if site.role not in _NOT_MARKS).union(
            site for site in sites if site.role in _ALWAYS_WATCHED
        )
        self._seed, self._labels, self._condition = seed, labels, condition
        self._listing: Listing | None = Listing(
            game, self.interpreter, self._watch, labels, condition
        )
        self._finds: dict[Hashable, Find] = {}
        self._unreported: dict[Hashable, None] = {}

    @cached_property
    def starts(self) -> list[Position]:
        """Before setup, under the first readings and then under others."""
        start = self.given or self.decks.holding(self.game.program.blank(), {}, None)
        if start is None:
            return []
        rng, starts = random.Random(self._seed), {start: None}
        for _ in range(_MOST_READINGS):
            cells = list(start)
            for array in (ambiguity.array for ambiguity in self.game.ambiguities.values()):
                cells[array.offset] = rng.randint(array.low[0], array.high[0])
            starts[tuple(cells)] = None
        return list(starts)

    @property
    def complete(self) -> bool:
        """Whether every move from the starts so far has been listed, with no compiling."""
        return self._listing is not None and bool(self._listing.moves) and not self.budget.stopped

    @property
    def moves(self) -> int:
        """How many have been tried."""
        if self._listing is not None:
            return len(self._listing.moves)
        return self.native.paths if self._finds else 0

    @property
    def never_ended(self) -> bool:
        """Whether it has sampled play, and none of that came to the end of the game."""
        return self._listing is None and bool(self._finds) and not self.native.ended

    @cached_property
    def native(self) -> NativeFuzzer:
        from ..engine.native.playing.fuzzing import NativeFuzzer

        given = self._watch, self._labels, self._condition
        return NativeFuzzer(self.game, self._seed, self.budget, *given, cost_of)

    @cached_property
    def log(self) -> NativeLog:
        return NativeLog(self.native, self.interpreter)

    def listed(self, starts: Sequence[Position]) -> Listing | None:
        """Every move from these starts and from earlier ones, if the game is tiny."""
        listing = self._listing
        if listing is not None and not self.budget.attempt(listing.add, starts):
            self._listing = None
        return self._listing

    def run(
        self,
        moves: int,
        starts: Sequence[Position] = (),
        favour: Sequence[int] = (),
        longest: int = records.LONGEST_PLAY,
    ) -> list[Find]:
        """Tries so many moves. Returns the finds that are new or cheaper, the cheapest first.

        The kinds of card in `favour` are dealt and played before others.
        """
        if self.listed(starts or self.starts) is None:
            self.native.limit_length(longest)
        self.play(moves, starts, favour)
        news, self._unreported = self._unreported, {}
        return _cheapest_first(self._finds[key] for key in news)

    def play(self, moves: int, starts: Sequence[Position], favour: Sequence[int]) -> list[Find]:
        """As `run`, but with the finds of a goal, and the next `run` still reports the rest."""
        starts = starts or self.starts
        news: dict[Hashable, Find] = {}
        if (listing := self.listed(starts)) is not None:
            known = {key: find.move for key, find in self._finds.items()}
            news = {key: f for key, f in listing.finds().items() if known.get(key) != f.move}
        elif starts and not self.budget.spent():
            self.native.fuzz(moves, starts, favour)
            news = {number: self._find(number) for number in self.native.changed()}
        lasting = {key: find for key, find in news.items() if find.what != "goal"}
        self._finds |= lasting
        self._unreported |= dict.fromkeys(lasting)
        return _cheapest_first(news.values())

    def finds(self) -> list[Find]:
        """All so far, with their hits brought up to date."""
        return _cheapest_first(
            self._find(key) if isinstance(key, int) else find for key, find in self._finds.items()
        )

    def samples(self, count: int) -> list[Position]:
        """Positions of real play, as unlike each other as the corpus has."""
        rng = random.Random(self._seed)
        if self._listing is not None:
            positions = self._listing.positions()
            return rng.sample(positions, min(count, len(positions)))
        if self.budget.spent():
            return []
        native = self.native
        kept = native.kept_moves()
        chosen = sorted(rng.sample(kept, min(count, len(kept))))
        return [native.position(at) for at in chosen if native.move(at).ending == records.MOVED]

    def _find(self, number: int) -> Find:
        native = self.native
        feature, site = native.feature(number), None
        what = cast(What, records.FOUND[feature.what])
        if feature.what <= records.NAMED:
            site = native.rules.sites[feature.site]
        if site is native.rules.met:
            what, site = "condition", None
        at = feature.move
        length = native.move(at).length
        return Find(what, site, feature.kind, feature.hits, length, feature.cost, at, self.log)


class NativeLog:
    def __init__(self, native: NativeFuzzer, interpreter: Interpreter) -> None:
        self._native, self.interpreter = native, interpreter

    def before(self, move: int) -> Position:
        return self._native.position(self._native.move(move).parent)

    def last(self, move: int) -> tuple[int, tuple[int, ...]]:
        return self._native.move(move).entry, self._native.choices(move)

    def play(self, move: int) -> Play:
        root, *moves = self._native.line(move)
        return Play(self._native.position(root), tuple(map(self.last, moves)))

    def sites(self, move: int) -> frozenset[Site]:
        return frozenset(self._native.sites(move))


def _cheapest_first(finds: Iterable[Find]) -> list[Find]:
    """A start with no move at all is stuck before any play, and is no find."""
    return sorted((find for find in finds if find.length), key=lambda find: find.cost)
