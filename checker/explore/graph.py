"""The state graph for networkx, whole or folded, and the file formats that it is saved in."""

from __future__ import annotations

import itertools
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import networkx

from ...grammar.core import Position
from ..engine.budget import Budget
from ..engine.state_graph import StateGraph
from ..positions import Notation
from .conditions import Expression

MADE_BY = "rulelawyer state graph"
MOST_NODES = 50_000


def state_graph(
    notation: Notation, space: StateGraph, budget: Budget, most: int = MOST_NODES
) -> Any:
    """A MultiDiGraph of the positions nearest the start, with an edge for each move."""
    graph = networkx.MultiDiGraph(made_by=MADE_BY, game=notation.game.id)
    over = notation.game.variable("over").array.offset
    numbers: dict[Position, int] = {}

    def add(number: int) -> None:
        position = space.position(number)
        label, depth = notation.write_position(position), len(space.path(number)) - 1
        graph.add_node(number, label=label, depth=depth, terminal=bool(position[over]))
        numbers[position] = number

    def connect(position: Position) -> None:
        """Breadth first, so a position that is new here has the next number."""
        for step in notation.interpreter.successors(position):
            if step.position is None:
                continue
            if step.position not in numbers and len(numbers) < count:
                add(len(numbers))
            if step.position in numbers:
                label = notation.write_move(position, step)
                # GraphML takes the key for the edge's id, which no other edge may have.
                graph.add_edge(numbers[position], numbers[step.position], next(keys), label=label)

    count, keys = min(space.positions, most), itertools.count()
    add(0)
    for number in range(min(count, space.expanded)):
        budget.report("naming moves", number, count)
        if budget.spent():
            break
        budget.attempt(connect, space.position(number))
    graph.graph["complete"] = count == space.expanded == space.positions and not budget.stopped
    return graph


def folded_graph(
    notation: Notation, space: StateGraph, terms: Sequence[Expression], budget: Budget
) -> Any:
    """A DiGraph with one node for each combination of the terms' values."""
    graph = networkx.DiGraph(made_by=MADE_BY, game=notation.game.id)
    over = notation.game.variable("over").array.offset
    nodes: dict[str, int] = {}
    node_of: list[int] = []
    for number in range(space.positions):
        budget.report("folding", number, space.positions)
        if budget.spent():
            break
        position = space.position(number)
        label = "; ".join(f"{term.text} = {term.shown(notation, position)}" for term in terms)
        if label not in nodes:
            depth = len(space.path(number)) - 1
            graph.add_node(len(nodes), label=label, depth=depth, positions=0, terminal=False)
            nodes[label] = len(nodes)
        node_of.append(nodes[label])
        graph.nodes[node_of[-1]]["positions"] += 1
        graph.nodes[node_of[-1]]["terminal"] |= bool(position[over])
    moves = Counter(
        (source, node_of[target])
        for number, source in enumerate(node_of)
        for target in space.successors(number)
        if target < len(node_of)
    )
    for (source, target), count in moves.items():
        graph.add_edge(source, target, label=str(count), moves=count)
    graph.graph["complete"] = space.complete and len(node_of) == space.positions
    return graph


def as_graphml(graph: Any) -> str:
    head = f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {MADE_BY} -->\n'
    return head + "\n".join(networkx.generate_graphml(graph)) + "\n"


def as_json(graph: Any) -> str:
    """networkx's node-link form."""
    document = {
        "format": 1,
        "directed": True,
        "multigraph": graph.is_multigraph(),
        "graph": graph.graph,
        "nodes": [{"id": node, **data} for node, data in graph.nodes(data=True)],
        "edges": [{"source": a, "target": b, **data} for a, b, data in graph.edges(data=True)],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def as_dot(graph: Any) -> str:
    def label(data: dict[str, Any]) -> str:
        return json.dumps(data["label"].replace("; ", ";\n"), ensure_ascii=False)

    lines = [f"// {MADE_BY}", "digraph {", "  node [shape=box];"]
    for node, data in graph.nodes(data=True):
        lines.append(f"  {node} [label={label(data)}{', peripheries=2' * data['terminal']}];")
    lines += [f"  {a} -> {b} [label={label(data)}];" for a, b, data in graph.edges(data=True)]
    return "\n".join([*lines, "}", ""])


WRITERS = {".graphml": as_graphml, ".dot": as_dot, ".gv": as_dot, ".json": as_json}
