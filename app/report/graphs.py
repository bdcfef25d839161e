"""The report's two graphs: which rules override which, and the first positions of play."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import networkx

from ...checker.engine.interpreter import Choice, Narrower
from ...checker.positions import Notation
from ...grammar.core import Role
from ...grammar.model import Game
from ..terminal import counted
from .drawing import Drawing, draw
from .frames import Frames

_MOST_POSITIONS = 80
_PATHS = 400  # tried from one position
_SAMPLE_COLUMN, _SAMPLE_MOVES, _SAMPLE_DEPTH = 8, 3, 13


@dataclass(frozen=True, slots=True)
class States:
    about: str
    graph: Drawing
    kinds: list[str]
    data: list[tuple[str, int, int]]  # the moves that lead to it, its table, and its parent's


def override_graphs(game: Game) -> list[Drawing]:
    """One drawing for each group of rules that override one another."""
    graph = networkx.DiGraph()
    graph.add_edges_from(
        (rule.name, other)
        for rule in game.rules.values()
        for other in rule.overrides
        if other in game.rules
    )
    drawings = []
    for group in sorted(
        networkx.weakly_connected_components(graph), key=lambda g: (-len(g), min(g))
    ):
        part = networkx.DiGraph(sorted(graph.subgraph(group).edges))
        columns = list(networkx.topological_generations(part))
        drawing = draw(part, columns, lambda name: 20 + len(name) * 15 // 2, 28, 44)
        said = "; ".join(f"{winner} overrides {loser}" for winner, loser in part.edges)
        drawings.append(replace(drawing, said=said))
    return drawings


def state_graph(game: Game, frames: Frames, seed: int) -> States:
    """All of a game that is small enough to draw, and otherwise a sample of how it opens."""
    notation, rng = Notation(game), random.Random(seed)

    def sampled(choice: Choice) -> Sequence[int]:
        if choice.site.role is Role.ARGUMENT:
            return choice.options
        return rng.choices(choice.options, [choice.weights[each] for each in choice.options])

    graph = _grow(notation, None)
    about = f"All {counted(len(graph), 'position')} of the game, and the moves between them."
    if any(more for _, more in graph.nodes(data="more")):
        graph = _grow(notation, sampled)
        about = "A sample of the opening: a few moves from each position, with chance drawn once."
    if game.ambiguities or any(len(each.choices) > 1 for each in game.settings.values()):
        about += " Settings and readings that were not given have their default, or first, values."
    nodes = [graph.nodes[number] for number in graph]
    columns = [list(run) for _, run in itertools.groupby(graph, lambda n: len(nodes[n]["moves"]))]
    tables = [frames.table(notation, node["position"]) for node in nodes]
    over = game.variable("over").array.offset
    return States(
        about,
        draw(graph, columns, lambda _: 28, 28, max(52, 1000 // len(columns) - 28)),
        [_kind(node, bool(node["position"][over])) for node in nodes],
        [(" › ".join(n["moves"]), tables[at], tables[n["parent"]]) for at, n in enumerate(nodes)],  # noqa: RUF001
    )


def _grow(notation: Notation, sampled: Narrower | None) -> Any:
    interpreter, graph = notation.interpreter, networkx.DiGraph()
    positions = [interpreter.start(notation.start())]
    numbers = {positions[0]: 0}
    graph.add_node(0, position=positions[0], moves=(), parent=0)
    for number, position in enumerate(positions):  # which grows on the way
        node = graph.nodes[number]
        paths = interpreter.successors(position, narrow=sampled, refused=True)
        steps = [step for step in itertools.islice(paths, _PATHS) if not step.refusals]
        node["more"] = next(paths, None) is not None
        for step in steps:
            if step.position is None or (
                step.position not in numbers and not _has_room(graph, number, sampled is not None)
            ):
                node["more"] = True
                continue
            target = numbers.setdefault(step.position, len(positions))
            if not graph.has_edge(number, target):
                move = notation.write_action(position, step)
                if target == len(positions):
                    positions.append(step.position)
                    moves = (*node["moves"], move)
                    graph.add_node(target, position=step.position, moves=moves, parent=number)
                graph.add_edge(number, target, label=move)
        if node["more"] and sampled is None:
            break
    return graph


def _has_room(graph: Any, parent: int, sampling: bool) -> bool:
    if not sampling:
        return len(graph) < _MOST_POSITIONS
    depth = len(graph.nodes[parent]["moves"]) + 1
    column = [node for node in graph.nodes.values() if len(node["moves"]) == depth]
    own = sum(node["parent"] == parent for node in column)
    return depth <= _SAMPLE_DEPTH and len(column) < _SAMPLE_COLUMN and own < _SAMPLE_MOVES


def _kind(node: dict[str, Any], over: bool) -> str:
    kind = "settled" if over else "" if node["moves"] else "start"
    return f"{kind} more" if node["more"] else kind
