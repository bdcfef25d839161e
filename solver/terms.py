"""Arithmetic on symbolic values.

Most of a game's conditions fold away here, or shrink to one test of the form "x is in this set",
before z3 sees anything.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable

from . import sets
from .logic import BY_ID, Logic, Op, Term, Value, bounds, mask_of
from .sets import NO
from .work import Undecided

Leaves = tuple[tuple[Term, int], ...]
Parts = tuple[tuple[int, int], ...]  # each a mask of one term's values, and what another then is
Cases = tuple[tuple[int, Value], ...]

_OPEN_SUM = 6  # a sum of more leaves is itself a leaf of others, which keeps adding to it cheap
_FEW = 32
_PARTS_A_TERM = 16  # a term over every kind of card takes the time and memory of many
_WIDE_MASK = 256  # and with so many parts, the mask of each is as large again


class Terms(Logic):
    def __init__(self) -> None:
        super().__init__()
        self._parts: dict[Term, tuple[Term, Parts]] = {}
        # With a part for each kind of card these are long, so like terms share them, and what
        # follows from them is kept by their identity.
        self._shared: dict[Hashable, Parts] = {}
        self._cases: dict[tuple[int, object], tuple[Cases, tuple[int, int, int]]] = {}
        self._masks: dict[tuple[int, int], int] = {}
        self._tests: dict[tuple[Term, int], Value] = {}

    def truth(self, value: Value) -> Value:
        if isinstance(value, int):
            return 1 if value else 0
        return value if value.flag else self.negate(self.equal(value, 0))

    def within(self, value: Value, mask: int) -> Value:
        if isinstance(value, int):
            return 1 if sets.has(mask, value) else 0
        if not value.mask:
            ranges = sets.runs(mask, sets.span(sets.LEAST, sets.MOST))
            return self.any([self.between(value, low, high) for low, high in ranges])
        mask &= value.mask
        if not mask or mask == value.mask:
            return 1 if mask else 0
        if value.op is Op.ITE and 0 in value.args[1:3]:
            condition, then, otherwise = value.args[:3]
            inner = self.within(then or otherwise, value.mask ^ mask if mask & NO else mask)
            nonzero = self.both(condition if then else self.negate(condition), inner)
            return self.negate(nonzero) if mask & NO else nonzero
        if not self._is_unary(value):
            if value.op is Op.SUM and (by := value.args[1]):
                bare = self.linear(value.args[0])
                if (
                    isinstance(bare, Term)
                    and bare.mask
                    and sets.shifted(bare.mask, by) == value.mask
                ):
                    return self._test(bare, sets.shifted(mask, -by))
            return self._test(value, mask)
        test = self._tests.get((value, mask))
        if test is None:
            if value.op is Op.SUM and value.args[0][0][1] == 1:
                test = self.within(value.args[0][0][0], sets.shifted(mask, -value.args[1]))
            else:
                base, parts = self._partition(value)
                if (key := (id(parts), mask)) not in self._masks:
                    self._masks[key] = sum(part for part, v in parts if sets.has(mask, v))
                test = self._test(base, self._masks[key])
            self._tests[value, mask] = test
        return test

    def between(self, value: Value, low: int, high: int) -> Value:
        if mask_of(value):
            return self.within(value, sets.span(low, high))
        return self.both(self.at_most(low, value), self.at_most(value, high))

    def _is_unary(self, term: Term) -> bool:
        """It is a function of one other term, which has a mask."""
        if term.op is Op.SUM:
            return len(term.args[0]) == 1 and term.args[0][0][0].mask != 0
        return term.op is Op.CASES and term.args[2] is True

    def _partition(self, term: Term) -> tuple[Term, Parts]:
        """The term that `term` is a function of, and for which of its values `term` is what."""
        found = self._parts.get(term)
        if found is None:
            if not self._is_unary(term):
                if term.mask not in self._shared:
                    self._shared[term.mask] = tuple(
                        (sets.only(v), v) for v in sets.members(term.mask)
                    )
                found = term, self._shared[term.mask]
            elif term.op is Op.CASES:
                found = term.args[0], term.args[1]
            else:
                ((leaf, factor),), constant = term.args
                base, parts = self._partition(leaf)
                if (key := (id(parts), factor, constant)) not in self._shared:
                    self._shared[key] = tuple((part, v * factor + constant) for part, v in parts)
                found = base, self._shared[key]
            self._parts[term] = found
        return found

    def select(self, index: Value, function: Callable[[int], Value], of: object = None) -> Value:
        """`function` of an index that has a mask, which is called for each possible value.

        Calls with the same `of` have the same function.
        """
        if isinstance(index, int):
            return function(index)
        if not (index.mask or self._is_unary(index)):
            raise Undecided("a range is too wide to spell out")
        base, parts = self._partition(index)
        if (known := self._cases.get((id(parts), of))) is None:
            masks: dict[Value, int] = {}
            self.count += len(parts) // _PARTS_A_TERM * (1 + len(parts) // _WIDE_MASK)
            for part, value in parts:
                result = function(value)
                masks[result] = masks.get(result, 0) | part
            known = tuple((part, result) for result, part in masks.items()), _hull(masks)
            if of is not None:
                self._cases[id(parts), of] = known
        cases, hull = known
        results = [result for _, result in cases]
        if len(results) <= 2:
            return self.ite(self._test(base, cases[0][0]), results[0], results[-1])
        if all(map(_is_flag, results)):
            return self.any([self.both(self._test(base, part), flag) for part, flag in cases])
        numbers = [result for result in results if isinstance(result, int)]
        table = len(numbers) == len(results)
        if table and len(numbers) == base.mask.bit_count():
            values = [sets.lowest(part) for part, _ in cases]
            step = (numbers[1] - numbers[0]) // (values[1] - values[0])
            start = numbers[0] - step * values[0]
            if all(n == start + step * value for n, value in zip(numbers, values, strict=True)):
                return self.linear([(base, step)], start)
        return self._number(Op.CASES, (base, cases, table), *hull)

    def ite(self, condition: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(condition, int):
            return then if condition else otherwise
        if then is otherwise or then == otherwise:
            return then
        if condition.op is Op.NOT:
            return self.ite(condition.subject, otherwise, then)
        if not isinstance(then, int) and then.op is Op.ITE and then.args[0] is condition:
            return self.ite(condition, then.args[1], otherwise)
        if (
            isinstance(otherwise, Term)
            and otherwise.op is Op.ITE
            and otherwise.args[0] is condition
        ):
            return self.ite(condition, then, otherwise.args[2])
        if _is_flag(then) and _is_flag(otherwise):
            return self._flag_ite(condition, then, otherwise)
        (leaves, one), (others, other) = _split(then), _split(otherwise)
        if leaves == others:
            return self.linear([(otherwise, 1), (condition, one - other)])
        return self._number(Op.ITE, (condition, then, otherwise), *_hull((then, otherwise)))

    def sides(self, value: Value) -> tuple[Value, Value, Value] | None:
        """A condition and two values, if `value` is one of two things that are not constants."""
        if isinstance(value, int):
            return None
        if (
            value.op is Op.ITE
            and isinstance(value.args[1], Term)
            and isinstance(value.args[2], Term)
        ):
            return value.args[0], value.args[1], value.args[2]
        if value.op is Op.SUM and 1 < len(value.args[0]) <= 3:
            for leaf, factor in value.args[0]:
                if leaf.op is Op.IN and leaf.subject in dict(value.args[0]):
                    rest = self.add(value, leaf, -factor)
                    return leaf, self.add(rest, factor), rest
        return None

    def linear(self, parts: Iterable[tuple[Value, int]], constant: int = 0) -> Value:
        """`constant`, plus each value times its factor."""
        factors: dict[Term, int] = {}
        for value, factor in parts:
            leaves, offset = _split(value)
            constant += offset * factor
            for leaf, inner in leaves:
                factors[leaf] = factors.get(leaf, 0) + inner * factor
        kept = [(leaf, factors[leaf]) for leaf in sorted(factors, key=BY_ID) if factors[leaf]]
        if not kept:
            return constant
        if len(kept) == 1:
            leaf, factor = kept[0]
            if (factor, constant) == (1, 0):
                return leaf
            if leaf.flag and (factor, constant) == (-1, 1):
                return self.negate(leaf)
        args = tuple(kept), constant
        self.count += len(kept) // _PARTS_A_TERM
        return self._made.get((Op.SUM, args)) or self._number(Op.SUM, args, *_range(*args))

    def add(self, one: Value, other: Value, factor: int = 1) -> Value:
        if isinstance(one, int) and isinstance(other, int):
            return one + other * factor
        return one if other == 0 else self.linear(((one, 1), (other, factor)))

    def total(self, values: Iterable[Value]) -> Value:
        return self.linear([(value, 1) for value in values])

    def times(self, one: Value, other: Value) -> Value:
        if isinstance(one, int):
            return self.add(0, other, one)
        if isinstance(other, int):
            return self.add(0, one, other)
        if _size(one) > _size(other):
            one, other = other, one
        if _size(one) <= 4:
            rest = other
            return self.select(one, lambda value: self.add(0, rest, value))
        corners = [a * b for a in bounds(one) for b in bounds(other)]
        return self._number(Op.TIMES, (one, other), min(corners), max(corners))

    def divide(self, one: Value, other: Value) -> Value:
        other = self.maximum(other, 1)  # it can be less only on a path that is not taken
        if isinstance(other, int) and (isinstance(one, int) or one.mask):
            by = other
            return self.select(one, lambda value: value // by)
        corners = [a // b for a in bounds(one) for b in bounds(other)]
        return self._number(Op.DIVIDE, (one, other), min(corners), max(corners))

    def remainder(self, one: Value, other: Value) -> Value:
        other = self.maximum(other, 1)
        if isinstance(other, int) and (isinstance(one, int) or one.mask):
            by = other
            return self.select(one, lambda value: value % by)
        rest = self.add(one, self.times(self.divide(one, other), other), -1)
        return self.minimum(self.maximum(rest, 0), bounds(other)[1] - 1)

    def equal(self, one: Value, other: Value) -> Value:
        if isinstance(one, int):
            if isinstance(other, int):
                return 1 if one == other else 0
            one, other = other, one
        if isinstance(other, int):
            if one.mask:
                return self.within(one, sets.only(other))
            return self._flag(Op.EQUAL, (one, other)) if one.low <= other <= one.high else 0
        if one is other:
            return 1
        if one.mask and other.mask and not one.mask & other.mask:
            return 0
        if one.id > other.id:
            one, other = other, one
        return self._compare(Op.EQUAL, self.equal, one, other)

    def at_most(self, one: Value, other: Value) -> Value:
        (least, most), (low, high) = bounds(one), bounds(other)
        if most <= low or one is other:
            return 1
        if least > high:
            return 0
        if isinstance(one, int) or isinstance(other, int):
            if isinstance(other, int) and mask_of(one):
                return self.within(one, sets.span(least, other))
            if isinstance(one, int) and mask_of(other):
                return self.within(other, sets.span(one, high))
            return self._flag(Op.AT_MOST, (one, other))
        return self._compare(Op.AT_MOST, self.at_most, one, other)

    def less(self, one: Value, other: Value) -> Value:
        return self.negate(self.at_most(other, one))

    def _compare(
        self, op: Op, again: Callable[[Value, Value], Value], one: Term, other: Term
    ) -> Value:
        if one.op is Op.SUM or other.op is Op.SUM:
            difference = self.add(one, other, -1)
            if len(_split(difference)[0]) <= 1 and mask_of(difference):
                return again(difference, 0)
        if _size(one) == 2:
            return self.select(one, lambda value: again(value, other))
        if _size(other) == 2:
            return self.select(other, lambda value: again(one, value))
        return self._flag(op, (one, other))

    def maximum(self, one: Value, other: Value) -> Value:
        return self._extreme(max, one, other)

    def minimum(self, one: Value, other: Value) -> Value:
        return self._extreme(min, one, other)

    def _extreme(self, pick: Callable[[int, int], int], one: Value, other: Value) -> Value:
        (least, most), (low, high) = bounds(one), bounds(other)
        if most <= low or high <= least:
            return other if (most <= low) == (pick is max) else one
        for term, rest in (one, other), (other, one):
            if isinstance(term, int) or not (term.flag or self._is_unary(term)):
                continue
            if len(self._partition(term)[1]) == 2 or (isinstance(rest, int) and _size(term) < _FEW):
                return self.select(term, lambda value: self._extreme(pick, value, rest))  # noqa: B023
        first = self.at_most(other, one) if pick is max else self.at_most(one, other)
        if isinstance(first, int):
            return one if first else other
        low, high = pick(least, low), pick(most, high)
        mask = _hull((one, other))[2] & sets.span(low, high)
        return self._number(Op.ITE, (first, one, other, pick), low, high, mask)


def _is_flag(value: Value) -> bool:
    return 0 <= value <= 1 if isinstance(value, int) else value.flag


def _size(term: Term) -> int:
    return term.mask.bit_count() or sets.MOST


def _split(value: Value) -> tuple[Leaves, int]:
    if isinstance(value, int):
        return (), value
    if value.op is Op.SUM and len(value.args[0]) <= _OPEN_SUM:
        return value.args[0], value.args[1]
    if value.op is Op.NOT:
        return ((value.subject, -1),), 1
    return ((value, 1),), 0


def _hull(values: Collection[Value]) -> tuple[int, int, int]:
    masks = [mask_of(value) for value in values]
    if all(masks):
        mask = 0
        for each in masks:
            mask |= each
        return 0, 0, mask
    ends = [end for value in values for end in bounds(value)]
    return min(ends), max(ends), 0


def _range(leaves: Leaves, constant: int) -> tuple[int, int, int]:
    low = high = constant
    for leaf, factor in leaves:
        low += factor * (leaf.low if factor > 0 else leaf.high)
        high += factor * (leaf.high if factor > 0 else leaf.low)
    if low < sets.LEAST or high > sets.MOST or len(leaves) > 3:
        return low, high, 0
    mask = sets.only(low)  # each leaf adds how far it is from where it counts for least
    for leaf, factor in sorted(leaves, key=lambda each: -_size(each[0])):
        if not leaf.mask:
            return low, high, 0
        if factor == 1 and mask == sets.only(low):
            mask = sets.shifted(leaf.mask, low - leaf.low)
            continue
        if _size(leaf) > 2 * _FEW:
            return low, high, 0
        start, before = leaf.low if factor > 0 else leaf.high, mask
        for value in sets.members(leaf.mask):
            mask |= before << (value - start) * factor
    return low, high, mask
