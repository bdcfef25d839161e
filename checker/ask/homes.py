"""The zones that some rule can put a card in.

The rules are run on sets of kinds in place of cards, until no zone gains another. A condition
narrows a set only by what is printed on the cards, so this errs on the side of too many.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping

from ...grammar import tree as t
from ...grammar.model import Card, Game
from ..positions.table import DECKLIST
from .printed import value_of

Kinds = frozenset[int]
_Names = Mapping[t.Name, Kinds]

_CARDS = ("card", "kind", "cards")


def homes(game: Game, card: str) -> list[str]:
    kind = next(each.kind for each in game.cards if each.name == card)
    return [zone for zone, kinds in homes_of(game).items() if kind in kinds]


@functools.lru_cache(maxsize=32)
def homes_of(game: Game) -> dict[str, Kinds]:
    """The kinds that each zone may come to hold."""
    return _Spread(game).settled()


def phrases_of(game: Game, card: Card) -> list[t.Use]:
    """Those of its abilities, and of the abilities within them."""
    columns = (each for each in game.tree.columns.values() if each.type.form == "ability")
    uses = [use for column in columns for use in game.tree.abilities[column.cells[card.kind][0]]]
    for use in uses:
        for blank in use.phrase.parameters if use.phrase else ():
            if blank.type.form == "ability" and blank.name in use.fillings:
                uses += game.tree.abilities[use.fillings[blank.name]]
    return uses


class _Spread:
    def __init__(self, game: Game) -> None:
        self._game, self._tree = game, game.tree
        self._all = frozenset(card.kind for card in game.cards)
        self._held: dict[object, Kinds] = {}  # by zone's name, parameter, or `let` that changes
        self._fitting: dict[tuple[t.Expression, t.Name, bool], Kinds] = {}
        takers = self._tree.of_kind("event", "phrase")
        self._followed = {name for each in takers for name in each.parameters}
        self._followed |= {step.name for step in self._tree.nodes(t.Let)}
        self._grew = True

    def settled(self) -> dict[str, Kinds]:
        """Where the rules never say how cards get to a zone, or into play, they may start there."""
        zones, definitions = self._tree.zones, self._tree.definitions.values()
        filled = {to for _, to in self._tree.effects(*definitions, deep=False).moves}
        for name in zones.keys() - filled:
            self._widen(name, self._in_decks() if name == DECKLIST else self._all)
        for card in self._game.cards:
            for use in phrases_of(self._game, card):
                for blank in use.phrase.parameters if use.phrase else ():
                    if blank.type.form in _CARDS:
                        self._widen(blank, frozenset([use.fillings.get(blank.name, card.kind)]))
        self._spread()
        homeless = self._all.difference(*(self._of(name) for name in zones if name != DECKLIST))
        for name in (name for name, zone in zones.items() if zone.form == "pile"):
            self._widen(name, homeless)
        self._spread()
        return {name: self._of(name) & self._all for name in self._game.zones}

    def _spread(self) -> None:
        while self._grew:
            self._grew = False
            for definition in self._tree.definitions.values():
                if definition.kind != "term":
                    self._run(definition)

    def _in_decks(self) -> Kinds:
        kinds = self._all
        needs = (each for each in self._tree.nodes(t.Needs) if not (each.pattern or each.when))
        for need in (each for each in needs if not each.rule.reading):
            for test in (each for each in need.conditions if isinstance(each, t.Quantified)):
                binder = test.binder
                if test.word in ("no", "every") and self._tree.effects.zones(binder.domain) == {
                    DECKLIST
                }:
                    tests = [each for each in (binder.implied, binder.condition) if each]
                    kinds = kinds.difference(
                        kind
                        for kind in kinds
                        if all(value_of(self._game, each, {binder.name: kind}) for each in tests)
                        and value_of(self._game, test.body, {binder.name: kind})
                        == (test.word == "no")
                    )
        return kinds

    def _run(self, definition: t.Definition) -> None:
        names = self._needed(definition) if definition.kind == "action" else {}
        self._block(definition.body, names)
        for clause in definition.clauses:
            if isinstance(clause, t.Trigger | t.Watcher):
                inner = self._matched(clause.pattern)
                for binder in clause.each:
                    inner = self._bound(binder, inner)
                tests = [clause.when, getattr(clause, "condition", None)]
                self._block(clause.body, self._narrowed(inner, tests))

    def _needed(self, action: t.Definition) -> _Names:
        """An action's cards are those on offer that can meet its needs."""
        names: _Names = {}
        for binder in action.binders:
            names = self._bound(binder, names)
        for need in action.about(t.Needs):
            slots = need.pattern.slots if need.pattern else ()
            if need.rule.reading or any(slot.equals for slot in slots) or need.each:
                continue
            pairs = zip(slots or [None] * len(action.binders), action.binders, strict=False)
            for slot, binder in (pair for pair in pairs if pair[1].name in names):
                name = (slot and slot.name) or binder.name
                guards = [need.when, *(each.implied for each in slots)]
                met = self._narrowed({name: names[binder.name]}, need.conditions)[name]
                spared = (
                    k
                    for k in names[binder.name]
                    if not all(value_of(self._game, g, {name: k}) for g in guards)
                )
                names = {**names, binder.name: met.union(spared)}
        for binder, parameter in zip(action.binders, action.parameters, strict=False):
            if binder.name in names:
                self._widen(parameter, names[binder.name])
        return {name: kinds | self._of(name) for name, kinds in names.items()}

    def _matched(self, pattern: t.Pattern | None) -> _Names:
        pairs = zip(pattern.slots, pattern.subject.parameters, strict=False) if pattern else ()
        names = {s.name: self._of(p) for s, p in pairs if s.name and p.type.form in _CARDS}
        return self._narrowed(names, [slot.implied for slot in pattern.slots] if pattern else [])

    def _block(self, steps: Iterable[t.Node], names: _Names) -> None:
        for step in steps:
            if isinstance(step, t.Let) and step.name.type.form in _CARDS:
                self._widen(step.name, self._kinds(step.value, names))
            else:
                self._step(step, names)

    def _step(self, step: t.Node, names: _Names) -> None:
        inner = names
        match step:
            case t.If():
                self._block(step.then, self._narrowed(names, [step.condition]))
                return self._block(step.otherwise, self._narrowed(names, [step.condition], False))
            case t.Move() | t.Create():
                self._put(step.to, kinds := self._kinds(step.card, names))
                inner = {**names, step.name: kinds} if step.name else names
            case t.MoveEvery() | t.Fill():
                self._put(step.to, self._bound(step.binder, names)[step.binder.name])
            case t.Take():
                inner = {**names, step.name: self._kinds(step.zone, names)}
            case t.Choose() | t.ForEach():
                inner = self._bound(step.binder, names)
            case t.Option():
                inner = self._narrowed(names, [step.when])
            case t.Assign(target=t.Local(name=name)) if name.type.form in _CARDS:
                self._widen(name, self._kinds(step.value, names))
            case t.Raise() | t.Perform():
                called = step.event if isinstance(step, t.Raise) else step.action
                parameters = self._tree.definitions[called.name].parameters
                for parameter, given in zip(parameters, step.arguments, strict=False):
                    if parameter.type.form in _CARDS and isinstance(step, t.Raise):
                        self._widen(parameter, self._kinds(given, names))
        self._block(
            (each for each in step.children() if isinstance(each, t.Statement | t.Option)), inner
        )
        return None

    def _put(self, to: t.Expression, kinds: Kinds) -> None:
        for zone in self._tree.effects.zones(to):
            self._widen(zone, kinds)

    def _bound(self, binder: t.Binder, names: _Names) -> _Names:
        if binder.domain.type.form not in _CARDS:
            return names
        inner = {**names, binder.name: self._kinds(binder.domain, names)}
        return self._narrowed(inner, [binder.implied, binder.condition])

    def _kinds(self, node: t.Node, names: _Names) -> Kinds:
        match node:
            case t.Local() if node.type.form == "cards":
                return frozenset().union(*map(self._of, self._tree.effects.zones(node)))
            case t.Local():
                return self._named(node.name, names)
            case t.Constant():
                return frozenset([node.value])
            case t.FirstCopy():
                return frozenset([node.card.value])
            case t.Quantified():
                return self._bound(node.binder, names)[node.binder.name]
            case t.Conditional():
                return self._kinds(node.then, names) | self._kinds(node.otherwise, names)
            case t.Within() | t.Single() | t.Several() | t.Top() | t.Property(name="name"):
                return frozenset().union(*(self._kinds(each, names) for each in node.children()))
            case t.ZoneOf() | t.Across():
                return self._of(node.zone.name)
            case t.Box():
                cards = self._game.cards
                return frozenset(
                    card.kind for card in cards if card.copies or card.origin != "game"
                )
        return self._all

    def _narrowed(
        self, names: _Names, tests: Iterable[t.Expression | None], holds: bool = True
    ) -> _Names:
        for test in filter(None, tests):
            for name in {each.name for each in test.find(t.Local) if each.type.form in _CARDS}:
                if (key := (test, name, holds)) not in self._fitting:
                    values = ((k, value_of(self._game, test, {name: k})) for k in self._all)
                    self._fitting[key] = frozenset(k for k, v in values if v in (None, holds))
                kinds = self._named(name, names)
                names = {**names, name: kinds & self._fitting[key]} if not name.changes else names
        return names

    def _named(self, name: t.Name, names: _Names) -> Kinds:
        """One whose value is not followed may be any card."""
        if name in names:
            return names[name]
        return self._of(name) if name in self._followed else self._all

    def _of(self, key: object) -> Kinds:
        return self._held.get(key, frozenset())

    def _widen(self, key: object, kinds: Kinds) -> None:
        if not kinds <= self._of(key):
            self._held[key], self._grew = self._of(key) | kinds, True
