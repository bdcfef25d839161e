"""Which facts of a guide matter: each is changed in turn, to see whether the goal survives."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...grammar.core import Entry, Position
from ..engine.interpreter import Step
from .flow import Flow
from .goal import Goal
from .layout import Layout, Place, Scalar
from .mover import Mover
from .policy import like, remembered
from .target import Card, Size, Target, Value

_FIRST_TRIES = 600
_TRIES = 16
_ANY = 10**6
_LEAST_EFFORT = 2500


class _TooCostly(Exception):
    pass


def relax(
    mover: Mover,
    flow: Flow,
    layout: Layout,
    goal: Goal,
    number: int,
    usual: Position,
    effort: int,
) -> Target | None:
    """What matters in one of the goal's guides, given a `usual` position of real play."""
    guide = goal.guides[number]
    step = _winning_move(mover, goal, number)
    if step is None:
        return None
    target = Target(layout, flow, picks=remembered(step.picks))
    try:
        _Relaxer(mover, goal, target, step.entry, guide, usual).run(max(effort, _LEAST_EFFORT))
    except _TooCostly:
        return None
    return target


def _winning_move(mover: Mover, goal: Goal, number: int) -> Step | None:
    guide, interpreter = goal.guides[number], mover.interpreter
    entries = [e for e in interpreter.entries(guide) if not goal.entries or e.name in goal.entries]
    if number < len(goal.choices):
        for entry in entries:
            step = interpreter.replay(guide, entry, goal.choices[number], trace=goal.trace)
            if goal.passes(guide, step):
                return step
    for entry in entries:
        for step in mover.steps(guide, entry, lambda c: c.options, _FIRST_TRIES, goal.trace):
            if goal.passes(guide, step):
                return step
    return None


