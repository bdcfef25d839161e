"""The contents of an array as a history of writes. A cell is worked out only if it is read."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from ..grammar.core import Array
from .logic import Op, Value, mask_of
from .sets import EVERY
from .terms import Terms

Weights = tuple[int, ...]

_LARGE = 12  # cells that one term reads


class Contents:
    """It differs from `earlier` at most at the indexes in the mask `touched`.

    A pile is read by following its history, since it has many cells and few are read. Any other
    array is read by choosing among its cells, which many reads then share.
    """

    __slots__ = (
        *("_loads", "_totals", "_versions"),
        *("age", "by_history", "earlier", "pile", "terms", "touched"),
    )

    def __init__(self, terms: Terms, pile: bool, earlier: Contents | None = None, touched: int = 0):
        self.terms, self.pile = terms, pile
        self.earlier, self.touched = earlier or self, touched or EVERY
        self.by_history: bool = earlier.by_history if earlier else pile
        self.age: int = earlier.age + 1 if earlier else 0
        self._loads: dict[Value, Value] = {}
        self._totals: dict[tuple[int, Weights], Value] = {}
        # Two runs that do the same things get the same contents, and need no comparing.
        self._versions: dict[Hashable, Contents] = {}

    def load(self, index: Value) -> Value:
        value = self._loads.get(index)
        if value is None:
            source, wanted = self, mask_of(index) or EVERY
            while not source.touched & wanted:
                source = source.earlier
            if source is not self:
                value = source.load(index)
            elif not self.by_history and (sides := self.terms.sides(index)):
                value = self.terms.ite(sides[0], self.load(sides[1]), self.load(sides[2]))
            elif self.by_history or isinstance(index, int) or wanted == EVERY or not self.age:
                value = self._load(index)
            else:
                value = self.terms.select(index, self.load, self)
            self._loads[index] = value
        return value

    def total(self, start: int, weights: Weights) -> Value:
        """The sum of the cells from `start` on, each times its weight."""
        value = self._totals.get((start, weights))
        if value is None:
            value = self._totals[start, weights] = self._total(start, weights)
        return value

    def read_so_far(self) -> Iterable[Value]:
        return self._loads.values()

    def write(self, index: Value, value: Value) -> Contents:
        if self._loads.get(index) == value:
            return self
        return self._version(_Written, index, value, 1)

    def bump(self, index: Value, by: Value) -> Contents:
        if self.pile:
            return self if by == 0 else self._version(_Bumped, index, by)
        return self.write(index, self.terms.add(self.load(index), by))

    def mapped(self, key: Hashable, read: Callable[[Value], Value]) -> Contents:
        """Contents whose cell at any index is `read` of that. `key` tells it from the others."""
        return self._versions.setdefault(key, _Mapped(self, read))

    def unless(self, condition: Value, other: Contents) -> Contents:
        """`other` where the condition holds, and this elsewhere."""
        if other is self:
            return self
        shared, theirs, mine = _parted(other, self)
        writes = [each for each in (*theirs, *mine) if isinstance(each, _Written)]
        # One flat history of guarded writes keeps a read as short as if nothing were nested. But
        # where both sides write one cell, only a merge shows that its old value is gone.
        settles = theirs and mine and all(isinstance(each.index, int) for each in writes)
        if shared is None or settles or len(writes) < len(theirs) + len(mine):
            return self._version(_Merged, condition, other)
        for n, each in reversed(list(enumerate(writes))):
            side = condition if n < len(theirs) else self.terms.negate(condition)
            shared = shared._version(
                _Written, each.index, each.value, self.terms.both(side, each.guard)
            )
        return shared

    def _version(self, form: Callable[..., Contents], *args: Hashable) -> Contents:
        version = self._versions.get(key := (form, *args))
        if version is None:
            version = self._versions[key] = form(self, *args)
        return version

    def _load(self, index: Value) -> Value:
        raise NotImplementedError

    def _total(self, start: int, weights: Weights) -> Value:
        return self.terms.linear([(self.load(n), w) for n, w in enumerate(weights, start) if w])


State = dict[Array, Contents]


def _parted(
    one: Contents, other: Contents
) -> tuple[Contents | None, list[Contents], list[Contents]]:
    """The last contents that the two histories share, and each one's since then, newest first."""
    ones, others = [], []
    while one is not other and (one.age or other.age):
        if one.age >= other.age:
            ones.append(one)
            one = one.earlier
        else:
            others.append(other)
            other = other.earlier
    return one if one is other else None, ones, others


class Cells(Contents):
    """An index out of range, which only a path that is not taken has, reads the nearest cell."""

    __slots__ = ("_cell", "_last")

    def __init__(self, terms: Terms, size: int, cell: Callable[[int], Value], pile: bool = False):
        super().__init__(terms, pile)
        self._last, self._cell = size - 1, cell

    def _load(self, index: Value) -> Value:
        if self._last < 0:
            return 0
        if isinstance(index, int):
            nearest = max(0, min(index, self._last))
            return self._cell(index) if index == nearest else self.load(nearest)
        if not mask_of(index):
            index = self.terms.minimum(self.terms.maximum(index, 0), self._last)
        value = self.terms.select(index, self.load, self)
        return self.terms.lazy(value) if self.pile and _is_large(value) else value

    def _total(self, start: int, weights: Weights) -> Value:
        value = super()._total(start, weights)
        return self.terms.lazy(value) if _is_large(value) else value


