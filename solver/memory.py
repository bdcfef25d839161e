"""The contents of an array as a history of writes. A write is cheap; a cell is worked out if read."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from rulelawyer.grammar.core import Array
from rulelawyer.solver.sets import EVERY
from rulelawyer.solver.terms import Terms, Value, mask_of


class Contents:
    """It differs from `earlier` at most at the indexes in the mask `touched`."""

    __slots__ = ("_loads", "_totals", "_versions", "age", "earlier", "terms", "touched")

    def __init__(self, terms: Terms, earlier: Contents | None = None, touched: int = 0) -> None:
        self.terms, self.earlier, self.touched = terms, earlier or self, touched or EVERY
        self.age: int = earlier.age + 1 if earlier else 0
        self._loads: dict[Value, Value] = {}
        self._totals: dict[tuple[int, int], Value] = {}
        # Two runs that do the same things get the same contents, and need no comparing.
        self._versions: dict[Hashable, Contents] = {}

    def load(self, index: Value) -> Value:
        value = self._loads.get(index)
        if value is None:
            source, wanted = self, mask_of(index) or EVERY
            while not source.touched & wanted:
                source = source.earlier
            value = self._loads[index] = self._load(index) if source is self else source.load(index)
        return value

    def total(self, start: int, count: int) -> Value:
        value = self._totals.get((start, count))
        if value is None:
            value = self._totals[start, count] = self._total(start, count)
        return value

    def write(self, index: Value, value: Value) -> Contents:
        if self._loads.get(index) == value:
            return self
        return self._version(_Written, index, value)

    def bump(self, index: Value, by: Value) -> Contents:
        return self if by == 0 else self._version(_Bumped, index, by)

    def unless(self, condition: Value, other: Contents) -> Contents:
        """`other` where the condition holds, and this elsewhere."""
        return self if other is self else self._version(_Merged, condition, other)

    def _version(self, form: Callable[..., Contents], *args: Hashable) -> Contents:
        version = self._versions.get(key := (form, *args))
        if version is None:
            version = self._versions[key] = form(self, *args)
        return version

    def _load(self, index: Value) -> Value:
        raise NotImplementedError

    def _total(self, start: int, count: int) -> Value:
        return self.terms.total([self.load(start + n) for n in range(count)])


State = dict[Array, Contents]


class Cells(Contents):
    """An index out of range, which only a path that is not taken has, reads the nearest cell."""

    __slots__ = ("_cell", "_last")

    def __init__(self, terms: Terms, size: int, cell: Callable[[int], Value]) -> None:
        super().__init__(terms)
        self._last, self._cell = size - 1, cell

    def _load(self, index: Value) -> Value:
        if self._last < 0:
            return 0
        if isinstance(index, int):
            nearest = max(0, min(index, self._last))
            return self._cell(index) if index == nearest else self.load(nearest)
        if not mask_of(index):
            index = self.terms.minimum(self.terms.maximum(index, 0), self._last)
        return self.terms.select(index, self.load)


class _Written(Contents):
    __slots__ = ("_index", "_value")

    def __init__(self, before: Contents, index: Value, value: Value) -> None:
        super().__init__(before.terms, before, mask_of(index))
        self._index, self._value = index, value

    def _load(self, index: Value) -> Value:
        same = self.terms.equal(index, self._index)
        if same == 1:
            return self._value
        return self.terms.ite(same, self._value, self.earlier.load(index))


class _Bumped(Contents):
    __slots__ = ("_by", "_index")

    def __init__(self, before: Contents, index: Value, by: Value) -> None:
        super().__init__(before.terms, before, mask_of(index))
        self._index, self._by = index, by

    def _load(self, index: Value) -> Value:
        same = self.terms.equal(index, self._index)
        return self.terms.add(self.earlier.load(index), self.terms.ite(same, self._by, 0))

    def _total(self, start: int, count: int) -> Value:
        inside = self.terms.between(self._index, start, start + count - 1)
        return self.terms.add(self.earlier.total(start, count), self.terms.ite(inside, self._by, 0))


class _Merged(Contents):
    __slots__ = ("_condition", "_otherwise", "_then")

    def __init__(self, otherwise: Contents, condition: Value, then: Contents) -> None:
        one, other, touched = then, otherwise, 0
        while one is not other and (one.age or other.age):
            if one.age < other.age:
                one, other = other, one
            one, touched = one.earlier, touched | one.touched
        super().__init__(then.terms, *((one, touched) if one is other else ()))
        self._condition, self._then, self._otherwise = condition, then, otherwise

    def _load(self, index: Value) -> Value:
        return self.terms.ite(self._condition, self._then.load(index), self._otherwise.load(index))

    def _total(self, start: int, count: int) -> Value:
        then, otherwise = self._then.total(start, count), self._otherwise.total(start, count)
        return self.terms.ite(self._condition, then, otherwise)
