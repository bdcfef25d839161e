"""Numbers as integers, for z3's arithmetic. Slower as a rule, but far better at counting cards."""

from __future__ import annotations

from z3 import z3core
from z3.z3types import Ast

from . import sets
from .encoding import FREE, Encoding, Node
from .logic import Op, Term, Value
from .terms import Terms
from .work import Work


class Integers(Encoding):
    def __init__(self, terms: Terms, work: Work) -> None:
        super().__init__(terms, work)
        self._sort = z3core.Z3_mk_int_sort(self.context)
        self._numbers: dict[Value, Node] = {}

    def solver(self, params: Node) -> Node:
        return z3core.Z3_mk_simple_solver(self.context)

    def number(self, variable: Term, numeral: Node) -> int:
        return int(z3core.Z3_get_numeral_string(self.context, numeral))

    def _compare(self, op: Op, one: Value, other: Value) -> Node:
        compare = z3core.Z3_mk_eq if op is Op.EQUAL else z3core.Z3_mk_le
        return compare(self.context, self._integer(one), self._integer(other))

    def _split_sum(self, term: Term, mask: int) -> Value | None:
        return None

    def _integer(self, value: Value) -> Node:
        if value not in self._numbers:
            self._count()
            if isinstance(value, int):
                self._numbers[value] = z3core.Z3_mk_numeral(self.context, str(value), self._sort)
            else:
                self._numbers[value] = self._number(value)
        return self._numbers[value]

    def _number(self, term: Term) -> Node:
        context, args, integer = self.context, term.args, self._integer
        if term.flag:
            return z3core.Z3_mk_ite(context, self.flag(term), integer(1), integer(0))
        if term.op in FREE:
            return self._variable(term)
        if term.op is Op.ITE:
            return z3core.Z3_mk_ite(context, self.flag(args[0]), integer(args[1]), integer(args[2]))
        if term.op is Op.CASES:
            index, (first, *cases), _ = args
            node = integer(first[1])
            for part, value in cases:
                test = self.flag(self.terms.within(index, part))
                node = z3core.Z3_mk_ite(context, test, integer(value), node)
            return node
        if term.op is Op.TIMES:
            return self._product(*args)
        if term.op is Op.DIVIDE:
            return z3core.Z3_mk_div(context, integer(args[0]), integer(args[1]))
        parts = [integer(args[1]), *[self._product(*leaf) for leaf in args[0]]]
        return z3core.Z3_mk_add(context, len(parts), (Ast * len(parts))(*parts))

    def _product(self, one: Value, other: Value) -> Node:
        return z3core.Z3_mk_mul(
            self.context, 2, (Ast * 2)(self._integer(other), self._integer(one))
        )

    def _variable(self, term: Term) -> Node:
        context, node = self.context, self._constant(self._sort, term)
        ranges = sets.runs(term.mask, sets.EVERY) if term.mask else [(term.low, term.high)]
        inside = [
            self._all([z3core.Z3_mk_le(context, low, node), z3core.Z3_mk_le(context, node, high)])
            for low, high in ([self._integer(end) for end in ends] for ends in ranges)
        ]
        self.axioms.append(self._any(inside))
        return node
