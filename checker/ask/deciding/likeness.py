"""Where rules can tell two cards apart though every column that they read is the same.

The core spells a card's kind as a plain number, so this reads the syntax. It follows each card from
where it is named, through arguments and terms, and errs on the side of finding a difference.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from ....grammar.model import Game
from ....grammar.syntax import Node
from .commuting import commutes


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
_Env = Mapping[str, _Sort]

_NOTHING: _Sort = frozenset()
_KIND: _Sort = frozenset({_May("kind")})
_RESOLVE, _WATCH = "<resolve>", "<watch>"  # stand as events for the phrases and the watchers
_BODIES = ("steps", "clauses", "claims", "readings")


class Likeness:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._piles = {name for name, zone in game.zones.items() if zone.form == "pile"}
        holding = (v.name for v in game.variables if v.type.form in ("card", "kind"))
        # A variable that is kept for each value of an enum has the value's name after its own.
        self._kinds = {n[:at] for n in holding for at, c in enumerate(f"{n}_") if c == "_"}
        self._cards = {card.name.replace(" ", "_") for card in game.cards}
        self._sorts: dict[object, _Sort] = {}  # of arguments, results and `let` names
        self._drains: dict[str, dict[tuple[str, Node], frozenset[str]]] = {}  # piles taken from
        self._tells: dict[str, set[Tell]] = {}
        self._commuting: dict[tuple[Node, frozenset[str]], bool] = {}
        self._rule, self._grew = "", True
        self._settle()

    def of(self, rules: Iterable[str]) -> set[Tell]:
        return {tell for rule in rules for tell in self._tells.get(rule.partition(".")[0], ())}

    def asking(self, tree: Node) -> Likeness:
        """With a question as the rule "", since it may hand a term cards that no rule does."""
        other = copy.copy(self)
        other._sorts, other._rule = dict(self._sorts), ""
        other._drains = {event: dict(parts) for event, parts in self._drains.items()}
        other._tells = {rule: set(tells) for rule, tells in self._tells.items()}
        other._value(tree, {})
        while other._grew:
            other._settle()
            other._rule = ""
            other._value(tree, {})
        return other

    def _settle(self) -> None:
        nodes = [each.node for each in self._game.rulebook.declarations]
        while self._grew:
            self._grew = False
            for node in nodes:
                if node.each(*_BODIES):
                    self._rule = node.parts[0].text
                    self._declaration(node)

    def _declaration(self, node: Node) -> None:
        name, env = self._rule, dict[str, _Sort]()
        for listed in node.each("parameters", "binders"):
            for at, part in enumerate(filter(None, listed.parts)):
                given = self._sorts.get((name, at), _NOTHING)
                if part.kind == "binder":
                    env = self._bound(part, env)
                    given = self._widen((name, at), env[part.parts[1].text])
                env[part.parts[part.kind == "binder"].text] = given
        if node.kind == "phrase":
            env["this"] = self._sorts.get((_RESOLVE, 0), _NOTHING)
            name = _RESOLVE
        for steps in node.each("steps"):
            for pattern in (p for each in steps.each("in_response") for p in each.each("pattern")):
                env |= self._staled(self._matched(pattern), self._piles)
            self._part(name, "after" if node.kind == "phrase" else "own", steps, env)
        for clauses in node.each("clauses", "claims", "readings"):
            self._clauses(clauses, env)

    def _clauses(self, clauses: Node, own: _Env) -> None:
        for clause in clauses.parts:
            if clause.kind == "reading":
                for inner in clause.each("clauses"):
                    self._clauses(inner, own)
                continue
            env, subject = dict(own), self._rule
            for pattern in clause.each("pattern"):
                env, subject = env | self._matched(pattern), pattern.parts[0].text
            for binder in clause.each("binder"):
                env = self._bound(binder, env)
            timing = next((each.kind for each in clause.each("after", "instead")), "before")
            tested = self._since(subject, timing, clause, env) if timing == "after" else env
            for part in clause.parts:
                if part and part.kind not in ("pattern", "binder", "block"):
                    self._widen((subject, "result"), self._value(part, tested))
            if clause.kind in ("whenever", "as_long_as"):
                subject = _WATCH
            if clause.each("block"):
                self._part(subject, timing, clause, env)

    def _part(self, event: str, timing: str, node: Node, env: _Env) -> None:
        """The statements of an event, or of one of its triggers."""
        steps = node.each("block") if node.kind != "steps" else node.parts
        drained = frozenset(self._block(steps, self._since(event, timing, node, env)))
        parts = self._drains.setdefault(event, {})
        self._grew |= drained != parts.get((timing, node), frozenset())
        parts[timing, node] = drained

    def _since(self, event: str, timing: str, node: Node, env: _Env) -> _Env:
        """The names as they stand once the other parts that may run first have done so."""
        parts = self._drains.get(event, {}).items()
        earlier = ("before", "own", "after") if timing == "after" else ("before",)
        first = (piles for (when, part), piles in parts if part is not node and when in earlier)
        return self._staled(env, set[str]().union(*first))

    def _matched(self, pattern: Node) -> dict[str, _Sort]:
        subject, *parts = filter(None, pattern.parts)
        env: dict[str, _Sort] = {}
        for at, part in enumerate(parts):
            given = self._sorts.get((subject.text, at), _NOTHING)
            if part.text in env:
                self._compare(env[part.text], given)
            if part.text != "_" and part.text not in self._cards:
                env[part.text] = given
        return env

    def _block(self, steps: Sequence[Node | None], outer: _Env) -> set[str]:
        """Gives the piles that the statements may take cards from."""
        env, drained = dict(outer), set[str]()
        for step in filter(None, steps):
            now = self._statement(step, env)
            env, drained = self._staled(env, now), drained | now
        return drained

    def _statement(self, node: Node, env: dict[str, _Sort]) -> set[str]:
        """Adds to `env` the names that it gives to the rest of its block."""
        parts = node.parts
        match node.kind:
            case "block":
                return self._block(parts, env)
            case "if_able":
                return self._statement(parts[0], env)
            case "take" | "choose":
                return self._choice(node, env)
            case "for_each":
                if not parts[1] and not self._in_any_order(node, env):
                    self._ordered(parts[0], env)
                name, inner = parts[0].parts[1].text, self._bound(parts[0], env)
                self._value(parts[1], inner)
                again = self._staled(inner, self._block([parts[2]], inner))
                return self._block([parts[2]], again | {name: inner[name]})
            case "repeat" | "repeat_while" | "any_order":
                again = self._staled(env, self._block(parts, env))
                return self._block(parts, again)
            case "move" | "remove" | "create":
                card = self._value(parts[0], env)
                to = self._value(parts[-2], env) if node.kind != "remove" else _NOTHING
                if node.kind != "remove" and parts[-1]:
                    env[parts[-1].text] = _members(to)
                if node.kind == "create":
                    return set()
                self._tell("name", _zones(card, "stale"))
                return _zones(card, "card") & self._piles
            case "move_every":
                cards = self._bound(parts[0], env)[parts[0].parts[1].text]
                to = self._value(parts[2], env)
                if parts[1] or any(self._game.zones[z].form == "stack" for z in _zones(to)):
                    self._ordered(parts[0], env)
                self._tell("name", _zones(cards, "stale"))
                return _zones(cards, "card") & self._piles
            case "let" | "assign":
                name = parts[0].text
                found = self._value(parts[1 if node.kind == "let" else 2], env)
                if node.kind == "let":
                    env[name] = found | self._sorts.get((self._rule, "let", name), _NOTHING)
                elif name in env:
                    self._widen((self._rule, "let", name), self._stale(found, self._piles))
                else:
                    self._value(parts[0], env)
                return set()
            case "resolve":
                owners = [part for part in parts[0].walk() if part.kind == "attribute"][:1]
                this = self._value(owners[0].parts[0], env) if owners else env.get("this", _NOTHING)
                self._widen((_RESOLVE, 0), this)
                self._widen("cause", this)
                return self._raised(_RESOLVE)
            case "raise_event" | "perform":
                self._value(parts[0], env)
                self._widen("cause", self._value(parts[-1], env) if parts[1:] else _NOTHING)
                return self._raised((parts[0].parts or parts)[0].text)
            case "wait":
                self._value(node, env)
                return set(self._piles)
            case "branch" | "may" | "choose_one" | "option" | "fallback":
                return set[str]().union(*(self._block([part], env) for part in parts))
        self._value(node, env)
        return set()

    def _choice(self, node: Node, env: dict[str, _Sort]) -> set[str]:
        if node.kind == "take":
            inner = {**env, node.parts[0].text: _members(self._value(node.parts[1], env))}
        else:
            chooser, binder = node.parts[:2]
            self._value(chooser, env)
            inner = self._bound(binder, env)
            zones = _zones(inner[binder.parts[1].text]) & self._piles
            # Any copy of a known top card is taken for it, and a chance group goes kind by kind.
            by_kind = chooser.kind == "chance_chooses" and _is_marked(binder, "group")
            self._tell("name", (z for z in zones if by_kind or self._game.zones[z].top))
        scope = node.parts[-1]
        drained = self._block(scope.each("fallback"), env) | self._block(scope.each("block"), inner)
        if not scope.each("block"):
            env.update(inner)
        return drained

    def _raised(self, event: str) -> set[str]:
        parts = [*self._drains.get(event, {}).values(), *self._drains.get(_WATCH, {}).values()]
        return set[str]().union(*parts)

    def _value(self, node: Node | None, env: _Env) -> _Sort:
        if node is None:
            return _NOTHING
        parts = node.parts
        match node.kind:
            case "NAME":
                return env[node.text] if node.text in env else self._named(node.text, [])
            case "attribute" | "indexed":
                base = self._value(parts[0], env)
                self._value(parts[-1] if parts[2:] else None, env)
                if parts[1].text == "copies" and base:
                    self._tell("copies", [""])
                if parts[1].text == "name":
                    return _KIND if base else _NOTHING
                return self._named(parts[1].text, [base])
            case "call" | "could":
                given = (part for listed in node.each("arguments") for part in listed.parts)
                return self._named(parts[0].text, [self._value(part, env) for part in given])
            case "compare":
                self._compare(self._value(parts[0], env), self._value(parts[2], env))
            case "tested":
                self._trait(self._value(parts[0], env), parts[1], env)
            case "member" | "not_member":
                self._member(self._value(parts[0], env), parts[1], env)
            case "conditional" | "several":
                return _NOTHING.union(*(self._value(part, env) for part in parts))
            case "top_of":
                return _members(self._value(parts[0], env))
            case _:
                return self._quantified(node, env)
        return _NOTHING

    def _quantified(self, node: Node, env: _Env) -> _Sort:
        """Anything else, with the name that it binds if it binds one."""
        each = _NOTHING
        for binder in node.each("binder"):
            if node.kind == "the":
                self._ordered(binder, env)
            env = self._bound(binder, env)
            each = env[binder.parts[1].text]
        if node.kind == "aggregate_of":
            each = _members(self._value(node.parts[2], env))
            self._named(node.parts[1].text, [each])
            self._tell("copies", [""] * (node.parts[1].text == "copies"))
        for part in node.parts:
            if part and part.kind in ("is_so", "is_not"):
                self._trait(each, part, env)
            elif part and part.kind != "binder":
                self._value(part, env)
        return each if node.kind == "the" else _NOTHING

    def _named(self, name: str, given: Sequence[_Sort]) -> _Sort:
        if name in self._game.signatures:
            for at, sort in enumerate(given):
                self._widen((name, at), sort)
            return self._sorts.get((name, "result"), _NOTHING)
        if name in self._game.zones:
            return frozenset({_May("cards", name)})
        if name == "cause":
            return self._stale(self._sorts.get("cause", _NOTHING), self._piles)
        return _KIND if name == "box" or name in self._kinds else _NOTHING

    def _bound(self, binder: Node, env: _Env) -> dict[str, _Sort]:
        _, name, source, where = binder.parts
        among = self._value(source, env)
        inner = {**env, name.text: _members(among)}
        tests = [] if where is None else where.parts if where.kind == "conjunction" else [where]
        left_out = [env[n] for test in tests if (n := _left_out(test, name.text)) in env]
        if _is_marked(binder, "other"):
            cards = [sort for sort in env.values() if _zones(sort, "card") or sort & _KIND]
            left_out.append(env.get("this", _NOTHING.union(*cards)))
        for each in left_out:
            # Leaving one card out of its pile takes off one copy, whichever card it is.
            sure = each - {_May("card", pile) for pile in self._piles - _zones(each, "stale")}
            alone = len(left_out) == 1 and self._is_whole(source, env)
            self._compare(inner[name.text], sure if alone else each)
        for test in tests:
            if _left_out(test, name.text) not in env:
                self._value(test, inner)
        return inner | {name.text: among} if _is_marked(binder, "group") else inner

    def _trait(self, subject: _Sort, trait: Node, env: _Env) -> None:
        word = trait.parts[0]
        if word.kind == "NAME" and word.text not in env:
            self._compare(subject, self._named(word.text, [subject]))
        else:
            self._compare(subject, self._value(word, env))

    def _compare(self, one: _Sort, other: _Sort) -> None:
        """Cards in slots are compared by place, which does not depend on what they are."""
        cards = [{may for may in side if may.form != "cards"} for side in (one, other)]
        if all(cards) and (one | other) & _KIND:
            self._tell("name", [""])
        self._tell("name", _zones(one, "card") & _zones(other, "card") & self._piles)

    def _member(self, card: _Sort, source: Node, env: _Env) -> None:
        among = self._value(source, env)
        if source.text == "box":
            self._tell("copies", [""] * bool(card))
        elif not self._is_whole(source, env):
            self._compare(card, _members(among))
        else:
            self._tell("name", _zones(among) & _zones(card, "stale"))
            self._tell("name", _zones(among) if card & _KIND else ())

    def _is_whole(self, source: Node, env: _Env) -> bool:
        """Whether it is written as zones, and so is no group or single card."""
        if source.kind == "several":
            return all(self._is_whole(part, env) for part in source.parts)
        word = source.parts[1] if source.kind == "attribute" else source
        return word.text in self._game.zones and source.text not in env

    def _ordered(self, binder: Node, env: _Env) -> None:
        """It goes through the cards in the order in which they are kept."""
        _, name, source, where = binder.parts
        if where is not None and where.kind == "tested" and where.parts[0].text == name.text:
            trait = where.parts[1]
            if trait.kind == "is_so" and trait.parts[0].string.replace(" ", "_") in self._cards:
                return
        zones = _zones(self._value(source, env))
        self._tell("order", (zone for zone in zones if self._game.zones[zone].form != "stack"))

    def _in_any_order(self, loop: Node, env: _Env) -> bool:
        zones = frozenset(_zones(self._value(loop.parts[0].parts[2], env)))
        if zones and (loop, zones) not in self._commuting:
            self._commuting[loop, zones] = commutes(self._game, loop, zones)
        return not zones or self._commuting[loop, zones]

    def _staled(self, env: _Env, piles: set[str]) -> dict[str, _Sort]:
        return {name: self._stale(sort, piles) for name, sort in env.items()}

    def _stale(self, sort: _Sort, piles: set[str]) -> _Sort:
        return sort | {_May("stale", may.zone) for may in sort if may.zone in piles}

    def _widen(self, key: object, sort: _Sort) -> _Sort:
        known = self._sorts.get(key, _NOTHING)
        if not sort <= known:
            known = self._sorts[key] = known | sort
            self._grew = True
        return known

    def _tell(self, what: Literal["name", "order", "copies"], zones: Iterable[str]) -> None:
        self._tells.setdefault(self._rule, set()).update(Tell(what, zone) for zone in zones)


def _zones(sort: _Sort, form: str = "") -> set[str]:
    return {may.zone for may in sort if may.zone and form in ("", may.form)}


def _members(sort: _Sort) -> _Sort:
    return frozenset(_May("card", may.zone) if may.form == "cards" else may for may in sort)


def _is_marked(binder: Node, mark: str) -> bool:
    return binder.parts[0] is not None and binder.parts[0].text == mark


def _left_out(test: Node, name: str) -> str:
    """The other name of `name != other` or `name is not other`; empty for any other test."""
    if test.kind == "compare" and test.parts[1].text in ("!=", "\u2260"):
        pair = {test.parts[0].text, test.parts[2].text}
    elif test.kind == "tested" and test.parts[1].kind == "is_not":
        pair = {test.parts[0].text, test.parts[1].parts[0].text}
    else:
        return ""
    return min(pair - {name}, default="") if name in pair else ""
