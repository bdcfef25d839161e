"""The graph of what each rule reads and writes, from which the pairs worth trying are taken."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property

import networkx

from ...grammar import core, walk
from ...grammar.core import Array, Role, Site, Space
from ...grammar.model import Game

Pair = tuple[str, str]
ACTIVE = (Role.APPLIED, Role.DEFEATED)

_DIRECT = 3  # arrows: a rule raises an event, which raises another, which a second rule follows


class RuleGraph:
    """Nodes are declarations and, after a `.`, variables and zones. An arrow is influence."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rules = [name for name, rule in game.rules.items() if rule.kind == "rule"]
        self.writes: dict[str, set[Array]] = {}
        self.speaks_of: dict[str, dict[str, None]] = {}  # a rule's terms, events and actions
        self.sites: dict[str, list[Site]] = {}  # the marks and needs that show a rule at work
        self.need_reads: dict[Site, set[Array]] = {}
        self.passes: dict[core.Entry, list[Site]] = {}  # all that each kind of move may pass
        self.graph = networkx.DiGraph()
        self.graph.add_nodes_from(game.rules)
        self._walked: set[tuple[str, str]] = set()
        footprints = walk.Footprints(game.program)
        for entry in game.program.entries:
            code = (*entry.offer, *entry.body)
            self._walk(code, [entry.name])
            self.passes[entry] = sorted(footprints.of(code).sites, key=lambda site: site.id)
            for site in self.passes[entry]:
                self._note(site)
            for node in walk.nodes(entry.offer):
                if isinstance(node, core.Require):
                    self.need_reads[node.site] = footprints.of([node.condition]).reads
        self._add_reads()

    @cached_property
    def rivals(self) -> list[Pair]:
        """Rules that speak of the same term or event."""
        actions = {e.name for e in self.game.program.entries if e.kind == "action"}
        return [
            (one, other)
            for one, other in itertools.combinations(self.rules, 2)
            if (self.speaks_of.get(one, {}).keys() & self.speaks_of.get(other, {}).keys()) - actions
        ]

    @cached_property
    def neighbours(self) -> dict[str, set[str]]:
        """For each rule, its rivals and the rules that it bears on with no third between them."""
        near: dict[str, set[str]] = {name: set() for name in self.rules}
        for one, other in itertools.chain(self.rivals, self._feeding()):
            if one != other:
                near[one].add(other)
                near[other].add(one)
        return near

    def _feeding(self) -> Iterator[Pair]:
        rules = set(self.rules)
        for rule in self.rules:
            reached, front = {rule}, {rule}
            for _ in range(_DIRECT):
                front = {after for node in front for after in self.graph[node]} - reached
                reached |= front
                yield from ((rule, other) for other in front & rules)
                front -= rules

    def bears_on(self, some: Iterable[str], others: Iterable[str]) -> bool:
        """Whether any chain of influence leads from one of the first to one of the second."""
        targets = set(others)
        return any(
            name in targets or targets & networkx.descendants(self.graph, name) for name in some
        )

    def _note(self, site: Site) -> None:
        if site.role in (*ACTIVE, Role.NEED) and site.rules:
            rule = site.rules[0]
            self.speaks_of.setdefault(rule, {})[site.subject] = None
            if site not in self.sites.setdefault(rule, []):
                self.sites[rule].append(site)
            signature = self.game.signatures.get(site.subject)
            if signature and signature.kind != "term":
                self.graph.add_edge(site.subject, rule)
            if signature and (signature.kind == "term" or site.role is Role.NEED):
                self.graph.add_edge(rule, site.subject)
        elif site.role is Role.REPLACED:
            self.graph.add_edge(site.rules[1], site.subject)

    def _add_reads(self) -> None:
        game = self.game
        state = {each.name for each in game.variables} | set(game.zones)
        for name, rule in game.rules.items():
            for word in sorted(rule.mentions):
                if word in state:
                    self.graph.add_edge(f".{word}", name)
                elif word in game.signatures and game.signatures[word].kind == "term":
                    self.graph.add_edge(word, name)

    def _walk(self, code: Iterable[walk.Node], running: list[str]) -> None:
        """`running` holds the declarations whose statements are under way, the innermost last."""
        for node in code:
            if isinstance(node, core.Mark):
                site = node.site
                if site.role is Role.BEGIN:
                    running.append(site.rules[0])
                elif site.role is Role.END and len(running) > 1:
                    running.pop()
                elif site.role is Role.RAISED:
                    self.graph.add_edge(running[-1], site.subject)
                continue
            if isinstance(node, core.Store) and node.array.space is Space.POSITION:
                self.writes.setdefault(running[-1], set()).add(node.array)
                self.graph.add_edge(running[-1], f".{node.array.name}")
            elif isinstance(node, core.Do):
                called = node.call.function, running[-1]
                if called not in self._walked:
                    self._walked.add(called)
                    self._walk(self.game.program.functions[called[0]].body, running[-1:])
            elif isinstance(node, core.If | core.For | core.While):
                self._walk(walk.children(node), running)
