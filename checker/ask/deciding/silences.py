"""How far a skipped step reaches: into all that later rules make of what it would change."""

from __future__ import annotations

from collections.abc import Iterable

from ....grammar import tree as t
from ....grammar.core import Array, Role, Site
from ....grammar.model import Game
from ..situating.scene import Scene
from .lines import Line
from .narration import traced

_TELLING = (Role.BEGIN, Role.FAILED)  # that a rule ran, or was tested


def left_open_by(scene: Scene, line: Line, gap: Site) -> tuple[set[Array], set[str]]:
    """What the step would have changed or raised, and the variables and events that follow."""
    game, flow = scene.game, scene.runtime.flow
    skipped = game.tree.effects(*[gap.node] if gap.node else [])
    notes = [
        note for before, step in line.moves() for note in traced(scene, before.position, step).notes
    ]
    first = next((n for n, note in enumerate(notes) if note.site is gap), len(notes))
    # The rule that skipped it goes on, and so do those that it is within.
    ran = (
        site for site, _, _ in notes[first:] if site.role in (*_TELLING, Role.END) or site is gap
    )
    spread = _Spread(game, {*skipped.writes, *skipped.raises})
    for rule in (rule for site in ran for rule in site.rules[:1] if rule in game.tree.definitions):
        spread.through(game.tree.definitions[rule].nodes)
    spread.through(game.tree.nodes(t.Watcher))
    return flow.changed_by(skipped) | flow.arrays(spread.names), spread.names


class _Spread:
    def __init__(self, game: Game, names: set[str]) -> None:
        self._effects, self.names = game.tree.effects, names
        self._locals: set[t.Name] = set()

    def through(self, nodes: Iterable[t.Node]) -> None:
        for node in (inner for each in nodes for inner in each.walk()):
            if any(map(self._is_open, _deciding(node))):
                effects = self._effects(node)
                # Zones are not told apart by owner or card, so all would soon be open.
                self.names |= effects.sets | effects.adds | effects.spends | effects.raises
                self._locals |= {node.name} if isinstance(node, t.Let) else set()

    def _is_open(self, node: t.Node | None) -> bool:
        if node is None:
            return False
        own = any(each.name in self._locals for each in node.find(t.Local))
        return own or not self.names.isdisjoint(self._effects(node).reads)


def _deciding(node: t.Node) -> Iterable[t.Node | None]:
    """The parts of a step or clause that decide what it does."""
    match node:
        case t.Assign() | t.Let():
            return [node.value]
        case t.If() | t.While() | t.Watcher():
            return [node.condition]
        case t.Trigger() | t.Option():
            return [node.when]
        case t.Repeat():
            return [node.times]
        case t.ForEach() | t.MoveEvery() | t.Choose():
            return [node.binder]
        case t.Raise():
            return node.arguments
    return ()
