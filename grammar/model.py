"""A compiled game: its core program, and the tables that give its cells and sites their names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from .core import Array, Entry, Expr, Program
from .errors import NOWHERE, Location
from .types import Type

if TYPE_CHECKING:
    from .rulebook import Rulebook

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
    room: int = 1  # multiplies the size of fields and stacks, the depth limit and the laps of loops


@dataclass(frozen=True, slots=True)
class Holder:
    """Who has a variable or zone: the game, each seat, each value of an enum, or each slot."""

    form: Literal["game", "player", "enum", "card"]
    count: int
    name: str = ""  # of the enum, or of the zone whose cards they are


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    """One cell for each holder."""

    name: str
    holder: Holder
    type: Type
    array: Array
    reads: tuple[str, ...] = ()
    lasts: str = ""  # the period at whose end it is reset


@dataclass(eq=False, slots=True)
class Zone:
    """
    A pile's array holds a count at `holder * size + kind - 1`, where `size` is the number of
    kinds. A field's or stack's holds a kind at `holder * size + slot`; a stack's top is its last.
    `top` holds a pile's remembered cards at `holder * depth + n`: topmost first, 0 for none, and
    included in the counts.
    """

    id: int
    name: str
    form: Literal["pile", "field", "stack"]
    holder: Holder
    size: int
    array: Array
    shuffled: bool = False
    top: Array | None = None
    reads: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    """A table indexed by kind; for a set, by `kind * len(values) + member`."""

    name: str
    type: Type
    array: Array
    reads: tuple[str, ...] = ()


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
    mentions: frozenset[str] = frozenset()  # every name it uses: keywords, cards, terms, fields
    source: str = ""  # as written
    where: Location = NOWHERE


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: Type
    domain: str = ""  # as written, such as "me.hand"
    zones: tuple[str, ...] = ()  # where a card or group may come from; empty for anywhere


@dataclass(frozen=True, slots=True)
class Signature:
    """A term, event, action or phase."""

    name: str
    kind: Literal["term", "event", "action", "phase"]
    parameters: tuple[Parameter, ...]
    result: Type | None = None
    reads: tuple[str, ...] = ()  # templates such as "{attacker} attacks {target}"
    rules: tuple[str, ...] = ()  # those with a case, need, trigger or replacement for it
    phases: tuple[str, ...] = ()  # in which an action is offered
    automatic: bool = False  # a phase that runs by itself
    response: bool = False  # an action offered only while another waits


@dataclass(frozen=True, slots=True)
class Setting:
    name: str
    value: int | str
    default: int | str
    choices: tuple[int | str, ...]


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """Its reading is a position cell that no move writes. It starts at the first, or assumed."""

    name: str
    readings: tuple[str, ...]
    array: Array
    assumed: str | None = None


@dataclass(frozen=True, slots=True)
class Waiting:
    """The actions that wait for responses; entry 0 is the oldest.

    `action[d]` is 1 + an index into `actions`, or 0. `actor[d]` took it, in answer to entry
    `answers[d]` (or -1). With `cell = d * width + j`, its j-th value is `value[cell]`. For a card
    that is its kind, with `zone[cell]` and the holder in `holder[cell]`; if it is in a slot, the
    slot has `tags[zone name][place * depth * width + cell]` set, so that sorting carries it along.
    """

    actions: tuple[str, ...]
    parameters: Mapping[str, tuple[Parameter, ...]]
    depth: int
    width: int
    action: Array
    actor: Array
    answers: Array
    value: Array
    zone: Array
    holder: Array
    tags: Mapping[str, Array]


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


@dataclass(frozen=True, slots=True)
class Query:
    """A compiled expression: one function of no arguments for each integer of its type."""

    functions: tuple[str, ...]
    type: Type


@dataclass(eq=False, slots=True)
class Game:
    """
    Built-in variables: `phase` (0 is setup), `turn` (whose), `over`, and each seat's `won` and
    `out`. A game that builds decks has the pile `decklist` for each seat, which no move writes.
    """

    id: str
    title: str
    path: Path
    rulebook: Rulebook  # `rulebook.compile(options)` gives the same game under other options
    options: Options
    program: Program
    seats: tuple[str, ...]  # the players' names, then the seats that the game adds
    players: int
    settings: dict[str, Setting]
    enums: dict[str, Type]
    columns: dict[str, Column]
    phrases: dict[str, tuple[str, ...]]  # the phrases in each ability's wording, inner ones too
    cards: list[Card]  # kind k is cards[k - 1]
    zones: dict[str, Zone]
    variables: list[Variable]
    rules: dict[str, Rule]
    signatures: dict[str, Signature]
    ambiguities: dict[str, Ambiguity]
    waiting: Waiting | None
    scopes: dict[str, Scope]
    rulings: list[Ruling]  # its own, not those of a game that it extends
    synonyms: list[tuple[str, str]]  # (what players say, the game's word)
    no_rule: dict[str, str]  # citation -> why that line holds no rule
    sources: dict[str, Path]  # game id -> its printed text, where it names one
    me: Array  # the scratch cell that holds the acting seat
    # Each Require of this entry is one `legal deck` rule; its first choice is the seat.
    deck_rules: Entry | None
    # For each blank kind, a condition that holds when the card is printable; None when the game
    # has no `cards may`.
    printable: tuple[Expr, ...] | None
    # With `Options.switches`: a table with 1 for each of `rules`, in order. 0 silences its clauses.
    switches: Array | None
    # Compiles an expression of the language, with `me` as the seat whose turn it is.
    query: Callable[[str, Location], Query] = field(repr=False)

    def variable(self, name: str, holder: str = "game") -> Variable:
        return next(v for v in self.variables if v.name == name and v.holder.form == holder)

    def zone(self, number: int) -> Zone:
        return next(zone for zone in self.zones.values() if zone.id == number)
