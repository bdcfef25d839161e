"""Where each sort of card is found, in a game that has no hand or field to say so."""

from __future__ import annotations

import random
from collections import defaultdict

from ....grammar.model import Cell, Game
from ...engine.interpreter import Interpreter
from ...positions import Notation
from ...positions.names import Names
from ...positions.table import Table

_MOVES = 300


def haunts(game: Game, sort: str) -> dict[Cell, set[str]]:
    """The zones that cards were seen in, by their value in `sort`, over some seeded random play."""
    interpreter, table, rng = Interpreter(game.program), Table(Names(game)), random.Random(0)
    start = position = tuple(Notation(game).start())
    zones = [each for each in game.zones.values() if each.holder.form in ("game", "player")]
    seen: dict[Cell, set[str]] = defaultdict(set)
    for _ in range(_MOVES):
        step = interpreter.random_move(position, rng)
        position = step.position if step and step.position else start
        for zone in zones:
            for held in table.cards(position, zone, 0):
                seen[game.cards[held.kind - 1].values.get(sort)].add(zone.name)
    return seen
