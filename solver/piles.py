"""Reading a pile without working out each of its counts, which costs a term for each kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ..grammar.core import Array
from . import sets
from .logic import Later, Op, Term, Value, mask_of
from .memory import Cells, Contents, Weights
from .model import Model
from .terms import Terms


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
    probes: Sequence[Probe], laps: Iterable[Value], test: bool
) -> list[tuple[Value, Weights]] | None:
    """For each pile, where its cells start and what each counts for: if each lap is a multiple of
    the next count of one pile. With `test`, a lap is instead whether that count is above 0."""
    starts: list[Value | None] = [None] * len(probes)
    weights: list[dict[int, int]] = [{} for _ in probes]
    known: dict[Value, int | None] = {}
    for n, value in enumerate(laps):
        read = {(at, index) for at, probe in enumerate(probes) for index in probe.indexes}
        for probe in probes:
            probe.indexes.clear()
        if value == 0:
            continue
        if len(read) != 1:
            return None
        ((at, index),) = read
        if value not in known:
            known[value] = _weight(value, probes[at].count, test)
        start = probes[at].terms.add(index, -n)
        if not (weight := known[value]) or starts[at] not in (None, start) or not mask_of(start):
            return None
        starts[at], weights[at][n] = start, weight
    found: list[tuple[Value, Weights]] = []
    for probe, first, each in zip(probes, starts, weights, strict=True):
        run = range(min(each, default=0), max(each, default=-1) + 1)
        found.append((probe.terms.add(first or 0, run.start), tuple(each.get(n, 0) for n in run)))
    return found


def _weight(value: Value, count: Value, test: bool) -> int | None:
    if not isinstance(count, Term) or not _only_of(value, count):
        return None
    values = [Model({count: n}, {}).value(value) for n in range(count.high + 1)]
    fits = all(each == values[1] * (min(n, 1) if test else n) for n, each in enumerate(values))
    return values[1] if fits else None


def _only_of(part: object, variable: Term) -> bool:
    if isinstance(part, Later):
        return False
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
        return terms.variable(("outline", array.offset + n), 0, max(1, array.high[n]))

    return Cells(terms, array.size, cell)