class _Relaxer:
    """Moves the guide towards the usual position, fact by fact, and notes what will not move."""

    def __init__(
        self,
        mover: Mover,
        goal: Goal,
        target: Target,
        entry: Entry,
        guide: Position,
        usual: Position,
    ) -> None:
        self._mover, self._goal, self._target, self._entry = mover, goal, target, entry
        self._layout, self._usual = target.layout, usual
        self._cells = list(guide)  # never tidied, so that slots keep their numbers
        self._narrow = partial(like, target.picks)
        self._limit = 0

    def run(self, effort: int) -> None:
        layout, self._limit = self._layout, self._mover.spent + effort
        places = [place for place in layout.places if place.zone.holder.form != "card"]
        self._settle_scalars(layout.scalars)
        for place in places:
            self._strip(place)
        for scalar in layout.scalars:
            if scalar.cell != layout.over and (want := self._range(scalar, scalar.cell)):
                wants = self._target.clock if scalar.cell in layout.clock else self._target.values
                wants.append(want)
        for place in places:
            if place.zone.form == "pile":
                self._want_pile(place)
            else:
                self._want_slots(place)
            self._want_room(place)

    def _works(self, changes: dict[int, int], keep: bool = False) -> bool:
        cells = self._cells.copy()
        for cell, value in changes.items():
            cells[cell] = value
        if cells == self._cells:
            return True
        mover, goal = self._mover, self._goal
        if not mover.within(self._limit):
            raise _TooCostly
        position = mover.interpreter.tidy(cells)
        try:
            works = self._entry in mover.interpreter.entries(position) and any(
                goal.passes(position, step)
                for step in mover.steps(position, self._entry, self._narrow, _TRIES, goal.trace)
            )
        except IndexError:  # cells changed one at a time need not make sense together
            return False
        if works and keep:
            self._cells = cells
        return works

    def _settle_scalars(self, scalars: list[Scalar]) -> None:
        usual = {scalar.cell: self._usual[scalar.cell] for scalar in scalars}
        if not self._works(usual, keep=True) and len(scalars) > 1:
            self._settle_scalars(scalars[: len(scalars) // 2])
            self._settle_scalars(scalars[len(scalars) // 2 :])

    def _strip(self, place: Place) -> None:
        """Takes out every card, and every mark on a card, that the goal can do without."""
        if place.zone.form == "pile":
            if self._works(dict.fromkeys(range(place.start, place.end), 0), keep=True):
                return
            for kind, count in place.cards(self._cells).items():
                cell = place.start + kind - 1
                any(self._works({cell: fewer}, keep=True) for fewer in range(min(count, 8)))
            return
        columns = self._layout.slot_columns(place)
        for slot in self._slots(place):
            blank = {column.cell + slot * column.stride: column.initial for column in columns}
            if not self._works(blank, keep=True):
                for cell, value in list(blank.items())[1:]:
                    self._works({cell: value}, keep=True)

    def _slots(self, place: Place) -> list[int]:
        return [slot for slot, kind in enumerate(self._cells[place.start : place.end]) if kind]

    def _range(self, scalar: Scalar, cell: int) -> Value | None:
        (low, high), now = scalar.bounds, self._cells[cell]
        if scalar.numeric:
            ends = tuple(
                _furthest(now, end, lambda v: self._works({cell: v})) for end in (low, high)
            )
            # Near its bounds a number only runs into the model's limits.
            free = ends[0] == low and (ends[1] == high or ends[1] - now > max(8, (high - now) / 2))
            return None if free else Value(scalar, ends)
        if high - low > 8:
            return None if now == scalar.initial else Value(scalar, (now,))
        allowed = tuple(value for value in range(low, high + 1) if self._works({cell: value}))
        return Value(scalar, allowed) if len(allowed) <= high - low else None

    def _others(self, place: Place, kind: int) -> list[int]:
        """The kinds that might be found here in real play, the likeliest first."""
        usual = place.cards(self._usual)
        real = [card.kind for card in self._layout.game.cards if card.copies]
        return [other for other in dict.fromkeys([*usual, *real]) if other != kind]

    def _stand_ins(self, place: Place, kind: int, swap: Callable[[int], bool]) -> tuple[int, ...]:
        """The kinds that would do as well. Empty if any card would."""
        others = self._others(place, kind)
        sample = others[:: max(1, len(others) // 6)]
        fit = [other for other in sample if swap(other)]
        if len(fit) == len(sample) > 0:
            return ()
        return (kind, *fit[:4])

    def _want_pile(self, place: Place) -> None:
        any_cards = 0
        for kind, count in place.cards(self._cells).items():

            def swap(other: int, kind: int = kind, count: int = count) -> bool:
                cell = place.start + other - 1
                return self._works({place.start + kind - 1: 0, cell: self._cells[cell] + count})

            if kinds := self._stand_ins(place, kind, swap):
                self._target.cards += [Card(place, kinds)] * count
            else:
                any_cards += count
        if any_cards:
            self._target.sizes.append(Size(place, place.size(self._cells), _ANY))

    def _want_slots(self, place: Place) -> None:
        columns = self._layout.slot_columns(place)[1:]
        stacks = {p.zone.array: p for p in self._layout.places if p.holder == place.holder}
        for slot in self._slots(place):
            cell = place.start + slot
            kind, state = self._cells[cell], []
            for column in columns:
                at = column.cell + slot * column.stride
                if column.array not in stacks:
                    if (want := self._range(column, at)) is not None:
                        state.append(want)
                elif under := self._cells[at]:
                    kinds = self._stand_ins(place, under, partial(self._with, at)) or (under,)
                    state.append(Value(column, kinds))
                    self._target.cards.append(Card(stacks[column.array], kinds))
            kinds = self._stand_ins(place, kind, partial(self._with, cell))
            everything = (kind, *self._others(place, kind)[:12])
            self._target.cards.append(Card(place, kinds or everything, tuple(state)))

    def _with(self, cell: int, value: int) -> bool:
        return self._works({cell: value})

    def _want_room(self, place: Place) -> None:
        """Notes that the place must hold few cards, or be rid of one that is usually there."""
        others, size = self._others(place, 0), place.size(self._cells)
        usual = place.cards(self._usual)
        sample = list(dict.fromkeys([*others[:3], *others[:: max(1, len(others) // 3)]]))
        spoilers = [kind for kind in sample if not self._takes(place, kind, 1)]
        if sample and len(spoilers) == len(sample):
            self._target.sizes.append(Size(place, 0, size))
            return
        for kind in spoilers:
            if kind in usual and place.zone.form != "pile":
                self._target.sizes.append(Size(place, 0, place.count(self._cells, kind), kind))
        if place.zone.form == "pile" and sample:
            kind, wanted = next(k for k in sample if k not in spoilers), place.size(self._usual)
            room = _furthest(1, max(1, wanted - size), partial(self._takes, place, kind))
            if size + room < wanted:
                self._target.sizes.append(Size(place, 0, size + room))

    def _takes(self, place: Place, kind: int, count: int) -> bool:
        if place.zone.form == "pile":
            # Spread over the kinds, so as to pass no limit on the copies of one.
            changes, zone = {}, place.zone
            for each in [kind, *self._others(place, kind)] if count > 1 else [kind]:
                cell = place.start + each - 1
                added = min(count, zone.array.high[cell - zone.array.offset] - self._cells[cell])
                if added > 0:
                    changes[cell], count = self._cells[cell] + added, count - added
            return self._works(changes)
        free = [cell for cell in range(place.start, place.end) if not self._cells[cell]]
        return not free or self._works({free[0]: kind})


def _furthest(good: int, end: int, works: Callable[[int], bool]) -> int:
    """How far from `good` towards `end` a number can go, if it fails only beyond some point."""
    if good == end or works(end):
        return end
    nearest = good + (1 if end > good else -1)
    if nearest == end or not works(nearest):
        return good
    good = nearest
    while abs(end - good) > 1:
        middle = (good + end) // 2
        good, end = (middle, end) if works(middle) else (good, middle)
    return good
