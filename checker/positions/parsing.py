"""From lark's trees of facts and moves to typed values, with every name as the game spells it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...grammar.model import Variable, Zone
from ...grammar.types import CARDS, Type
from .described import described_in, split_setting
from .facts import (
    NONE,
    Action,
    Argument,
    CardRef,
    Equals,
    Fact,
    Holds,
    Option,
    Scalar,
    Waits,
)
from .names import THE_GAME, Index, Names, Owner, holder_key
from .syntax import Syntax, syntax
from .text import Lexeme, Run, Unreadable, number, parted, spelt

_MOST_COPIES = 999
_ARTICLE = re.compile(r"(?i)^(?:the|an?|their|his|her) ")
_FORMS = "write `Ann has CARD in ZONE`, `Ann has 3 NUMBER` or `NAME = VALUE`"


class _Part(NamedTuple):
    """One name of a path such as `Bob's 2nd Wall (tired).damage`."""

    name: str
    nth: int = 0
    state: Lexeme | None = None


_Path = tuple[_Part, ...]


class _Reference(NamedTuple):
    path: _Path
    place: _Path = ()  # what follows `in`

    def __str__(self) -> str:
        return " in ".join(".".join(part.name for part in path) for path in self if path)

    def without_last(self) -> tuple[_Reference, str]:
        """Whose it is, and the name of a variable."""
        if self.place:
            return _Reference(self.path, self.place[:-1]), self.place[-1].name
        return _Reference(self.path[:-1]), self.path[-1].name


class _Item(NamedTuple):
    only: bool
    amount: str
    path: _Path
    zone: Zone | None
    on_top: bool

    @property
    def name(self) -> str:
        return ".".join(part.name for part in self.path)


class FactParser:
    """A method named for a rule of the grammar takes the values of that rule's parts."""

    def __init__(self, names: Names, grammar: Syntax | None = None) -> None:
        self._names, self._game = names, names.game
        self._syntax = grammar or syntax()

    def parse(self, run: Run, start: str) -> Any:
        return self._value(self._syntax.parse(run, start, self._names))

    def argument(self, kind: Type, run: Run) -> Argument:
        if spelt(run) == "_":
            return None
        if kind.form == "cards":
            inner = run[0].inner if len(run) == 1 and run[0].text == "[" else run
            return self.parse(inner, "cards") if inner else ()
        if kind.form == "card" and (spelt(run).lower() != NONE or self._names.kind(NONE)):
            return self._card(self.parse(run, "reference"))
        return self._names.scalar(kind, spelt(run))

    def _value(self, node: Any) -> Any:
        if not hasattr(node, "children"):
            return node and node.value
        return getattr(self, f"on_{node.data}")(*map(self._value, node.children))

    def on_run(self, *lexemes: Lexeme) -> Run:
        return lexemes

    def on_name(self, *lexemes: Lexeme) -> str:
        return spelt(lexemes)

    def on_amount(self, *lexemes: Lexeme | None) -> str:
        return "".join(each.text.lower() for each in lexemes if each)

    def on_part(self, nth: Lexeme | None, name: str, state: Lexeme | None) -> _Part:
        name = name if self._names.kind(name) else _ARTICLE.sub("", name)
        return _Part(name, int(nth.text[:-2]) if nth else 0, state)

    def on_path(self, *parts: _Part) -> _Path:
        return parts

    def on_reference(self, path: _Path, place: _Path | None) -> _Reference:
        return _Reference(path, place or ())

    def on_card(self, count: Lexeme | None, reference: _Reference) -> CardRef:
        return replace(self._card(reference), count=_copies(count.text if count else ""))

    def on_cards(self, *cards: CardRef) -> tuple[CardRef, ...]:
        return cards

    def on_facts(self, *facts: list[Fact]) -> list[Fact]:
        return [fact for several in facts for fact in several]

    def on_setting(self, name: Lexeme, value: Run) -> list[Fact]:
        amount = number(spelt(value))
        return [Option("set", name.text, spelt(value) if amount is None else amount)]

    def on_assumption(self, name: Lexeme, reading: Lexeme) -> list[Fact]:
        return [Option("assume", name.text, reading.text)]

    def on_scope(self, name: Lexeme) -> list[Fact]:
        return [Option("scope", name.text)]

    def on_described(self, name: str) -> list[Fact]:
        card = self._game.cards[self._names.cards.get(name) - 1]
        return [described_in(self._game, card)] * (card.origin != "game")

    def on_waiting(
        self, actor: str, action: Lexeme, arguments: Lexeme | None, answering: Lexeme | None
    ) -> list[Fact]:
        waiting = self._game.waiting
        if waiting is None:
            raise Unreadable("no action of this game waits for responses", "waiting", "drop it")
        name = Index("action that waits", ((each, each) for each in waiting.actions)).get(
            action.text
        )
        parameters, runs = (
            waiting.parameters[name],
            parted(arguments.inner if arguments else (), ","),
        )
        if len(runs) != len(parameters):
            fix = f"write `{name}({', '.join(each.name for each in parameters)})`"
            raise Unreadable(f"`{name}` waits with {len(parameters)} arguments", action.text, fix)
        gone = frozenset(n for n, run in enumerate(runs) if run[0].text == "gone" and run[1:])
        values = (self.argument(parameters[n].type, run[n in gone :]) for n, run in enumerate(runs))
        waits = Action(name, tuple(values), self._game.seats[self._names.seats.get(actor)])
        return [Waits(waits, int(answering.text[:9]) if answering else 0, gone)]

    def on_assigned(self, target: _Reference, value: Run) -> list[Fact]:
        return [self._equals(*target.without_last(), spelt(value))]

    def on_stated(self, subject: _Reference, negated: Lexeme | None, rest: Run) -> list[Fact]:
        owner, name = subject.without_last()
        if not negated and self._is_variable(owner, name):
            return [self._equals(owner, name, spelt(rest))]
        return [self._equals(subject, spelt(rest), "no" if negated else "yes")]

    def on_flagged(self, negated: Lexeme | None, flag: _Reference) -> list[Fact]:
        if not self._is_variable(*flag.without_last()):
            raise Unreadable(f"`{flag}` is not a fact about a position", str(flag), _FORMS)
        return [self._equals(*flag.without_last(), "no" if negated else "yes")]

    def on_inside(self, zone: str) -> tuple[Zone, bool]:
        return self._names.zones.get(_ARTICLE.sub("", zone)), False

    def on_on_top(self, zone: str = "") -> tuple[Zone | None, bool]:
        return self.on_inside(zone)[0] if zone else None, True

    def on_item(
        self, only: Lexeme | None, amount: str | None, path: _Path, place: tuple[Zone, bool] | None
    ) -> _Item:
        return _Item(bool(only), amount or "", path, *(place or (None, False)))

    def on_having(self, subject: _Reference, *items: _Item) -> list[Fact]:
        if (owner := self._owner(subject)) is not None:
            return list(self._held(owner, None, items))
        whose, name = subject.without_last()
        if (owner := self._owner(whose)) is not None and (zone := self._names.zones.find(name)):
            return list(self._held(owner, zone, items))
        if owner is not None and whose.path and not self._names.kind(name):
            raise self._names.zones.missing(name)
        return [self._equals(subject, each.name, each.amount or "yes") for each in items]

    def _held(self, owner: Owner, zone: Zone | None, items: Sequence[_Item]) -> Iterator[Fact]:
        """A zone that follows a list takes in all the cards before it."""
        pending: list[_Item] = []
        for index, item in enumerate(items):
            last = index == len(items) - 1
            if not (item.zone or zone) and (amount := self._amount(owner, item, not last)):
                yield amount
                continue
            pending.append(item)
            if target := item.zone or (zone if last or item.on_top else None):
                yield from self._holds(owner, target, pending, item.on_top)
                pending = []
        for item in pending:
            yield self._amount(owner, item, False) or self._nowhere(owner, item)

    def _amount(self, owner: Owner, item: _Item, in_a_list: bool) -> Equals | None:
        """In the midst of a list, a card of that name comes first."""
        variable = self._names.variables(*owner.holder).find(item.name)
        if variable is None or not (item.amount or variable.type.form == "flag"):
            return None
        is_a_card = self._names.kind(item.name) and item.name != variable.name
        if in_a_list and (is_a_card or item.name in self._names.cards.exact):
            return None
        nothing = item.amount == "no" and variable.type.form != "flag"
        value = self._names.scalar(variable.type, "0" if nothing else item.amount or "yes")
        return Equals(owner.name, variable.name, value)

    def _nowhere(self, owner: Owner, item: _Item) -> Fact:
        if not self._names.kind(item.name):
            raise self._names.variables(*owner.holder).missing(item.name)
        zones = [z.name for z in self._game.zones.values() if holder_key(z.holder) == owner.holder]
        fix = f"add `in ZONE`, which is one of {', '.join(zones)}"
        raise Unreadable(f"where is `{item.name}`?", item.name, fix)

    def _holds(self, owner: Owner, zone: Zone, items: list[_Item], on_top: bool) -> list[Fact]:
        cards = [
            replace(self._card(_Reference(item.path)), count=_copies(item.amount))
            for item in items
            if (item.amount, item.name.lower()) not in (("", "nothing"), ("no", "cards"))
        ]
        only = any(item.only for item in items)
        listed: list[Fact] = [Holds(owner.name, zone.name, tuple(cards), on_top, only)] * bool(
            cards
        )
        return [Holds(owner.name, zone.name, ())] * (len(cards) < len(items)) + listed

    def _owner(self, reference: _Reference) -> Owner | None:
        text = str(reference)
        return THE_GAME if text in ("", "game") else self._names.find_owner(text)

    def _is_variable(self, whose: _Reference, name: str) -> bool:
        owner = self._owner(whose)
        return owner is not None and self._names.variables(*owner.holder).find(name) is not None

    def _equals(self, whose: _Reference, name: str, value: str) -> Equals:
        subject: str | CardRef
        if (owner := self._owner(whose)) is not None:
            subject, variable = owner.name, self._names.variables(*owner.holder).get(name)
        elif self._names.kind(whose.path[-1].name):
            subject, variable = self._card(whose), self._names.card_variables.get(name)
        else:
            raise self._names.subjects.missing(str(whose))
        return Equals(subject, variable.name, self._names.scalar(variable.type, value))

    def _card(self, reference: _Reference) -> CardRef:
        *before, card = reference.path
        if (kind := self._names.kind(card.name)) is None:
            raise self._names.cards.missing(card.name)
        owner, zone = "", ""
        for part in (*before, *reference.place):
            if not owner and (found := self._names.find_owner(part.name)):
                owner = found.name
            elif not zone and (owner or reference.place or self._names.zones.find(part.name)):
                zone = self._names.zones.get(part.name).name
            else:
                raise self._names.seats.missing(part.name)
        state = tuple(map(self._state, parted(card.state.inner, ","))) if card.state else ()
        return CardRef(self._game.cards[kind - 1].name, owner, zone, state, card.nth)

    def _state(self, run: Run) -> tuple[str, Scalar | tuple[CardRef, ...]]:
        known = self._names.card_state
        if not known.exact:
            raise Unreadable("no card of this game has state", spelt(run), "drop the brackets")
        negated = run[0].text.lower() == "not" and not known.find(spelt(run))
        thing, value = split_setting(run[negated:] or run, known)
        if isinstance(thing, Variable) and thing.type.form == "flag" and not value:
            return thing.name, not negated
        if negated or not value:
            raise Unreadable(f"`{spelt(run)}` has no value", spelt(run), f"write `{thing.name} 1`")
        if isinstance(thing, Variable):
            return thing.name, self._names.scalar(thing.type, spelt(value))
        cards = () if spelt(value) == "nothing" else self.argument(CARDS, value)
        assert isinstance(cards, tuple)
        return thing.name, cards


def _copies(amount: str) -> int:
    count = number(amount or "1")
    if count is None or not 0 <= count <= _MOST_COPIES:
        raise Unreadable(f"`{amount}` is no number of cards", amount, f"give up to {_MOST_COPIES}")
    return count
