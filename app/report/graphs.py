"""The report's two graphs: which rules override which, and the first positions of play."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import networkx

from ...checker.engine.interpreter import Step
from ...checker.explain import Narrator, spaced
from ...checker.positions import Notation
from ...checker.search import search
from ...grammar.core import Position
from ...grammar.model import Game
from ..text import counted
from .drawing import Drawing, draw
from .frames import Frames

_MOST_POSITIONS = 80
_MOST_MOVES = 2000
_SAMPLE_PLAYS, _SAMPLE_DEPTH = 6, 10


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
        said = "; ".join(
            f"{spaced(winner)} overrides {spaced(loser)}" for winner, loser in part.edges
        )
        drawings.append(replace(drawing, said=said))
    return drawings


def state_graph(game: Game, frames: Frames, seed: int) -> States:
    """All of a game that is small enough to draw, and otherwise a sample of how it opens."""
    notation = Notation(game)
    start = notation.interpreter.start(notation.start())
    space = search(game, [start], limit=_MOST_POSITIONS, most_moves=_MOST_MOVES)
    moves: Iterator[tuple[Position, Step]]
    if space.complete:
        about = f"All {counted(space.positions, 'position')} of the game, and their moves."
        positions = map(space.position, range(space.positions))
        moves = ((p, step) for p in positions for step in notation.interpreter.successors(p))
    else:
        about = "A sample of the opening: a few random plays from one deal."
        moves = _random_openings(notation, start, random.Random(seed))
    if game.ambiguities or any(len(each.choices) > 1 for each in game.settings.values()):
        about += " Settings and readings that were not given have their default, or first, values."
    narrator, graph, numbers = Narrator(notation), networkx.DiGraph(), {start: 0}
    graph.add_node(0)
    for before, step in moves:
        if step.position is not None:
            after = numbers.setdefault(step.position, len(numbers))
            graph.add_edge(numbers[before], after, label=narrator.action(before, step))
    paths = networkx.single_source_shortest_path(graph, 0)
    tables = [frames.table(notation, position) for position in numbers]
    over = game.variable("over").array.offset
    columns = list(networkx.bfs_layers(graph, 0))
    kinds, data = [], []
    for position, number in numbers.items():
        path = paths[number]
        kind = "settled" if position[over] else "" if number else "start"
        kinds.append(kind + " more" * (not space.complete and not position[over]))
        way = "; ".join(graph.edges[each]["label"] for each in itertools.pairwise(path))
        data.append((way, tables[number], tables[path[-2:][0]]))
    drawing = draw(graph, columns, lambda _: 28, 28, max(52, 1000 // len(columns) - 28))
    return States(about, drawing, kinds, data)


def _random_openings(
    notation: Notation, start: Position, rng: random.Random
) -> Iterator[tuple[Position, Step]]:
    deal = notation.interpreter.random_move(start, rng)
    if deal and deal.entry.kind == "setup" and deal.position:
        yield start, deal
        start = deal.position
    for _ in range(_SAMPLE_PLAYS):
        position = start
        for _ in range(_SAMPLE_DEPTH):
            step = notation.interpreter.random_move(position, rng)
            if step is None or step.position is None:
                break
            yield position, step
            position = step.position
