"""Where rules can tell two cards apart though every column that they read is the same.

It follows each card from where it is named, through arguments and terms, and errs on the side of
finding a difference.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from ....grammar import tree as t
from ....grammar.model import Game


class Tell(NamedTuple):
    """
    name    whether two cards are copies of one
    order   which of two comes first in the card list, as piles and fields keep them
    copies  how many the box has
    """

    what: Literal["name", "order", "copies"]
    zone: str = ""  # where the cards must be for it to matter; empty for anywhere


class _May(NamedTuple):
    """What a value may be. A card that is written by name is none of these, being kept apart.

    card    a card in the zone
    cards   the zone itself, or a group of its cards
    kind    a card with no place, which is compared by name
    stale   a card that may have left the pile, where another copy would be taken for it
    """

    form: Literal["card", "cards", "kind", "stale"]
    zone: str = ""


_Sort = frozenset[_May]
_Names = Mapping[t.Name, _Sort]

_NOTHING: _Sort = frozenset()
_KIND: _Sort = frozenset({_May("kind")})
_RESOLVE, _WATCH = "<resolve>", "<watch>"  # stand as events for the phrases and the watchers


class Likeness:
    def __init__(self, game: Game) -> None:
        self._game, self._definitions = game, game.tree.definitions
        self._piles = {name for name, zone in game.zones.items() if zone.form == "pile"}
        self._sorts: dict[object, _Sort] = {}  # of arguments, results and `let` names
        self._drains: dict[str, dict[tuple[str, object], frozenset[str]]] = {}  # piles taken from
        self._tells: dict[str, set[Tell]] = {}
        self._rule, self._grew = "", True
        self._settle(None)

    def of(self, rules: Iterable[str]) -> set[Tell]:
        return {tell for rule in rules for tell in self._tells.get(rule, ())}

    def asking(self, question: t.Node | None) -> Likeness:
        """With a question as the rule "", since it may hand a term cards that no rule does."""
        other = copy.copy(self)
        other._sorts, other._rule = dict(self._sorts), ""
        other._drains = {event: dict(parts) for event, parts in self._drains.items()}
        other._tells = {rule: set(tells) for rule, tells in self._tells.items()}
        other._value(question, {})
        other._settle(question)
        return other

    def _settle(self, question: t.Node | None) -> None:
        while self._grew:
            self._grew = False
            for definition in self._definitions.values():
                self._rule = definition.name
                self._definition(definition)
            self._rule = ""
            self._value(question, {})

    def _definition(self, definition: t.Definition) -> None:
        phrase = definition.kind == "phrase"
        event, names = _RESOLVE if phrase else definition.name, dict[t.Name, _Sort]()
        for at, binder in enumerate(definition.binders):
            names = self._bound(binder, names)
            self._widen((event, at), names[binder.name])
        for at, name in enumerate(definition.parameters[: 1 if phrase else None]):
            names[name] = self._sorts.get((event, at), _NOTHING)
        for pattern in definition.answers:
            names |= self._staled(self._matched(pattern), self._piles)
        self._part(event, "after" if phrase else "own", definition, definition.body, names)
        for clause in definition.clauses:
            self._clause(clause, names)

    def _clause(self, clause: t.Clause, own: _Names) -> None:
        names = {**own, **self._matched(clause.pattern)}
        subject = clause.pattern.subject.name if clause.pattern else self._rule
        for binder in clause.each:
            names = self._bound(binder, names)
        timing = getattr(clause, "timing", "before")
        tested = self._since(subject, timing, clause, names) if timing == "after" else names
        for part in clause.children():
            if isinstance(part, t.Expression):
                self._widen((subject, "result"), self._value(part, tested))
        if isinstance(clause, t.Trigger | t.Watcher):
            event = _WATCH if isinstance(clause, t.Watcher) else subject
            self._part(event, timing, clause, clause.body, names)

    def _part(self, event: str, timing: str, part: object, body: t.Block, names: _Names) -> None:
        """The statements of an event, or of one of its triggers."""
        drained = frozenset(self._block(body, self._since(event, timing, part, names)))
        parts = self._drains.setdefault(event, {})
        self._grew |= drained != parts.get((timing, part), frozenset())
        parts[timing, part] = drained

    def _since(self, event: str, timing: str, part: object, names: _Names) -> _Names:
        """The names as they stand once the other parts that may run first have done so."""
        parts = self._drains.get(event, {}).items()
        earlier = ("before", "own", "after") if timing == "after" else ("before",)
        first = (piles for (when, other), piles in parts if other is not part and when in earlier)
        return self._staled(names, set[str]().union(*first))

    def _matched(self, pattern: t.Pattern | None) -> dict[t.Name, _Sort]:
        names: dict[t.Name, _Sort] = {}
        for at, slot in enumerate(pattern.slots if pattern else ()):
            given = self._sorts.get((pattern and pattern.subject.name, at), _NOTHING)
            names |= {slot.name: given} if slot.name else {}
            self._compare(given, self._value(slot.equals, names))
            self._value(slot.implied, names)
        return names

    def _block(self, steps: Iterable[t.Node], outer: _Names) -> set[str]:
        """Gives the piles that the statements may take cards from."""
        names, drained = dict(outer), set[str]()
        for step in steps:
            now = self._statement(step, names)
            names, drained = self._staled(names, now), drained | now
        return drained

    def _statement(self, step: t.Node, names: dict[t.Name, _Sort]) -> set[str]:
        """Adds to `names` the one that a `let` gives."""
        match step:
            case t.Take() | t.Choose():
                inner = self._chosen(step, names)
                return self._block(step.otherwise or (), names) | self._block(step.body, inner)
            case t.ForEach():
                name, inner = step.binder.name, self._bound(step.binder, names)
                again = self._staled(inner, self._block(step.body, inner))
                return self._block(step.body, again | {name: inner[name]})
            case t.Repeat() | t.While() | t.AnyOrder():
                again = self._staled(names, self._block(step.children(), names))
                return self._block(step.children(), again)
            case t.Move() | t.Create():
                drained = self._taken(
                    self._value(step.card, names) if isinstance(step, t.Move) else _NOTHING
                )
                placed = {step.name: _members(self._value(step.to, names))} if step.name else {}
                return drained | self._block(step.body, self._staled(names, drained) | placed)
            case t.Remove():
                return self._taken(self._value(step.card, names))
            case t.MoveEvery():
                return self._taken(self._bound(step.binder, names)[step.binder.name])
            case t.Let():
                names[step.name] = self._value(step.value, names) | self._sorts.get(
                    step.name, _NOTHING
                )
            case t.Assign(target=t.Local(name=name)):
                self._widen(name, self._stale(self._value(step.value, names), self._piles))
            case t.Resolve():
                self._value(step.ability, names)
                return self._raised(_RESOLVE, [step.this], step.this, names)
            case t.Raise():
                return self._raised(step.event.name, step.arguments, step.cause, names)
            case t.Perform():
                return self._raised(step.action.name, step.arguments, None, names)
            case t.Wait():
                self._value(step.condition, names)
                return self._piles | self._block(step.body, self._staled(names, self._piles))
            case t.If():
                self._value(step.condition, names)
                return self._block(step.then, names) | self._block(step.otherwise, names)
            case t.Statement() | t.Option():
                return self._block(step.children(), names)
            case _:
                self._value(step, names)
        return set()

    def _chosen(self, step: t.Take | t.Choose, names: _Names) -> _Names:
        if isinstance(step, t.Take):
            return {**names, step.name: _members(self._value(step.zone, names))}
        self._value(step.chooser, names)
        inner = self._bound(step.binder, names)
        zones = _zones(inner[step.binder.name]) & self._piles
        # Any copy of a known top card is taken for it, and a chance group goes kind by kind.
        by_kind = step.chooser.role == "chance" and step.binder.group
        self._tell("name", (zone for zone in zones if by_kind or self._game.zones[zone].top))
        return inner

    def _taken(self, card: _Sort) -> set[str]:
        self._tell("name", _zones(card, "stale"))
        return _zones(card, "card") & self._piles

    def _raised(
        self, event: str, given: Sequence[t.Node], cause: t.Node | None, names: _Names
    ) -> set[str]:
        self._called(event, given, names)
        self._widen("cause", self._value(cause, names))
        parts = [*self._drains.get(event, {}).values(), *self._drains.get(_WATCH, {}).values()]
        return set[str]().union(*parts)

    def _called(self, name: str, given: Sequence[t.Node], names: _Names) -> _Sort:
        for at, argument in enumerate(given):
            self._widen((name, at), self._value(argument, names))
        return self._sorts.get((name, "result"), _NOTHING)

    def _value(self, node: t.Node | None, names: _Names) -> _Sort:
        sort = _NOTHING if node is None else self._sort(node, names)
        by_name = isinstance(node, t.Expression) and node.type.form == "kind"
        return _KIND if by_name and sort else sort

    def _sort(self, node: t.Node, names: _Names) -> _Sort:
        match node:
            case t.Local() if node.type.form == "cards":
                return frozenset(
                    _May("cards", zone) for zone in self._game.tree.effects.zones(node)
                )
            case t.Local():
                return names.get(node.name, _NOTHING)
            case t.Cause():
                return self._stale(self._sorts.get("cause", _NOTHING), self._piles)
            case t.Box():
                return _KIND
            case t.Call():
                return self._called(node.term.name, node.arguments, names)
            case t.Could():
                self._called(node.action.name, node.arguments, names)
            case t.Compare():
                self._compare(self._value(node.left, names), self._value(node.right, names))
            case t.Member():
                self._member(self._value(node.sought, names), node.domain, names)
            case t.Binder():
                self._bound(node, names)
            case t.Quantified():
                inner = self._bound(node.binder, names)
                self._value(node.body, inner)
                return inner[node.binder.name] if node.word == "the" else _NOTHING
            case _:
                parts = _NOTHING.union(*(self._value(each, names) for each in node.children()))
                return self._passed_on(node, parts)
        return _NOTHING

    def _passed_on(self, node: t.Node, parts: _Sort) -> _Sort:
        match node:
            case t.ZoneOf() | t.Across():
                return frozenset({_May("cards", node.zone.name)})
            case t.Property(name="copies") if parts:
                self._tell("copies", [""])
            case t.Property(name="name") if parts:
                return _KIND
            case t.Read() if node.type.form in ("card", "kind"):
                return _KIND
            case t.Top():
                return _members(parts)
            case t.Conditional() | t.Several() | t.Within() | t.Single():
                return parts
        return _NOTHING

    def _bound(self, binder: t.Binder, names: _Names) -> dict[t.Name, _Sort]:
        among = self._value(binder.domain, names)
        inner = {**names, binder.name: _members(among)}
        condition = binder.condition
        tests = condition.operands if isinstance(condition, t.And) else [condition]
        rivals = {test: _left_out(test, binder.name) for test in tests}
        left_out = [self._value(each, names) for each in (binder.other, *rivals.values()) if each]
        for each in left_out:
            # Leaving one card out of its pile takes off one copy, whichever card it is.
            sure = each - {_May("card", pile) for pile in self._piles - _zones(each, "stale")}
            alone = len(left_out) == 1 and _is_whole(binder.domain)
            self._compare(inner[binder.name], sure if alone else each)
        for test in (binder.implied, *(test for test in tests if not rivals[test])):
            self._value(test, inner)
        return inner

    def _compare(self, one: _Sort, other: _Sort) -> None:
        """Cards in slots are compared by place, which does not depend on what they are."""
        cards = [{may for may in side if may.form != "cards"} for side in (one, other)]
        if all(cards) and (one | other) & _KIND:
            self._tell("name", [""])
        self._tell("name", _zones(one, "card") & _zones(other, "card") & self._piles)

    def _member(self, card: _Sort, domain: t.Domain, names: _Names) -> None:
        among = self._value(domain, names)
        if isinstance(domain, t.Box):
            self._tell("copies", [""] * bool(card))
        elif not _is_whole(domain):
            self._compare(card, _members(among))
        else:
            self._tell("name", _zones(among) & _zones(card, "stale"))
            self._tell("name", _zones(among) if card & _KIND else ())

    def _staled(self, names: _Names, piles: set[str]) -> dict[t.Name, _Sort]:
        return {name: self._stale(sort, piles) for name, sort in names.items()}

    def _stale(self, sort: _Sort, piles: set[str]) -> _Sort:
        return sort | {_May("stale", may.zone) for may in sort if may.zone in piles}

    def _widen(self, key: object, sort: _Sort) -> None:
        if not sort <= (known := self._sorts.get(key, _NOTHING)):
            self._sorts[key], self._grew = known | sort, True

    def _tell(self, what: Literal["name", "copies"], zones: Iterable[str]) -> None:
        self._tells.setdefault(self._rule, set()).update(Tell(what, zone) for zone in zones)


def _zones(sort: _Sort, form: str = "") -> set[str]:
    return {may.zone for may in sort if may.zone and form in ("", may.form)}


def _members(sort: _Sort) -> _Sort:
    return frozenset(_May("card", may.zone) if may.form == "cards" else may for may in sort)


def _is_whole(domain: t.Domain) -> bool:
    """Whether it is zones, and so is no group or single card."""
    if isinstance(domain, t.Several):
        return all(map(_is_whole, domain.parts))
    return isinstance(domain, t.Across) or isinstance(getattr(domain, "cards", None), t.ZoneOf)


def _left_out(test: t.Expression | None, name: t.Name) -> t.Local | None:
    """The other name of `name != other`, where those are cards."""
    if isinstance(test, t.Compare) and test.sign == "!=" and test.left.type.form == "card":
        sides = [side for side in (test.left, test.right) if isinstance(side, t.Local)]
        others = [side for side in sides if side.name is not name]
        return others[0] if len(sides) == 2 and len(others) == 1 else None
    return None
