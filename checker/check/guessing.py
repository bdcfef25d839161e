"""Guessing at a position that shows a cause, for where the solver gives out.

A guess is a real position with some things changed at random. It may be nonsense, so it is never
reported: it only tells steering which way to go.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ...grammar.core import Position
from ...grammar.walk import Footprints
from ..engine.interpreter import Choice
from ..search.faults.causes import Cause, stuck_in
from ..steer import Route
from ..steer.layout import Layout, Place, Scalar
from ..steer.policy import like, remembered
from .leads import Lead, lead_of
from .met import is_stuck
from .table import Table

_PATHS = 3  # tried from each guess


def guess(
    table: Table, causes: Sequence[Cause], samples: Sequence[Position], tries: int
) -> dict[Cause, Lead]:
    game, judge, rng = table.game, table.judge, random.Random(table.seed)
    footprints, jumbler = Footprints(game.program), _Jumbler(Layout(game), samples, rng)
    touches = {
        entry: {judge.causes.get(site) for site in footprints.of((*entry.offer, *entry.body)).sites}
        for entry in game.program.entries
        if entry.kind != "setup"
    }
    for entry, causes_there in touches.items():
        phases = game.signatures[entry.name].phases if entry.kind == "action" else ()
        causes_there.update(Cause("stuck", phase) for phase in phases)
    bases = {
        entry: [s for s in samples if entry in table.interpreter.entries(s)] for entry in touches
    }
    found: dict[Cause, Lead] = {}
    wanted = set(causes)

    def shuffled(choice: Choice) -> list[int]:
        return rng.sample(choice.options, min(_PATHS, len(choice.options)))

    for _ in range(tries):
        entries = [entry for entry in touches if bases[entry] and touches[entry] & wanted]
        if not entries or table.budget.spent():
            break
        entry = rng.choice(entries)
        position = table.interpreter.tidy(jumbler.jumble(rng.choice(bases[entry])))
        if entry not in table.interpreter.entries(position):
            continue
        paths = table.interpreter.successors(position, entry, narrow=shuffled, refused=True)
        with suppress(IndexError):  # cells changed one at a time need not make sense together
            if (stuck := stuck_in(game, position)) in wanted and is_stuck(
                game, table.interpreter, position
            ):
                found[stuck] = Lead(stuck, game.options, position, (), "possible")
                wanted.remove(stuck)
            for step in (step for step in islice(paths, _PATHS) if step.position is not None):
                for seen in list(judge.sightings(position, step, wanted.__contains__)):
                    lead = lead_of(game, seen.cause, Route(position, (step,)), seen.note)
                    if not lead.skips:
                        found[seen.cause] = replace(lead, evidence="possible")
                        wanted.remove(seen.cause)
    return found


def loses_cards(table: Table, lead: Lead, samples: Sequence[Position]) -> bool:
    """Whether the position shows its cause only with cards gone, in a game where none ever goes.

    The solver knows that cards do not multiply, but not that they do not vanish. So the missing
    ones are put back, into each pile in turn.
    """
    places = Layout(table.game).places

    def cards(position: Position) -> Counter[int]:
        return sum((Counter(place.cards(position)) for place in places), Counter())

    usual = cards(samples[0])
    missing = usual - cards(lead.start)
    if not missing or any(cards(sample) != usual for sample in samples):
        return False
    for place in (place for place in places if place.zone.form == "pile"):
        cells = list(lead.start)
        for kind, count in missing.items():
            cells[place.start + kind - 1] += count
        if _shows(table, lead, tuple(cells)):
            return False
    return True


def _shows(table: Table, lead: Lead, position: Position) -> bool:
    if not lead.moves:
        return table.judge.traps.is_stuck(position)
    (model,) = lead.route(table.interpreter).steps
    narrow = partial(like, remembered(model.picks))
    steps = islice(table.interpreter.successors(position, model.entry, narrow=narrow), 50)
    return any(step.cut or table.judge.shows(lead.cause, position, step) for step in steps)


class _Jumbler:
    """Keeps to what play has shown of where each card can be and which values ever change."""

    def __init__(self, layout: Layout, samples: Sequence[Position], rng: random.Random) -> None:
        self._layout, self._rng = layout, rng
        self._places = [place for place in layout.places if place.zone.holder.form != "card"]
        self._kinds: dict[str, list[int]] = {}
        for place in self._places:
            seen = (kind for sample in samples for kind in place.cards(sample))
            known = self._kinds.get(place.zone.name, [])
            self._kinds[place.zone.name] = sorted({*known, *seen})
        fixed = {layout.over, *layout.clock}
        self._scalars = [
            (scalar, values)
            for scalar in layout.scalars
            if scalar.cell not in fixed
            if len(values := sorted({sample[scalar.cell] for sample in samples})) > 1
        ]

    def jumble(self, position: Position) -> list[int]:
        cells, rng = list(position), self._rng
        boldness = rng.choice((0.15, 0.3, 0.6))
        for place in self._places:
            if rng.random() < boldness:
                self._empty(cells, place)
            if rng.random() < boldness:
                for _ in range(rng.choice((1, 1, 2, 4))):
                    self._add(cells, place)
        for scalar, values in self._scalars:
            if rng.random() < boldness:
                cells[scalar.cell] = rng.choice(
                    (values[0], values[1], values[-1], rng.choice(values))
                )
        return cells

    def _empty(self, cells: list[int], place: Place) -> None:
        zone = place.zone
        cells[place.start : place.end] = [0] * (place.end - place.start)
        if zone.top is not None:
            depth = zone.top.size // zone.holder.count
            start = zone.top.offset + place.holder * depth
            cells[start : start + depth] = [0] * depth

    def _add(self, cells: list[int], place: Place) -> None:
        if not (kinds := self._kinds[place.zone.name]):
            return
        kind, array = self._rng.choice(kinds), place.zone.array
        if place.zone.form == "pile":
            cell = place.start + kind - 1
            cells[cell] = min(cells[cell] + 1, array.high[cell - array.offset])
        elif 0 in (slots := cells[place.start : place.end])[:-1]:
            slot = slots.index(0)
            for column in self._layout.slot_columns(place):
                cells[column.cell + slot * column.stride] = self._state(column)
            cells[place.start + slot] = kind

    def _state(self, column: Scalar) -> int:
        low, high = column.bounds
        changed = column.array in self._layout.states and self._rng.random() < 0.3
        return self._rng.randint(low, min(high, low + 3)) if changed else column.initial
