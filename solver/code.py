"""Facts about the core that need no execution, worked out once for a program."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from rulelawyer.grammar import core
from rulelawyer.grammar.core import Array, Entry, Expr, Function, Program, Role, Site
from rulelawyer.grammar.walk import Footprint, Footprints, Node, nodes

Subject = Entry | Expr | Function | None

_CHOICES = Role.ARGUMENT, Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK
_NOT_QUIET = frozenset([*_CHOICES, Role.NEED, Role.CASCADE])


@dataclass(frozen=True, slots=True)
class Summary:
    node: object  # kept, so that its id stays its own
    calls: bool
    heavy: bool  # it raises events or makes choices
    assigned: tuple[str, ...]


class Code:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._footprints = Footprints(program)
        self._summaries: dict[int, Summary] = {}
        self._reach: dict[int, tuple[object, Footprint]] = {}
        self._quiet: dict[str, tuple[Array, ...] | None] = {}
        self._homes: dict[Site, list[Function | Entry]] = {}
        self._callers: dict[str, list[Function | Entry]] = {}
        self._indexed: set[int] = set()

    def summary(self, node: Node) -> Summary:
        found = self._summaries.get(id(node))
        if found is None:
            inside = list(nodes([node]))
            found = self._summaries[id(node)] = Summary(
                node,
                any(type(each) is core.Call for each in inside),
                any(type(each) in (core.Do, core.Choose) for each in inside),
                tuple(dict.fromkeys(each.name for each in inside if type(each) is core.Let)),
            )
        return found

    def footprint(self, of: Subject | Node) -> Footprint:
        """All that it may touch, with the limits of what it writes among the sites."""
        if id(of) not in self._reach:
            found = self._footprints.of(body_of(of))
            found.sites |= {array.limit for array in found.writes if array.limit}
            self._reach[id(of)] = of, found
        return self._reach[id(of)][1]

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

    def callers(self, function: Function) -> list[Function | Entry]:
        self._index()
        return self._callers.get(function.name, [])

    def _index(self) -> None:
        units: list[Function | Entry] = [*self.program.entries, *self.program.functions.values()]
        for unit in (unit for unit in units if id(unit) not in self._indexed):
            self._indexed.add(id(unit))
            inside = list(nodes(body_of(unit)))
            for site in {each.site for each in inside if hasattr(each, "site")}:
                self._homes.setdefault(site, []).append(unit)
            for name in {each.function for each in inside if type(each) is core.Call}:
                self._callers.setdefault(name, []).append(unit)


def body_of(subject: Subject | Node) -> list[Node]:
    if isinstance(subject, Entry):
        return [subject.enabled, *subject.offer, *subject.body]
    if isinstance(subject, Function):
        return [*subject.body, subject.result]
    return [] if subject is None else [subject]


def in_order(arrays: Iterable[Array]) -> tuple[Array, ...]:
    return tuple(sorted(arrays, key=lambda array: (array.space, array.offset, array.name)))
