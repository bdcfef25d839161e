"""Walking the core: what a piece of code holds, calls, reads and writes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rulelawyer.grammar import core
from rulelawyer.grammar.core import Array, Expr, Program, Site, Statement

Node = Expr | Statement


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case core.Const() | core.Local() | core.Cut():
            return ()
        case core.Load():
            return (node.index,)
        case core.Binary():
            return node.left, node.right
        case core.And() | core.Or():
            return node.operands
        case core.Not():
            return (node.operand,)
        case core.IfElse():
            return node.condition, node.then, node.otherwise
        case core.Fold():
            return node.count, node.body
        case core.Call():
            return node.arguments
        case core.Let():
            return (node.value,)
        case core.Store():
            return node.value, node.index
        case core.If():
            return node.condition, *node.then, *node.otherwise
        case core.For():
            return node.count, *node.body
        case core.While():
            return node.condition, *node.body
        case core.Do():
            return (node.call,)
        case core.Choose():
            return node.count, node.weight, node.who, *node.shows
        case core.Require():
            return (node.condition,)
        case core.Mark():
            return node.values


def nodes(code: Iterable[Node]) -> Iterator[Node]:
    """Every node of the code itself, not following calls."""
    waiting = list(code)
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(children(node))


def has_call(expr: Expr) -> bool:
    return any(type(node) is core.Call for node in nodes([expr]))


@dataclass(slots=True)
class Footprint:
    reads: set[Array] = field(default_factory=set)
    writes: set[Array] = field(default_factory=set)
    sites: set[Site] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    partial: bool = False  # it calls a function that is still being lowered


class Footprints:
    """What code may touch, through all that it calls."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._own: dict[str, Footprint] = {}

    def of(self, code: Iterable[Node]) -> Footprint:
        total = _own_footprint(code)
        waiting = list(total.calls)
        while waiting:
            name = waiting.pop()
            if name not in self._own:
                function = self._program.functions.get(name)
                if function is None:
                    total.partial = True
                    continue
                self._own[name] = _own_footprint([*function.body, function.result])
            own = self._own[name]
            total.reads |= own.reads
            total.writes |= own.writes
            total.sites |= own.sites
            waiting.extend(own.calls - total.calls)
            total.calls |= own.calls
        return total


def _own_footprint(code: Iterable[Node]) -> Footprint:
    found = Footprint()
    for node in nodes(code):
        match node:
            case core.Load():
                found.reads.add(node.array)
            case core.Call():
                found.calls.add(node.function)
            case core.Store():
                found.writes.add(node.array)
            case core.Mark() | core.Choose() | core.Require() | core.Cut() | core.While():
                found.sites.add(node.site)
    return found
