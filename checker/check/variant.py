"""One version of a game, with the tools that every stage of a check works with."""

from __future__ import annotations

from functools import cached_property, lru_cache

from ...grammar.core import Position, Role, Site
from ...grammar.model import Game
from ...grammar.walk import Footprint, Footprints
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter
from ..positions import Notation
from ..search.faults import Judge
from ..search.faults.traps import PATHS
from ..search.fuzzer import Fuzzer

_SMALL_POSITION = 200  # cells; a game with more is seldom worth a long search
_SEARCHED_PATHS = 2_000_000  # as many as a long search follows


def is_small(game: Game) -> bool:
    return len(game.program.blank()) <= _SMALL_POSITION


def trap_paths(game: Game) -> int:
    """Enough to see all of any closed set of positions that a check could have found."""
    return _SEARCHED_PATHS if is_small(game) else PATHS


class Variant:
    """Made afresh for each task, so that no result depends on which tasks share a process."""

    def __init__(
        self, game: Game, budget: Budget, seed: int, watch: frozenset[Site] | None = None
    ) -> None:
        self.game, self.budget, self.seed, self._watch = game, budget, seed, watch
        self.interpreter = _interpreter(game)
        self.judge = Judge(game, self.interpreter)
        self.notation = Notation(game, self.interpreter)

    @cached_property
    def fuzzer(self) -> Fuzzer:
        return Fuzzer(
            self.game,
            self.seed,
            self.budget,
            self._given,
            self._watch,
            interpreter=self.interpreter,
        )

    @cached_property
    def _given(self) -> Position | None:
        scope = self.game.scopes.get(self.game.options.scope or "")
        return self.notation.start() if scope and scope.given else None

    @cached_property
    def start(self) -> Position:
        """Before setup, with legal decks where there are any."""
        blank = self.game.program.blank()
        return self._given or self.fuzzer.decks.holding(blank, {}, None) or self.notation.start()

    @cached_property
    def _footprint(self) -> Footprint:
        program = self.game.program
        code = [node for entry in program.entries for node in (*entry.offer, *entry.body)]
        return Footprints(program).of(code)

    @property
    def has_an_ending(self) -> bool:
        return self.game.variable("over").array in self._footprint.writes

    @cached_property
    def sites(self) -> list[Site]:
        """Those that some move could pass; the rest serve only questions and deck rules."""
        return sorted(self._footprint.sites, key=lambda site: site.id)

    def sites_of(self, *roles: Role) -> list[Site]:
        return [site for site in self.sites if site.role in roles]


@lru_cache(maxsize=8)
def _interpreter(game: Game) -> Interpreter:
    return Interpreter(game.program)
