"""The positions that a question could be about: what it states is fixed, and the rest is free."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ...grammar.core import Array, Expr, Position
from ...grammar.errors import RulesError
from ...grammar.lowering import build as b
from ...grammar.model import Zone
from ..positions import Move, Ref, without_descriptions
from ..positions.table import Held
from .desk import with_cell
from .scene import Scene
from .text import folded, listed, outside, split_outside

_CLOCK = ("turn", "phase", "over", "won", "out", "phases_follow")


class Unsaid:
    """In `start` the cards that must stay come first in their fields, and so keep their slots."""

    def __init__(self, scene: Scene, move: Move | None) -> None:
        self._scene, self._table = scene, scene.desk.notation.table
        given = without_descriptions("; ".join(scene.question.given))
        self._facts = split_outside(given, ";\n")
        self._cells = list(scene.start)
        self._fixed: set[int] = set()
        self._floors: list[Expr] = []
        self._enough: list[str] = []
        self.staying: dict[tuple[Zone, int], int] = {}  # how many cards, in each field
        self.named = set(scene.desk.named_kinds(f"{given}; {scene.question.asked}"))
        self._keep_variables()
        taken = Counter(ref.kind for ref in _refs(move))
        for zone, holder in self._table.places:
            if zone.form == "field":
                self._keep_field(zone, holder)
            elif (zone.name, holder) in scene.situation.zones:
                self._fixed.update(self._table.cells(zone, holder))
            else:
                self._keep_taken(zone, holder, taken)
        self._keep_assigned()
        if waiting := scene.game.waiting:
            own = waiting.action, waiting.actor, waiting.answers, waiting.value, waiting.zone
            for array in (*own, waiting.holder, *waiting.tags.values()):
                self._fixed.update(range(array.offset, array.offset + array.size))
        self.start: Position = tuple(self._cells)
        self.free = frozenset(range(len(self.start))) - self._fixed
        self.condition = b.and_(*self._floors)

    def kept(self) -> list[str]:
        """In words, what is not free besides the stated facts."""
        kept = ["the turn and the phase", "who is still playing"]
        kept += ["which actions wait"] * bool(self._scene.game.waiting)
        kept += ["where the named cards are"] * bool(self.named)
        return kept + ([f"at least {listed(self._enough)}"] if self._enough else [])

    def _keep_variables(self) -> None:
        scene = self._scene
        for name in scene.situation.readings:
            self._fixed.add(scene.game.ambiguities[name].array.offset)
        for variable, holder in self._table.variables():
            cell = variable.array.offset + holder
            if variable.name in _CLOCK or cell in scene.situation.stated:
                self._fixed.add(cell)
            elif (raised := scene.start[cell]) != scene.situation.position[cell]:
                self._floors.append(b.le(raised, b.load(variable.array, holder)))
                self._enough.append(f"{raised} of {self._table.names.variable(variable, holder)}")

    def _keep_taken(self, zone: Zone, holder: int, taken: Counter[int]) -> None:
        """The cards that the move names stay where it takes them from."""
        scene, first = self._scene, holder * zone.size
        if zone.form == "stack":
            if any(card.kind in taken for card in self._table.cards(scene.start, zone, holder)):
                self._fixed.update(self._table.cells(zone, holder))
            return
        for kind, count in taken.items():
            cell = zone.array.offset + first + kind - 1
            placed = scene.start[cell] > scene.situation.position[cell]
            if scene.start[cell] and (placed or not zone.shuffled):
                held = b.load(zone.array, first + kind - 1)
                self._floors.append(b.le(min(count, scene.start[cell]), held))

    def _keep_field(self, zone: Zone, holder: int) -> None:
        scene, cells = self._scene, self._cells
        slots = range(holder * zone.size, (holder + 1) * zone.size)
        closed, waits = self._is_closed(zone, holder), scene.desk.is_waiting(scene.start)
        kinds = {slot: scene.start[zone.array.offset + slot] for slot in slots}
        stay = [s for s, kind in kinds.items() if kind and (kind in self.named or closed or waits)]
        rows = next(each for each in scene.game.program.rows if each.columns[0][0] is zone.array)
        for slot, source in zip(slots, [*stay, *(s for s in slots if s not in stay)], strict=True):
            for array, width in rows.columns:
                to, start = (array.offset + at * width for at in (slot, source))
                cells[to : to + width] = scene.start[start : start + width]
        self.staying[zone, holder] = len(stay)
        self._fixed.update(
            zone.array.offset + slot for slot in slots[: None if closed else len(stay)]
        )
        for slot in slots[: len(stay)]:
            self._keep_state(zone, slot)

    def _keep_state(self, zone: Zone, slot: int) -> None:
        """A position does not show that a plain value was stated, so the words are asked too."""
        cells, fitting = tuple(self._cells), self._scene.desk.notation.refs.fitting
        card = [(cells[zone.array.offset + slot], zone.id, slot)]
        said = [ref for ref in self._bracketed(card[0][0]) if fitting(ref, card, cells)]

        def is_stated(array: Array, index: int) -> bool:
            cell, low = array.offset + index, array.low[index]
            other = with_cell(cells, cell, low + (cells[cell] == low))
            plain = cells[cell] == array.initial[index]
            return not plain or any(not fitting(ref, card, other) for ref in said)

        for variable in self._table.state[zone]:
            if is_stated(variable.array, slot):
                self._fixed.add(variable.array.offset + slot)
        for stack in self._table.stacks[zone]:
            if is_stated(stack.array, slot * stack.size):
                self._fixed.update(self._table.cells(stack, slot))

    def _bracketed(self, kind: int) -> Iterator[Ref]:
        name = folded(self._scene.game.cards[kind - 1].name)
        for fact in self._facts:
            for found in re.finditer(r"\(\0*\)", outside(fact)):
                if folded(fact[: found.start()]).endswith((name, f"{name}s", f"{name}es")):
                    yield Ref("", kind=kind, state=fact[found.start() + 1 : found.end() - 1])

    def _keep_assigned(self) -> None:
        """Facts such as `Imp.wounds = 0`, read again now that each card has its slot."""
        for fact in self._facts:
            with suppress(RulesError):
                read = self._scene.desk.notation.read_position(fact, base=tuple(self._cells))
                self._fixed |= set() if read.zones else read.stated

    def _is_closed(self, zone: Zone, holder: int) -> bool:
        """With `only` or `nothing`, it holds the stated cards even if it was full before."""
        scene, table = self._scene, self._table
        if (zone.name, holder) not in scene.situation.zones:
            return False
        full = list(scene.desk.notation.read_position("").position)
        table.put(full, zone, holder, [Held(1)] * zone.size)
        try:
            read = scene.desk.notation.read_position("; ".join(self._facts), base=tuple(full))
        except RulesError:
            return False
        stated = table.cards(scene.situation.position, zone, holder)
        return table.cards(read.position, zone, holder) == stated


def _refs(move: Move | None) -> Iterator[Ref]:
    for given in move.forms[0].arguments.values() if move else ():
        yield from (ref for ref in ([given] if isinstance(given, Ref) else given) if ref.kind)
