"""Numbers as the narrowest bit vectors that fit, for z3's SAT core. This is the usual encoding."""

from __future__ import annotations

import ctypes
from collections.abc import Callable

from z3 import z3core

from . import sets
from .encoding import FREE, Encoding, Node
from .logic import Op, Term, Value, bounds
from .terms import Terms
from .work import Work

# Our formulas are many and easy, so that simplifying one costs more than solving it.
_TURNED_OFF = "elim_vars", "probing", "subsumption", "asymm_branch", "scc"


class Vectors(Encoding):
    def __init__(self, terms: Terms, work: Work) -> None:
        super().__init__(terms, work)
        self._vectors: dict[tuple[Value, int], Node] = {}
        self._sorts: dict[int, Node] = {}

    def solver(self, params: Node) -> Node:
        context, symbol = self.context, self.symbol
        z3core.Z3_params_set_symbol(context, params, symbol("phase"), symbol("basic_caching"))
        for name in _TURNED_OFF:
            z3core.Z3_params_set_bool(context, params, symbol(name), False)
        return z3core.Z3_mk_solver_for_logic(context, symbol("QF_FD"))

    def number(self, variable: Term, numeral: Node) -> int:
        bits, width = ctypes.c_uint64(), _width(variable.low, variable.high)
        z3core.Z3_get_numeral_uint64(self.context, numeral, bits)
        value = bits.value - 2**width * (variable.low < 0 and bits.value >> (width - 1))
        if variable.mask:
            return value if sets.has(variable.mask, value) else variable.low
        return value if variable.low <= value <= variable.high else variable.low

    def _sort(self, width: int) -> Node:
        if width not in self._sorts:
            self._sorts[width] = z3core.Z3_mk_bv_sort(self.context, width)
        return self._sorts[width]

    def _compare(self, op: Op, one: Value, other: Value) -> Node:
        ends = (*bounds(one), *bounds(other))
        width = _width(min(ends), max(ends))
        compare: Callable[..., Node] = z3core.Z3_mk_eq
        if op is Op.AT_MOST:
            compare = z3core.Z3_mk_bvsle if min(ends) < 0 else z3core.Z3_mk_bvule
        return compare(self.context, self._vector(one, width), self._vector(other, width))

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
        if term.op in FREE:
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
        context, raw = self.context, self._constant(self._sort(width), term)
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


def _width(low: int, high: int) -> int:
    if low < 0:
        return max((-low - 1).bit_length(), max(high, 0).bit_length()) + 1
    return max(1, high.bit_length())
