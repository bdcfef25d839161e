"""A game with more room and no tops, which stops at each lap so that its state can be read.

A choice is the one way to see the cells of a move under way, so each look is a choice of one.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

from ....grammar import core
from ....grammar.core import Array, Block, Const, Entry, Expr, Role, Site, Space, Statement
from ....grammar.model import Game
from ....grammar.walk import nodes
from ...engine.interpreter import Choice, Interpreter
from .intervals import Interval, plain
from .rewriting import rewritten, unlimited
from .room import Roomier

ROOM = 16  # times the slots, depth and laps of the game itself
_ONE = Const(1)


class Watched:
    def __init__(self, game: Game) -> None:
        self._entries = game.program.entries
        self.roomier = Roomier(game, ROOM)
        self.game = self.roomier.game
        program = self.game.program
        self._sites = list(program.sites)
        self.enter, self.leave = self._site(), self._site()
        self.begins: dict[Site, Site] = {}  # a look -> the BEGIN that it follows
        self._laps: dict[Site, Site] = {}

        self.fields = [z for z in self.game.zones.values() if z.form != "pile"]
        self.fields = [zone for zone in self.fields if zone.holder.form != "card"]
        rows = {each.columns[0][0]: each for each in program.rows}
        self.rows = [rows[zone.array] for zone in self.fields]
        in_rows = {array for each in program.rows for array, _ in each.columns}
        kept = (a for a in program.arrays if a.space is Space.POSITION and a not in in_rows)
        self.loose = [cell for a in kept for cell in range(a.offset, a.offset + a.size)]
        # Scratch that grows with the room is the notes of calls under way, or of slots.
        usual = {(a.name, a.high) for a in game.program.arrays if a.space is Space.SCRATCH}
        noted = (a for a in program.arrays if a.space is Space.SCRATCH)
        self.noted = [a.offset for a in noted if a.size == 1 and (a.name, a.high) in usual]

        laps = (site for site in program.sites if site.role is Role.LAP)
        width = max((sum(kind.width for kind in site.types) for site in laps), default=0)
        self.arguments = _scratch(program.size(Space.SCRATCH), width)
        self.more = _scratch(self.arguments.offset + width, len(self.fields))
        program = rewritten(program, self._watching, self._counting)
        for name, function in program.functions.items():
            if any(isinstance(s, core.Choose) and s.site in self._laps for s in function.body):
                body = (_look(self.enter), *function.body, _look(self.leave))
                program.functions[name] = replace(function, body=body)
        program.arrays += [self.arguments, self.more]
        program.sites = self._sites
        self.interpreter = Interpreter(program)

    def entry(self, entry: Entry) -> Entry:
        return self.interpreter.program.entries[self._entries.index(entry)]

    def lap(self, choice: Choice) -> Lap | None:
        site = self._laps.get(choice.site)
        return Lap(self, site, choice.cells, choice.scratch) if site else None

    def _site(self) -> Site:
        self._sites.append(Site(len(self._sites), Role.CHANCE, ""))
        return self._sites[-1]

    def _watching(self, statement: Statement) -> Block:
        if isinstance(statement, core.While):
            if statement.site.role is Role.LIMIT:  # the phases' own loop has no mark of its laps
                self._laps[look := self._site()] = replace(statement.site, role=Role.LAP)
                statement = replace(statement, body=(_look(look), *statement.body))
            return _look(self.enter), statement, _look(self.leave)
        if isinstance(statement, core.Mark) and statement.site.role is Role.BEGIN:
            self.begins[look := self._site()] = statement.site
            return (_look(look),)
        if isinstance(statement, core.Mark) and statement.site.role is Role.LAP:
            self._laps[look := self._site()] = statement.site
            values = [(Const(n), value) for n, value in enumerate(statement.values)]
            named = [(at, value.name) for at, value in values if isinstance(value, core.Local)]
            return (
                *(core.Store(self.arguments, at, value) for at, value in values),
                _look(look),
                *(core.Let(name, core.Load(self.arguments, at)) for at, name in named),
            )
        return unlimited(statement)

    def _counting(self, expr: Expr) -> Expr:
        """A count or total over a field is multiplied by 1 + that field's cell of `more`."""
        if isinstance(expr, core.Fold) and expr.op == "sum":
            read = {node.array for node in nodes([expr.body]) if isinstance(node, core.Load)}
            for number, zone in enumerate(self.fields):
                if zone.array in read:
                    more = core.Binary("+", _ONE, core.Load(self.more, Const(number)))
                    return core.Binary("*", expr, more)
        return expr


def _scratch(offset: int, size: int) -> Array:
    zeros = (0,) * size
    return Array("look", Space.SCRATCH, offset, zeros, zeros, zeros)


def _look(site: Site) -> Statement:
    return core.Choose("look", _ONE, _ONE, site)


class Lap:
    """The state of a move as one lap starts. Its numbers are cells, scratch and arguments."""

    def __init__(self, watched: Watched, site: Site, cells: Any, scratch: Any) -> None:
        self._watched, self.site, self._cells, self._scratch = watched, site, cells, scratch
        self._noted, self._cards = list(watched.noted), list[int]()
        at = watched.arguments.offset
        for kind in site.types:
            if kind.form == "card":
                self._cards.append(at)
            else:
                self._noted += range(at, at + kind.width)
            at += kind.width

    def numbers(self) -> list[Any]:
        return [*self._cells, *(self._scratch[at] for at in self._noted)]

    def get(self, number: int) -> Any:
        beyond = number - len(self._cells)
        return self._cells[number] if beyond < 0 else self._scratch[self._noted[beyond]]

    def put(self, number: int, value: Any) -> None:
        if (beyond := number - len(self._cells)) < 0:
            self._cells[number] = value
        else:
            self._scratch[self._noted[beyond]] = value

    def widen_counts(self, fields: Collection[int]) -> None:
        for number in fields:
            self._scratch[self._watched.more.offset + number] = Interval(0, math.inf)

    def sizes(self) -> list[int]:
        arrays = (zone.array for zone in self._watched.fields)
        return [sum(map(bool, self._cells[a.offset : a.offset + a.size])) for a in arrays]

    def cards(self) -> Counter[Hashable]:
        """Those in fields and stacks, wherever in them they lie."""
        return Counter(
            self._card(number, slot)
            for number, zone in enumerate(self._watched.fields)
            for slot in range(zone.array.size)
            if self._cells[zone.array.offset + slot]
        )

    def state(self, filling: Collection[int]) -> Hashable:
        """Of the fields that are `filling`, it tells which cards they have, and not how many."""
        cards: Any = self.cards()
        return (
            self.site,
            tuple(plain(self._cells[at]) for at in self._watched.loose),
            tuple(plain(self._scratch[at]) for at in self._noted),
            tuple(self._argument(*self._scratch[at : at + 3]) for at in self._cards),
            frozenset((card, card[0] in filling or count) for card, count in cards.items()),
        )

    def _argument(self, kind: int, zone: int, place: int) -> Hashable:
        for number, field in enumerate(self._watched.fields):
            if field.id == zone:
                return kind, self._card(number, place)
        return kind, zone, place

    def _card(self, number: int, slot: int) -> Hashable:
        rows = self._watched.rows[number]
        starts = ((array.offset + slot * width, width) for array, width in rows.columns)
        held = (plain(cell) for at, width in starts for cell in self._cells[at : at + width])
        return number, slot // rows.size, *held
