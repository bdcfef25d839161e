"""Which names must follow their card, because it may have moved by the time they are used.

Following costs time in every engine, so it is done only for the names that this finds.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ..types import CARD
from . import expressions as e
from . import statements as s
from .base import Name, Node
from .definitions import Clause, Definition, Trigger, Watcher
from .whole import Tree

Zones = frozenset[str]
Moves = frozenset[tuple[str, str]]
# For each name in scope, the zones about which it would give a stale answer.
_Stale = dict[Name, Zones]
_ASKING = (e.Member, e.Compare, e.Binder, e.Read, e.ZoneOf, e.Call, e.Could)


class Following:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._effects = tree, tree.effects
        self._everywhere = frozenset(tree.zones)
        self._piles = {name for name, zone in tree.zones.items() if zone.form == "pile"}
        self._aliases: dict[Name, Name] = {}
        self._reached: dict[Name, set[str]] = defaultdict(set)
        self._concerns: dict[Name, Zones] = defaultdict(frozenset)  # the zones that its uses ask of
        self._followed: set[Name] = set()
        self._cause = Name("cause", "local", type=CARD)
        self._watching = self._effects(*tree.nodes(Watcher)).moves
        self._own_moves: dict[Node, Moves] = {}
        self._own_reads: dict[Node, list[Node]] = {}
        items = [each for each in tree.definitions.values() if each.said or each.nodes]
        known = None
        while known != (known := {name: zones for name, zones in self._concerns.items() if zones}):
            for item in items:
                self._definition(item)

    def reach(self, name: Name) -> Zones:
        """Where its card may go, if the name must follow it there."""
        return frozenset(self._reached[name]) if name in self._followed else frozenset()

    def is_concerned(self, name: Name) -> bool:
        """Whether a parameter needs to be told where its card is now."""
        return bool(self._concerns.get(name))

    @property
    def names(self) -> set[Name]:
        return self._followed

    def _definition(self, item: Definition) -> None:
        stale = self._bound({}, *item.parameters)
        triggers = [each for each in item.said if isinstance(each, Trigger)]
        for timing in ("before", "instead", "after") if triggers else ("instead",):
            due = [each for each in triggers if each.timing == timing]
            for trigger in due:
                others = [step for each in due if each is not trigger for step in each.body]
                moves = self._moves(others if stale and timing != "instead" else ())
                self._clause(trigger, self._moved(stale, moves))
            if timing == "instead":
                stale = self._block(item.body, stale)
            elif stale:
                stale = self._moved(stale, self._moves(step for each in due for step in each.body))
        for clause in item.said:
            if not isinstance(clause, Trigger):
                after = getattr(clause, "timing", "") == "after"
                self._clause(clause, stale if after else self._bound({}, *item.parameters))
        for clause in item.clauses:
            if not clause.pattern:
                self._clause(clause, {})
        for binder in item.binders:
            self._read(binder, {})

    def _clause(self, clause: Clause, stale: _Stale) -> None:
        slots = clause.pattern.slots if clause.pattern else ()
        parameters = clause.pattern.subject.parameters if clause.pattern else ()
        for slot, parameter in zip(slots, parameters, strict=False):
            if slot.name:
                self._aliases[slot.name] = parameter
            elif slot.equals and slot.equals.type.form == "card":
                self._concern(parameter, self._effects.zones(slot.equals), stale)
        binders = [each for each in (clause.bearer, *clause.each) if each]
        self._step(clause, self._bound(stale, *(each.name for each in binders)))

    def _bound(self, stale: _Stale, *names: Name) -> _Stale:
        return stale | {name: frozenset() for name in names if name.type.form == "card"}

    def _moves(self, steps: Iterable[Node]) -> Moves:
        found: Moves = frozenset()
        for step in steps:
            if step not in self._own_moves:
                effects = self._effects(step)
                self._own_moves[step] = effects.moves | (
                    self._watching if effects.raises else set()
                )
            found |= self._own_moves[step]
        return found

    def _moved(self, stale: _Stale, moves: Moves) -> _Stale:
        """A pile cannot tell that a card has left it, so then the pile itself is in doubt."""
        found = {}
        for name, zones in stale.items():
            while moves:
                here = self._effects.zones(name) | zones
                more = {to for source, to in moves if source in here and to}
                more |= {source for source, _ in moves if source in here and source in self._piles}
                if more <= zones:
                    break
                zones |= more
            found[name] = zones
            self._reached[name] |= zones
        return found

    def _concern(self, name: Name, zones: Zones, stale: _Stale) -> None:
        while name in self._aliases:
            name = self._aliases[name]
        self._concerns[name] |= zones
        if stale.get(name, frozenset()) & zones:
            self._followed.add(name)

    def _use(self, node: Node | None, zones: Zones, stale: _Stale) -> None:
        if isinstance(node, e.Local | e.Cause) and node.type.form == "card":
            self._concern(node.name if isinstance(node, e.Local) else self._cause, zones, stale)

    def _pass(self, arguments: Iterable[Node], to: Iterable[Name], stale: _Stale) -> None:
        for argument, parameter in zip(arguments, to, strict=False):
            self._use(argument, self._concerns[parameter], stale)

    def _read(self, root: Node, stale: _Stale) -> None:
        if root not in self._own_reads:
            self._own_reads[root] = [node for node in root.walk() if isinstance(node, _ASKING)]
        for node in self._own_reads[root]:
            match node:
                case e.Member():
                    self._use(node.sought, self._effects.zones(node.domain), stale)
                case e.Compare() if not isinstance(node.right, e.Constant):
                    for one, other in ((node.left, node.right), (node.right, node.left)):
                        if one.type.form == other.type.form == "card":
                            self._use(one, self._anywhere_like(other, stale), stale)
                case e.Binder(other=e.Local()):
                    self._use(node.other, self._effects.zones(node.domain), stale)
                case (
                    e.Read(owner=e.Local() as card, variable=held)
                    | e.ZoneOf(owner=e.Local() as card, zone=held)
                ):
                    fields = self._tree.holding(held.name)
                    if card.type.form == "card" and self._effects.zones(card) - fields:
                        self._use(card, fields, stale)
                case e.Call(term=symbol) | e.Could(action=symbol):
                    self._pass(
                        node.arguments, self._tree.definitions[symbol.name].parameters, stale
                    )

    def _anywhere_like(self, card: Node, stale: _Stale) -> Zones:
        name = self._aliases.get(card.name, card.name) if isinstance(card, e.Local) else None
        return self._effects.zones(card) | (stale.get(name, frozenset()) if name else frozenset())

    def _block(self, steps: Iterable[Node], stale: _Stale) -> _Stale:
        inner = stale
        for step in steps:
            inner = self._step(step, inner)
        return {name: inner[name] for name in stale}

    def _step(self, node: Node, stale: _Stale) -> _Stale:
        for part in node.children():
            if not isinstance(part, s.Statement | s.Option):
                self._read(part, stale)
        match node:
            case s.Let(value=e.Local(name=name)):
                self._aliases[node.name] = name
            case s.Let():
                return self._bound(stale, node.name)
            case s.Assign():
                self._written(node, stale)
            case s.Raise() | s.Perform() | s.Resolve():
                return self._called(node, stale)
            case s.ForEach() | s.Repeat() | s.While() | s.AnyOrder():
                names = [node.binder.name] if isinstance(node, s.ForEach) else []
                steps = [each for each in node.children() if isinstance(each, s.Statement)]
                for _ in range(2):
                    stale = self._branches([steps], stale, *names)
                    if isinstance(node, s.While):
                        self._read(node.condition, stale)
                return stale
            case s.Move() | s.Remove() | s.Give():
                self._use(node.card, self._everywhere, stale)
        stale = self._moved(stale, self._effects.moves_of(node)) if stale else stale
        named = getattr(getattr(node, "binder", node), "name", None)
        return self._branches(node.blocks(), stale, *([named] if named else []))

    def _branches(self, blocks: Iterable[Iterable[Node]], stale: _Stale, *names: Name) -> _Stale:
        ends = [self._block(steps, self._bound(stale, *names)) for steps in blocks if steps]
        return {name: zones.union(*(end[name] for end in ends)) for name, zones in stale.items()}

    def _written(self, node: s.Assign, stale: _Stale) -> None:
        if isinstance(node.target, e.Read):
            self._use(node.target.owner, self._tree.holding(node.target.variable.name), stale)
            self._use(node.value, self._everywhere, stale)

    def _called(self, node: s.Raise | s.Perform | s.Resolve, stale: _Stale) -> _Stale:
        items = self._tree.definitions
        if isinstance(node, s.Resolve):
            for name in self._effects(node, deep=False).phrases:
                self._pass([node.this], items[name].parameters, stale)
        else:
            called = node.event if isinstance(node, s.Raise) else node.action
            self._pass(node.arguments, items[called.name].parameters, stale)
        after = self._moved(stale, self._moves([node])) if stale else stale
        cause = node.this if isinstance(node, s.Resolve) else getattr(node, "cause", None)
        self._use(cause, self._concerns[self._cause], after)
        return after
