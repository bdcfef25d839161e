"""Symbolic values. Each is built once, and knows the values that it can take.

A constant is a plain `int`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter
from typing import Any

from . import sets
from .sets import FLAG, NO, YES


class Op(Enum):
    VARIABLE = auto()  # name
    LAZY = auto()  # Later; z3 takes it for a variable until that leads it astray
    IN = auto()  # term, mask
    NOT = auto()  # flag
    AND = auto()  # flags
    ITE = auto()  # flag, value, value
    CASES = auto()  # term, ((mask, value), ...)
    SUM = auto()  # ((term, factor), ...), constant
    EQUAL = auto()  # value, value
    AT_MOST = auto()  # value, value
    TIMES = auto()  # term, term
    DIVIDE = auto()  # value, positive value

    __hash__ = object.__hash__


class Term:
    """`mask` holds its possible values, or is 0 if they are too far apart for one.

    A flag is true exactly when `subject` is in `when`; the subject may be the flag itself.
    """

    __slots__ = ("args", "flag", "high", "id", "low", "mask", "negation", "op", "subject", "when")

    def __init__(
        self, number: int, op: Op, args: tuple[Any, ...], low: int, high: int, mask: int, flag: bool
    ) -> None:
        self.id, self.op, self.args = number, op, args
        self.low, self.high, self.mask, self.flag = low, high, mask, flag
        self.subject, self.when = self, YES
        self.negation: Term | None = None


Value = int | Term


@dataclass(slots=True, unsafe_hash=True)
class Later:
    """A value that is not worked out until it is needed. `key` says which it is."""

    key: Hashable
    make: Callable[[], Value] = field(compare=False)
    made: Value | None = field(default=None, compare=False)

    @property
    def value(self) -> Value:
        if self.made is None:
            self.made = self.make()
        return self.made


BY_ID = attrgetter("id")


def bounds(value: Value) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def mask_of(value: Value) -> int:
    return sets.only(value) if isinstance(value, int) else value.mask


class Logic:
    """Variables and truth values. `Terms` adds the arithmetic."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self.count = 0
        self.watch: Callable[[], None] = lambda: None  # is called now and then, and may raise

    def variable(self, name: Hashable, low: int, high: int, mask: int = sets.EVERY) -> Value:
        mask = mask & sets.span(low, high) if sets.LEAST <= low <= high <= sets.MOST else 0
        if mask == FLAG:
            return self._flag(Op.VARIABLE, (name,))
        return self._number(Op.VARIABLE, (name, low, high, mask), low, high, mask)

    def lazy(self, value: Value) -> Value:
        if isinstance(value, int) or value.op is Op.LAZY:
            return value
        args = (Later(value, lambda: value),)
        if value.flag:
            return self._flag(Op.LAZY, args)
        return self._number(Op.LAZY, args, value.low, value.high, value.mask)

    def later(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """A lazy flag that is not even built unless some path comes to it."""
        return self._flag(Op.LAZY, (Later(key, make),))

    def _flag(self, op: Op, args: tuple[Any, ...]) -> Term:
        term = self._made.get(key := (op, args))
        if term is None:
            self.count += 1
            if not self.count & 1023:
                self.watch()
            term = self._made[key] = Term(self.count, op, args, 0, 1, FLAG, True)
        return term

    def _number(self, op: Op, args: tuple[Any, ...], low: int, high: int, mask: int = 0) -> Value:
        term = self._made.get(key := (op, args))
        if term is None:
            if mask:
                low, high = sets.lowest(mask), sets.highest(mask)
            elif low >= sets.LEAST and high <= sets.MOST:
                mask = sets.span(low, high)
            if low >= high:
                return low
            self.count += 1
            term = self._made[key] = Term(self.count, op, args, low, high, mask, False)
        return term

    def _test(self, term: Term, mask: int) -> Value:
        """`term` is in `mask`, with no looking inside `term`."""
        mask &= term.mask
        if not mask or mask == term.mask:
            return 1 if mask else 0
        if term.flag:
            return term if mask == YES else self.negate(term)
        test = self._flag(Op.IN, (term, mask))
        test.subject, test.when = term, mask
        return test

    def negate(self, flag: Value) -> Value:
        if isinstance(flag, int):
            return 0 if flag else 1
        if flag.negation is None:
            if flag.op is Op.IN:
                return self._test(flag.subject, ~flag.when)
            other = flag.negation = self._flag(Op.NOT, (flag,))
            other.negation, other.subject, other.when = flag, flag, NO
        return flag.negation

    def both(self, one: Value, other: Value) -> Value:
        if isinstance(one, int):
            return other if one else 0
        if isinstance(other, int):
            return one if other else 0
        if one.subject is other.subject:
            return self._test(one.subject, one.when & other.when)
        return self._flag(Op.AND, (one, other) if one.id < other.id else (other, one))

    def either(self, one: Value, other: Value) -> Value:
        return self.negate(self.both(self.negate(one), self.negate(other)))

    def implies(self, one: Value, other: Value) -> Value:
        return self.negate(self.both(one, self.negate(other)))

    def all(self, flags: Iterable[Value]) -> Value:
        tests: dict[Term, Term] = {}
        for flag in flags:
            if not isinstance(flag, int) and flag.subject in tests:
                flag = self.both(flag, tests[flag.subject])
            if not isinstance(flag, int):
                tests[flag.subject] = flag
            elif not flag:
                return 0
        if len(tests) < 2:
            return next(iter(tests.values()), 1)
        return self._flag(Op.AND, tuple(sorted(tests.values(), key=BY_ID)))

    def any(self, flags: Iterable[Value]) -> Value:
        return self.negate(self.all(map(self.negate, flags)))

    def _flag_ite(self, condition: Term, then: Value, otherwise: Value) -> Value:
        if isinstance(then, int):
            if then:
                return self.either(condition, otherwise)
            return self.both(self.negate(condition), otherwise)
        if isinstance(otherwise, int):
            return self.implies(condition, then) if otherwise else self.both(condition, then)
        if condition.subject is then.subject or condition.subject is otherwise.subject:
            taken = self.both(condition, then)
            return self.either(taken, self.both(self.negate(condition), otherwise))
        return self._flag(Op.ITE, (condition, then, otherwise))
