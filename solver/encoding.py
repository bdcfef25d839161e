"""Terms as z3 expressions: flags, the narrowest bit vectors that fit, and pseudo-Boolean counts.

This calls z3's C interface, since its Python classes cost ten times as much for each node.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from z3 import z3core
from z3.z3types import Ast

from rulelawyer.solver import sets
from rulelawyer.solver.terms import Op, Term, Terms, Value, bounds, mask_of
from rulelawyer.solver.work import Undecided, Work

Node = Any  # a z3 expression

_FREE = Op.VARIABLE, Op.LAZY
_PUSHED = 16  # a term with more values is compared with one of them as a bit vector
import os

_COUNTED = int(
    os.environ.get("PB", 999)
)  # a sum of this many leaves is compared as a pseudo-Boolean constraint


class Encoding:
    """One z3 context. Nothing in it is freed until it is."""

    def __init__(self, terms: Terms, work: Work) -> None:
        self.terms, self.work = terms, work
        self.steps = 0  # that z3 has taken
        self._until = 0
        config = z3core.Z3_mk_config()
        self.context = z3core.Z3_mk_context(config)
        z3core.Z3_del_config(config)
        # z3 would otherwise end the process on an error; with a handler its binding raises.
        self._handler = z3core.Z3_set_error_handler(self.context, lambda *_: None)
        self._free = z3core.Z3_del_context
        self._flags: dict[Value, Node] = {
            0: z3core.Z3_mk_false(self.context),
            1: z3core.Z3_mk_true(self.context),
        }
        self._vectors: dict[tuple[Value, int], Node] = {}
        self._sorts: dict[int, Node] = {0: z3core.Z3_mk_bool_sort(self.context)}
        self._names = 0
        self._heights: dict[Term, int] = {}
        self.variables: dict[int, Term] = {}  # by the address of its declaration

    def __del__(self) -> None:
        self._free(self.context)

    def switch(self) -> Node:
        """A new flag that no term stands for."""
        return self._constant(0, None)

    def encode(self, flag: Value, until: int) -> Node:
        """Gives up once the work done passes `until`."""
        self._until = until
        return self.flag(flag)

    def _count(self) -> None:
        self.work.other += 1
        if not self.work.other & 255 and self.work.left() and self.work.done > self._until:
            raise Undecided("the move is too large for z3")

    def flag(self, flag: Value) -> Node:
        node = self._flags.get(flag)
        if node is None:
            self._count()
            assert isinstance(flag, Term)
            node = self._flags[flag] = self._flag(flag)
        return node

    def _flag(self, term: Term) -> Node:
        context, op, args = self.context, term.op, term.args
        if op is Op.AND:
            return self._all([self.flag(each) for each in args])
        if op is Op.NOT:
            return z3core.Z3_mk_not(context, self.flag(args[0]))
        if op is Op.IN:
            subject, mask = args
            if sets.has(mask, subject.low):  # a test and its opposite share one expression
                return z3core.Z3_mk_not(context, self.flag(self.terms.negate(term)))
            return self._within(subject, mask)
        if op is Op.ITE:
            return z3core.Z3_mk_ite(context, *[self.flag(each) for each in args])
        if op in _FREE:
            return self._constant(0, term)
        one, other = args
        common = mask_of(one) & mask_of(other)
        if op is Op.EQUAL and 0 < common.bit_count() <= _PUSHED // 2:
            equal, both = self.terms.equal, self.terms.both
            ways = [both(equal(one, value), equal(other, value)) for value in sets.members(common)]
            return self.flag(self.terms.any(ways))
        leaves, constant = _leaves(((other, 1), (one, -1)))
        if op is Op.AT_MOST and len(leaves) >= _COUNTED:
            return self._at_least(leaves, -constant)
        return self._compare(op, one, other)

    def _compare(self, op: Op, one: Value, other: Value) -> Node:
        ends = (*bounds(one), *bounds(other))
        width = _width(min(ends), max(ends))
        compare: Callable[..., Node] = z3core.Z3_mk_eq
        if op is Op.AT_MOST:
            compare = z3core.Z3_mk_bvsle if min(ends) < 0 else z3core.Z3_mk_bvule
        return compare(self.context, self._vector(one, width), self._vector(other, width))

    def _within(self, term: Term, mask: int) -> Node:
        """Tests are pushed down to the cells that they read, where z3 can propagate them."""
        terms, size, count = self.terms, term.mask.bit_count(), mask.bit_count()
        if size > _PUSHED and count == 1 and term.op not in _FREE and mask != sets.YES:
            return self._compare(Op.EQUAL, term, sets.lowest(mask))
        pushed = size <= _PUSHED // 4 or self._height(term) <= _PUSHED
        if term.op is Op.ITE and pushed:
            condition, then, otherwise = term.args[:3]
            sides = terms.within(then, mask), terms.within(otherwise, mask)
            return self.flag(terms.ite(condition, *sides))
        if term.op is Op.CASES and pushed:
            index, cases, _ = term.args
            ways = [(part, terms.within(value, mask)) for part, value in cases]
            taken = [terms.both(terms.within(index, part), way) for part, way in ways if way != 0]
            return self.flag(terms.any(taken))
        if term.op is Op.SUM and (split := self._split_sum(term, mask)) is not None:
            return self.flag(split)
        ranges = sets.runs(mask, term.mask)
        return self._any([self._between(term, low, high) for low, high in ranges])

    def _height(self, value: Value) -> int:
        """How many choices between values lie one inside another."""
        if isinstance(value, int) or value.op not in (Op.ITE, Op.CASES, Op.SUM):
            return 0
        if value not in self._heights:
            inner = value.args[1:3]
            if value.op is not Op.ITE:
                inner = tuple(
                    pair[value.op is Op.CASES] for pair in value.args[value.op is Op.CASES]
                )
            self._heights[value] = 1 + max([self._height(each) for each in inner])
        return self._heights[value]

    def _split_sum(self, term: Term, mask: int) -> Value | None:
        terms, (leaves, constant) = self.terms, term.args
        if mask | sets.only(term.low) == term.mask:  # some leaf is above its least
            least = [terms.equal(leaf, leaf.low if by > 0 else leaf.high) for leaf, by in leaves]
            return terms.negate(terms.all(least))
        if len(leaves) == 2:
            (few, factor), rest = sorted(leaves, key=lambda leaf: leaf[0].high - leaf[0].low)
            if few.mask and few.high - few.low <= 4:
                return terms.select(
                    few, lambda v: terms.within(terms.linear([rest], constant + v * factor), mask)
                )
        return None

    def _between(self, term: Term, low: int, high: int) -> Node:
        leaves, constant = _leaves(((term, 1),))
        if len(leaves) >= _COUNTED:
            ends = [self._at_least(leaves, low - constant)]
            if high < term.high:
                beyond = self._at_least(leaves, high + 1 - constant)
                ends.append(z3core.Z3_mk_not(self.context, beyond))
        elif low == high:
            ends = [self._compare(Op.EQUAL, term, low)]
        else:
            ends = [self._compare(Op.AT_MOST, low, term)]
            if high < term.high:
                ends.append(self._compare(Op.AT_MOST, term, high))
        return self._all(ends)

    def _at_least(self, leaves: dict[Term, int], least: int) -> Node:
        digits: list[tuple[Node, int]] = []
        for leaf, factor in leaves.items():
            least -= factor * leaf.low
            if leaf.high - leaf.low <= 4:
                steps = range(leaf.low + 1, leaf.high + 1)
                digits += [(self.flag(self.terms.at_most(n, leaf)), factor) for n in steps]
                continue
            above = self.terms.add(leaf, -leaf.low)
            width = _width(0, leaf.high - leaf.low)
            vector, one = self._vector(above, width), self._vector(1, 1)
            for n in range(width):
                digit = z3core.Z3_mk_extract(self.context, n, n, vector)
                digits.append((z3core.Z3_mk_eq(self.context, digit, one), factor << n))
        count = len(digits)
        nodes, factors = zip(*digits, strict=True)
        return z3core.Z3_mk_pbge(
            self.context, count, (Ast * count)(*nodes), (ctypes.c_int * count)(*factors), least
        )

    def _all(self, nodes: Sequence[Node]) -> Node:
        return z3core.Z3_mk_and(self.context, len(nodes), (Ast * len(nodes))(*nodes))

    def _any(self, nodes: Sequence[Node]) -> Node:
        return z3core.Z3_mk_or(self.context, len(nodes), (Ast * len(nodes))(*nodes))

    def _sort(self, width: int) -> Node:
        if width not in self._sorts:
            self._sorts[width] = z3core.Z3_mk_bv_sort(self.context, width)
        return self._sorts[width]

    def _constant(self, width: int, term: Term | None) -> Node:
        self._names += 1
        name = z3core.Z3_mk_int_symbol(self.context, self._names)
        node = z3core.Z3_mk_const(self.context, name, self._sort(width))
        if term is not None:
            self.variables[z3core.Z3_get_app_decl(self.context, node).value] = term
        return node

    def _vector(self, value: Value, width: int) -> Node:
        """`value`, modulo 2 to the `width`."""
        node = self._vectors.get((value, width))
        if node is not None:
            return node
        context = self.context
        self._count()
        if isinstance(value, int):
            node = z3core.Z3_mk_numeral(context, str(value % 2**width), self._sort(width))
        elif value.flag:
            sides = self._vector(1, width), self._vector(0, width)
            node = z3core.Z3_mk_ite(context, self.flag(value), *sides)
        elif width == (own := _width(value.low, value.high)):
            node = self._number(value, width)
        elif width < own:
            node = z3core.Z3_mk_extract(context, width - 1, 0, self._vector(value, own))
        else:
            extend = z3core.Z3_mk_sign_ext if value.low < 0 else z3core.Z3_mk_zero_ext
            node = extend(context, width - own, self._vector(value, own))
        self._vectors[value, width] = node
        return node

    def _number(self, term: Term, width: int) -> Node:
        context, args, vector = self.context, term.args, self._vector
        if term.op in _FREE:
            return self._variable(term, width)
        if term.op is Op.ITE:
            sides = vector(args[1], width), vector(args[2], width)
            return z3core.Z3_mk_ite(context, self.flag(args[0]), *sides)
        if term.op is Op.CASES:
            index, (first, *cases), _ = args
            node = vector(first[1], width)
            for part, value in cases:
                test = self.flag(self.terms.within(index, part))
                node = z3core.Z3_mk_ite(context, test, vector(value, width), node)
            return node
        if term.op is Op.TIMES:
            return z3core.Z3_mk_bvmul(context, vector(args[0], width), vector(args[1], width))
        if term.op is Op.DIVIDE:
            wide = 2 + max(_width(*bounds(each)) for each in (*args, term))
            top, by = vector(args[0], wide), vector(args[1], wide)
            exact = z3core.Z3_mk_bvsub(context, top, z3core.Z3_mk_bvsmod(context, top, by))
            quotient = z3core.Z3_mk_bvsdiv(context, exact, by)
            return z3core.Z3_mk_extract(context, width - 1, 0, quotient)
        return self._sum(term, width)

    def _variable(self, term: Term, width: int) -> Node:
        """Bits that spell a value out of range mean the lowest, so no constraint is needed."""
        context, raw = self.context, self._constant(width, term)
        ranges = sets.runs(term.mask, sets.EVERY) if term.mask else [(term.low, term.high)]
        if len(ranges) == 1 and term.high - term.low + 1 == 2**width:
            return raw
        compare = z3core.Z3_mk_bvsle if term.low < 0 else z3core.Z3_mk_bvule
        inside = [
            self._all([compare(context, least, raw), compare(context, raw, most)])
            for least, most in ([self._vector(end, width) for end in ends] for ends in ranges)
        ]
        return z3core.Z3_mk_ite(context, self._any(inside), raw, self._vector(term.low, width))

    def _sum(self, term: Term, width: int) -> Node:
        context, vector, (leaves, constant) = self.context, self._vector, term.args
        if len(leaves) == 1 and leaves[0][0].flag:
            sides = vector(constant + leaves[0][1], width), vector(constant, width)
            return z3core.Z3_mk_ite(context, self.flag(leaves[0][0]), *sides)
        if len(leaves) > 3:  # a tree of adders, each no wider than it need be
            half = len(leaves) // 2
            parts = self.terms.linear(leaves[:half]), self.terms.linear(leaves[half:], constant)
            if all(isinstance(part, int) or part.id != term.id for part in parts):
                return z3core.Z3_mk_bvadd(context, *[vector(part, width) for part in parts])
        node = vector(constant, width)
        for leaf, factor in leaves:
            part = vector(leaf, width)
            if abs(factor) != 1:
                part = z3core.Z3_mk_bvmul(context, vector(abs(factor), width), part)
            node = (z3core.Z3_mk_bvadd if factor > 0 else z3core.Z3_mk_bvsub)(context, node, part)
        return node


def value_of(variable: Term, bits: int) -> int:
    """What a variable's bits in a model mean."""
    width = _width(variable.low, variable.high)
    value = bits - 2**width if variable.low < 0 and bits >> (width - 1) else bits
    if variable.mask:
        return value if sets.has(variable.mask, value) else variable.low
    return value if variable.low <= value <= variable.high else variable.low


def _width(low: int, high: int) -> int:
    if low < 0:
        return max((-low - 1).bit_length(), max(high, 0).bit_length()) + 1
    return max(1, high.bit_length())


def _leaves(parts: Sequence[tuple[Value, int]]) -> tuple[dict[Term, int], int]:
    """A sum with the sums inside it opened."""
    leaves: dict[Term, int] = {}
    waiting, constant = list(parts), 0
    while waiting:
        value, factor = waiting.pop()
        if isinstance(value, int):
            constant += value * factor
        elif value.op is Op.SUM:
            constant += value.args[1] * factor
            waiting += [(leaf, inner * factor) for leaf, inner in value.args[0]]
        else:
            leaves[value] = leaves.get(value, 0) + factor
    return {leaf: factor for leaf, factor in leaves.items() if factor}, constant
