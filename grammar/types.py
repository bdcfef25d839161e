"""The types of the language, and how their values are held as integers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

NONE = -1  # no player, and no value of an enum
NO_ZONE = 0  # zones are numbered from 1, as card kinds are


@dataclass(frozen=True, slots=True)
class Type:
    """
    flag     0 or 1
    number   itself, within `low..high`
    player   a seat from 0, or NONE
    enum     an index into `values`, or NONE; also phases, readings and the labels of options
    kind     a card kind from 1, or 0: which card, but not where it is
    ability  an index into `values`, which are the wordings; 0 is no ability
    card     three integers: kind, zone id and place. In a pile the place is the holder; in a
             field or stack it is `holder * zone.size + slot`. Kind 0 is no card.
    cards    two integers, zone id and holder: a zone, or a group picked from one
    set      card columns only: one flag for each of `values`
    """

    form: Literal["flag", "number", "player", "enum", "kind", "ability", "card", "cards", "set"]
    name: str = ""  # of the enum
    values: tuple[str, ...] = ()
    low: int = 0
    high: int = 0
    optional: bool = False  # a player or enum that may be NONE

    @property
    def width(self) -> int:
        return {"card": 3, "cards": 2}.get(self.form, 1)

    def __str__(self) -> str:
        if self.form == "set":
            return f"set of {self.name}"
        return self.name or {"kind": "card"}.get(self.form, self.form)


FLAG = Type("flag", high=1)
NUMBER = Type("number", high=255)
PLAYER = Type("player")
CARD = Type("card")
CARDS = Type("cards")
KIND = Type("kind")
ABILITY = Type("ability")
MAYBE_PLAYER = Type("player", optional=True)
LARGEST = 1_000_000  # of a number that is written down


def described(type: Type) -> str:
    """A type as an error message names it."""
    name = {"cards": "zone", "kind": "card"}.get(type.form, str(type))
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
