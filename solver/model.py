"""One value for each variable, and what every term then comes to."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from . import sets
from .logic import Op, Term, Value


class Model:
    """A variable that z3 was not asked about takes its `plain` value, or else its lowest."""

    def __init__(self, chosen: Mapping[Term, int], plain: Mapping[Term, int]) -> None:
        self.chosen = {term: value for term, value in chosen.items() if term.op is Op.VARIABLE}
        self._plain, self._values = plain, dict(self.chosen)

    def value(self, term: Value) -> int:
        if isinstance(term, int):
            return term
        value = self._values.get(term)
        if value is None:
            value = self._values[term] = self._work_out(term)
        return value

    def _work_out(self, term: Term) -> int:
        op, args, value = term.op, term.args, self.value
        if op is Op.AND:
            for each in args:
                if not value(each):
                    return 0
            return 1
        if op is Op.NOT:
            return 1 - value(args[0])
        if op is Op.IN:
            return int(args[1] >> (value(args[0]) - sets.LEAST) & 1)
        if op is Op.ITE or op is Op.CASES:
            return value(self._taken(term))
        if op is Op.LAZY:
            return value(args[0].value)
        if op is Op.VARIABLE:
            return self._plain.get(term, term.low)
        if op is Op.SUM:
            return int(args[1] + sum([value(leaf) * factor for leaf, factor in args[0]]))
        one, other = value(args[0]), value(args[1])
        if op is Op.EQUAL:
            return int(one == other)
        if op is Op.AT_MOST:
            return int(one <= other)
        return one * other if op is Op.TIMES else one // other

    def _taken(self, term: Term) -> Value:
        if term.op is Op.ITE:
            sides: tuple[Value, ...] = term.args[1:3]
            return sides[not self.value(term.args[0])]
        cases: tuple[tuple[int, Value], ...] = term.args[1]
        bit = sets.only(self.value(term.args[0]))
        return next(value for part, value in cases if part & bit)

    def pared(self, flags: Sequence[Value]) -> Model:
        """The same, but plain wherever that leaves the flags as they are."""
        needed, plain = self.reasons(flags), self._plain
        return Model(
            {v: n if v in needed else plain.get(v, n) for v, n in self.chosen.items()}, plain
        )

    def reasons(self, terms: Sequence[Value], skipped: Container[Value] = ()) -> set[Term]:
        """Terms whose values are enough to give these their own, those `skipped` aside."""
        seen: set[Term] = set()
        waiting = list(terms)
        while waiting:
            term = waiting.pop()
            if isinstance(term, int) or term in seen or term in skipped:
                continue
            seen.add(term)
            if term.op is Op.AND and not self.value(term):
                false = [each for each in term.args if not self.value(each)]
                waiting.append(next((each for each in false if each in seen), false[-1]))
            elif term.op is Op.ITE or term.op is Op.CASES:
                waiting += [term.args[0], self._taken(term)]
            elif term.op is Op.SUM:
                waiting += [leaf for leaf, _ in term.args[0]]
            elif term.op is Op.LAZY:
                waiting.append(term.args[0].value)
            elif term.op is Op.IN:
                waiting.append(term.args[0])
            elif term.op is not Op.VARIABLE:
                waiting += term.args
        return seen
