"""Quick proofs that two rules are for different cards or players, from the card tables alone."""

from __future__ import annotations

from ...grammar import core, walk
from ...grammar.core import Block, Expr, Site, Space
from ...grammar.model import Game
from ...grammar.types import NONE
from .graph import ACTIVE

_Known = dict[str, int]  # the locals whose values are certain


def first_arguments(game: Game) -> dict[Site, set[int]]:
    """For marks of a rule at work, every value that the first argument can have there.

    Whatever depends on the position is taken to go either way, so no value is ever left out.
    A site that is absent may have any.
    """
    found: dict[Site, set[int]] = {}
    unbounded: set[Site] = set()
    blocks = [(function.parameters, function.body) for function in game.program.functions.values()]
    blocks += [((), (*entry.offer, *entry.body)) for entry in game.program.entries]
    for parameters, body in blocks:
        marks = [n for n in walk.nodes(body) if isinstance(n, core.Mark) and n.site.role in ACTIVE]
        steady = set(parameters) - _assigned(body)
        asked: dict[tuple[str, range], set[Site]] = {}
        for mark in marks:
            first, values = mark.values[0] if mark.values else None, _range(game, mark.site)
            if not values:
                unbounded.add(mark.site)
            elif isinstance(first, core.Const):
                found.setdefault(mark.site, set()).add(first.value)
            elif isinstance(first, core.Local) and first.name in steady:
                asked.setdefault((first.name, values), set()).add(mark.site)
                found.setdefault(mark.site, set())
            else:
                unbounded.add(mark.site)
        for (name, values), sites in asked.items():
            for value in values:
                passed: set[Site] = set()
                _run(body, {name: value}, passed)
                for site in passed & sites:
                    found[site].add(value)
    return {site: values for site, values in found.items() if site not in unbounded}


def _range(game: Game, site: Site) -> range:
    signature = game.signatures.get(site.subject)
    if (
        signature is None
        or not signature.parameters
        or site.names[:1] != (signature.parameters[0].name,)
    ):
        return range(0)
    kind = site.types[0]
    return {
        "card": range(len(game.cards) + 1),
        "player": range(NONE, len(game.seats)),
        "enum": range(NONE, len(kind.values)),
        "flag": range(2),
    }.get(kind.form, range(0))


def _assigned(block: Block) -> set[str]:
    nodes = list(walk.nodes(block))
    names = {node.name for node in nodes if isinstance(node, core.Let)}
    return names | {node.variable for node in nodes if isinstance(node, core.For | core.Choose)}


def _run(block: Block, known: _Known, passed: set[Site]) -> None:
    for each in block:
        if isinstance(each, core.Mark):
            passed.add(each.site)
        elif isinstance(each, core.Let) and (value := _value(each.value, known)) is not None:
            known[each.name] = value
        elif isinstance(each, core.If) and (taken := _value(each.condition, known)) is not None:
            _run(each.then if taken else each.otherwise, known, passed)
        elif isinstance(each, core.If):
            other = dict(known)
            _run(each.then, known, passed)
            _run(each.otherwise, other, passed)
            for name in [name for name in known if known[name] != other.get(name)]:
                del known[name]
        else:
            for name in _assigned((each,)):
                known.pop(name, None)
            if isinstance(each, core.For | core.While):
                _run(each.body, dict(known), passed)


def _value(expr: Expr, known: _Known) -> int | None:
    match expr:
        case core.Const():
            return expr.value
        case core.Local():
            return known.get(expr.name)
        case core.Load() if expr.array.space is Space.TABLE:
            array, index = expr.array, _value(expr.index, known)
            if (
                index is not None
                and 0 <= index < array.size
                and array.low[index] == array.high[index]
            ):
                return array.initial[index]
        case core.Not():
            value = _value(expr.operand, known)
            return None if value is None else int(not value)
        case core.And() | core.Or():
            values = [_value(operand, known) for operand in expr.operands]
            decisive = isinstance(expr, core.Or)
            if any(value is not None and bool(value) == decisive for value in values):
                return int(decisive)
            return None if None in values else int(not decisive)
        case core.IfElse() if (taken := _value(expr.condition, known)) is not None:
            return _value(expr.then if taken else expr.otherwise, known)
        case core.Binary():
            left, right = _value(expr.left, known), _value(expr.right, known)
            if left is not None and right is not None and (right or expr.op not in ("//", "%")):
                return int(core.OPERATIONS[expr.op](left, right))
    return None
