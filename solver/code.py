"""Facts about the core that need no execution, worked out once for a program."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from ..grammar import core
from ..grammar.core import Array, Block, Entry, Expr, Function, Role, Site, Space
from ..grammar.model import Game
from ..grammar.walk import Footprint, Footprints, Node, children, nodes
from .bounds import Bounds, is_passed_by_a_store
from .focus import mask

Subject = Entry | Expr | Function | None

_RECURSION = 1000  # what a call counts for inside itself
_CHOICES = Role.ARGUMENT, Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK
_NOT_QUIET = frozenset([*_CHOICES, Role.NEED, Role.CASCADE])


@dataclass(frozen=True, slots=True)
class Summary:
    node: object  # kept, so that its id stays its own
    calls: bool
    heavy: bool  # it raises events, makes choices or moves cards in slots
    assigned: tuple[str, ...]
    read: tuple[str, ...]
    piles: tuple[Array, ...]  # that it reads itself
    minds_path: bool  # it calls, or reads a pile at an index that the path may simplify


class Code:
    def __init__(self, game: Game, bounds: Bounds) -> None:
        self.program = program = game.program
        self.bounds = bounds
        self.piles = {zone.array for zone in game.zones.values() if zone.form == "pile"}
        self.slots = {zone.array for zone in game.zones.values()} - self.piles
        self._sites: dict[int, tuple[Node, int]] = {}
        self._sizes: dict[tuple[int, bool], tuple[Node, int]] = {}
        self._function_sites: dict[str, int] = {}
        self._ahead: dict[int, tuple[Block, list[int]]] = {}
        self._footprints = Footprints(program)
        self._summaries: dict[int, Summary] = {}
        self._reach: dict[int, tuple[object, Footprint]] = {}
        self._quiet: dict[str, tuple[Array, ...] | None] = {}
        self._homes: dict[Site, list[Function | Entry]] = {}
        self._maps: dict[int, bool] = {}
        self._indexed: set[int] = set()

    def summary(self, node: Node) -> Summary:
        found = self._summaries.get(id(node))
        if found is None:
            inside = list(nodes([node]))
            calls = any(type(each) is core.Call for each in inside)
            piles = in_order(
                {each.array for each in inside if type(each) is core.Load} & self.piles
            )
            found = self._summaries[id(node)] = Summary(
                node,
                calls,
                any(map(self._is_heavy, inside)),
                tuple(dict.fromkeys(name for each in inside for name in _sets(each))),
                tuple(dict.fromkeys(each.name for each in inside if type(each) is core.Local)),
                piles,
                calls or bool(piles),
            )
        return found

    def _is_heavy(self, node: Node) -> bool:
        moves = type(node) is core.Store and node.array in self.slots
        return moves or type(node) in (core.Do, core.Choose)

    def footprint(self, of: Subject | Node) -> Footprint:
        """All that it may touch, with the limits of what it writes among the sites."""
        if id(of) not in self._reach:
            found = self._footprints.of(body_of(of))
            limits = (array.limit for array in found.writes if array.limit)
            found.sites.update(filter(is_passed_by_a_store, limits))
            self._reach[id(of)] = of, found
        return self._reach[id(of)][1]

    def sites(self, node: Node) -> int:
        """Those that it may pass, as a mask."""
        if id(node) not in self._sites:
            found = 1 << node.site.id if hasattr(node, "site") else 0
            if type(node) is core.Call:
                found = self.sites_of(self.program.functions[node.function])
            for child in children(node):
                found |= self.sites(child)
            self._sites[id(node)] = node, found
        return self._sites[id(node)][1]

    def size(self, node: Node, kinds: bool = True) -> int:
        """Roughly how many nodes executing it visits; without `kinds`, if piles hold but few."""
        if (key := (id(node), kinds)) not in self._sizes:
            self._sizes[key] = node, _RECURSION
            inside = children(node)
            if type(node) is core.Call:
                inside = (*inside, *body_of(self.program.functions[node.function]))
            size = 1 + sum([self.size(child, kinds) for child in inside])
            if type(node) is core.For and type(node.count) is core.Const:
                laps = node.count.value
                size *= laps if kinds and self.summary(node).piles else min(4, laps)
            self._sizes[key] = node, size
        return self._sizes[key][1]

    def most_taken(self, node: Node, pile: Array, calls: tuple[str, ...] = ()) -> float:
        """How many cards it can take from the pile, which may be infinite."""
        if pile not in self.footprint(node).writes:
            return 0
        match node:
            case core.Store(_, index, core.Binary("+", old, core.Const(by))) if old == core.Load(
                pile, index
            ):
                return max(0, -by)
            case core.If(_, then, otherwise):
                return max(
                    sum(self.most_taken(s, pile, calls) for s in side) for side in (then, otherwise)
                )
            case core.For(_, core.Const(laps), body) if laps > 0:
                return laps * sum(self.most_taken(step, pile, calls) for step in body)
            case core.Do(core.Call(name)) if name not in calls:
                body = self.program.functions[name].body
                return sum(self.most_taken(step, pile, (*calls, name)) for step in body)
            case _:
                return math.inf

    def is_a_map(self, loop: core.For) -> bool:
        """Whether each lap changes only its own cells of scratch arrays, and reads no other's."""
        if id(loop) not in self._maps:
            own, written = core.Local(loop.variable), self.footprint(loop).writes
            self._maps[id(loop)] = all(array.space is Space.SCRATCH for array in written) and all(
                node.array not in written or node.index == own
                if isinstance(node, core.Load | core.Store)
                else not isinstance(node, core.Statement | core.Call) or isinstance(node, core.If)
                for node in nodes(loop.body)
            )
        return self._maps[id(loop)]

    def weight(self, subject: Subject) -> int:
        return 1 + sum(self.size(node, kinds=False) for node in body_of(subject))

    def sites_of(self, function: Function) -> int:
        if function.name not in self._function_sites:
            self._function_sites[function.name] = mask(self.footprint(function).sites)
        return self._function_sites[function.name]

    def ahead(self, block: Block) -> list[int]:
        """The sites from each statement on, and then none."""
        if id(block) not in self._ahead:
            masks = accumulate(map(self.sites, reversed(block)), operator.or_, initial=0)
            self._ahead[id(block)] = block, list(masks)[::-1]
        return self._ahead[id(block)][1]

    def quiet_reads(self, function: Function) -> tuple[Array, ...] | None:
        """What it reads, if that alone decides its value and its marks."""
        if function.name not in self._quiet:
            touched = self.footprint(function)
            quiet = not touched.writes and not any(s.role in _NOT_QUIET for s in touched.sites)
            self._quiet[function.name] = in_order(touched.reads) if quiet else None
        return self._quiet[function.name]

    def homes(self, site: Site) -> list[Function | Entry]:
        """The functions and entries that hold the site themselves."""
        self._index()
        return self._homes.get(site, [])

    def _index(self) -> None:
        units: list[Function | Entry] = [*self.program.entries, *self.program.functions.values()]
        for unit in (unit for unit in units if id(unit) not in self._indexed):
            self._indexed.add(id(unit))
            inside = list(nodes(body_of(unit)))
            for site in {each.site for each in inside if hasattr(each, "site")}:
                self._homes.setdefault(site, []).append(unit)


def _sets(node: Node) -> list[str]:
    if isinstance(node, core.Choose | core.For):
        return [node.variable]
    return [node.name] if isinstance(node, core.Let) else []


def body_of(subject: Subject | Node) -> list[Node]:
    if isinstance(subject, Entry):
        return [subject.enabled, *subject.offer, *subject.body]
    if isinstance(subject, Function):
        return [*subject.body, subject.result]
    return [] if subject is None else [subject]


def in_order(arrays: Iterable[Array]) -> tuple[Array, ...]:
    return tuple(sorted(arrays, key=lambda array: (array.space, array.offset, array.name)))
