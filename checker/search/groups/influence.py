"""The graph of what each declaration reads, writes and raises."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import networkx

from ....grammar import tree as t
from ....grammar.model import Game


class Effect(NamedTuple):
    """A node that is no declaration: some state, an action's needs, or the moves of a phase."""

    kind: str
    name: str = ""


Node = str | Effect

_FLOW = Effect("flow")  # of the turns and phases, on which every move depends


class Influence:
    """An arrow says that one node may bear on another.

    None is left out, so two things with no descendant in common cannot jointly affect anything.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self.graph: networkx.DiGraph[Node] = networkx.DiGraph()
        self.graph.add_nodes_from(game.rules)
        for definition in game.tree.definitions.values():
            self._add(definition)
        for variable in game.variables:
            if variable.holder.form == "card":  # a card's state comes and goes with it
                self.graph.add_edge(
                    Effect("state", variable.holder.name), Effect("state", variable.name)
                )
        self.graph.add_edges_from(
            (Effect("state", name), _FLOW) for name in ("over", "out", "turn")
        )

    def reach(self, names: Iterable[str], most: int | None = None) -> dict[Node, int]:
        """All that these declarations bear on, by the number of arrows to it."""
        layers = networkx.bfs_layers(self.graph, sorted(set(names)))
        steps = range(len(self.graph) if most is None else most + 1)
        return {node: n for n, layer in zip(steps, layers, strict=False) for node in layer}

    def writes(self, name: str) -> set[str]:
        """The variables and zones that its own statements change."""
        nodes = self.graph.successors(name) if name in self.graph else ()
        return {node.name for node in nodes if isinstance(node, Effect) and node.kind == "state"}

    def _add(self, definition: t.Definition) -> None:
        name, graph, needs = definition.name, self.graph, Effect("needs", definition.name)
        self._link(name, *definition.body)
        if definition.reading:
            graph.add_edge(definition.reading[0], name)
        if definition.kind == "action":
            self._link(needs, *definition.answers, *definition.binders, *definition.by)
            networkx.add_path(graph, [_FLOW, needs, name])
            # A rule that refuses one move and a rule that refuses another meet in what is left.
            phases = self._game.signatures[name].phases or ("",)
            graph.add_edges_from((needs, Effect("moves", phase)) for phase in phases)
        elif definition.kind == "phase" or definition.rule.builtin:
            graph.add_edge(_FLOW, name)
        for clause in definition.clauses:
            subject = clause.pattern.subject.name if clause.pattern else None
            own = isinstance(clause, t.Needs) and definition.kind == "action"
            self._link(needs if own else name, clause)
            if subject is None:
                ordering = not isinstance(clause, t.Watcher | t.Claim | t.Needs | t.Directive)
                graph.add_edges_from([(name, _FLOW)] * (ordering and definition.kind != "term"))
            elif isinstance(clause, t.Trigger | t.Claim):
                graph.add_edge(subject, name)
                graph.add_edges_from([(name, subject)] * (clause.timing == "instead"))
            elif not own:
                graph.add_edge(
                    name, Effect("needs", subject) if isinstance(clause, t.Needs) else subject
                )

    def _link(self, node: Node, *code: t.Node) -> None:
        effects, declared = self._game.tree.effects(*code, deep=False), self._game.rules
        # An ambiguity and a granted trigger are read by their names, as state is.
        causes: list[Node] = [Effect("state", name) for name in sorted(effects.reads)]
        causes += sorted(effects.terms | effects.reads.intersection(declared))
        causes += [Effect("needs", name) for name in sorted(effects.asks)]
        results: list[Node] = [Effect("state", name) for name in sorted(effects.writes)]
        results += sorted(effects.raises | effects.phrases | effects.grants)
        results += [_FLOW] * bool(effects.controls)
        self.graph.add_edges_from((cause, node) for cause in causes)
        self.graph.add_edges_from((node, result) for result in results)
