"""Reading a pile without working out each of its counts, which would cost as many terms as kinds."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rulelawyer.grammar.core import Array
from rulelawyer.solver import sets
from rulelawyer.solver.memory import Cells, Contents
from rulelawyer.solver.model import Model
from rulelawyer.solver.terms import Op, Term, Terms, Value, mask_of


class Probe(Contents):
    """Stands in for a pile: every cell is the variable `count`, and each index read is noted."""

    __slots__ = ("count", "indexes")

    def __init__(self, terms: Terms, array: Array) -> None:
        super().__init__(terms, True)
        self.count = terms.variable("probe", 0, max(2, *array.high))
        self.indexes: list[Value] = []

    def load(self, index: Value) -> Value:
        self.indexes.append(index)
        return self.count


def weighed(
    probe: Probe, laps: Iterable[Value], test: bool
) -> tuple[Value, tuple[int, ...]] | None:
    """Where the cells start, and what each counts for, if lap n is a multiple of the n-th count.

    With `test`, a lap is instead whether its count is above 0.
    """
    starts, weights, known = set(), [], dict[Value, int | None]()
    for n, value in enumerate(laps):
        if value not in known:
            known[value] = _weight(value, probe.count, test)
        starts |= {probe.terms.add(index, -n) for index in probe.indexes}
        probe.indexes.clear()
        if (weight := known[value]) is None or len(starts) > 1:
            return None
        weights.append(weight)
    start = starts.pop() if starts else 0
    return (start, tuple(weights)) if 0 < mask_of(start).bit_count() <= 64 else None


def _weight(value: Value, count: Value, test: bool) -> int | None:
    if not isinstance(count, Term) or not _only_of(value, count):
        return None
    values = [Model({count: n}, {}).value(value) for n in range(count.high + 1)]
    fits = all(each == values[1] * (min(n, 1) if test else n) for n, each in enumerate(values))
    return values[1] if fits else None


def _only_of(part: object, variable: Term) -> bool:
    if isinstance(part, Term):
        return part is variable if part.op is Op.VARIABLE else _only_of(part.args, variable)
    return not isinstance(part, tuple) or all(_only_of(each, variable) for each in part)


def outline(terms: Terms, array: Array, contents: Contents) -> Contents:
    """A pile that is empty only where `contents` must be."""
    touched = 0
    while contents.age:
        contents, touched = contents.earlier, touched | contents.touched
    first: Callable[[int], Value] = contents.load

    def cell(n: int) -> Value:
        if type(contents) is Cells and not sets.has(touched, n):
            return first(n)
        return terms.variable(("outline", array.offset + n), 0, array.high[n])

    return Cells(terms, array.size, cell)
