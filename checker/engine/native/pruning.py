"""Drops what a search has no use for: marks that nobody watches, and all that only they needed.

Less code compiles sooner, and code that reads fewer cells has its moves remembered more widely.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ....grammar import core
from ....grammar.core import Array, Block, Entry, Expr, Function, Program, Site, Space
from ....grammar.walk import Node, children, nodes


@dataclass(frozen=True, slots=True)
class Pruned:
    entries: list[Entry]
    functions: dict[str, Function]


def prune(
    program: Program, entries: Sequence[Entry], watch: frozenset[Site], showing: bool = False
) -> Pruned:
    """With `showing`, choices can still say who makes them and what their options are."""
    return _Pruner(program, entries, watch, showing).result()


@dataclass(slots=True)
class _Scope:
    """A function or entry, with its calls and the locals that live code reads."""

    code: Sequence[Node]
    calls: set[str] = field(default_factory=set)
    live: set[str] = field(default_factory=set)


class _Pruner:
    def __init__(
        self, program: Program, entries: Sequence[Entry], watch: frozenset[Site], showing: bool
    ) -> None:
        self._showing = showing
        self._program, self._entries, self._watch = program, entries, watch
        self._roots = [_Scope((*entry.offer, *entry.body)) for entry in entries]
        self._scopes: dict[str, _Scope] = {}
        self._stores: dict[Array, set[str]] = {}  # which functions write each scratch array
        self._acting: set[str] = set()  # functions whose calls matter even if their value does not
        self._read: set[Array] = set()
        self._needed: dict[str, None] = {}
        for root in self._roots:
            self._survey("", root)
        while self._scopes.keys() != (called := self._called()):
            for name in sorted(called - self._scopes.keys()):
                function = program.functions[name]
                self._scopes[name] = _Scope((*function.body, function.result))
                self._survey(name, self._scopes[name])

    def result(self) -> Pruned:
        """Keeping code makes what it reads live, so this goes round until nothing is added."""
        while True:
            read = len(self._read)
            self._acting.update(*(self._stores.get(array, ()) for array in self._read))
            self._spread(self._acting)
            entries = [
                replace(entry, offer=(), body=self._settle(entry.offer + entry.body, root))
                for entry, root in zip(self._entries, self._roots, strict=True)
            ]
            functions: dict[str, Function] = {}
            while waiting := [name for name in self._needed if name not in functions]:
                for name in waiting:
                    function, scope = self._program.functions[name], self._scopes[name]
                    self._use(function.result, scope)
                    functions[name] = replace(function, body=self._settle(function.body, scope))
            if len(self._read) == read:
                return Pruned(entries, functions)

    def _called(self) -> set[str]:
        return set().union(*(scope.calls for scope in (*self._roots, *self._scopes.values())))

    def _survey(self, name: str, scope: _Scope) -> None:
        for node in nodes(scope.code):
            match node:
                case core.Call():
                    scope.calls.add(node.function)
                case core.Store(array=Array(space=Space.SCRATCH, limit=None)):
                    self._stores.setdefault(node.array, set()).add(name)
                case core.Store() | core.Choose() | core.Require() | core.Cut() | core.While():
                    self._acting.add(name)
                case core.Mark() if node.site in self._watch:
                    self._acting.add(name)

    def _spread(self, names: set[str]) -> None:
        """Adds every function that calls one of `names`."""
        while callers := {n for n, s in self._scopes.items() if n not in names and s.calls & names}:
            names |= callers

    def _settle(self, block: Block, scope: _Scope) -> Block:
        while True:
            live = len(scope.live)
            kept = self._block(block, scope)
            if len(scope.live) == live:
                return kept

    def _block(self, block: Block, scope: _Scope) -> Block:
        kept = (self._statement(step, scope) for step in reversed(block))
        return tuple(step for step in kept if step is not None)[::-1]

    def _statement(self, step: core.Statement, scope: _Scope) -> core.Statement | None:
        used: tuple[Expr, ...]
        match step:
            case core.Mark():
                return core.Mark(step.site) if step.site in self._watch else None
            case core.Let():
                used, wanted = (step.value,), step.name in scope.live
            case core.Store():
                used = step.value, step.index
                wanted = step.array not in self._stores or step.array in self._read
            case core.If():
                then, otherwise = self._block(step.then, scope), self._block(step.otherwise, scope)
                used, wanted = (step.condition,), bool(then or otherwise)
                step = core.If(step.condition, then, otherwise)
            case core.For():
                step = core.For(step.variable, step.count, self._block(step.body, scope))
                used, wanted = (step.count,), bool(step.body) or step.variable in scope.live
            case core.While():
                step = replace(step, body=self._block(step.body, scope))
                used, wanted = (step.condition,), True
            case core.Do():
                used, wanted = (step.call,), False
            case core.Choose():
                shown = (step.who, *step.shows) if self._showing else ()
                used, wanted = (step.count, step.weight, *shown), True
            case core.Require():
                used, wanted = (step.condition,), True
            case core.Cut():
                return step
        if not wanted and not any(map(self._acts, used)):
            return None
        for expr in used:
            self._use(expr, scope)
        return step

    def _acts(self, node: Node) -> bool:
        if type(node) is core.Call and node.function in self._acting:
            return True
        return any(map(self._acts, children(node)))

    def _use(self, expr: Expr, scope: _Scope) -> None:
        for node in nodes([expr]):
            if type(node) is core.Local:
                scope.live.add(node.name)
            elif type(node) is core.Load and node.array.space is Space.SCRATCH:
                self._read.add(node.array)
            elif type(node) is core.Call:
                self._needed[node.function] = None
