"""A game's names for cards, seats, zones and variables, and the values that fit one cell."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from ...grammar import types
from ...grammar.cells import key
from ...grammar.core import Entry, Role
from ...grammar.errors import did_you_mean
from ...grammar.model import Game, Holder, Parameter, Variable, Zone
from ...grammar.types import Type
from .facts import NONE, Argument, CardRef, Scalar, argument, card_name, quote, word
from .text import Run, Unreadable, clean, number, spelt, unquote

T = TypeVar("T")

INNER_CHOICES = (Role.PLAYER, Role.CHANCE, Role.REFEREE, Role.FORK)
SLOT = re.compile(r"\{(\w+)\}")

_FLAGS = {"yes": 1, "true": 1, "no": 0, "false": 0}


class Index(Generic[T]):
    """Finds a thing by its exact name or else regardless of case, spacing and punctuation."""

    def __init__(self, noun: str, named: Iterable[tuple[str, T]]) -> None:
        self._noun = noun
        self.exact: dict[str, T] = {}
        self._loose: dict[str, T] = {}
        for name, thing in named:
            self.exact.setdefault(clean(name), thing)
            self._loose.setdefault(key(name), thing)

    def find(self, text: str) -> T | None:
        name = unquote(text)
        if name in self.exact:
            return self.exact[name]
        # Punctuation that is not part of a name means something, and must not be skipped.
        return None if name == text and re.search(r"[^\w '-]", name) else self._loose.get(key(name))

    def get(self, text: str) -> T:
        if (thing := self.find(text)) is None:
            raise self.missing(text)
        return thing

    def missing(self, text: str) -> Unreadable:
        known = list(self.exact)
        listed = f"there are {', '.join(known[:10])}{', ...' * (len(known) > 10)}" if known else ""
        fix = did_you_mean(unquote(text), known, listed)
        return Unreadable(f"there is no {self._noun} called `{unquote(text)}`", text, fix)


class Owner(NamedTuple):
    """The game, a seat, or a value of an enum that has variables or zones."""

    holder: tuple[str, str]
    number: int
    name: str


THE_GAME = Owner(("game", ""), 0, "")


class Names:
    longest = 24  # lexemes in a card's name

    def __init__(self, game: Game) -> None:
        self.game = game
        self.cards = Index("card", ((card.name, card.kind) for card in game.cards))
        self.seats = Index("player", ((name, seat) for seat, name in enumerate(game.seats)))
        self.zones = Index("zone", _with_wordings(game.zones.values()))
        self.turn = game.variable("turn").array.offset
        self._variables: dict[tuple[str, str], Index[Variable]] = {}
        self._variable_names = {variable.name for variable in game.variables}

    def variables(self, form: str, name: str = "") -> Index[Variable]:
        """Those of one sort of holder."""
        if (form, name) not in self._variables:
            own = (v for v in self.game.variables if holder_key(v.holder) == (form, name))
            self._variables[form, name] = Index("variable", _with_wordings(own))
        return self._variables[form, name]

    @cached_property
    def card_variables(self) -> Index[Variable]:
        own = (each for each in self.game.variables if each.holder.form == "card")
        return Index("variable", _with_wordings(own))

    @cached_property
    def card_state(self) -> Index[Variable | Zone]:
        """What a card in some field has: variables and stacks."""
        stacks = [(z.name, z) for z in self.game.zones.values() if z.holder.form == "card"]
        return Index("variable", [*self.card_variables.exact.items(), *stacks])

    @cached_property
    def subjects(self) -> Index[str]:
        shared = (zone.name for zone in self.game.zones.values() if zone.holder.form == "game")
        known = [*self.game.seats, *shared, *self.cards.exact]
        return Index("player, zone or card", ((name, name) for name in known))

    @cached_property
    def labels(self) -> Index[str]:
        """The words that may answer a choice, but for cards."""
        sites = (site for site in self.game.program.sites if site.role in INNER_CHOICES)
        values = (value for site in sites for each in site.types for value in each.values)
        return Index("option", ((each, each) for each in (*self.game.seats, *values)))

    @cached_property
    def events(self) -> frozenset[str]:
        return frozenset(name for name, each in self.game.signatures.items() if each.kind != "term")

    def parameters(self, entry: Entry) -> tuple[Parameter, ...]:
        signature = self.game.signatures.get(entry.name)
        return signature.parameters if signature and entry.kind == "action" else ()

    def wordings(self, entry: Entry) -> tuple[str, ...]:
        signature = self.game.signatures.get(entry.name)
        return signature.reads if signature and entry.kind == "action" else ()

    def card_length(self, run: Run) -> int:
        """How many of the first lexemes are a card's name. One word must be spelt exactly."""
        length, keys = int(run[0].text in self.cards.exact and run[0].kind == "word"), self._keys
        start = ""
        for end, lexeme in enumerate(run, 1):
            if lexeme.kind == "string" or (length and lexeme.text in (",", ";")):
                break
            if end > 1:
                text = spelt(run[:end])
                loose = lexeme.kind != "sign" and run[0].kind != "sign" and " -" not in text
                length = end if text in self.cards.exact or (loose and self.kind(text)) else length
            start += key(spelt([lexeme])) if lexeme.kind != "sign" or lexeme.text == "'s" else ""
            if not (at := bisect_left(keys, start)) < len(keys) or not keys[at].startswith(start):
                break
        return length

    @cached_property
    def _keys(self) -> list[str]:
        return sorted(map(key, self.cards.exact))

    def kind(self, text: str) -> int | None:
        """A plural will do."""
        found = self.cards.find(text)
        for ending in ("s", "es"):
            if found is None and text.endswith(ending):
                found = self.cards.find(text.removesuffix(ending))
        return found

    def card(self, kind: int) -> str:
        if not kind:
            return "none"
        name = self.game.cards[kind - 1].name
        clashes = name in self._variable_names or name.split()[0].split("'")[0] in self.game.seats
        return quote(name) if clashes else card_name(name)

    def holder(self, holder: Holder, index: int) -> str:
        if holder.form == "enum":
            return self.game.enums[holder.name].values[index]
        return self.game.seats[index] if holder.form == "player" else ""

    def find_owner(self, text: str) -> Owner | None:
        if (seat := self.seats.find(text)) is not None:
            return Owner(("player", ""), seat, self.game.seats[seat])
        held: list[Variable | Zone] = [*self.game.variables, *self.game.zones.values()]
        for enum in dict.fromkeys(each.holder.name for each in held if each.holder.form == "enum"):
            if (index := _values(self.game.enums[enum]).find(text)) is not None:
                return Owner(("enum", enum), index, self.game.enums[enum].values[index])
        return None

    def owner(self, name: str) -> Owner:
        if (owner := self.find_owner(name) if name else THE_GAME) is None:
            raise self.seats.missing(name)
        return owner

    def find_place(self, text: str) -> tuple[Zone, int] | None:
        """The reverse of `place`."""
        whose, _, name = text.replace("'s ", ".").rpartition(".")
        owner, zone = self.find_owner(whose) if whose else THE_GAME, self.zones.find(name)
        return (zone, owner.number) if owner and zone else None

    def place(self, zone: Zone, holder: int) -> str:
        owner = self.holder(zone.holder, holder)
        return f"{owner}'s {zone.name}" if owner else zone.name

    def variable(self, variable: Variable, holder: int) -> str:
        owner = self.holder(variable.holder, holder)
        return f"{owner}.{word(variable.name)}" if owner else word(variable.name)

    def decode(self, kind: Type, value: int) -> Scalar:
        match kind.form:
            case "flag":
                return bool(value)
            case "player":
                return self.game.seats[value] if 0 <= value < len(self.game.seats) else NONE
            case "enum" | "ability":
                return kind.values[value] if 0 <= value < len(kind.values) else NONE
            case "kind" | "card":
                return self.game.cards[value - 1].name if value else NONE
        return value

    def encode(self, kind: Type, value: Argument) -> int:
        if isinstance(value, CardRef) and value == CardRef(value.name):
            value = value.name
        return self.read(kind, argument(value))

    def scalar(self, kind: Type, text: str) -> Scalar:
        return self.decode(kind, self.read(kind, text))

    def write(self, kind: Type, value: int) -> str:
        return self.card(value) if kind.form == "kind" else argument(self.decode(kind, value))

    def read(self, kind: Type, text: str) -> int:
        nothing = text.lower() == NONE
        match kind.form:
            case "flag":
                if text.lower() not in _FLAGS:
                    raise Unreadable(f"`{text}` is neither yes nor no", text, "write yes or no")
                return _FLAGS[text.lower()]
            case "player":
                return types.NONE if nothing else self.seats.get(text)
            case "enum" | "ability":
                values = _values(kind)
                return types.NONE if nothing and values.find(text) is None else values.get(text)
            case "kind" | "card":
                return 0 if nothing else self.cards.get(text)
        if (value := number(text)) is None:
            raise Unreadable(f"`{text}` is not a whole number", text, "write it in digits")
        return value


def folded(name: str) -> str:
    """What spellings of one name share, whatever their case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", name.casefold())))


def holder_key(holder: Holder) -> tuple[str, str]:
    return holder.form, holder.name if holder.form in ("enum", "card") else ""


def _values(kind: Type) -> Index[int]:
    return Index(kind.name or "option", ((name, index) for index, name in enumerate(kind.values)))


_Worded = TypeVar("_Worded", Variable, Zone)


def _with_wordings(things: Iterable[_Worded]) -> list[tuple[str, _Worded]]:
    listed = list(things)
    named = [(thing.name, thing) for thing in listed]
    return named + [(wording, thing) for thing in listed for wording in thing.reads]
