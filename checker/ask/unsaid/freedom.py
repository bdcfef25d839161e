"""The positions that a question could be about: what it states is fixed, and the rest is free."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ....grammar.core import Expr, Position
from ....grammar.lowering import build as b
from ....grammar.model import Zone
from ...explain import listed
from ...positions import Move, Ref
from ...positions.table import DECKLIST, Place
from ..situating.scene import Scene

CLOCK = ("turn", "phase", "over", "won", "out", "phases_follow")


class Freedom:
    """In `start` the cards that must stay come first in their fields, and so keep their slots."""

    def __init__(self, scene: Scene, moves: Iterable[Move]) -> None:
        self._scene, self._table = scene, scene.runtime.notation.table
        self._cells = list(scene.start)
        self._fixed: set[int] = set()
        self._floors: list[Expr] = []
        self._enough: list[str] = []
        self.staying: dict[Place, int] = {}  # how many cards, in each field
        self.named = set(scene.runtime.kinds_in(scene.question))
        self._meant = scene.runtime.kinds_in(scene.question.after, scene.question.asked)
        moves = list(moves)
        self._taken_from = {pair for move in moves for pair in _sources(scene, move)}
        self._keep_variables()
        taken = Counter(ref.kind for move in moves for ref in _refs(move))
        for zone, holder in self._table.places:
            if zone.form == "field":
                self._keep_field(zone, holder)
            elif (zone.name, holder) in scene.situation.zones or zone.name == DECKLIST:
                self._fixed.update(self._table.cells(zone, holder))
            else:
                self._keep_taken(zone, holder, taken)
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
            constant = variable.array not in scene.runtime.flow.ever_written
            if variable.name in CLOCK or constant or cell in scene.situation.stated:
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
        closed = (zone.name, holder) in scene.situation.closed
        waits = scene.runtime.is_waiting(scene.start)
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
        # A further copy would make the question one about another card.
        taken = {kind for name, kind in self._taken_from if name == zone.name}
        meant = sorted(set(kinds.values()).intersection(self._meant) | taken)
        for slot in slots[len(stay) :] if meant else ():
            self._floors.append(b.not_(b.among(b.load(zone.array, slot), meant)))

    def _keep_state(self, zone: Zone, slot: int) -> None:
        cells, fitting = self._cells, self._scene.runtime.notation.refs.fitting
        card = [(cells[zone.array.offset + slot], zone.id, slot)]
        refs = (ref for ref in self._scene.situation.cards if fitting(ref, card, cells))
        held = self._table.at(cells, zone, slot)
        said = {name for ref in refs for name, _ in ref.state}
        said |= {each.name for each, _ in held.state} | {each.name for each, _ in held.stacks}
        for variable in self._table.state[zone]:
            if variable.name in said:
                self._fixed.add(variable.array.offset + slot)
        for stack in self._table.stacks[zone]:
            if stack.name in said:
                self._fixed.update(self._table.cells(stack, slot))


def _refs(move: Move) -> Iterator[Ref]:
    for given in move.forms[0].arguments.values() if move.forms else ():
        yield from (ref for ref in ([given] if isinstance(given, Ref) else given) if ref.kind)


def _sources(scene: Scene, move: Move) -> Iterator[tuple[str, int]]:
    """Each card that the move names, with each zone that it may take it from."""
    for form in move.forms:
        for parameter in scene.runtime.notation.names.parameters(form.entry):
            if isinstance(given := form.arguments.get(parameter.name), Ref) and given.kind:
                yield from ((zone, given.kind) for zone in parameter.zones)
