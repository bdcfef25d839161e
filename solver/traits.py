"""What may be noticed in a position, such as "a spell is in a field". Invariants forbid traits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

from ..grammar.core import Array, Position
from ..grammar.model import Game, Variable, Zone
from . import sets
from .classes import CardClass, Classes
from .logic import Value
from .memory import State
from .terms import Terms

_COUNTS = 1, 2, 3, 4, 5, 6, 7, 8
_MOST_VALUES = 32

Test = tuple[str, int]  # what is said of a value, and the values of which it is true


@dataclass(frozen=True, slots=True, eq=False)
class Trait:
    """`occurs` gets a state and a seat; the seat is -1 unless the trait is `owned`."""

    text: str
    owned: bool
    reads: tuple[Array, ...]
    occurs: Callable[[State, int], Value]
    timeless: bool = False  # so fine a point that samples of one phase would often miss it


@dataclass(frozen=True, slots=True, eq=False)
class Family:
    """Traits of which the earlier say more when they are forbidden.

    `seen` gives, from the cells `span` of one seat, a bit for each trait that occurs there.
    """

    traits: Sequence[Trait]
    spans: Callable[[int], list[slice]]
    seen: Callable[[Sequence[Position]], int]
    only_if: tuple[int, int] | None = None  # a cell, and the value without which none occurs


class Traits:
    def __init__(self, terms: Terms, game: Game, classes: Classes) -> None:
        self._terms, self._game, self._classes = terms, game, classes

    def families(self) -> Iterator[Family]:
        game = self._game
        for variable in game.variables:
            if variable.holder.form != "card" and variable.name not in ("phase", "over"):
                yield self._of_variable(variable)
        for zone in game.zones.values():
            if zone.name == "decklist":
                continue
            yield self._of_cards(zone, None, ("", sets.EVERY))
            for variable in game.variables:
                if (variable.holder.form, variable.holder.name) == ("card", zone.name):
                    for test in _states(variable):
                        yield self._of_cards(zone, variable, test)
            if zone.holder.form != "card":
                counted = self._classes.types if not zone.shuffled else []
                yield from (self._of_count(zone, each) for each in [self._classes.all[0], *counted])

    def _owned(self, zone: Zone) -> bool:
        while zone.holder.form == "card":
            zone = self._game.zones[zone.holder.name]
        return zone.holder.form == "player"

    def _share(self, array: Array, seat: int) -> range:
        each = array.size // len(self._game.seats)
        return range(array.size) if seat < 0 else range(seat * each, (seat + 1) * each)

    def _spans(self, arrays: Sequence[Array], seat: int) -> list[slice]:
        shares = [(array.offset, self._share(array, seat)) for array in arrays]
        return [slice(offset + share.start, offset + share.stop) for offset, share in shares]

    def _of_variable(self, variable: Variable) -> Family:
        array, tests, terms = variable.array, _values(variable), self._terms

        def occurs(mask: int, state: State, seat: int) -> Value:
            return terms.any(
                terms.within(state[array].load(n), mask) for n in self._share(array, seat)
            )

        def seen(cells: Sequence[Position]) -> int:
            return _bits(tests, sets.of(cells[0]))

        owned = variable.holder.form == "player"
        traits = [
            Trait(
                f"{variable.name} {text}",
                owned,
                (array,),
                partial(occurs, mask),
                text.startswith("is over"),
            )
            for text, mask in tests
        ]
        return Family(traits, partial(self._spans, [array]), seen)

    def _of_cards(self, zone: Zone, variable: Variable | None, test: Test) -> Family:
        terms, classes = self._terms, self._classes
        arrays = (zone.array, variable.array) if variable else (zone.array,)

        def occurs(sort: CardClass, state: State, seat: int) -> Value:
            found = []
            for n in self._share(zone.array, seat):
                if zone.form == "pile":
                    if (member := classes.has(sort, state, n % zone.size + 1)) != 0:
                        found.append(terms.both(member, terms.less(0, state[zone.array].load(n))))
                elif (member := classes.has(sort, state, state[zone.array].load(n))) != 0:
                    so = terms.within(state[variable.array].load(n), test[1]) if variable else 1
                    found.append(terms.both(member, so))
            return terms.any(found)

        def seen(cells: Sequence[Position]) -> int:
            bits = 0
            for n, cell in enumerate(cells[0]):
                if cell and (variable is None or sets.has(test[1], cells[1][n])):
                    bits |= classes.bits[n % zone.size + 1 if zone.form == "pile" else cell]
            return bits

        state = f" whose {variable.name} {test[0]}" if variable else ""
        traits = [
            Trait(
                f"{zone.name} holds {sort.text}{state}",
                self._owned(zone),
                arrays,
                partial(occurs, sort),
                bool(variable and sort.table)
                or test[0].startswith("is over")
                or not (sort.is_type or sort.table is None),
            )
            for sort in classes.all
        ]
        return Family(traits, partial(self._spans, arrays), seen)

    def _of_count(self, zone: Zone, sort: CardClass) -> Family:
        terms, classes, array = self._terms, self._classes, zone.array
        tests = [
            (f"holds {sort.text} over {n} times", sets.span(n + 1, sets.MOST)) for n in _COUNTS
        ]
        if zone.form == "field" and sort is not classes.all[0]:
            tests.append((f"lacks {sort.text}", sets.NO))
        number = classes.all.index(sort)

        def count(state: State, first: int) -> Value:
            if zone.form == "pile":
                members = [classes.has(sort, state, kind + 1) for kind in range(zone.size)]
                sure = tuple(int(member == 1) for member in members)
                blanks = [(n, m) for n, m in enumerate(members, first) if not isinstance(m, int)]
                more = [terms.ite(member, state[array].load(n), 0) for n, member in blanks]
                return terms.total([state[array].total(first, sure), *more])
            kinds = [state[array].load(first + n) for n in range(zone.size)]
            return terms.total(classes.has(sort, state, kind) for kind in kinds)

        def occurs(mask: int, state: State, seat: int) -> Value:
            firsts = self._share(array, seat)[:: zone.size or 1]
            return terms.any(terms.within(count(state, first), mask) for first in firsts)

        def seen(cells: Sequence[Position]) -> int:
            held, size = cells[0], zone.size or 1
            if zone.form != "pile":
                held = tuple([classes.bits[kind] >> number & 1 for kind in held])
            members = classes.members(number) if zone.form == "pile" else [1] * size
            counts = [sum(compress(held[n : n + size], members)) for n in range(0, len(held), size)]
            return _bits(tests, sets.of([min(count, sets.MOST) for count in counts]))

        traits = [
            Trait(
                f"{zone.name} {text}",
                self._owned(zone),
                (array,),
                partial(occurs, mask),
                zone.form != "pile",
            )
            for text, mask in tests
        ]
        return Family(traits, partial(self._spans, [array]), seen)


def _bits(tests: Sequence[Test], values: int) -> int:
    return sum(1 << n for n, (_, mask) in enumerate(tests) if mask & values)


def _values(variable: Variable) -> list[Test]:
    array, type = variable.array, variable.type
    if not array.size or array.low[0] < sets.LEAST or array.high[0] > sets.MOST:
        return []
    low, plain, high = array.low[0], array.initial[0], array.high[0]
    if type.form == "flag":
        return [("is set", sets.YES), ("is not set", sets.NO)]
    name = (lambda n: type.values[n] if n >= 0 else "none") if type.form == "enum" else str
    tests = [(f"is not {name(plain)}", sets.span(low, high) & ~sets.only(plain))]
    if type.form == "number":
        tests += [(f"is over {n}", sets.span(n + 1, high)) for n in sorted({plain, *_COUNTS})]
        tests += [(f"is under {n}", sets.span(low, n - 1)) for n in sorted({0, 1, plain})[::-1]]
    elif high - low < _MOST_VALUES:
        tests += [(f"is {name(n)}", sets.only(n)) for n in range(low, high + 1)]
    return [test for test in tests if test[1]]


def _states(variable: Variable) -> list[Test]:
    """A number on a card is often bounded by one that is printed on it."""
    tests = _values(variable)
    if variable.type.form == "number":
        return [test for test in tests if test[0].startswith(("is not", "is over"))]
    return tests[:1]
