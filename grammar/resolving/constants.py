"""What must be known before play: bounds, sizes and first values, and the types that hold them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

from .. import tree as t
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import ABILITY, CARD, CARDS, FLAG, LARGEST, NONE, NUMBER, PLAYER, Type, described
from .context import Names, Resolver

_TYPES = {
    "flag": FLAG,
    "number": NUMBER,
    "player": PLAYER,
    "card": CARD,
    "cards": CARDS,
    "ability": ABILITY,
}
_WORKED_OUT: dict[str, Callable[..., int]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul},
    **{"/": operator.floordiv, "mod": operator.mod},
    "min": min,
    "max": max,
    "abs": abs,
    **{"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le},
    **{">": operator.gt, ">=": operator.ge},
}


class _UnknownError(Exception):
    pass


def constant(r: Resolver, node: Node, type: Type) -> int:
    try:
        return _known(r.tree, r.typed(node, Names(), type))
    except (_UnknownError, ZeroDivisionError):
        fix = "use only numbers, values and settings here"
        raise error("type", f"`{node.line}` is not known before play", node.where, fix) from None


def _known(tree: t.Tree, node: t.Expression | None) -> int:
    def of(*parts: t.Expression | None) -> list[int]:
        return [_known(tree, part) for part in parts]

    match node:
        case None:
            return 0
        case t.Constant() if not (node.symbol and tree.is_open(node.symbol)):
            return node.value
        case t.Arithmetic() | t.Compare():
            return int(_WORKED_OUT[node.sign](*of(node.left, node.right)))
        case t.Function(name="min" | "max" | "abs"):
            return _WORKED_OUT[node.name](*of(*node.arguments))
        case t.Function(name="seat"):
            return seat - 1 if 1 <= (seat := of(*node.arguments)[0]) <= len(tree.seats) else NONE
        case t.Function() if node.name == node.type.name:
            column, row = [*of(*node.arguments), 1][:2]
            width = tree.widths.get(node.name, len(node.type.values))
            place = (row - 1) * width + column - 1
            return place if 1 <= column <= width and 0 <= place < len(node.type.values) else NONE
        case t.Between():
            value, low, high = of(node.value, node.low, node.high)
            return int(low <= value <= high)
        case t.And() | t.Or():
            return int((all if isinstance(node, t.And) else any)(of(*node.operands)))
        case t.Not():
            return int(not _known(tree, node.operand))
        case t.Conditional():
            return _known(tree, node.then if _known(tree, node.condition) else node.otherwise)
        case t.Printed():
            return node.column.cells[_known(tree, node.card)][0]
        case t.Property(name="index" | "seat"):
            return _known(tree, node.owner) + 1
        case t.Property(name="opponent"):
            return 1 - _known(tree, node.owner)
        case t.Property(name="copies"):
            return tree.cards[_known(tree, node.owner) - 1].copies
    raise _UnknownError


def whole_number(r: Resolver, node: Node, low: int = -LARGEST, high: int = LARGEST) -> int:
    result = constant(r, node, NUMBER)
    if not low <= result <= high:
        fix = f"use a number from {low} to {high}"
        raise error("type", f"{result} is out of range here", node.where, fix)
    return result


def read_type(r: Resolver, node: Node, allowed: Sequence[str]) -> Type:
    first, enums = node.parts[0], r.tree.enums
    if node.kind == "span":
        low, high = (whole_number(r, bound) for bound in node.parts)
        if low > high:
            raise error("type", f"`{node.line}` is an empty range", node.where, "swap its ends")
        type = Type("number", low=low, high=high)
    elif node.kind == "number_type":
        type = Type("number", high=whole_number(r, first, 0))
    else:
        known = enums if node.kind == "set_type" else _TYPES | enums
        if first.text not in known:
            fix = did_you_mean(first.text, known, f"declare it: `enum {first.text}: one, another`")
            raise error("name", f"there is no type called `{first.text}`", first.where, fix)
        if first.text in enums:
            r.use(first, r.symbol("enum", first.text))
        type = known[first.text]
        type = replace(type, form="set") if node.kind == "set_type" else type
    if type.form not in allowed:
        fix = f"use one of: {', '.join(allowed)}"
        raise error("type", f"{described(type)} cannot be used here", node.where, fix)
    return type
