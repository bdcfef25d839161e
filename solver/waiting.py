"""Traits of the actions that wait for responses, which could else be any jumble of cells."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..grammar.core import Array, Position, Space
from ..grammar.model import Game, Waiting, Zone
from .classes import Classes
from .logic import Value
from .memory import Cells, State
from .terms import Terms
from .traits import Family, Trait

Test = tuple[str, Callable[[State], Value]]

_MOST_VALUES = 32


def waiting_families(terms: Terms, game: Game, classes: Classes) -> Iterator[Family]:
    if game.waiting:
        for place in range(game.waiting.depth):
            for action in game.waiting.actions:
                yield from _Waiter(terms, game, game.waiting, classes, place, action).families()


class _Waiter:
    """One action, at one place among those that wait."""

    def __init__(
        self, terms: Terms, game: Game, waiting: Waiting, classes: Classes, place: int, action: str
    ) -> None:
        self._terms, self._game, self._waiting, self._classes = terms, game, waiting, classes
        self._place, self._action = place, action
        self._number = waiting.actions.index(action) + 1
        self._turn = game.variable("turn").array
        self._own = (
            waiting.action,
            waiting.actor,
            waiting.answers,
            waiting.value,
            waiting.zone,
            waiting.holder,
        )

    def families(self) -> Iterator[Family]:
        waiting, place, terms = self._waiting, self._place, self._terms
        yield self._family([("waits", lambda _: 1)])
        yield self._family(
            self._seat("its actor", waiting.actor, place, "the turn's", self._turn, 0)
        )
        yield self._family(self._values("what it answers", waiting.answers, place))
        if place:
            earlier = "the last actor", waiting.actor, place - 1
            yield self._family(self._seat("its actor", waiting.actor, place, *earlier))
        parameters = waiting.parameters[self._action]
        for n in range(waiting.width):
            cell, name = (
                place * waiting.width + n,
                parameters[n].name if n < len(parameters) else "nothing",
            )
            yield self._family(self._values(f"the zone of {name}", waiting.zone, cell))
            for zone in self._game.zones.values():
                if zone.name in waiting.tags:
                    yield self._family(
                        self._tags(name, zone, cell), waiting.tags[zone.name], zone.array
                    )
            if n >= len(parameters) or parameters[n].type.form != "card":
                yield self._family(self._values(name, waiting.value, cell))
                continue
            actor = "its actor", waiting.actor, place
            yield self._family(self._seat(f"the holder of {name}", waiting.holder, cell, *actor))
            yield self._family(self._kinds(name, cell))
            for zone in self._game.zones.values():
                if zone.form == "pile":
                    gone = partial(self._gone, zone, cell)
                    yield self._family([(f"{name} has left {zone.name}", gone)], zone.array)
            yield self._family(
                [(f"{name} is no card", lambda s, c=cell: terms.equal(s[waiting.value].load(c), 0))]
            )

    def _values(self, name: str, array: Array, cell: int) -> list[Test]:
        def has(value: int, state: State) -> Value:
            return self._terms.equal(state[array].load(cell), value)

        values = range(array.low[cell], array.high[cell] + 1)[:_MOST_VALUES]
        return [(f"{name} is {value}", partial(has, value)) for value in values]

    def _seat(
        self, name: str, array: Array, cell: int, whose: str, other: Array, at: int
    ) -> list[Test]:
        def same(state: State) -> Value:
            return self._terms.equal(state[array].load(cell), state[other].load(at))

        return [
            (f"{name} is {whose}", same),
            (f"{name} is not {whose}", lambda s: self._terms.negate(same(s))),
        ]

    def _kinds(self, name: str, cell: int) -> list[Test]:
        def has(n: int, state: State) -> Value:
            return self._classes.has(
                self._classes.all[n], state, state[self._waiting.value].load(cell)
            )

        return [
            (f"{name} is {sort.text}", partial(has, n)) for n, sort in enumerate(self._classes.all)
        ]

    def _gone(self, zone: Zone, cell: int, state: State) -> Value:
        """Fewer copies are there than this and the earlier waiting actions speak of."""
        terms, waiting = self._terms, self._waiting
        arrays = waiting.zone, waiting.holder, waiting.value
        cards = [
            [state[array].load(at) for array in arrays]
            for at in range(cell % waiting.width, cell + 1, waiting.width)
        ]
        where, holder, kind = cards[-1]
        if (here := terms.equal(where, zone.id)) == 0:
            return 0
        wanted = terms.total(terms.all(map(terms.equal, card, cards[-1])) for card in cards)
        there = state[zone.array].load(terms.linear([(holder, zone.size), (kind, 1)], -1))
        return terms.both(here, terms.less(there, wanted))

    def _tags(self, name: str, zone: Zone, cell: int) -> list[Test]:
        terms, waiting = self._terms, self._waiting
        tags, step = waiting.tags[zone.name], waiting.depth * waiting.width

        def tagged(state: State) -> list[Value]:
            kinds, slots = state[zone.array], range(zone.array.size)
            return [
                terms.both(
                    terms.truth(kinds.load(n)), terms.truth(state[tags].load(n * step + cell))
                )
                for n in slots
            ]

        def astray(state: State) -> Value:
            said = [
                state[array].load(cell) for array in (waiting.zone, waiting.holder, waiting.value)
            ]
            return terms.any(
                terms.both(
                    tag,
                    terms.negate(
                        terms.all(
                            map(
                                terms.equal,
                                said,
                                (zone.id, n // zone.size, state[zone.array].load(n)),
                            )
                        )
                    ),
                )
                for n, tag in enumerate(tagged(state))
                if tag != 0
            )

        def twice(state: State) -> Value:
            one: Value = 0
            two: Value = 0
            for tag in tagged(state):
                one, two = terms.either(one, tag), terms.either(two, terms.both(one, tag))
            return two

        def gone(state: State) -> Value:
            here = terms.equal(state[waiting.zone].load(cell), zone.id)
            return terms.both(here, terms.negate(terms.any(tagged(state))))

        return [
            (f"{name} is mistaken for a card in {zone.name}", astray),
            (f"{name} is two cards in {zone.name}", twice),
            (f"{name} has left {zone.name}", gone),
        ]

    def _family(self, tests: Sequence[Test], *more: Array) -> Family:
        terms, waiting, place = self._terms, self._waiting, self._place
        arrays = (*self._own, self._turn, *more)

        def occurs(test: Callable[[State], Value], state: State, _: int) -> Value:
            waits = terms.equal(state[waiting.action].load(place), self._number)
            return waits if waits == 0 else terms.both(waits, test(state))

        def seen(cells: Sequence[Position]) -> int:
            tables = [
                (a, self._classes.table(a))
                for a in self._game.program.arrays
                if a.space is Space.TABLE
            ]
            known = [*zip(arrays, cells, strict=True), *tables]
            state: State = {a: Cells(terms, a.size, each.__getitem__) for a, each in known}
            return sum(1 << n for n, (_, test) in enumerate(tests) if test(state) == 1)

        said = f"{self._action} waits at place {place + 1}"
        traits = [
            Trait(
                said if text == "waits" else f"{said} and {text}",
                False,
                arrays,
                partial(occurs, test),
            )
            for text, test in tests
        ]
        spans = [slice(array.offset, array.offset + array.size) for array in arrays]
        return Family(traits, lambda _: spans, seen, (waiting.action.offset + place, self._number))