def _is_large(value: Value) -> bool:
    if isinstance(value, int) or value.op not in (Op.SUM, Op.CASES):
        return False
    return len(value.args[value.op is Op.CASES]) > _LARGE


class Opaque(Contents):
    """A pile of which nothing is known, not even that equal indexes read equal counts."""

    __slots__ = ("_most", "_name")

    def __init__(self, terms: Terms, name: Hashable, most: int) -> None:
        super().__init__(terms, True)
        self._name, self._most = name, most

    def _load(self, index: Value) -> Value:
        return self.terms.variable((self._name, index), 0, self._most)

    def _total(self, start: int, weights: Weights) -> Value:
        ends = [sum(w for w in weights if w * sign > 0) * self._most for sign in (-1, 1)]
        return self.terms.variable((self._name, start, weights), *ends)


class Uninterpreted(Contents):
    """Any contents. It is read at few indexes, so a read is compared with the earlier ones and
    need not choose among all the cells."""

    __slots__ = ("_ends", "_name")

    def __init__(self, terms: Terms, name: Hashable, low: int, high: int) -> None:
        super().__init__(terms, False)
        self._name, self._ends, self.by_history = name, (low, high), True

    def _load(self, index: Value) -> Value:
        terms = self.terms
        value = terms.variable((self._name, index), *self._ends)
        for other, read in reversed(self._loads.items()):
            value = terms.ite(terms.equal(index, other), read, value)
        return value


class Drained(Contents):
    """An unknown pile that has lost no more than `lost` cards since it was `before`."""

    __slots__ = ("_before", "_lost", "_unknown")

    def __init__(self, unknown: Contents, before: Contents, lost: Value) -> None:
        super().__init__(unknown.terms, True)
        self._unknown, self._before, self._lost = unknown, before, lost

    def _load(self, index: Value) -> Value:
        return self._unknown.load(index)

    def _total(self, start: int, weights: Weights) -> Value:
        terms, total = self.terms, self._unknown.total(start, weights)
        if min(weights, default=-1) < 0:
            return total
        return terms.maximum(
            total, terms.add(self._before.total(start, weights), self._lost, -max(weights))
        )


class _Written(Contents):
    __slots__ = ("guard", "index", "value")

    def __init__(self, before: Contents, index: Value, value: Value, guard: Value) -> None:
        super().__init__(before.terms, before.pile, before, mask_of(index))
        self.index, self.value, self.guard = index, value, guard
        if guard == 1:
            self._loads[index] = value

    def _load(self, index: Value) -> Value:
        hit = self.terms.both(self.guard, self.terms.equal(index, self.index))
        return self.value if hit == 1 else self.terms.ite(hit, self.value, self.earlier.load(index))


class _Mapped(Contents):
    __slots__ = ("_read",)

    def __init__(self, before: Contents, read: Callable[[Value], Value]) -> None:
        super().__init__(before.terms, before.pile, before)
        self._read = read

    def _load(self, index: Value) -> Value:
        return self._read(index)


class _Bumped(Contents):
    __slots__ = ("_by", "_index")

    def __init__(self, before: Contents, index: Value, by: Value) -> None:
        super().__init__(before.terms, True, before, mask_of(index))
        self._index, self._by = index, by

    def _load(self, index: Value) -> Value:
        same = self.terms.equal(index, self._index)
        return self.terms.add(self.earlier.load(index), self.terms.ite(same, self._by, 0))

    def _total(self, start: int, weights: Weights) -> Value:
        terms = self.terms
        if not mask_of(self._index):
            return super()._total(start, weights)
        cells = range(start, start + len(weights))
        weight = terms.select(
            self._index, lambda n: weights[n - start] if n in cells else 0, (start, weights)
        )
        return terms.add(self.earlier.total(start, weights), terms.times(weight, self._by))


class _Merged(Contents):
    __slots__ = ("_condition", "_otherwise", "_then")

    def __init__(self, otherwise: Contents, condition: Value, then: Contents) -> None:
        shared, ones, others = _parted(then, otherwise)
        touched = 0
        for each in (*ones, *others) if shared else ():
            touched |= each.touched
        super().__init__(then.terms, then.pile, shared, touched)
        self._condition, self._then, self._otherwise = condition, then, otherwise
        self.by_history = then.by_history or otherwise.by_history

    def _load(self, index: Value) -> Value:
        return self.terms.ite(self._condition, self._then.load(index), self._otherwise.load(index))

    def _total(self, start: int, weights: Weights) -> Value:
        then, otherwise = self._then.total(start, weights), self._otherwise.total(start, weights)
        return self.terms.ite(self._condition, then, otherwise)
