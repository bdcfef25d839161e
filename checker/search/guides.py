"""Which facts of a guide matter. Each is made as in real play, to see whether the goal survives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ...grammar.core import Position
from ...grammar.model import Game, Variable
from ..engine.interpreter import Interpreter, Step
from ..engine.native.playing.records import Want
from ..positions.names import Names
from ..positions.table import DECKLIST, Held, Place, Table
from ..positions.text import Unreadable
from .fuzzer import Fuzzer
from .groups import traits_of
from .mimic import Mimic
from .routes import Goal

_FIRST_PATHS, _PATHS = 300, 6  # to find the guide's move, and to make it again
_MOST_TRIALS = 250
_FILLER = 7  # cards
_LONG_WAY = 10
_FEW_WRITERS = 4
_ANY = 2**31
_CLOCK = ("phase", "turn", "over")


@dataclass(slots=True)
class Essentials:
    wants: list[Want] = field(default_factory=list)
    cards: dict[int, Counter[int]] = field(default_factory=dict)  # by seat, the kinds
    causes: set[int] = field(default_factory=set)  # the kinds whose text brings about a want

    @property
    def kinds(self) -> list[int]:
        return sorted(self.causes.union(*self.cards.values()))


def essentials(fuzzer: Fuzzer, goal: Goal, number: int) -> Essentials:
    """Of the goal's guide with this number, against a position just after setup."""
    game, interpreter, start = fuzzer.game, fuzzer.interpreter, fuzzer.starts[0]
    setup = next(interpreter.successors(start), None)
    usual = (setup and setup.position) or start
    guide = goal.guides[number]
    step = next(
        (step for step in _moves(interpreter, goal, number) if goal.passes(guide, step)), None
    )
    return _Relaxer(game, interpreter, goal, guide, step).run(usual)


def _moves(interpreter: Interpreter, goal: Goal, number: int) -> Iterator[Step]:
    guide = goal.guides[number]
    for choices in goal.choices[number : number + 1]:
        for entry in interpreter.entries(guide):
            yield interpreter.replay(guide, entry, choices, trace=goal.trace)
    yield from islice(interpreter.successors(guide, trace=goal.trace), _FIRST_PATHS)


class _Relaxer:
    """With no move to make, as when the guide is stuck, the goal tests one that changes nothing."""

    def __init__(
        self, game: Game, interpreter: Interpreter, goal: Goal, guide: Position, step: Step | None
    ) -> None:
        self._game, self._interpreter, self._goal, self._step = game, interpreter, goal, step
        self._table = Table(Names(game))
        self._cells = list(guide)
        self._trials = _MOST_TRIALS
        self._found = Essentials()

    def run(self, usual: Position) -> Essentials:
        passing: list[Want] = []
        for variable, holder in self._table.variables():
            if variable.name not in _CLOCK:
                want = self._relax_number(variable, variable.array.offset + holder, usual)
                (passing if variable.lasts else self._found.wants).extend(filter(None, [want]))
                self._found.causes.update(self._writers(variable) if want else ())
        places = [place for place in self._table.places if place[0].name != DECKLIST]
        held = {place: self._table.cards(usual, *place) for place in places}
        for place in places:
            # A pile that is empty at first is seldom so for long.
            alike = (held[other] for other in places if other[0].holder == place[0].holder)
            filler = max(alike, key=len)[:_FILLER] if place[0].form == "pile" else []
            self._relax_place(place, held[place] or filler)
        # What is reset every turn would only distract from a long way.
        if sum(want.span for want in self._found.wants) < _LONG_WAY:
            self._found.wants += passing
        return self._found

    def _writers(self, variable: Variable) -> set[int]:
        """The cards whose text changes it, if they are too few for play to stumble on."""
        tree = self._game.tree
        kinds = {
            kind
            for trait in traits_of(self._game)
            if trait.form == "ability" and trait.value in tree.definitions
            if variable.name in tree.effects(tree.definitions[trait.value], deep=False).writes
            for kind in trait.kinds
        }
        return kinds if len(kinds) <= _FEW_WRITERS else set()

    def _survives(self, changes: dict[int, int]) -> bool:
        """If it does, the change stays."""
        cells = [changes.get(cell, value) for cell, value in enumerate(self._cells)]
        if cells != self._cells:
            self._trials -= 1
            if self._trials < 0 or not self._passes(self._interpreter.tidy(cells)):
                return False
        self._cells = cells
        return True

    def _passes(self, position: Position) -> bool:
        interpreter, goal, step = self._interpreter, self._goal, self._step
        try:
            if step is None:
                return goal.test(position, Step(self._game.program.entries[0], position, (), ()))
            alike = interpreter.run(
                position, step.entry, Mimic(self._game, step.picks).choose, trace=goal.trace
            )
            others = islice(interpreter.successors(position, step.entry, trace=goal.trace), _PATHS)
            if alike.refusals:
                return any(goal.passes(position, other) for other in others)
            return goal.passes(position, alike)
        except IndexError:  # cells changed one at a time need not make sense together
            return False

    def _relax_number(self, variable: Variable, cell: int, usual: Position) -> Want | None:
        far = usual[cell]
        if self._survives({cell: far}):
            return None
        if variable.type.form != "number":
            return Want(cell, 1, 0, self._cells[cell], self._cells[cell], 1)
        while abs(far - self._cells[cell]) > 1:
            middle = (far + self._cells[cell]) // 2
            far = far if self._survives({cell: middle}) else middle
        least = self._cells[cell]
        low, high = (least, _ANY) if least > far else (-_ANY, least)
        return Want(cell, 1, 0, low, high, abs(least - usual[cell]))

    def _relax_place(self, place: Place, common: list[Held]) -> None:
        table, (zone, holder) = self._table, place
        cards = table.cards(self._cells, zone, holder)
        if self._holding(place, common):
            return
        if cards and self._holding(place, []):
            cards = []
        for card in dict.fromkeys(cards):
            fewer = [other for other in cards if other != card]
            cards = fewer if self._holding(place, fewer) else cards
        first = zone.array.offset + holder * zone.size
        seat = holder if zone.holder.form == "player" else 0
        for kind, count in Counter(card.kind for card in cards).items():
            counted = (first + kind - 1, 1, 0) if zone.form == "pile" else (first, zone.size, kind)
            self._found.wants.append(Want(*counted, count, _ANY, 1))
        for card in cards:
            under = [each for _, stack in card.stacks for each in stack]
            self._found.cards.setdefault(seat, Counter()).update(c.kind for c in (card, *under))
        if common and not self._holding(place, (cards + common)[: max(zone.size, len(cards))]):
            any_card = 0 if zone.form == "pile" else -1
            self._found.wants.append(Want(first, zone.size, any_card, 0, len(cards), len(common)))

    def _holding(self, place: Place, cards: list[Held]) -> bool:
        cells = self._cells.copy()
        try:
            self._table.put(cells, *place, cards)
        except Unreadable:
            return False
        return self._survives({cell: cells[cell] for cell in self._table.cells(*place)})
