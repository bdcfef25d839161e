"""Which cards an expression looks up by name and then reads the state of."""

from __future__ import annotations

from collections.abc import Iterable

from ....grammar import core, walk
from ....grammar.model import Game, Query

Kinds = frozenset[int]

_NONE: Kinds = frozenset()


def whose_state(game: Game, query: Query) -> set[int]:
    """Their kinds. A slot is followed through terms, which may use only what is printed."""
    tracer = _Tracer(game)
    for function in query.functions:
        tracer.origins(core.Call(function, ()), {})
    return tracer.read


class _Tracer:
    def __init__(self, game: Game) -> None:
        self._functions = game.program.functions
        self._state = {each.array for each in game.variables if each.holder.form == "card"}
        self._fields = {zone.array for zone in game.zones.values() if zone.form == "field"}
        self._calls: dict[tuple[str, tuple[Kinds, ...]], Kinds] = {}
        self.read: set[int] = set()

    def origins(self, node: walk.Node, names: dict[str, Kinds]) -> Kinds:
        """The named cards from whose slots the node's value is worked out."""
        parts = tuple(self.origins(child, names) for child in walk.children(node))
        found = _NONE.union(*parts)
        match node:
            case core.Local(name):
                return names.get(name, _NONE)
            case core.Let(name, _):
                names[name] = names.get(name, _NONE) | found
            case core.Load(array, _) if array in self._state:
                self.read |= found
            case core.Call(function, _):
                return self._called(function, parts)
            case core.Fold("max", _, _, core.IfElse(test, _, _)):  # the search for a first copy
                return found.union(self._sought(test))
        return found

    def _called(self, name: str, given: tuple[Kinds, ...]) -> Kinds:
        if (name, given) not in self._calls:
            self._calls[name, given] = _NONE  # it may call itself
            function = self._functions[name]
            names = dict(zip(function.parameters, given, strict=True))
            for statement in function.body:
                self.origins(statement, names)
            self._calls[name, given] = self.origins(function.result, names)
        return self._calls[name, given]

    def _sought(self, test: core.Expr) -> Iterable[int]:
        match test:
            case core.And(operands) | core.Or(operands):
                return [kind for each in operands for kind in self._sought(each)]
            case core.Binary("==", core.Load(array, _), core.Const(kind)) if array in self._fields:
                return [kind]
        return []
