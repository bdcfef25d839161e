"""A game's names for cards, seats, zones and variables, and the values that fit one cell."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Generic, TypeVar

from ...grammar.cells import key
from ...grammar.errors import did_you_mean
from ...grammar.model import Game, Holder, Variable, Zone
from ...grammar.types import NONE, Type
from .text import Unreadable, clean, number, quote, unquote

T = TypeVar("T")

_BARE = re.compile(r"[^\W\d_][\w'-]*(?: [\w'-]+)*")
_RESERVED = re.compile(
    r"(?i)^(?:an?|no|none|nothing|only|gone|option|chance|referee|suppose)\b"
    r"|\b(?:in|on|and|has|is|picks|chooses)\b"
)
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


class Names:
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
        return (
            name
            if _BARE.fullmatch(name) and not clashes and not _RESERVED.search(name)
            else quote(name)
        )

    def holder(self, holder: Holder, index: int) -> str:
        if holder.form == "enum":
            return self.game.enums[holder.name].values[index]
        return self.game.seats[index] if holder.form == "player" else ""

    def find_holder(self, text: str) -> tuple[tuple[str, str], int] | None:
        """A seat, or a value of an enum that has variables or zones."""
        if (seat := self.seats.find(text)) is not None:
            return ("player", ""), seat
        held: list[Variable | Zone] = [*self.game.variables, *self.game.zones.values()]
        for enum in dict.fromkeys(each.holder.name for each in held if each.holder.form == "enum"):
            if (index := _values(self.game.enums[enum]).find(text)) is not None:
                return ("enum", enum), index
        return None

    def place(self, zone: Zone, holder: int) -> str:
        owner = self.holder(zone.holder, holder)
        return f"{owner}'s {zone.name}" if owner else zone.name

    def variable(self, variable: Variable, holder: int) -> str:
        owner = self.holder(variable.holder, holder)
        return f"{owner}.{word(variable.name)}" if owner else word(variable.name)

    def write(self, kind: Type, value: int) -> str:
        match kind.form:
            case "flag":
                return "yes" if value else "no"
            case "player":
                return self.game.seats[value] if 0 <= value < len(self.game.seats) else "none"
            case "enum" | "ability":
                return word(kind.values[value]) if 0 <= value < len(kind.values) else "none"
            case "kind":
                return self.card(value)
        return str(value)

    def read(self, kind: Type, text: str) -> int:
        nothing = text.lower() == "none"
        match kind.form:
            case "flag":
                if text.lower() not in _FLAGS:
                    raise Unreadable(f"`{text}` is neither yes nor no", text, "write yes or no")
                return _FLAGS[text.lower()]
            case "player":
                return NONE if nothing else self.seats.get(text)
            case "enum" | "ability":
                values = _values(kind)
                return NONE if nothing and values.find(text) is None else values.get(text)
            case "kind":
                return 0 if nothing else self.cards.get(text)
        if (value := number(text)) is None:
            raise Unreadable(f"`{text}` is not a whole number", text, "write it in digits")
        return value


def holder_key(holder: Holder) -> tuple[str, str]:
    return holder.form, holder.name if holder.form in ("enum", "card") else ""


def word(text: str) -> str:
    return text if re.fullmatch(r"\w+", text) else quote(text)


def _values(kind: Type) -> Index[int]:
    return Index(kind.name or "option", ((name, index) for index, name in enumerate(kind.values)))


_Worded = TypeVar("_Worded", Variable, Zone)


def _with_wordings(things: Iterable[_Worded]) -> list[tuple[str, _Worded]]:
    listed = list(things)
    named = [(thing.name, thing) for thing in listed]
    return named + [(wording, thing) for thing in listed for wording in thing.reads]
