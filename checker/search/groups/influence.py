"""The graph of what each declaration reads, writes and raises."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

import networkx

from ....grammar import core, walk
from ....grammar.core import Array, Role, Site, Space
from ....grammar.model import Game

AT_WORK = (Role.APPLIED, Role.DEFEATED)


class Influence:
    """Nodes are declarations, arrays of state, each action's needs, and each phase's moves.

    An arrow says that one may bear on the other. None is ever left out, so two things with no
    descendant in common cannot jointly affect anything.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.graph: networkx.DiGraph[Hashable] = networkx.DiGraph()
        self.graph.add_nodes_from(game.rules)
        self.sites: dict[str, list[Site]] = {}  # the marks and needs that show a rule at work
        self._walked: set[tuple[str, Hashable]] = set()
        for entry in game.program.entries:
            needs, signature = ("needs", entry.name), game.signatures.get(entry.name)
            self.graph.add_edge(needs, entry.name)
            # A rule that refuses one move and a rule that refuses another meet in what is left.
            for phase in (signature.phases if signature else ()) or ("",):
                self.graph.add_edge(needs, ("moves", phase))
            self._walk((entry.enabled, *entry.offer), [needs])
            self._walk(entry.body, [entry.name])
        # The core tests a rule's condition before the rule begins, and so in another's name.
        state: list[tuple[str, Hashable]] = [(each.name, each.array) for each in game.variables]
        state += [(name, zone.array) for name, zone in game.zones.items()]
        state += [(name, name) for name, each in game.signatures.items() if each.kind == "term"]
        for rule in (each for each in game.rules.values() if each.kind == "rule"):
            own = {site.subject for site in self.sites.get(rule.name, ())}
            read = (node for name, node in state if name in rule.mentions - own)
            self.graph.add_edges_from((node, rule.name) for node in read)

    def reach(self, names: Iterable[str], most: int | None = None) -> dict[Hashable, int]:
        """All that these declarations bear on, by the number of arrows to it."""
        layers = networkx.bfs_layers(self.graph, sorted(set(names)))
        steps = range(len(self.graph) if most is None else most + 1)
        return {node: n for n, layer in zip(steps, layers, strict=False) for node in layer}

    def apart(self, some: Iterable[str], others: Iterable[str]) -> bool:
        return self.reach(some).keys().isdisjoint(self.reach(others))

    def writes(self, name: str) -> set[Array]:
        return {node for node in self.graph[name] if isinstance(node, Array)}

    def _walk(self, code: Iterable[walk.Node], running: list[Hashable]) -> None:
        """`running` holds the declarations whose statements are under way, the innermost last."""
        for node in code:
            parts = walk.children(node)
            match node:
                case core.Mark():
                    self._mark(node.site, running)
                    continue
                case core.Require():
                    self._note(node.site, running[-1])
                case core.Load() if node.array.space is Space.POSITION:
                    self.graph.add_edge(node.array, running[-1])
                case core.Store() if node.array.space is Space.POSITION:
                    self.graph.add_edge(running[-1], node.array)
                    parts = (node.index, _added(node))
                case core.Call() if (node.function, running[-1]) not in self._walked:
                    self._walked.add((node.function, running[-1]))
                    function = self.game.program.functions[node.function]
                    self._walk((*function.body, function.result), running[-1:])
            self._walk(parts, running)

    def _mark(self, site: Site, running: list[Hashable]) -> None:
        signature = self.game.signatures.get(site.subject)
        if site.role is Role.BEGIN:
            self.graph.add_edge(running[-1], site.rules[0])
            running.append(site.rules[0])
        elif site.role is Role.END and len(running) > 1:
            running.pop()
        elif site.role is Role.RAISED:
            self.graph.add_edge(running[-1], site.subject)
        elif site.role is Role.REPLACED:
            self.graph.add_edge(site.rules[1], site.subject)
        elif site.role is Role.READING:
            self.graph.add_edge(site.subject, running[-1])
        elif signature and signature.kind == "term":
            self.graph.add_edge(site.subject, running[-1])
            if site.role in AT_WORK:
                self._note(site, site.subject)
        elif site.role in AT_WORK:
            self._note(site, site.rules[0])
            self.graph.add_edge(site.subject, site.rules[0])

    def _note(self, site: Site, affected: Hashable) -> None:
        for rule in site.rules[:1]:
            self.graph.add_edge(rule, affected)
            if site not in self.sites.setdefault(rule, []):
                self.sites[rule].append(site)


def _added(store: core.Store) -> core.Expr:
    """What `x += e` rests on is `e`: the old value of `x` flows into `x` alone."""
    value = store.value
    if isinstance(value, core.Binary) and value.left == core.Load(store.array, store.index):
        return value.right
    return value
