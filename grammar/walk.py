"""Walking the core: what a piece of code holds, calls, reads and writes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from . import core
from .core import Array, Expr, Program, Site, Statement

Node = Expr | Statement


# A table, since `match` tries the classes one by one and this is the inmost loop of loading a game.
_CHILDREN: dict[type, Callable[[Any], tuple[Node, ...]]] = {
    core.Const: lambda _: (),
    core.Local: lambda _: (),
    core.Cut: lambda _: (),
    core.Load: lambda node: (node.index,),
    core.Binary: attrgetter("left", "right"),
    core.And: attrgetter("operands"),
    core.Or: attrgetter("operands"),
    core.Not: lambda node: (node.operand,),
    core.IfElse: attrgetter("condition", "then", "otherwise"),
    core.Fold: attrgetter("count", "body"),
    core.Call: attrgetter("arguments"),
    core.Let: lambda node: (node.value,),
    core.Store: attrgetter("value", "index"),
    core.If: lambda node: (node.condition, *node.then, *node.otherwise),
    core.For: lambda node: (node.count, *node.body),
    core.While: lambda node: (node.condition, *node.body),
    core.Do: lambda node: (node.call,),
    core.Choose: lambda node: (node.count, node.weight, node.who, *node.shows),
    core.Require: lambda node: (node.condition,),
    core.Mark: attrgetter("values"),
}
_SITED = frozenset({core.Mark, core.Choose, core.Require, core.Cut, core.While})


def children(node: Node) -> tuple[Node, ...]:
    return _CHILDREN[type(node)](node)


def nodes(code: Iterable[Node]) -> Iterator[Node]:
    """Every node of the code itself, not following calls."""
    waiting = list(code)
    while waiting:
        node = waiting.pop()
        yield node
        waiting += _CHILDREN[type(node)](node)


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
    waiting: list[Any] = list(code)
    while waiting:
        form = type(node := waiting.pop())
        if form is core.Const or form is core.Local:
            continue
        if form is core.Load:
            found.reads.add(node.array)
        elif form is core.Call:
            found.calls.add(node.function)
        elif form is core.Store:
            found.writes.add(node.array)
        elif form in _SITED:
            found.sites.add(node.site)
        waiting += _CHILDREN[form](node)
    return found
