"""A game compiled for native play, and the setting up of a player for it."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache, lru_cache
from types import ModuleType

from .....grammar import core
from .....grammar.core import Entry, Expr, Role, Site, Space
from .....grammar.model import Game
from ...cards import shows_card
from .. import board, subset
from ..boards import set_up
from ..jit import Code, Tiers, assemble_once
from ..memory import Bytes, Words
from ..pruning import prune
from . import chance, choices, log, records
from .code import END_OF_OFFER, PlayingCode
from .records import Move, Player

_ROLES = {
    Role.ARGUMENT: records.ARGUMENT,
    Role.PLAYER: records.PLAYER,
    Role.CHANCE: records.CHANCE,
    Role.REFEREE: records.REFEREE,
    Role.FORK: records.FORK,
    Role.FAULT: records.FAULT | records.VARIED,
    Role.READING: records.READING | records.FORKS | records.VARIED,
}


@cache
def loops(*modules: ModuleType) -> Code:
    """The code that is the same for every game, with these modules added."""
    text = subset.translate([board, chance, choices, log, *modules], {})
    return Code(assemble_once(modules[-1].__name__.rpartition(".")[2], text))


class CompiledGame:
    """`condition` is tested by an entry after the game's own, which passes the site `met`."""

    def __init__(
        self,
        game: Game,
        moves: tuple[Entry, ...],
        helpers: Code,
        watch: frozenset[Site],
        near: bool = False,
        labels: Expr | None = None,
        condition: Expr | None = None,
    ) -> None:
        program = game.program
        self.game, self.helpers = game, helpers
        self.met = Site(len(program.sites), Role.VALUE, "condition")
        self.sites = [*program.sites, self.met]
        entries = [replace(e, offer=(*e.offer, core.Mark(END_OF_OFFER))) for e in moves]
        if condition is not None:
            test = core.If(condition, (core.Mark(self.met),))
            entries.append(Entry("condition", "action", core.Const(0), (), (test,)))
        pruned = prune(program, entries, watch | {END_OF_OFFER, self.met}, showing=True)
        size, self._scratch = program.size(Space.POSITION), program.size(Space.SCRATCH)
        code = PlayingCode(pruned, size, self._scratch, helpers.address, near, labels)
        self.code = Tiers(code.text())
        self.comparisons = code.comparisons

    def seat(self, p: Player, log_words: int) -> None:
        """Makes `p` a player of this game."""
        game, sites = self.game, self.sites
        set_up(p, game, game.program.blank(), self._scratch)
        p.entries = len(game.program.entries)
        p.is_action = Bytes.of([entry.kind == "action" for entry in game.program.entries])
        p.phase_cell = game.variable("phase").array.offset
        p.won_cell = game.variable("won", "player").array.offset
        p.traits = Words.of(list(map(_traits, sites)))
        p.traits[self.met.id] = records.VARIED
        p.costs = Words(len(sites))
        cells = {name: each.array.offset for name, each in game.ambiguities.items()}
        p.reading_cells = Words.of([cells.get(site.subject, 0) for site in sites])
        p.stamps, p.first_depths, p.last_depths, p.passed = (Words(len(sites)) for _ in range(4))
        p.options = Words((records.MOST_OPTIONS + 1) * records.OPTION_WORDS)
        p.cursors, p.ends, p.used = (Words(records.MOST_PICKS + 2) for _ in range(3))
        p.picks = Words((records.MOST_PICKS + 1) * records.PICK_WORDS)
        p.moves, p.moves_end = Words(log_words), records.MOVE_WORDS  # move 0 is no move
        p.follower, p.varied = self.helpers.address("follow"), -1
        p.needed = Bytes(len(game.cards) + 1)

    def call(self, p: Player, name: str, *arguments: int) -> int:
        """Runs a compiled function of the player, with the best code that the rules have."""
        p.run, p.enabled = self.code.address("run"), self.code.address("enabled")
        started = time.thread_time()
        result = self.helpers.function(name, 1 + len(arguments))(p.address, *arguments)
        self.code.ran(time.thread_time() - started)
        return result


compiled = lru_cache(maxsize=4)(CompiledGame)  # the tasks of one process share their code


def choices_of(p: Player, at: int) -> tuple[int, ...]:
    """Those of a move in the log."""
    first = at + records.MOVE_WORDS
    end = first + Move.over(p.moves.at(at)).picks * records.PICK_WORDS
    return tuple(p.moves.view[first : end : records.PICK_WORDS])


def _traits(site: Site) -> int:
    traits = _ROLES.get(site.role, 0) | records.FORKS * site.forks | records.GROUP * site.group
    if site.fault in ("leak", "unverifiable"):  # these leave no doubt how play goes on
        traits &= ~records.FAULT
    return traits | records.CARD * shows_card(site)
