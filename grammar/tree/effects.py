"""What a piece of the rules reads and changes. Every analysis of rules starts here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

from . import expressions as e
from . import statements as s
from .base import Area, Name, Node
from .definitions import Claim, Definition, Needs, Skip, Trigger

NOWHERE = ""  # where a card that is made comes from, and one that is removed goes

_CONTROLLED = {"wins": ("won", "over"), "loses": ("out", "over"), "end game": ("over",)}


@dataclass(frozen=True, slots=True)
class Effects:
    """What may happen, by name. Whose variable or zone it is, is not told apart."""

    reads: frozenset[str] = frozenset()  # variables, zones, settings, ambiguities, `me`, `cause`
    columns: frozenset[str] = frozenset()  # that it reads
    values: frozenset[str] = frozenset()  # the enums' values and the cards that it names
    terms: frozenset[str] = frozenset()
    asks: frozenset[str] = frozenset()  # the actions whose needs it tests
    sets: frozenset[str] = frozenset()
    adds: frozenset[str] = frozenset()
    spends: frozenset[str] = frozenset()  # by `x -= e`, `x = x - e` or `x = max(0, x - e)`
    moves: frozenset[tuple[str, str]] = frozenset()  # of cards, from zone to zone
    raises: frozenset[str] = frozenset()  # events, and the actions that it performs
    phrases: frozenset[str] = frozenset()  # of the abilities that it resolves
    grants: frozenset[str] = frozenset()
    chooses: frozenset[str] = frozenset()  # `player`, `referee`, `someone`, `chance`
    controls: frozenset[str] = frozenset()  # each `Control.word`, and `wait`, `cancel`, `reveal`

    @property
    def writes(self) -> frozenset[str]:
        """The variables and zones that it may change."""
        zones = {zone for move in self.moves for zone in move} - {NOWHERE}
        return self.sets | self.adds | self.spends | zones

    def __or__(self, other: Effects) -> Effects:
        return joined([self, other])


_PARTS = [each.name for each in fields(Effects)]


def joined(effects: Iterable[Effects]) -> Effects:
    effects = list(effects)
    if len(effects) == 1:
        return effects[0]
    return Effects(*(frozenset().union(*(getattr(e, part) for e in effects)) for part in _PARTS))


class Analysis:
    """Each node's effects are worked out once."""

    def __init__(
        self,
        definitions: Mapping[str, Definition],
        zones: Mapping[str, Area],
        phrases: Mapping[str, frozenset[str]],
    ) -> None:
        self._definitions, self._zones = definitions, zones
        self._phrases = phrases  # that the cards have in each column
        self._own: dict[object, Effects] = {}
        self._homes: dict[Node | Name, frozenset[str]] = {}
        self._deep: dict[object, Effects] = {}

    def __call__(self, *what: Node | Definition, deep: bool = True) -> Effects:
        """A term, event, action or phase stands for all that any rule says of it, bar claims; a
        phrase for its statements; any other definition for what is written in it.
        `deep` follows the terms, events, triggers and
        abilities that they lead to, but not `whenever`, nor what the end of a turn brings."""
        found = [self._through(each) if deep else self._of(each) for each in what]
        return joined(found)

    def _of(self, what: Node | Definition | tuple[Definition]) -> Effects:
        """A tuple is an action, for its needs alone."""
        if what not in self._own:
            found: dict[str, set[Any]] = defaultdict(set)
            for root in _roots(what):
                for part, name in self._within(root):
                    found[part].add(name)
            self._own[what] = Effects(**{part: frozenset(names) for part, names in found.items()})
        return self._own[what]

    def _through(self, what: Node | Definition) -> Effects:
        if what not in self._deep:
            seen: dict[Any, Effects] = {}
            waiting: list[Any] = [what]
            while waiting:
                if (each := waiting.pop()) not in seen:
                    own = seen[each] = self._of(each)
                    waiting += [self._definitions[n] for n in own.terms | own.raises | own.phrases]
                    waiting += [(self._definitions[name],) for name in own.asks]
            self._deep[what] = joined(seen.values())
        return self._deep[what]

    def moves_of(self, node: Node) -> frozenset[tuple[str, str]]:
        """Those of one statement, without the statements under it."""
        sources: Iterable[str] = [NOWHERE]
        match node:
            case s.Give():
                fields = (n for n in self.zones(node.card) if self._zones[n].form == "field")
                return frozenset((name, name) for name in fields)
            case s.Remove():
                return frozenset((source, NOWHERE) for source in self.zones(node.card))
            case s.Move():
                sources = self.zones(node.card)
            case s.MoveEvery():
                sources = self.zones(node.binder.domain)
            case s.Create() | s.Fill():
                pass
            case _:
                return frozenset()
        return frozenset((source, to) for source in sources for to in self.zones(node.to))

    def zones(self, node: Node | Name) -> frozenset[str]:
        """Where a card, or a domain's cards, may be when it is named; or which zone is meant."""
        if node not in self._homes:
            self._homes[node] = self._find_zones(node)
        return self._homes[node]

    def _find_zones(self, node: Node | Name) -> frozenset[str]:
        found: set[str] = set()
        seen: set[object] = set()
        waiting: list[Node | Name] = [node]
        while waiting:
            if (each := waiting.pop()) not in seen:
                seen.add(each)
                names, more = self._sources(each)
                found.update(names)
                waiting += more
        return frozenset(found)

    def _sources(self, node: Node | Name) -> tuple[Iterable[str], Iterable[Node | Name]]:
        match node:
            case e.ZoneOf() | e.Across():
                return [node.zone.name], ()
            case e.Bearers():
                return [zone.name for zone in node.zones], ()
            case e.Read() if node.variable.points_into:
                return [node.variable.points_into], ()
            case e.Property(name="host"):
                return [z.holder.name for z in self._zones.values() if z.holder.form == "card"], ()
            case Name():
                return () if node.origins else self._zones, node.origins
            case e.Local():
                return (), [node.name]
            case e.Quantified():
                return (), [node.binder.domain]
            case e.Call():
                term = self._definitions[node.term.name]
                return (), [each for clause in term.said for each in clause.children()[1:]]
            case e.Conditional():
                return (), [node.then, node.otherwise]
            case e.Within() | e.Single() | e.Several() | e.Top():
                return (), node.children()
            case e.Constant() if node.value:
                return [name for name, zone in self._zones.items() if zone.form == "field"], ()
            case e.FirstCopy() if node.within.type.form == "cards":
                return (), [node.within]
            case e.FirstCopy() | e.Cause():
                return self._zones, ()
        return (), ()

    def _within(self, root: Node) -> Iterator[tuple[str, object]]:
        """A variable that is only set, or a zone that only gets cards, is not read."""
        waiting, unread = [root], set[Node]()
        while waiting:
            node = waiting.pop()
            waiting += node.children()
            if isinstance(node, s.Assign):
                unread.add(node.target)
            elif isinstance(node, s.Move | s.MoveEvery | s.Create | s.Fill):
                unread.add(node.to)
            if node not in unread:
                yield from self._read(node) if isinstance(node, e.Expression | e.Domain) else ()
                yield from self._done(node)

    def _read(self, node: Node) -> Iterator[tuple[str, object]]:
        match node:
            case e.Read():
                yield "reads", node.variable.name
            case e.ZoneOf() | e.Across():
                yield "reads", node.zone.name
            case e.Me() | e.Cause():
                yield "reads", type(node).__name__.lower()
            case e.Reading():
                yield "reads", node.ambiguity.name
            case e.Printed():
                yield "columns", node.column.name
                yield from [("reads", node.column.lost.name)] if node.column.lost else ()
            case e.Bearers():
                yield from (("reads", zone.name) for zone in node.zones)
            case e.Has():
                lost = getattr(node.attribute, "lost", None)
                yield from [("reads", lost.name)] if lost else ()
                yield "columns" if node.attribute.kind == "column" else "reads", node.attribute.name
            case e.Constant() if node.symbol and node.symbol.kind != "seat":
                yield "reads" if node.symbol.kind == "setting" else "values", node.symbol.name
            case e.Call():
                yield "terms", node.term.name
            case e.Could():
                yield "asks", node.action.name
            case e.Opponents():
                yield from (("terms", "opposes"), ("reads", "out"))
            case e.Function(name="next" | "previous"):
                yield "reads", "out"
        if isinstance(node, e.FirstCopy | e.Constant) and node.type.form == "card":
            yield from (("reads", zone) for zone in self.zones(node))

    def _done(self, node: Node) -> Iterator[tuple[str, object]]:
        match node:
            case s.Assign(target=e.Read()):
                yield direction(node), node.target.variable.name  # type: ignore[union-attr]
            case s.Move() | s.MoveEvery() | s.Remove() | s.Create() | s.Fill() | s.Give():
                yield from (("moves", move) for move in self.moves_of(node))
            case s.Shuffle():
                yield from (("sets", zone) for zone in self.zones(node.pile))
            case s.Take():
                shuffled = any(self._zones[zone].shuffled for zone in self.zones(node.zone))
                yield from [("chooses", "chance")] * shuffled
            case s.Chooser():
                yield "chooses", node.role
            case s.Raise():
                yield "raises", node.event.name
            case s.Perform():
                yield from (("raises", node.action.name), ("asks", node.action.name))
            case s.Resolve():
                column = node.ability.column.name if isinstance(node.ability, e.Printed) else ""
                yield from (("phrases", name) for name in self._phrases[column])
            case s.Grant():
                yield "grants", node.rule.name
            case s.Control():
                yield "controls", node.word
                yield from (("sets", name) for name in _CONTROLLED.get(node.word, ()))
            case s.Wait() | s.Cancel() | s.Reveal():
                yield "controls", type(node).__name__.lower()
            case Skip():
                yield "controls", "end phase"
            case Trigger(granted=True):
                yield "reads", node.rule.name


def _roots(what: Node | Definition | tuple[Definition]) -> list[Node]:
    if isinstance(what, Node):
        return [what]
    if isinstance(what, tuple):
        return [*what[0].binders, *what[0].about(Needs)]
    if what.kind == "phrase":
        return list(what.body)
    if what.kind not in ("term", "event", "action", "phase"):
        return what.nodes
    said = [clause for clause in what.said if not isinstance(clause, Claim)]
    return [*what.binders, *what.by, *said, *what.body]


def direction(step: s.Assign) -> str:
    """`sets`, `adds` or `spends`, whether it is written with `+=` and `-=` or spelt out."""
    value = step.value
    if step.sign != "=":
        return "adds" if step.sign == "+=" else "spends"
    options = value.arguments if isinstance(value, e.Function) else (value,)
    for each in options:
        if isinstance(each, e.Arithmetic) and each.left and each.left.text == step.target.text:
            return {"+": "adds", "-": "spends"}.get(each.sign, "sets")
    return "sets"
