"""Symbolic evaluation of the core's expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ..grammar import core
from ..grammar.core import Expr
from .code import Code
from .logic import Value, bounds
from .memory import Cells, State
from .paths import Paths
from .piles import Probe, weighed
from .terms import Terms
from .work import Undecided

MOST_OPTIONS = 20_000

_OPERATIONS: dict[str, Callable[[Terms, Value, Value], Value]] = {
    "+": Terms.add,
    "-": lambda terms, one, other: terms.add(one, other, -1),
    "*": Terms.times,
    "//": Terms.divide,
    "%": Terms.remainder,
    "min": Terms.minimum,
    "max": Terms.maximum,
    "==": Terms.equal,
    "!=": lambda terms, one, other: terms.negate(terms.equal(one, other)),
    "<": Terms.less,
    "<=": Terms.at_most,
}


class Expressions(Paths):
    def __init__(self, terms: Terms, code: Code, start: State) -> None:
        super().__init__(terms, start)
        self.code = code

    def call(self, call: core.Call) -> Value:
        raise NotImplementedError

    def value(self, node: Expr) -> Value:
        if type(node) is core.Const:
            return node.value
        if type(node) is core.Local:
            return self.local(node.name)
        if type(node) is core.Binary:
            return _OPERATIONS[node.op](self.terms, self.value(node.left), self.value(node.right))
        if type(node) is core.Load:
            index = self.value(node.index)
            self.run.read.add(node.array)
            return self.state[node.array].load(index)
        return _OTHERS[type(node)](self, node)

    def _not(self, node: core.Not) -> Value:
        return self.terms.negate(self.decide(self.value(node.operand)))

    def _and(self, node: core.And) -> Value:
        return self._while_each(node.operands, 1)

    def _or(self, node: core.Or) -> Value:
        return self.terms.negate(self._while_each(node.operands, 0))

    def _while_each(self, operands: Iterable[Expr], wanted: int) -> Value:
        """Whether each operand is `wanted`. One that calls is evaluated only if all before were."""
        terms, so_far = self.terms, list[Value]()
        for operand in operands:
            if so_far and self.code.summary(operand).minds_path:
                so_far = [terms.all(so_far)]
                value = self.decide(self._value_when(so_far[0], operand))
            else:
                value = self.decide(self.value(operand))
            value = value if wanted else terms.negate(value)
            if value == 0:
                return 0
            if value != 1:
                so_far.append(value)
        return terms.all(so_far)

    def _value_when(self, condition: Value, node: Expr) -> Value:
        """The value of `node` where the condition holds, and anything elsewhere."""
        summary = self.code.summary(node)
        if condition == 1 or not summary.minds_path:
            return self.value(node)
        if not summary.calls:
            known, self.known = self.known, dict(self.known)
            self._learn(condition)
            value, self.known = self.value(node), known
            return value
        found: list[Value] = [0]
        self.when(condition, lambda: found.append(self.value(node)))
        return found[-1]

    def _if_else(self, node: core.IfElse) -> Value:
        condition = self.decide(self.value(node.condition))
        if isinstance(condition, int):
            return self.value(node.then if condition else node.otherwise)
        then = self._value_when(condition, node.then)
        otherwise = self._value_when(self.terms.negate(condition), node.otherwise)
        return self.terms.ite(condition, then, otherwise)

    def laps(self, variable: str, count: Value) -> Iterator[Value]:
        """Sets the variable to each value that it may take, and yields whether it does."""
        if bounds(count)[1] > MOST_OPTIONS:
            raise Undecided("a range is too wide to spell out")
        self.terms.watch()
        for n in range(bounds(count)[1]):
            self.locals[variable] = n
            yield self.terms.less(n, count)

    def _fold(self, node: core.Fold) -> Value:
        terms, count = self.terms, self.value(node.count)
        if isinstance(count, int) and (size := self._over_pile(node, count)) is not None:
            return size
        outer, parts = self.locals.get(node.variable), []
        calls = self.code.summary(node.body).calls
        going: Value = 1
        for inside in self.laps(node.variable, count):
            value = self._value_when(terms.both(going, inside) if calls else 1, node.body)
            if node.op in ("sum", "max"):
                parts.append(terms.ite(inside, value, 0 if node.op == "sum" else core.NOTHING))
                continue
            value = self.decide(value)
            parts.append(terms.implies(inside, value if node.op == "all" else terms.negate(value)))
            if parts[-1] == 0:
                break
            if calls:
                going = terms.both(going, parts[-1])
        if outer is not None:
            self.locals[node.variable] = outer
        if node.op == "sum":
            return terms.total(parts)
        if node.op == "max":
            best = parts.pop() if parts else core.NOTHING
            for part in reversed(parts):
                best = terms.maximum(part, best)
            return best
        return terms.all(parts) if node.op == "all" else terms.negate(terms.all(parts))

    def _over_pile(self, node: core.Fold, count: int) -> Value | None:
        """A count of a pile's cards is kept as one number, which each write adds to."""
        terms, summary, state = self.terms, self.code.summary(node.body), self.state
        if summary.calls or not summary.piles or node.op not in ("sum", "any"):
            return None
        probes, test = {pile: Probe(terms, pile) for pile in summary.piles}, node.op == "any"
        probing = self.aside(state | probes)
        laps = (probing.value(node.body) for _ in probing.laps(node.variable, count))
        found = weighed(list(probes.values()), laps, test)
        if found is None:
            return (
                self.guess(node)
                if test and any(type(state[pile]) is not Cells for pile in probes)
                else None
            )
        parts = [
            terms.select(start, partial(state[pile].total, weights=weights))
            for pile, (start, weights) in zip(probes, found, strict=True)
        ]
        return terms.any(terms.less(0, part) for part in parts) if test else terms.total(parts)

    def guess(self, node: core.Fold) -> Value | None:
        """Stands in for a test that is dear, where any answer may do."""
        return None

    def aside(self, state: State) -> Expressions:
        """Evaluates what holds no call, in another state or later."""
        other = Expressions(self.terms, self.code, state)
        other.locals, other.run.read = dict(self.locals), self.run.read
        return other


_OTHERS: dict[type, Callable[[Expressions, Any], Value]] = {
    core.Not: Expressions._not,
    core.And: Expressions._and,
    core.Or: Expressions._or,
    core.IfElse: Expressions._if_else,
    core.Fold: Expressions._fold,
    core.Call: lambda self, node: self.call(node),
}
