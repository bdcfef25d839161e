"""Terms as z3 expressions. Flags are encoded here, and numbers by a subclass.

This calls z3's C interface, since its Python classes cost ten times as much for each node.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from z3 import z3core
from z3.z3types import Ast

from . import sets
from .logic import Op, Term, Value, mask_of
from .terms import Terms
from .work import Undecided, Work

Node = Any  # a z3 expression

FREE = Op.VARIABLE, Op.LAZY
_FLATTENED = 8
_PUSHED = 16  # a term with more values is compared with one of them as a bit vector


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
        self._flag_sort = z3core.Z3_mk_bool_sort(self.context)
        self._names = 0
        self.true = self.switch()  # every check assumes it
        self.axioms: list[Node] = []  # what every solver must be told
        self._conjuncts: dict[Value, int] = {}  # that z3 would make of a term by flattening it
        self._heights: dict[Term, int] = {}
        self.variables: dict[int, Term] = {}  # by the address of its declaration

    def __del__(self) -> None:
        self._free(self.context)

    def solver(self, params: Node) -> Node:
        """A new z3 solver, which is to be given the `params`."""
        raise NotImplementedError

    def number(self, variable: Term, numeral: Node) -> int:
        """What a variable's value in a z3 model means."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        return len(self._flags)

    def symbol(self, name: str) -> Node:
        return z3core.Z3_mk_string_symbol(self.context, name)

    def switch(self) -> Node:
        """A new flag that no term stands for."""
        return self._constant(self._flag_sort, None)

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
            return self._conjunction(term)
        if op is Op.NOT:
            return z3core.Z3_mk_not(context, self.flag(args[0]))
        if op is Op.IN:
            subject, mask = args
            if sets.has(mask, subject.low):  # a test and its opposite share one expression
                return z3core.Z3_mk_not(context, self.flag(self.terms.negate(term)))
            return self._within(subject, mask)
        if op is Op.ITE:
            return z3core.Z3_mk_ite(context, *[self.flag(each) for each in args])
        if op in FREE:
            return self._constant(self._flag_sort, term)
        one, other = args
        common = mask_of(one) & mask_of(other)
        if op is Op.EQUAL and 0 < common.bit_count() <= _PUSHED // 2:
            equal, both = self.terms.equal, self.terms.both
            ways = [both(equal(one, value), equal(other, value)) for value in sets.members(common)]
            return self.flag(self.terms.any(ways))
        return self._compare(op, one, other)

    def _conjunction(self, term: Term) -> Node:
        """Guards nest deeply, and z3 would copy each into all the later ones by flattening them.
        Only a parameter of the whole process forbids that, so a long one is disguised instead."""
        node = self._all([self.flag(each) for each in term.args])
        count = sum([self._conjuncts.get(each, 1) for each in term.args])
        if count > _FLATTENED:
            return z3core.Z3_mk_eq(self.context, node, self.true)
        self._conjuncts[term] = count
        return node

    def _compare(self, op: Op, one: Value, other: Value) -> Node:
        raise NotImplementedError

    def _within(self, term: Term, mask: int) -> Node:
        """Tests are pushed down to the cells that they read, where z3 can propagate them."""
        terms, size, count = self.terms, term.mask.bit_count(), mask.bit_count()
        if size > _PUSHED and count == 1 and term.op not in FREE and mask != sets.YES:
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
        if low == high:
            return self._compare(Op.EQUAL, term, low)
        above = self._compare(Op.AT_MOST, low, term)
        return (
            self._all([above, self._compare(Op.AT_MOST, term, high)]) if high < term.high else above
        )

    def _all(self, nodes: Sequence[Node]) -> Node:
        return z3core.Z3_mk_and(self.context, len(nodes), (Ast * len(nodes))(*nodes))

    def _any(self, nodes: Sequence[Node]) -> Node:
        return z3core.Z3_mk_or(self.context, len(nodes), (Ast * len(nodes))(*nodes))

    def _constant(self, sort: Node, term: Term | None) -> Node:
        self._names += 1
        node = z3core.Z3_mk_const(
            self.context, z3core.Z3_mk_int_symbol(self.context, self._names), sort
        )
        if term is not None:
            self.variables[z3core.Z3_get_app_decl(self.context, node).value] = term
        return node
