"""What a rulebook declares, as plain records, and the options under which it is compiled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from .errors import NOWHERE, Location

# What a card's column holds: a number, a flag, an enum's value or an ability's wording (None
# when blank), or the members of a set.
Cell = int | bool | str | None | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CardSpec:
    """A card described outside the rules: in a question, a play, or by the solver."""

    name: str
    values: tuple[tuple[str, Cell], ...] = ()  # by column; the rest are blank
    copies: int = 0
    where: Location = NOWHERE


@dataclass(frozen=True, slots=True)
class Options:
    """What one compilation of a rulebook is for."""

    settings: tuple[tuple[str, int | str], ...] = ()
    assume: tuple[tuple[str, str], ...] = ()  # pins the reading's cell to one value
    scope: str | None = None
    cards: tuple[CardSpec, ...] = ()  # the kinds after the game's own
    blanks: int = 0  # the last kinds: any printable card, their table cells free for the solver
    roomy: bool = False  # piles may hold more copies than the box has, as questions need
    switches: bool = False  # rules and card columns are read from tables that can be swapped
    only: frozenset[str] | None = None  # the cards to keep, with those that they or the rules name
    open_settings: tuple[str, ...] = ()  # held in position cells that no move writes
    room: int = 1  # multiplies the size of fields and stacks, the depth limit and the laps of loops


@dataclass(frozen=True, slots=True)
class Holder:
    """Who has a variable or zone: the game, each seat, each value of an enum, or each slot."""

    form: Literal["game", "player", "enum", "card"]
    count: int
    name: str = ""  # of the enum, or of the zone whose cards they are


@dataclass(frozen=True, slots=True)
class Card:
    kind: int
    name: str
    copies: int
    values: Mapping[str, Cell]
    cites: tuple[str, ...] = ()
    origin: Literal["game", "described", "blank"] = "game"
    todo: bool = False
    where: Location = NOWHERE


@dataclass(frozen=True, slots=True)
class Rule:
    """Anything that can be cited. A reading is the rule `ambiguity.reading`."""

    name: str
    kind: str  # rule, claim, reading, ambiguity, setup, phase, action, event, term, phrase, state
    text: str
    cites: tuple[str, ...]  # "game:line"
    section: str = ""
    implied: bool = False
    todo: bool = False
    builtin: bool = False  # part of the language, not of any game
    overrides: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    mentions: frozenset[str] = frozenset()  # every name it uses: keywords, cards, terms, fields
    source: str = ""  # as written
    where: Location = NOWHERE


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: int | str
    default: int | str
    choices: tuple[int | str, ...]
    chosen: bool = False  # by an option or a scope

    @property
    def encoded(self) -> int:
        """Its value as an integer: a number itself, 1 for `yes`, or a word's index."""
        if isinstance(self.value, int):
            return self.value
        is_flag = set(self.choices) <= {"yes", "no"}
        return int(self.value == "yes") if is_flag else self.choices.index(self.value)


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a ruling or scope, whose notation is read later: its first word, and the rest."""

    word: str
    text: str
    where: Location  # of `text`


@dataclass(frozen=True, slots=True)
class Ruling:
    id: str
    text: str
    cites: tuple[str, ...]
    lines: tuple[Line, ...]
    where: Location


@dataclass(frozen=True, slots=True)
class Scope:
    name: str
    text: str
    given: tuple[Line, ...]  # a start position in place of setup


GAME = Holder("game", 1)
