"""What a condition must be, given only what is printed on one of its cards."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping

from ...grammar import tree as t
from ...grammar.model import Game

Known = Mapping[t.Name, int]  # a card is known by its kind

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DEEPEST = 6  # terms within terms


def value_of(game: Game, expr: t.Expression | None, known: Known, depth: int = 0) -> int | None:
    """None where it turns on anything else. No condition at all holds."""

    def of(inner: t.Expression | None) -> int | None:
        return value_of(game, inner, known, depth)

    match expr:
        case None:
            return 1
        case t.Constant():
            return None if expr.symbol and game.tree.is_open(expr.symbol) else expr.value
        case t.Local():
            return known.get(expr.name)
        case t.Property(name="name"):
            return of(expr.owner)
        case t.Printed() if (kind := of(expr.card)) is not None:
            return expr.column.cells[kind][0] if expr.type.form != "set" else None
        case t.Has(attribute=t.Heading() as column):
            kind, value = of(expr.subject), of(expr.value)
            if kind is not None and value is not None:
                row = column.cells[kind]
                return row[value] if column.type.form == "set" else int(row[0] == value)
        case t.Filled() if expr.subject.type.form == "ability":
            return None if (ability := of(expr.subject)) is None else int(ability != 0)
        case t.Compare():
            left, right = of(expr.left), of(expr.right)
            # Two cards of one kind may or may not be the very same.
            if left is not None and right is not None:
                same_kind = left == right and expr.left.type.form == "card"
                return None if same_kind else int(_COMPARISONS[expr.sign](left, right))
        case t.Not():
            return None if (value := of(expr.operand)) is None else 1 - value
        case t.And():
            return all_of(map(of, expr.operands))
        case t.Or():
            values = [of(each) for each in expr.operands]
            return 1 if any(values) else None if None in values else 0
        case t.Conditional() if (test := of(expr.condition)) is not None:
            return of(expr.then if test else expr.otherwise)
        case t.Call() if depth < _DEEPEST:
            term = game.tree.definitions[expr.term.name]
            return _of_term(game, term, [of(each) for each in expr.arguments], depth + 1)
    return None


def all_of(values: Iterable[int | None]) -> int | None:
    values = list(values)
    return 0 if 0 in values else None if None in values else 1


def _of_term(game: Game, term: t.Definition, arguments: list[int | None], depth: int) -> int | None:
    """The one value that every case which may apply gives."""
    own = {n: v for n, v in zip(term.parameters, arguments, strict=False) if v is not None}
    if term.about(t.Modifier) or any(each.rule.rule.todo for each in term.said):
        return None
    values: set[int | None] = set()
    settled = False
    for case in term.about(t.Case):
        slots = list(zip(case.pattern.slots if case.pattern else (), arguments, strict=False))
        known = own | {slot.name: v for slot, v in slots if slot.name and v is not None}
        tests = [
            value_of(game, test, known, depth)
            for test in (case.when, *(s.implied for s, _ in slots))
        ]
        applies = all_of([*tests, *(None for slot, _ in slots if slot.equals)])
        if applies != 0:
            stated = case.form not in ("referee", "unstated") and case.value
            values.add(value_of(game, case.value, known, depth) if stated else None)
            settled |= applies == 1 and not (case.each or case.rule.reading)
    if not settled:
        defaults = [each.value for each in term.about(t.Otherwise)] or [None]
        values.update(value_of(game, each, own, depth) if each else None for each in defaults)
    return values.pop() if len(values) == 1 else None
